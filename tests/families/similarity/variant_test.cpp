// Every variant of the bit-parallel kernels against the reference. A variant is a metric, a class of right strings by
// length, one table lookup per symbol or several, and a kind of query. A GPU compiles each at its first use, so each
// metric has tests of its own, which shards can share out.
#include <algorithm>
#include <utility>

#include "support/string_test.h"

namespace belay::test {
namespace {

// At least one length from each class.
constexpr size_t kClassLengths[] = {8, 16, 32, 64, 128, 200, 1025};

// No symbol equals either of the two before it, so a swap of neighbours can be mistaken for no other edit.
Text text_without_near_repeats(Random& random, size_t length) {
  Text text;
  for (size_t letter = 0; text.size() < length; letter += random.between(1, 3)) {
    text += kLetters[letter % 7];
  }
  return text;
}

Text with_swaps(Text text, size_t first, size_t period) {
  for (size_t at = first; at + 1 < text.size(); at += period) {
    std::swap(text[at], text[at + 1]);
  }
  return text;
}

class VariantFixture : public StringTest {
 protected:
  void expect_right_matrix(const Texts& left, const Texts& right, belay_similarity metric) {
    expect_right_scores(left, right, {.metrics = {&metric, 1}, .every_query = false, .both_ways = false});
  }

  void every_length_under_every_query(belay_similarity metric) {
    const Text ancestor = random_text(random, kFewLetters, 1025);
    Texts left;
    for (const size_t length :
         {0U,  1U,  2U,  3U,  4U,  5U,  6U,   7U,   8U,   9U,   15U,  16U,  17U,   31U,   32U,  33U,
          63U, 64U, 65U, 95U, 96U, 97U, 127U, 128U, 129U, 255U, 256U, 257U, 1023U, 1024U, 1025U}) {
      // Out of order, so that results must be put back in place after any sorting by length.
      left.insert(left.begin() + static_cast<ptrdiff_t>(random.between(0, left.size())), ancestor.substr(0, length));
    }
    expect_right_scores(left, relatives_of(random, kFewLetters, left), {.metrics = {&metric, 1}, .both_ways = false});
  }

  // A symbol's number is looked up digit by digit, in the least radix that will do. Some of the symbols in `confusable`
  // differ from the first in one digit alone, so a lookup that is left out gives false matches.
  void every_class_over_an_alphabet(size_t size, size_t radix, belay_similarity metric, bool every_query = false) {
    SCOPED_TRACE(testing::Message() << size << " symbols");
    const Text alphabet = alphabet_of(size);
    Text confusable(1, alphabet.back());
    for (size_t power = 1; power < size; power *= radix) {
      confusable += {alphabet[0], alphabet[power]};
    }
    Texts right;
    for (const size_t length : kClassLengths) {
      right.push_back(random_text(random, confusable, length));
    }
    Texts left = relatives_of(random, confusable, right);
    left.insert(left.end(), {Text(70, alphabet[0]), U"\U0010FFFF\t" + right[1], U""});  // with two unknown symbols
    const Texts rest = partition(random, alphabet, 40, 64);
    right.insert(right.end(), rest.begin(), rest.end());

    if (every_query) {
      expect_right_scores(left, right, {.metrics = {&metric, 1}, .both_ways = false});
      return;
    }
    const Matrix scores = checked_scores(left, right, metric, /*spot_check=*/true);
    for (size_t i = 0; i < left.size(); ++i) {
      for (size_t j = 0; j < std::size(kClassLengths); ++j) {
        EXPECT_EQ(scores(i, j), reference_score(metric, left[i], right[j])) << "left " << i << ", right " << j;
      }
    }
  }

  // Between them, the left strings swap every two neighbours, wherever a word or a stripe ends.
  void swaps_at_every_position(belay_similarity metric) {
    for (const size_t length : {8U, 16U, 32U, 64U, 128U, 300U, 4130U}) {
      SCOPED_TRACE(testing::Message() << "length " << length);
      const Text pattern = text_without_near_repeats(random, length);
      const Texts left = {with_swaps(pattern, 0, 3), U'z' + with_swaps(pattern, 1, 3),
                          U"zz" + with_swaps(pattern, 2, 3)};
      expect_right_matrix(left, {pattern}, metric);
    }
  }

