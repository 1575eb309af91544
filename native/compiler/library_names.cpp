#include "compiler/library_names.h"

#include <array>
#include <string_view>

#include "base/text.h"
#include "system/host.h"
#include "system/system.h"

namespace belay::compiler {
namespace {

// {0} is the toolkit's major version, {1} its minor one, and {2} the major one less 1.
struct Names {
  std::string_view on_linux;
  std::string_view on_windows;
};

// In the order of NvidiaLibrary.
constexpr std::array kNames{
    Names{"libcuda.so.1", "nvcuda.dll"},
    Names{"libnvrtc.so.{0}", "nvrtc64_{0}0_0.dll"},
    Names{"libnvrtc-builtins.so.{0}.{1}", "nvrtc-builtins64_{0}{1}.dll"},
    Names{"libnvJitLink.so.{0}", "nvJitLink_{0}0_0.dll"},
    Names{"libcublas.so.{0}", "cublas64_{0}.dll"},
    Names{"libcublasLt.so.{0}", "cublasLt64_{0}.dll"},
    Names{"libcusparse.so.12", "cusparse64_12.dll"},
    Names{"libcusolver.so.{2}", "cusolver64_{2}.dll"},
    Names{"libcudadevrt.a", "cudadevrt.lib"},
};

constexpr const char* kTargetFolder = system::kIsArm ? "targets/sbsa-linux" : "targets/x86_64-linux";
constexpr const char* kDebianFolder = system::kIsArm ? "/usr/lib/aarch64-linux-gnu" : "/usr/lib/x86_64-linux-gnu";

}  // namespace

std::string file_name(NvidiaLibrary library, int major_version, int minor_version) {
  const Names& names = kNames.at(static_cast<size_t>(library));
  const int major_less_one = major_version - 1;
  return format_erased(system::kIsWindows ? names.on_windows : names.on_linux,
                       fmt::make_format_args(major_version, minor_version, major_less_one));
}

std::vector<std::filesystem::path> usual_roots() {
  if constexpr (system::kIsWindows) {
    const std::optional<std::string> installed = system::environment("CUDA_PATH");  // NVIDIA's installer sets it
    return installed ? std::vector<std::filesystem::path>{*installed} : std::vector<std::filesystem::path>{};
  }
  return {"/usr/local/cuda", "/usr/local/cuda-13", "/usr/local/cuda-12", "/opt/cuda",
          kDebianFolder,     "/usr/local/nvidia",  "/usr/lib/wsl"};
}

std::vector<std::filesystem::path> library_subfolders() {
  if constexpr (system::kIsWindows) {
    return {"", "bin", "bin\\x64", "bin\\x86_64", "lib\\x64"};
  }
  return {"", "lib64", "lib", std::filesystem::path(kTargetFolder) / "lib"};
}

std::vector<std::filesystem::path> header_subfolders() {
  if constexpr (system::kIsWindows) {
    return {"include"};
  }
  return {"include", std::filesystem::path(kTargetFolder) / "include"};
}

}  // namespace belay::compiler
