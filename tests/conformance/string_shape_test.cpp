// The metrics on sets of every shape at which a bit-parallel back end changes its method: by the strings' lengths, the
// sets' sizes, the size of the alphabet and the number of distinct tokens.
#include <algorithm>
#include <set>
#include <utility>

#include "support/string_test.h"

namespace belay::test {
namespace {

// Around each width of a lane or a word, and each likely count of words.
constexpr size_t kLengths[] = {0,  1,  2,   7,   8,   9,   15,  16,  17,  31,  32,  33,  63,  64,  65,   95,
                               96, 97, 127, 128, 129, 191, 192, 193, 255, 256, 257, 511, 512, 513, 1000, 1025};

// With few letters, matches are frequent and carries run far.
constexpr std::u32string_view kFewLetters = U"abcd";

Text shuffled(Random& random, Text text) {
  for (size_t i = text.size(); i > 1; --i) {
    std::swap(text[i - 1], text[random.between(0, i - 1)]);
  }
  return text;
}

// Strings that between them hold each symbol once.
Texts partition(Random& random, const Text& alphabet, size_t min_length, size_t max_length) {
  const Text symbols = shuffled(random, alphabet);
  Texts texts;
  for (size_t start = 0; start < symbols.size(); start += texts.back().size()) {
    texts.push_back(symbols.substr(start, random.between(min_length, max_length)));
  }
  return texts;
}

// A relative of each string that has the very same symbols.
Texts rearranged(Random& random, Texts texts) {
  for (Text& text : texts) {
    std::rotate(text.begin(), text.begin() + std::ssize(text) / 8, text.end());
    std::swap(text[random.between(0, text.size() - 1)], text[random.between(0, text.size() - 1)]);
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

// Labels that between them hold each word, and also share a few, as real labels do.
Texts labels_covering(Random& random, const Texts& words) {
  Texts labels;
  for (size_t next = 0; next < words.size();) {
    Text label = words[random.between(0, words.size() - 1)];
    for (size_t count = random.between(1, 20); count > 0 && next < words.size(); --count) {
      label += U' ' + words[next++];
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

BELAY_DEVICE_SUITE(StringLengthTest, StringTest);
BELAY_DEVICE_SUITE(StringCountTest, StringTest);
BELAY_DEVICE_SUITE(StringAlphabetTest, StringTest);
BELAY_DEVICE_SUITE(StringTokenTest, StringTest);

TEST_P(StringLengthTest, SetsOfOneLengthAtEveryBoundary) {
  for (const size_t length : kLengths) {
    SCOPED_TRACE(testing::Message() << "length " << length);
    const Texts left = random_texts(random, kFewLetters, 3, length, length);
    Texts right = relatives_of(random, kFewLetters, left);
    right.push_back(left[0]);
    right.emplace_back(length, U'z');
    expect_right_scores(left, right, {.both_ways = false});
  }
}

TEST_P(StringLengthTest, EveryBoundaryAgainstEveryOtherInOneSet) {
  const Text ancestor = random_text(random, kFewLetters, 1025);
  Texts left;
  for (const size_t length : kLengths) {
    // Out of order, so that results must be put back in place after any sorting by length.
    left.insert(left.begin() + static_cast<ptrdiff_t>(random.between(0, left.size())), ancestor.substr(0, length));
  }
  Texts right = relatives_of(random, kFewLetters, left);
  std::reverse(right.begin(), right.end());
  expect_right_scores(left, right);
}

TEST_P(StringLengthTest, RunsOfOneSymbolCarryAcrossEveryWord) {
  Texts left;
  Texts right;
  for (const size_t length : {8U, 16U, 32U, 33U, 64U, 65U, 128U, 129U, 256U, 257U, 600U}) {
    left.emplace_back(length, U'a');
    left.push_back(Text(length - 1, U'a') + U'b');
    right.emplace_back(length, U'a');
    right.push_back(U'b' + Text(length - 1, U'a'));
  }
  expect_right_scores(left, right);
}

TEST_P(StringLengthTest, ShortStringsAgainstStringsLongerThanANarrowCounterHolds) {
  Texts left;
  for (const size_t length : {1U, 7U, 8U, 9U, 16U, 17U, 32U}) {
    left.push_back(random_text(random, kFewLetters, length));
  }
  Texts right;
  for (const size_t length : {127U, 128U, 255U, 256U, 257U, 300U, 32'768U, 65'535U, 65'536U, 65'540U}) {
    right.push_back(Text(length - 10, U'z') + random_text(random, kFewLetters, 10));
  }
  expect_right_scores(left, right);
}

TEST_P(StringLengthTest, OneStringOfAHundredThousandAmongShortOnes) {
  Texts left = random_texts(random, kLetters, 40, 0, 20);
  Texts right = random_texts(random, kLetters, 6, 0, 20);
  right.push_back(random_text(random, kLetters, 70));
  right.push_back(random_text(random, kLetters, 300));
  // Its letters are sparse, or else every short string would be a subsequence, at a distance known from the lengths.
  Text giant(100'000, U'_');
  for (size_t letter = 0; letter < 400; ++letter) {
    giant[random.between(0, giant.size() - 1)] = kLetters[letter % kLetters.size()];
  }
  left[17] = giant;
  expect_right_scores(left, right);
}

TEST_P(StringLengthTest, LongStringsOnBothSides) {
  const Text ancestor = random_text(random, kLetters, 4200);
  expect_right_scores({ancestor, U"short", ancestor.substr(100, 2049)},
                      {relative_of(random, kLetters, ancestor.substr(50, 4097)), U""});
}

TEST_P(StringCountTest, SetsOfEverySizeAroundAWarpOrABlock) {
  constexpr std::pair<size_t, size_t> kSizes[] = {{1, 1},   {1, 129},  {2, 257},   {31, 33},  {32, 32},
                                                  {63, 65}, {64, 128}, {127, 129}, {255, 256}};
  const Texts words = random_texts(random, kFewLetters, 100, 1, 7);
  for (const auto& [left_size, right_size] : kSizes) {
    SCOPED_TRACE(testing::Message() << left_size << " by " << right_size);
    expect_right_scores(random_labels(random, words, left_size, 3), random_labels(random, words, right_size, 3));
  }
}

TEST_P(StringCountTest, FullAndPartGroupsOfEachWidth) {
  Texts left;
  for (const auto& [length, count] :
       {std::pair<size_t, size_t>{8, 129}, {16, 65}, {32, 33}, {64, 33}, {128, 17}, {256, 9}}) {
    const Texts group = random_texts(random, kFewLetters, count, length / 2 + 1, length);
    left.insert(left.end(), group.begin(), group.end());
  }
  Texts right;
  for (size_t i = 0; i < left.size(); i += 4) {
    right.push_back(relative_of(random, kFewLetters, left[i]));
  }
  expect_right_scores(left, right);
}

TEST_P(StringCountTest, ThousandsAgainstThousands) {
  const Texts words = random_texts(random, kLetters, 700, 2, 10);
  Texts left = random_labels(random, words, 2100, 4);
  const Texts right = relatives_of(random, kLetters, left);
  left.resize(1030);
  expect_right_scores(left, right, {.spot_check = true});
}

// More than a CUDA grid's second dimension, or a 16-bit index, can count.
TEST_P(StringCountTest, SeventyThousandAgainstAFew) {
  expect_right_scores(random_texts(random, U"abcdefgh ", 70'001, 0, 9), {U"abc de", U"", U"hgfedcba"});
}

TEST_P(StringCountTest, SetsOfOneStringRepeated) {
  expect_right_scores(Texts(70, U"left lung"), Texts(33, U"left lobe"));
}

TEST_P(StringAlphabetTest, TwoAndTwentySixLetters) {
  for (const size_t size : {size_t{2}, size_t{26}}) {
    const std::u32string_view alphabet = kLetters.substr(0, size);
    const Texts left = random_texts(random, alphabet, 40, 0, 150);
    expect_right_scores(left, relatives_of(random, alphabet, left), {.both_ways = false});
  }
}

TEST_P(StringAlphabetTest, AroundAHundredSymbolsAndAroundAByte) {
  for (const size_t size : {90U, 94U, 95U, 96U, 97U, 100U, 127U, 128U, 255U, 256U, 257U}) {
    SCOPED_TRACE(testing::Message() << size << " symbols");
    const Text alphabet = alphabet_of(size);
    Texts left = partition(random, alphabet, 1, 40);
    for (const size_t length : {60U, 120U, 250U, 300U}) {
      left.push_back(random_text(random, alphabet, length));
    }
    expect_right_scores(left, rearranged(random, left), {.both_ways = false});
  }
}

TEST_P(StringAlphabetTest, ThousandsOfSymbols) {
  for (const size_t size : {2302U, 2303U, 2304U, 2305U, 2400U, 10'000U}) {
    SCOPED_TRACE(testing::Message() << size << " symbols");
    const Text alphabet = alphabet_of(size, U'\u4E00');
    Texts left = partition(random, alphabet, 1, 70);
    for (const size_t length : {120U, 250U, 600U}) {
      left.push_back(random_text(random, alphabet.substr(size - 20), length));
    }
    expect_right_scores(left, rearranged(random, left), {.both_ways = false, .spot_check = size > 2400});
  }
}

TEST_P(StringAlphabetTest, FortyThousandSymbolsOnBothSides) {
  const Texts left = partition(random, alphabet_of(40'000), 1, 200);
  expect_right_scores(left, rearranged(random, left), {.both_ways = false, .spot_check = true});
}

// Symbols are numbered in digits, and 32^3 and 24^4 are the numbers at which one more digit is needed.
TEST_P(StringAlphabetTest, UpToFourHundredThousandSymbolsAgainstAFewOfThem) {
  for (const size_t size : {32'767U, 32'768U, 331'775U, 331'776U, 400'000U}) {
    SCOPED_TRACE(testing::Message() << size << " symbols");
    const Text alphabet = alphabet_of(size);
    Texts many = partition(random, alphabet, 1, 150);
    // The first and last symbols, which have the extreme numbers, in a string of each width.
    Texts few;
    for (const size_t length : {6U, 40U, 70U, 130U}) {
      few.push_back(alphabet.substr(0, length / 2) + alphabet.substr(size - length / 2));
    }
    many.insert(many.begin(), few.begin(), few.end());
    few.insert(few.end(), many.begin() + 4, many.begin() + 8);
    expect_right_scores(rearranged(random, few), many, {.both_ways = size == 400'000, .spot_check = true});
  }
}

TEST_P(StringAlphabetTest, SymbolsThatOnlyOneSideHasMatchNothing) {
  const Texts left = random_texts(random, U"abcXYZ\u03B1 ", 40, 0, 80);
  expect_right_scores(left, random_texts(random, U"abc012\u0436 ", 40, 0, 80));
  expect_right_scores(left, random_texts(random, U"012\U0001F600", 10, 0, 80));
}

TEST_P(StringAlphabetTest, SymbolsThatDifferOnlyInTheirHighBits) {
  const Text alphabet = U"a\u00E1\u0161\u0461\u1061\u8061\U00010061\U00020061\U00100061";
  const Texts left = random_texts(random, alphabet, 30, 1, 140);
  expect_right_scores(left, relatives_of(random, alphabet, left), {.both_ways = false});
}

TEST_P(StringTokenTest, LabelsOfOneToHundredsOfTokens) {
  const Texts words = random_texts(random, kLetters.substr(0, 8), 300, 1, 8);
  const auto labels = [&](std::initializer_list<size_t> token_counts) {
    Texts texts;
    for (const size_t count : token_counts) {
      Text& text = texts.emplace_back();
      for (size_t token = 0; token < count; ++token) {
        text += words[random.between(0, words.size() - 1)] + U' ';
      }
    }
    return texts;
  };
  expect_right_scores(labels({1, 0, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33, 64, 65, 257}),
                      labels({300, 1, 2, 8, 9, 15, 0, 32, 33, 129}));
}

TEST_P(StringTokenTest, ThousandsOfTokensLoseNoPrecisionInTheirMean) {
  // A third is inexact, and a plain f32 sum of many would drift.
  Text label;
  for (int token = 0; token < 5000; ++token) {
    label += U"abc ";
  }
  expect_right_scores({label}, {U"axx", U"abx", U"abc"});
}

TEST_P(StringTokenTest, TokensOfVeryDifferentLengthsInOneLabel) {
  Texts words;
  for (const size_t length : {1U, 8U, 9U, 16U, 17U, 32U, 33U, 64U, 65U, 130U, 300U}) {
    words.push_back(random_text(random, kFewLetters, length));
  }
  expect_right_scores(random_labels(random, words, 20, 4),
                      random_labels(random, relatives_of(random, kFewLetters, words), 20, 4));
}

// A table of all token pairs would take over 500 MB, so a back end must work in bands.
TEST_P(StringTokenTest, TwelveThousandDistinctTokensOnEachSide) {
  const Texts words = distinct_words(random, 18'000);
  expect_right_scores(labels_covering(random, Texts(words.begin(), words.begin() + 12'000)),
                      labels_covering(random, Texts(words.begin() + 6000, words.end())),
                      {.both_ways = false, .spot_check = true, .threshold = 0.35});
}

// The less memory a context may use, the more bands and batches a comparison takes.
TEST_P(StringTokenTest, ScoresAreTheSameUnderATightMemoryLimit) {
  const Texts words = distinct_words(random, 2000);
  Texts left = labels_covering(random, words);
  Texts right = labels_covering(random, relatives_of(random, kLetters, words));
  left.emplace_back();
  left.push_back(random_text(random, kLetters, 20'000));
  for (const Text& word : random_texts(random, kLetters, 100, 129, 200)) {
    right.push_back(word);
  }

  const belay_stream tight = open_context({.memory_limit_bytes = 4 << 20}).stream;
  const belay_string_set tight_left = new_set(tight, left);
  const belay_string_set tight_right = new_set(tight, right);
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    const Matrix expected = similarity_matrix(stream, new_set(stream, left), new_set(stream, right), metric);
    EXPECT_THAT(similarity_matrix(tight, tight_left, tight_right, metric), Equals(expected));
    EXPECT_THAT(find_matches(tight, tight_left, tight_right, query_for(metric, 0.3)),
                AreMatches(matches_among(expected, 0.3)));
  }
}

}  // namespace
}  // namespace belay::test
