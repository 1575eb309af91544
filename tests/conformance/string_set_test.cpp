// Making string sets: encodings and normalisation.
#include <string>
#include <string_view>
#include <vector>

#include "support/callbacks.h"
#include "support/device_test.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

constexpr char32_t kHighSurrogate = 0xD83D;
constexpr char32_t kLowSurrogate = 0xDE00;

struct Rewrite {
  Text given;
  Text normalised;
};

class StringSetFixture : public DeviceTest {
 protected:
  // In both encodings.
  void expect_words(const std::vector<Rewrite>& rewrites) {
    Texts given;
    std::vector<std::string> given_in_utf8;
    Texts expected;
    for (const Rewrite& rewrite : rewrites) {
      given.push_back(rewrite.given);
      given_in_utf8.push_back(to_utf8(rewrite.given));
      expected.push_back(rewrite.normalised);
    }
    EXPECT_EQ(download(new_set(stream, given, BELAY_NORMALIZE_WORDS)), expected);
    EXPECT_EQ(download(new_utf8_set(stream, given_in_utf8, BELAY_NORMALIZE_WORDS)), expected);
  }
};

BELAY_DEVICE_SUITE(StringSetTest, StringSetFixture);

TEST_P(StringSetTest, KeepsCodePointsAndOrderInEitherEncoding) {
  const Texts texts = {U"Zygomatic  Bone ", U"",
                       U"a\0b\0"s,          U"\u007F\u0080\u07FF\u0800\uD7FF\uE000\uFFFD\uFFFF\U00010000\U0010FFFF",
                       U"\uFEFFe\u0301",    U"\U0001F9B4\U0001F9E0",
                       U"Zygomatic  Bone "};
  std::vector<std::string> in_utf8;
  for (const Text& text : texts) {
    in_utf8.push_back(to_utf8(text));
  }
  EXPECT_EQ(download(new_set(stream, texts)), texts);
  EXPECT_EQ(download(new_utf8_set(stream, in_utf8)), texts);
}

TEST_P(StringSetTest, KeepsTheOrderOfThousandsOfStrings) {
  const Texts texts = random_texts(random, U"abcdefghijklmnopqrstuvwxyz\u00E9\u4E2D\U00020000", 5000, 0, 40);
  const belay_stream threaded = open_context({.cpu_threads = 4}).stream;
  EXPECT_EQ(download(new_set(threaded, texts)), texts);
  EXPECT_EQ(download(new_set(threaded, texts, BELAY_NORMALIZE_WORDS)), texts);
}

TEST_P(StringSetTest, CountsAnUnpairedSurrogateAsACodePoint) {
  const Texts texts = {{kHighSurrogate},
                       {kLowSurrogate},
                       {kLowSurrogate, kHighSurrogate},
                       {U'a', kHighSurrogate, U'b'},
                       {kHighSurrogate, U'\U0001F600', kLowSurrogate}};
  EXPECT_EQ(download(new_set(stream, texts)), texts);
}

TEST_P(StringSetTest, ReadsNoFurtherThanAStringsLength) {
  const char16_t pair[] = {kHighSurrogate, kLowSurrogate};
  const belay_string halves[] = {{&pair[0], 1}, {&pair[1], 1}};
  belay_string_set set{};
  ASSERT_THAT(belay_string_set_create(stream, BELAY_UTF16, halves, 2, nullptr, &set), Succeeds());
  EXPECT_EQ(download(set), (Texts{{kHighSurrogate}, {kLowSurrogate}}));

  const belay_string cut_short{"\xE2\x82\xAC", 2};
  EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF8, &cut_short, 1, nullptr, &set),
              FailsWith(BELAY_ERROR_ARGUMENT));
}

TEST_P(StringSetTest, RefusesMalformedUtf8AndNamesTheString) {
  constexpr std::string_view kMalformed[] = {"\x80",              // a continuation with no lead
                                             "ab\xC3",            // cut short
                                             "\xE2\x28\xA1",      // a lead with no continuation
                                             "\xC0\x80",          // NUL in JNI's modified UTF-8
                                             "\xE0\x9F\xBF",      // overlong
                                             "\xF0\x8F\xBF\xBF",  // overlong
                                             "\xED\xA0\xBD",      // a surrogate
                                             "\xF4\x90\x80\x80",  // past U+10FFFF
                                             "\xF8\x88\x80\x80\x80",
                                             "\xFF"};
  std::vector<belay_string> strings(5000, {"fine", 4});
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  belay_string_set set{};
  for (const belay_normalization normalization : {BELAY_NORMALIZE_NONE, BELAY_NORMALIZE_WORDS}) {
    options.normalization = normalization;
    for (const std::string_view bytes : kMalformed) {
      strings[4321] = {bytes.data(), bytes.size()};
      EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF8, strings.data(), strings.size(), &options, &set),
                  FailsWith(BELAY_ERROR_ARGUMENT, AllOf(HasSubstr("4321"), HasSubstr("UTF-8"))))
          << testing::PrintToString(bytes);
    }
  }
  EXPECT_EQ(set.id, 0U);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(StringSetTest, RefusesALengthThatOverflowsWithoutReadingTheString) {
  const belay_string endless{u"x", uint64_t{1} << 63};
  belay_string_set set{};
  EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF16, &endless, 1, nullptr, &set), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF16, &endless, uint64_t{1} << 60, nullptr, &set),
              FailsWith(BELAY_ERROR_LIMIT));
}

TEST_P(StringSetTest, RefusesAReservedMemberThatIsSet) {
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.reserved = 1;
  belay_string_set set{};
  EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF8, nullptr, 0, &options, &set),
              FailsWith(BELAY_ERROR_ARGUMENT, "reserved"));
}

