#include "cuda/libraries.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "system/system.h"

namespace belay::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::array kUsualRoots{"/usr/local/cuda",           "/usr/local/cuda-13", "/usr/local/cuda-12", "/opt/cuda",
                                 "/usr/lib/x86_64-linux-gnu", "/usr/local/nvidia",  "/usr/lib/wsl"};

void add_if_present(const fs::path& root, const std::string& file, std::vector<fs::path>& found) {
  for (const char* folder : {"", "lib64", "lib", "targets/x86_64-linux/lib"}) {
    std::error_code unreadable;
    if (fs::path path = fs::absolute(root / folder / file, unreadable); fs::is_regular_file(path, unreadable)) {
      found.push_back(std::move(path));
    }
  }
}

std::vector<fs::path> named_roots() {
  std::vector<fs::path> found;
  for (const char* variable : {"BELAY_CUDA_PATH", "CUDA_HOME"}) {
    std::istringstream roots(system::environment(variable).value_or(""));
    for (std::string root; std::getline(roots, root, ':');) {
      if (!root.empty()) {
        found.emplace_back(root);
      }
    }
  }
  return found;
}

// In the order to try them. The bare name stands for the loader path.
std::vector<fs::path> candidates(const std::string& file) {
  std::vector<fs::path> found;
  for (const fs::path& root : named_roots()) {
    add_if_present(root, file, found);
  }
  found.emplace_back(file);
  for (const char* root : kUsualRoots) {
    add_if_present(root, file, found);
  }
  return found;
}

// Headers and static libraries should be of the compiler's own release, so its surroundings come first: a toolkit's
// lib/, the lib/ of one of NVIDIA's CUDA 12 wheels, or Debian's lib/x86_64-linux-gnu/.
std::vector<fs::path> roots_near(const fs::path& library_folder) {
  const fs::path parent = library_folder.parent_path();
  std::vector<fs::path> roots{library_folder, parent, parent.parent_path() / "cuda_runtime", parent.parent_path()};
  const std::vector<fs::path> named = named_roots();
  roots.insert(roots.end(), named.begin(), named.end());
  roots.insert(roots.end(), kUsualRoots.begin(), kUsualRoots.end());
  return roots;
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

std::string toolkit_remedy(int major_version, std::string_view parts) {
  return format_text("install the CUDA {} toolkit, or set BELAY_CUDA_PATH to a folder with its {}", major_version,
                     parts);
}

std::vector<fs::path> find_header_folders(const fs::path& library_folder) {
  std::error_code unreadable;
  for (const fs::path& root : roots_near(library_folder)) {
    for (const char* name : {"include", "targets/x86_64-linux/include"}) {
      const fs::path folder = fs::absolute(root / name, unreadable);
      if (!fs::is_regular_file(folder / "cuda_fp16.h", unreadable)) {
        continue;
      }
      // CUDA 13 moved the C++ libraries to a folder of their own.
      return fs::is_directory(folder / "cccl", unreadable) ? std::vector{folder, folder / "cccl"} : std::vector{folder};
    }
  }
  return {};
}

std::optional<fs::path> find_static_library(const fs::path& library_folder, const std::string& file) {
  std::vector<fs::path> found;
  for (const fs::path& root : roots_near(library_folder)) {
    add_if_present(root, file, found);
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::string file_identity(const fs::path& file) {
  std::error_code unreadable;
  return format_text("{} {}", fs::file_size(file, unreadable),
                     fs::last_write_time(file, unreadable).time_since_epoch().count());
}

}  // namespace belay::cuda