  void runs_that_carry_across_words_and_stripes(belay_similarity metric) {
    Texts right;
    for (const size_t length : {8U, 16U, 32U, 33U, 64U, 65U, 128U, 129U, 257U, 1024U, 4096U, 4097U, 8193U}) {
      right.emplace_back(length, U'a');
      right.push_back(Text(length - 1, U'a') + U'b');
      right.push_back(Text(length - 5, U'b') + U"aaaaa");
    }
    expect_right_matrix({U"a", U"ab", U"ba", Text(33, U'a'), Text(66, U'a') + U'b', U'b' + Text(130, U'a')}, right,
                        metric);
  }

  void long_strings_under_every_query(belay_similarity metric) {
    const Text ancestor = random_text(random, kLetters, 4200);
    expect_right_scores({ancestor, U"short", ancestor.substr(3000)},
                        {relative_of(random, kLetters, ancestor.substr(50, 4097)), U""}, {.metrics = {&metric, 1}});
  }
};

BELAY_DEVICE_SUITE(VariantTest, VariantFixture);

#define BELAY_VARIANT_TESTS(Name, metric)                                                             \
  TEST_P(VariantTest, Name##AtEveryLengthUnderEveryQuery) { every_length_under_every_query(metric); } \
  TEST_P(VariantTest, Name##WithTwoLookupsUnderEveryQuery) {                                          \
    every_class_over_an_alphabet(2303, 48, metric, /*every_query=*/true);                             \
  }                                                                                                   \
  TEST_P(VariantTest, Name##WithThreeToFiveLookups) {                                                 \
    every_class_over_an_alphabet(32'767, 32, metric);                                                 \
    every_class_over_an_alphabet(32'768, 14, metric);                                                 \
    every_class_over_an_alphabet(331'776, 13, metric);                                                \
  }                                                                                                   \
  TEST_P(VariantTest, Name##AcrossWordsAndStripes) {                                                  \
    swaps_at_every_position(metric);                                                                  \
    runs_that_carry_across_words_and_stripes(metric);                                                 \
    long_strings_under_every_query(metric);                                                           \
  }

BELAY_VARIANT_TESTS(Levenshtein, BELAY_SIMILARITY_LEVENSHTEIN)
BELAY_VARIANT_TESTS(Osa, BELAY_SIMILARITY_OSA)
BELAY_VARIANT_TESTS(Indel, BELAY_SIMILARITY_INDEL)
BELAY_VARIANT_TESTS(Jaro, BELAY_SIMILARITY_JARO)
BELAY_VARIANT_TESTS(JaroWinkler, BELAY_SIMILARITY_JARO_WINKLER)

// Two symbols match if they are at most max(lengths) / 2 - 1 apart. Each left string has an `a` at or just past that
// distance from the right string's, before or after it.
TEST_P(VariantTest, JaroReachesExactlyAsFarAsItShould) {
  for (const size_t length : {4U, 7U, 8U, 15U, 16U, 32U, 33U, 64U, 66U, 127U, 128U, 130U, 258U, 1030U, 8200U}) {
    SCOPED_TRACE(testing::Message() << "length " << length);
    const auto a_at = [](size_t position, size_t size, char32_t filler) {
      return Text(size, filler).replace(position, 1, U"a");
    };
    const size_t reach = length / 2 - 1;
    const Texts left = {a_at(reach, length, U'x'), a_at(reach + 1, length, U'x'),
                        a_at(length - 1 - reach, length - reach, U'x'), a_at(length - 2 - reach, length - reach, U'x'),
                        // Here the left string is the longer, and sets the reach.
                        a_at(length - 1, 2 * length, U'x'), a_at(length, 2 * length + 1, U'x')};
    const Texts right = {a_at(0, length, U'y'), a_at(length - 1, length, U'y')};
    const Matrix scores =
        similarity_matrix(stream, new_set(stream, left), new_set(stream, right), BELAY_SIMILARITY_JARO);
    for (size_t i = 0; i < left.size(); ++i) {
      const double if_matched = (1 / static_cast<double>(left[i].size()) + 1 / static_cast<double>(length) + 1) / 3;
      EXPECT_EQ(scores(i, i / 2 % 2), i % 2 == 0 ? static_cast<float>(if_matched) : 0) << "left " << i;
    }
  }
}

}  // namespace
}  // namespace belay::test