TEST_P(StringSetTest, MayBeEmpty) {
  belay_string_set set{};
  ASSERT_THAT(belay_string_set_create(stream, BELAY_UTF8, nullptr, 0, nullptr, &set), Succeeds());
  EXPECT_EQ(download(set), Texts{});
}

TEST_P(StringSetTest, RefusesAnIndexPastItsEnd) {
  const belay_string_set set = new_set(stream, {U"a", U"b"});
  uint64_t length = 77;
  HostArray host(BELAY_U32, 1);
  for (const uint64_t index : {uint64_t{2}, uint64_t{1} << 32, UINT64_MAX}) {
    EXPECT_THAT(belay_string_set_get_length(set, index, &length), FailsWith(BELAY_ERROR_INDEX));
    EXPECT_THAT(belay_string_set_read(set, index, host.sink()), FailsWith(BELAY_ERROR_INDEX));
  }
  EXPECT_EQ(length, 77U);
}

TEST_P(StringSetTest, IsReadThroughACallback) {
  HostArray host(BELAY_U32, 2);
  CallbackTransfer drain;
  ASSERT_THAT(belay_string_set_read(new_set(stream, {U"first", U"a\U0001F9B4"}), 1, drain.serve(host.sink())),
              Succeeds());
  EXPECT_EQ(host.values(), (std::vector<double>{'a', 0x1F9B4}));
  EXPECT_TRUE(drain.moved_each_element_once());
}

TEST_P(StringSetTest, IsDoneWithTheCallersStringsWhenMade) {
  std::string bytes = "sternum";
  const belay_string string{bytes.data(), bytes.size()};
  belay_string_set set{};
  ASSERT_THAT(belay_string_set_create(stream, BELAY_UTF8, &string, 1, nullptr, &set), Succeeds());
  bytes.assign(bytes.size(), 'x');
  EXPECT_THAT(similarity_matrix(stream, set, new_set(stream, {U"sternum"}), BELAY_SIMILARITY_MONGE_ELKAN),
              Equals(row_of({1})));
}

TEST_P(StringSetTest, WordsAreRunsOfLettersMarksAndNumbers) {
  expect_words({
      {U"Upper_Lip", U"upper lip"},
      {U"  (C1)--vertebra,\t2nd.\n", U"c1 vertebra 2nd"},
      {U"Broca's area", U"broca s area"},
      {U"@AZ[`az{/09:", U"az az 09"},
      {U"a\0b"s, U"a b"},
      {U"bone\U0001F9B4marrow", U"bone marrow"},
      {U"a\u00A0b\u3000c\u2014d", U"a b c d"},
      {U"\u0939\u093F\u0928\u094D\u0926\u0940", U"\u0939\u093F\u0928\u094D\u0926\u0940"},  // vowel signs are marks
      {U"\u810A\u9AD3\u3001\u0663", U"\u810A\u9AD3 \u0663"},
      {U"", U""},
      {U" -_- ", U""},
  });
}

TEST_P(StringSetTest, WordsFoldCase) {
  expect_words({
      {U"Stra\u00DFe", U"strasse"},
      {U"\u03A3\u039F\u03A6\u039F\u03A3 \u03C3\u03BF\u03C6\u03BF\u03C2",
       U"\u03C3\u03BF\u03C6\u03BF\u03C3 \u03C3\u03BF\u03C6\u03BF\u03C3"},  // the final sigma too
      {U"\u0130", U"i\u0307"},
      {U"\u00C9\u0416\U00010400", U"\u00E9\u0436\U00010428"},
  });
}

TEST_P(StringSetTest, WordsComposeAndReplaceCompatibilityForms) {
  expect_words({
      {U"E\u0301", U"\u00E9"},
      {U"a\u0307\u0323", U"\u1EA1\u0307"},  // marks are put in order first
      {U"\u1112\u1161\u11AB", U"\uD55C"},
      {U"\u212B", U"\u00E5"},
      {U"\uFB01bula", U"fibula"},
      {U"\uFF21\uFF11\uFF76\uFF9E", U"a1\u30AC"},
      {U"x\u00B2 \u2460 \u2167", U"x2 1 viii"},
      {U"\u00BD", U"1 2"},
      {U"\u3392 \u2122 \U0001D400", U"mhz tm a"},  // capitals that appear only after the replacement
  });
}

// A quadratic sort would take minutes over these.
TEST_P(StringSetTest, WordsPutAVeryLongRunOfMarksInOrder) {
  const std::u32string above(200'000, U'\u0301');
  const std::u32string below(200'000, U'\u0316');
  expect_words({{U"q" + above + below, U"q" + below + above}});
}

TEST_P(StringSetTest, WordsMayBeFarLongerThanWhatWasGiven) {
  // One code point that stands for four words.
  const Text phrase = U"\u0635\u0644\u0649 \u0627\u0644\u0644\u0647 \u0639\u0644\u064A\u0647 \u0648\u0633\u0644\u0645";
  Rewrite rewrite;
  for (int i = 0; i < 300; ++i) {
    rewrite.given += U'\uFDFA';
    rewrite.normalised += phrase;
  }
  expect_words({rewrite});
}

TEST_P(StringSetTest, WordsEndAtAnUnpairedSurrogate) {
  EXPECT_EQ(download(new_set(stream, {{U'A', kHighSurrogate, U'\u00C9', kLowSurrogate}}, BELAY_NORMALIZE_WORDS)),
            Texts{U"a \u00E9"});
}

}  // namespace
}  // namespace belay::test
