// The metrics on sets of awkward shapes: by the strings' lengths, the sets' sizes, the size of the alphabet and the
// number of tokens.
#include <algorithm>
#include <utility>

#include "support/string_test.h"

namespace belay::test {
namespace {

constexpr auto kLevenshtein = std::span(kSimilarities).first(1);

// A relative of each string that has the very same symbols.
Texts rearranged(Random& random, Texts texts) {
  for (Text& text : texts) {
    std::rotate(text.begin(), text.begin() + std::ssize(text) / 8, text.end());
    std::swap(text[random.between(0, text.size() - 1)], text[random.between(0, text.size() - 1)]);
  }
  return texts;
}

BELAY_DEVICE_SUITE(StringLengthTest, StringTest);
BELAY_DEVICE_SUITE(StringCountTest, StringTest);
BELAY_DEVICE_SUITE(StringAlphabetTest, StringTest);
BELAY_DEVICE_SUITE(StringTokenTest, StringTest);

TEST_P(StringLengthTest, SetsOfOneLengthAtEveryBoundary) {
  for (const size_t length : {1U, 7U, 8U, 9U, 16U, 17U, 32U, 33U, 64U, 65U, 127U, 128U, 129U, 256U, 257U}) {
    SCOPED_TRACE(testing::Message() << "length " << length);
    const Texts left = random_texts(random, kFewLetters, 3, length, length);
    Texts right = relatives_of(random, kFewLetters, left);
    right.push_back(left[0]);
    right.emplace_back(length, U'z');
    expect_right_scores(left, right, {.both_ways = false});
  }
}

TEST_P(StringLengthTest, ShortStringsAgainstStringsLongerThanANarrowCounterHolds) {
  Texts left;
  for (const size_t length : {1U, 7U, 8U, 9U, 16U, 17U, 32U}) {
    left.push_back(random_text(random, kFewLetters, length));
  }
  Texts right;
  for (const size_t length : {127U, 128U, 255U, 256U, 257U, 300U, 32'768U, 65'540U}) {
    right.push_back(Text(length - 10, U'z') + random_text(random, kFewLetters, 10));
  }
  expect_right_scores(left, right, {.metrics = kSymbolSimilarities});
}

TEST_P(StringCountTest, SetsOfEverySizeAroundAWarpOrABlock) {
  constexpr std::pair<size_t, size_t> kSizes[] = {{1, 1}, {1, 129}, {2, 257}, {31, 33}, {32, 32}, {63, 65}, {127, 129}};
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
  expect_right_scores(left, right, {.metrics = kSymbolSimilarities});
}

TEST_P(StringCountTest, SetsOfOneStringRepeated) {
  expect_right_scores(Texts(70, U"left lung"), Texts(33, U"left lobe"));
}

TEST_P(StringAlphabetTest, TwoAndTwentySixLetters) {
  for (const size_t size : {size_t{2}, size_t{26}}) {
    const std::u32string_view alphabet = kLetters.substr(0, size);
    const Texts left = random_texts(random, alphabet, 20, 0, 150);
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
    expect_right_scores(left, rearranged(random, left), {.metrics = kLevenshtein, .both_ways = false});
  }
}

TEST_P(StringAlphabetTest, AroundTheMostSymbolsThatTwoLookupsTellApart) {
  for (const size_t size : {2302U, 2303U, 2304U, 2305U}) {
    SCOPED_TRACE(testing::Message() << size << " symbols");
    const Texts left = partition(random, alphabet_of(size, U'\u4E00'), 1, 70);
    expect_right_scores(left, rearranged(random, left),
                        {.metrics = kLevenshtein, .every_query = false, .both_ways = false});
  }
}

TEST_P(StringAlphabetTest, TenThousandChineseCharactersUnderEveryMetricAndQuery) {
  const Texts left = partition(random, alphabet_of(10'000, U'\u4E00'), 1, 70);
  expect_right_scores(left, rearranged(random, left), {.both_ways = false, .spot_check = true});
}

TEST_P(StringAlphabetTest, MixedScripts) {
  const Text alphabet = U"ab \u00E9\u0301\u03B1\u0436\u05D0\u0627\u0915\u3042\u810A\uD55C\U0001F9B4\U00020000";
  const Texts left = random_texts(random, alphabet, 30, 0, 140);
  expect_right_scores(left, relatives_of(random, alphabet, left), {.both_ways = false});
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
                      labels({300, 1, 2, 8, 9, 15, 0, 32, 33, 129}), {.metrics = kTokenSimilarities});
}

TEST_P(StringTokenTest, ThousandsOfTokensLoseNoPrecisionInTheirMean) {
  // A third is inexact, and a plain f32 sum of many would drift.
  Text label;
  for (int token = 0; token < 5000; ++token) {
    label += U"abc ";
  }
  expect_right_scores({label}, {U"axx", U"abx", U"abc"}, {.metrics = kTokenSimilarities});
}

TEST_P(StringTokenTest, TokensOfVeryDifferentLengthsInOneLabel) {
  Texts words;
  for (const size_t length : {1U, 8U, 9U, 16U, 17U, 32U, 33U, 64U, 65U, 130U, 300U}) {
    words.push_back(random_text(random, kFewLetters, length));
  }
  expect_right_scores(random_labels(random, words, 20, 4),
                      random_labels(random, relatives_of(random, kFewLetters, words), 20, 4),
                      {.metrics = kTokenSimilarities});
}

}  // namespace
}  // namespace belay::test
