#include "backends/cuda/process.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include "support/environment.h"

// NOLINTBEGIN(concurrency-mt-unsafe): the environment changes only before Belay starts a thread

namespace belay::test {
namespace {

constexpr const char* kSearchPath = "BELAY_CUDA_PATH";

// Lets a program run by itself as it does under ctest: with the build's toolkit as the last resort, and with compiled
// kernels kept in the build folder.
class Toolkit : public testing::Environment {
 public:
  void SetUp() override {
    setenv(kSearchPath, (environment(kSearchPath) + ":" BELAY_CUDA_ROOT).c_str(), 1);
    setenv("BELAY_CACHE_DIR", (build_folder() / "kernel-cache").c_str(), 0);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it registers itself before main(), as tests do
const testing::Environment* const kToolkit = testing::AddGlobalTestEnvironment(new Toolkit);

// GoogleTest is silent in such a process, so the failures go to the parent as output.
[[noreturn]] void run_and_exit(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part) {
    std::cerr << result.GetTestPartResult(part);
  }
  std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace

std::filesystem::path build_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

void search_first(const std::filesystem::path& folder) {
  setenv(kSearchPath, (folder.string() + ":" + environment(kSearchPath)).c_str(), 1);
}

void in_new_process(const std::function<void()>& body) {
  EXPECT_EXIT(run_and_exit(body), testing::ExitedWithCode(EXIT_SUCCESS), testing::Matcher<const std::string&>(""));
}

}  // namespace belay::test

// NOLINTEND(concurrency-mt-unsafe)
