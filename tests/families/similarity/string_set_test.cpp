// Making string sets: encodings, bad input and reading back.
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

BELAY_DEVICE_SUITE(StringSetTest, DeviceTest);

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

// Threads decode the pieces of a large set at once, and may come to a later fault first.
TEST_P(StringSetTest, NamesTheFirstOfManyMalformedStrings) {
  std::vector<belay_string> strings(200'000, {"sound", 5});
  std::fill(strings.begin() + 10'000, strings.end(), belay_string{"\xFF", 1});
  belay_string_set set{};
  EXPECT_THAT(belay_string_set_create(stream, BELAY_UTF8, strings.data(), strings.size(), nullptr, &set),
              FailsWith(BELAY_ERROR_ARGUMENT, "string 10000 "));
}

TEST_P(StringSetTest, RefusesANullStringAndNamesIt) {
  std::vector<belay_string> strings(100, {u"ok", 2});
  belay_string_set set{};
  for (const uint64_t length : {0U, 3U}) {
    strings[87] = {nullptr, length};
    for (const belay_encoding encoding : {BELAY_UTF8, BELAY_UTF16}) {
      EXPECT_THAT(belay_string_set_create(stream, encoding, strings.data(), strings.size(), nullptr, &set),
                  FailsWith(BELAY_ERROR_ARGUMENT, AllOf(HasSubstr("87"), HasSubstr("NULL"))));
    }
  }
}

TEST_P(StringSetTest, ReadsUtf16ThatIsNotAligned) {
  const std::u16string units = u"an odd address, \U0001F9B4";
  const std::string bytes = '_' + std::string(reinterpret_cast<const char*>(units.data()), 2 * units.size());
  const belay_string string{&bytes[1], units.size()};
  belay_string_set set{};
  ASSERT_THAT(belay_string_set_create(stream, BELAY_UTF16, &string, 1, nullptr, &set), Succeeds());
  EXPECT_EQ(download(set), Texts{U"an odd address, \U0001F9B4"});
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

TEST_P(StringSetTest, IsDoneWithTheCallersGroupKeysWhenMade) {
  Groups keys = {1, 2};
  const belay_string_set set = new_grouped_set(stream, {U"a", U"a"}, keys);
  keys.assign(2, 1);
  EXPECT_THAT(find_matches(stream, set, set, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1)),
              AreMatches({{0, 0, 1}, {1, 1, 1}}));
}

}  // namespace
}  // namespace belay::test
