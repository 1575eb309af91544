// Errors as values, and the version.
#include <string>

#include "support/concurrency.h"
#include "support/errors.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

belay_error* find_device(const std::string& id) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  return belay_device_find(id.c_str(), &info);
}

TEST(VersionTest, LibraryAgreesWithHeaders) {
  EXPECT_EQ(belay_version(), std::to_string(BELAY_VERSION_MAJOR) + "." + std::to_string(BELAY_VERSION_MINOR) + "." +
                                 std::to_string(BELAY_VERSION_PATCH));
}

TEST(ErrorTest, NullStandsForSuccess) {
  belay_error_destroy(nullptr);
  EXPECT_EQ(belay_error_get_code(nullptr), 0);
  EXPECT_STREQ(belay_error_get_message(nullptr), "");
}

TEST(ErrorTest, OutlivesItsThreadAndLaterErrors) {
  belay_error* first = nullptr;
  run_on_threads(1, [&](size_t) { first = find_device("abacus"); });
  EXPECT_THAT(find_device("slide rule"), FailsWith(BELAY_ERROR_ARGUMENT, "slide rule"));
  EXPECT_THAT(first, FailsWith(BELAY_ERROR_ARGUMENT, "abacus"));
}

TEST(ErrorTest, BelongsToItsOwnCall) {
  run_on_threads(8, [](size_t thread) {
    for (int call = 0; call < 100; ++call) {
      const std::string id = "abacus-" + std::to_string(thread) + "-" + std::to_string(call) + "-";
      EXPECT_THAT(find_device(id), FailsWith(BELAY_ERROR_ARGUMENT, HasSubstr(id)));
    }
  });
}

TEST(ErrorTest, MessageIsUtf8EvenIfTheInputItQuotesIsNot) {
  EXPECT_THAT(find_device("gpu\xF0\x9F\x9A\x80"), FailsWith(BELAY_ERROR_ARGUMENT, "gpu\xF0\x9F\x9A\x80"));
  EXPECT_THAT(find_device("gpu\xFF"), FailsWith(BELAY_ERROR_ARGUMENT, testing::Not(HasSubstr("\xFF"))));
}

}  // namespace
}  // namespace belay::test
