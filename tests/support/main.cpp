// GoogleTest's main, except that a run which tested nothing does not pass for a success.
#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>

// The status that Automake and Meson take for a skip, as ctest is told to.
constexpr int kAllSkipped = 77;

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  // The library has threads, so a death test needs a process of its own and not a mere fork.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (RUN_ALL_TESTS() != 0) {
    return EXIT_FAILURE;
  }

  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (tests.start_timestamp() == 0) {  // it was asked for help, or for the list
    return EXIT_SUCCESS;
  }
  if (tests.test_to_run_count() == 0) {
    std::cerr << "No test matches the filter.\n";
    return EXIT_FAILURE;
  }
  return tests.successful_test_count() == 0 ? kAllSkipped : EXIT_SUCCESS;
}
