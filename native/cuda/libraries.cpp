#include "cuda/libraries.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <vector>

#include "system/system.h"

namespace belay::cuda {
namespace {

namespace fs = std::filesystem;

void add_if_present(const fs::path& root, const std::string& file, std::vector<fs::path>& found) {
  for (const char* folder : {"", "lib64", "lib", "targets/x86_64-linux/lib"}) {
    std::error_code unreadable;
    if (fs::path path = fs::absolute(root / folder / file, unreadable); fs::is_regular_file(path, unreadable)) {
      found.push_back(std::move(path));
    }
  }
}

// In the order to try them. The bare name stands for the loader path.
std::vector<fs::path> candidates(const std::string& file) {
  std::vector<fs::path> found;
  for (const char* variable : {"BELAY_CUDA_PATH", "CUDA_HOME"}) {
    std::istringstream roots(system::environment(variable).value_or(""));
    for (std::string root; std::getline(roots, root, ':');) {
      if (!root.empty()) {
        add_if_present(root, file, found);
      }
    }
  }
  found.emplace_back(file);
  for (const char* root : {"/usr/local/cuda", "/usr/local/cuda-13", "/usr/local/cuda-12", "/opt/cuda",
                           "/usr/lib/x86_64-linux-gnu", "/usr/local/nvidia", "/usr/lib/wsl"}) {
    add_if_present(root, file, found);
  }
  return found;
}

}  // namespace

system::SharedLibrary open_library(const std::string& file, std::string_view remedy) {
  std::string broken;
  for (const fs::path& candidate : candidates(file)) {
    std::string problem;
    if (const auto library = system::SharedLibrary::open(candidate, problem)) {
      return *library;
    }
    if (broken.empty() && (candidate.is_absolute() || !problem.starts_with(file + ": cannot open"))) {
      broken = problem;
    }
  }
  if (!broken.empty()) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} does not load ({}); {}", file, broken, remedy);
  }
  fail(BELAY_ERROR_UNAVAILABLE, "{} is not in BELAY_CUDA_PATH, CUDA_HOME, the loader path or the usual folders; {}",
       file, remedy);
}

void require_library(const std::string& file, std::string_view remedy) {
  if (std::ranges::none_of(candidates(file), &fs::path::is_absolute)) {
    open_library(file, remedy);
  }
}

std::string toolkit_remedy(int major_version) {
  return format_text("install the CUDA {} toolkit, or set BELAY_CUDA_PATH to a folder with its NVRTC and cuBLAS",
                     major_version);
}

}  // namespace belay::cuda
