#include "support/texts.h"

#include <set>
#include <utility>

#include "reference/strings.h"

namespace belay::test {
namespace {

char32_t random_symbol(Random& random, std::u32string_view alphabet) {
  return alphabet[random.between(0, alphabet.size() - 1)];
}

}  // namespace

Text alphabet_of(size_t size, char32_t first) {
  Text alphabet;
  for (char32_t symbol = first; alphabet.size() < size; ++symbol) {
    const bool is_surrogate = symbol >= 0xD800 && symbol <= 0xDFFF;
    if (!is_surrogate && !reference::tokens_of({&symbol, 1}).empty()) {
      alphabet += symbol;
    }
  }
  return alphabet;
}

Text random_text(Random& random, std::u32string_view alphabet, size_t length) {
  Text text(length, U'\0');
  for (char32_t& symbol : text) {
    symbol = random_symbol(random, alphabet);
  }
  return text;
}

Texts random_texts(Random& random, std::u32string_view alphabet, size_t count, size_t min_length, size_t max_length) {
  Texts texts(count);
  for (Text& text : texts) {
    text = random_text(random, alphabet, random.between(min_length, max_length));
  }
  return texts;
}

Text relative_of(Random& random, std::u32string_view alphabet, Text text) {
  const size_t rounds = text.empty() ? 0 : random.between(0, text.size() / 4 + 1);
  const auto position = [&] { return random.between(0, text.size() - 1); };
  for (size_t round = 0; round < rounds; ++round) {
    const char32_t symbol = random_symbol(random, alphabet);
    const size_t kind = random.between(0, 2);
    if (kind == 0) {
      text[position()] = symbol;
    } else if (kind == 1) {
      const size_t first = position();
      std::swap(text[first], text[(first + 1) % text.size()]);
    } else {
      text.insert(position(), 1, symbol);
      text.erase(position(), 1);
    }
  }
  return text;
}

Texts relatives_of(Random& random, std::u32string_view alphabet, const Texts& texts) {
  Texts relatives;
  relatives.reserve(texts.size());
  for (const Text& text : texts) {
    relatives.push_back(relative_of(random, alphabet, text));
  }
  return relatives;
}

Texts numerals(size_t count) {
  Texts texts;
  for (size_t number = 0; number < count; ++number) {
    const std::string digits = std::to_string(number);
    texts.emplace_back(digits.begin(), digits.end());
  }
  return texts;
}

Texts partition(Random& random, Text alphabet, size_t min_length, size_t max_length) {
  for (size_t i = alphabet.size(); i > 1; --i) {
    std::swap(alphabet[i - 1], alphabet[random.between(0, i - 1)]);
  }
  Texts texts;
  for (size_t start = 0; start < alphabet.size(); start += texts.back().size()) {
    texts.push_back(alphabet.substr(start, random.between(min_length, max_length)));
  }
  return texts;
}

Texts distinct_words(Random& random, size_t count) {
  std::set<Text> seen;
  Texts words;
  while (words.size() < count) {
    if (Text word = random_text(random, kLetters.substr(0, 12), random.between(2, 9)); seen.insert(word).second) {
      words.push_back(std::move(word));
    }
  }
  return words;
}

Texts random_labels(Random& random, const Texts& words, size_t count, size_t max_words) {
  Texts labels(count);
  for (Text& label : labels) {
    for (size_t remaining = random.between(1, max_words); remaining > 0; --remaining) {
      label += words[random.between(0, words.size() - 1)];
      if (remaining > 1) {
        label += U' ';
      }
    }
  }
  return labels;
}

Texts similar_labels(Random& random, size_t count) {
  const Texts words = {U"a",    U"of",    U"arm",   U"ram",    U"lung", U"lugn",   U"long",    U"left",
                       U"cord", U"chord", U"spine", U"spinal", U"lobe", U"lobule", U"lobular", U"\u810A\u9AD3"};
  Texts labels = random_labels(random, words, count, 4);
  for (size_t index = 13; index < count; index += 29) {
    labels[index].clear();
  }
  return labels;
}

std::string to_utf8(std::u32string_view text) {
  constexpr char32_t kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  std::string bytes;
  for (const char32_t symbol : text) {
    const int trailing = int{symbol >= 0x80} + int{symbol >= 0x800} + int{symbol >= 0x10000};
    bytes += static_cast<char>(kLeadBits[trailing] | symbol >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i) {
      bytes += static_cast<char>(0x80 | (symbol >> (6 * i) & 0x3F));
    }
  }
  return bytes;
}

std::u16string to_utf16(std::u32string_view text) {
  std::u16string units;
  for (const char32_t symbol : text) {
    if (symbol < 0x10000) {
      units += static_cast<char16_t>(symbol);
    } else {
      units += static_cast<char16_t>(0xD800 + ((symbol - 0x10000) >> 10));
      units += static_cast<char16_t>(0xDC00 + (symbol & 0x3FF));
    }
  }
  return units;
}

}  // namespace belay::test
