// Strings of code points: making them up, and encoding them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/random.h"

namespace belay::test {

using Text = std::u32string;
using Texts = std::vector<Text>;

inline constexpr std::u32string_view kLetters = U"abcdefghijklmnopqrstuvwxyz";

// With few letters, matches are frequent and carries run far.
inline constexpr std::u32string_view kFewLetters = U"abcd";

inline constexpr char32_t kHighSurrogate = 0xD83D;
inline constexpr char32_t kLowSurrogate = 0xDE00;

// Consecutive code points, leaving out the surrogates and the white space.
Text alphabet_of(size_t size, char32_t first = U'!');

Text random_text(Random& random, std::u32string_view alphabet, size_t length);
Texts random_texts(Random& random, std::u32string_view alphabet, size_t count, size_t min_length, size_t max_length);

// After about one edit for every five code points, and as long as before. Unrelated strings are all about equally far
// apart, which would hide many mistakes; relatives have long runs of matches on several diagonals.
Text relative_of(Random& random, std::u32string_view alphabet, Text text);
Texts relatives_of(Random& random, std::u32string_view alphabet, const Texts& texts);

// "0", "1", and so on.
Texts numerals(size_t count);

// Strings that between them hold each symbol once.
Texts partition(Random& random, Text alphabet, size_t min_length, size_t max_length);

// Of two to nine letters, and no two alike.
Texts distinct_words(Random& random, size_t count);

// Labels of one to `max_words` words each, joined by spaces.
Texts random_labels(Random& random, const Texts& words, size_t count, size_t max_words);

// Up to 32 code points in up to four words, from so few that scores spread from 0 to 1 and often tie. Some are empty.
Texts similar_labels(Random& random, size_t count);

// A surrogate is encoded as if it were any other code point, which in UTF-8 is malformed.
std::string to_utf8(std::u32string_view text);
std::u16string to_utf16(std::u32string_view text);

}  // namespace belay::test
