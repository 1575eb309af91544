#include "compiler/libraries.h"

#include <gmock/gmock.h>

#include <fstream>

#include "support/environment.h"
#include "support/scratch_folder.h"
#include "system/host.h"

namespace belay::test {
namespace {

using compiler::NvidiaLibrary;

constexpr const char* either(const char* on_linux, const char* on_windows) {
  return system::kIsWindows ? on_windows : on_linux;
}

std::string why_it_does_not_open(const std::string& file) {
  try {
    return "it opens: " + compiler::open_library(file, "the remedy").path().string();
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(LibrariesTest, HaveTheNamesThatNvidiaGivesThem) {
  EXPECT_EQ(file_name(NvidiaLibrary::kDriver), either("libcuda.so.1", "nvcuda.dll"));
  EXPECT_EQ(file_name(NvidiaLibrary::kNvrtc, 12), either("libnvrtc.so.12", "nvrtc64_120_0.dll"));
  EXPECT_EQ(file_name(NvidiaLibrary::kNvrtcBuiltins, 12, 9),
            either("libnvrtc-builtins.so.12.9", "nvrtc-builtins64_129.dll"));
  EXPECT_EQ(file_name(NvidiaLibrary::kCublasLt, 13), either("libcublasLt.so.13", "cublasLt64_13.dll"));
  EXPECT_EQ(file_name(NvidiaLibrary::kCusolver, 13), either("libcusolver.so.12", "cusolver64_12.dll"));
}

TEST(LibrariesTest, TheRemedyIsThisSystemsOwnCommand) {
  const ScopedVariable home(either("XDG_DATA_HOME", "LOCALAPPDATA"), either("/home/Zoë's", R"(C:\Users\Zoë's)"));
  EXPECT_THAT(compiler::toolkit_remedy(13),
              testing::StartsWith(
                  either(R"(run `python3 -m pip install --upgrade --target '/home/Zoë'\''s/belay/cuda-13' 'cuda-)",
                         R"(run `py -m pip install --upgrade --target "C:\Users\Zoë's\belay\cuda-13" "cuda-)")));
}

TEST(LibrariesTest, AMissingOneIsToldFromABrokenOneAnywhereOnTheSearchPath) {
  const ScratchFolder folder;
  const std::string file = file_name(NvidiaLibrary::kNvrtc, 99);
  const std::filesystem::path root = folder.path() / U"网";
  const ScopedVariable search("BELAY_CUDA_PATH", folder.path().string() + system::kPathListSeparator + root.string());
  EXPECT_THAT(why_it_does_not_open(file), testing::StartsWith(file + " is not in BELAY_CUDA_PATH"));

  const std::filesystem::path broken = root / either("lib", "bin") / file;
  std::filesystem::create_directories(broken.parent_path());
  std::ofstream(broken) << "not a library";
  EXPECT_THAT(why_it_does_not_open(file), testing::StartsWith(file + " does not load (" + broken.string()));
}

TEST(LibrariesTest, TheWorkingFolderIsNotSearched) {
  const ScratchFolder folder;
  const std::string file = file_name(NvidiaLibrary::kNvrtc, 99);
  std::ofstream(folder.path() / file) << "not a library";
  const std::filesystem::path usual = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const std::string problem = why_it_does_not_open(file);
  std::filesystem::current_path(usual);
  EXPECT_THAT(problem, testing::StartsWith(file + " is not in"));
}

}  // namespace
}  // namespace belay::test
