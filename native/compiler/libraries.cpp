#include "compiler/libraries.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "system/host.h"
#include "system/system.h"

namespace belay::compiler {
namespace {

namespace fs = std::filesystem;

void add_if_present(const fs::path& root, const std::string& file, std::vector<fs::path>& found) {
  for (const fs::path& folder : library_subfolders()) {
    std::error_code unreadable;
    if (fs::path path = fs::absolute(root / folder / file, unreadable); fs::is_regular_file(path, unreadable)) {
      found.push_back(std::move(path));
    }
  }
}

// NVIDIA's wheels for one major version of CUDA, and the folders that they unpack to.
struct Wheels {
  int major_version;
  std::string_view requirement;
  std::string_view folders;
};

constexpr std::array kWheels{
    Wheels{13, "cuda-toolkit[cccl,crt,cublas,cudart,nvjitlink,nvrtc]==13.0.2", "cu13"},
    Wheels{12, "cuda-toolkit[cccl,cublas,cudart,nvcc,nvjitlink,nvrtc]==12.9.1",
           "cuda_nvrtc:cublas:nvjitlink:cusolver:cusparse"},
};

// Where the command in toolkit_remedy() puts them: this user's own folder first, then one for all users.
std::vector<fs::path> homes_of(const Wheels& wheels) {
  const fs::path name = fs::path("belay") / format_text("cuda-{}", wheels.major_version);
  std::vector<fs::path> homes;
  if (const auto own = system::user_data_folder()) {
    homes.push_back(*own / name);
  }
  homes.push_back(system::shared_data_folder() / name);
  return homes;
}

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> items;
  std::istringstream stream{std::string(list)};
  for (std::string item; std::getline(stream, item, separator);) {
    if (!item.empty()) {
      items.push_back(item);
    }
  }
  return items;
}

// Folders that the user has named, or has installed the wheels to. They take precedence over any other toolkit on the
// host.
std::vector<fs::path> chosen_roots() {
  std::vector<fs::path> found;
  for (const char* variable : {"BELAY_CUDA_PATH", "CUDA_HOME"}) {
    for (const std::string& root : split(system::environment(variable).value_or(""), system::kPathListSeparator)) {
      found.emplace_back(root);
    }
  }
  for (const Wheels& wheels : kWheels) {
    for (const fs::path& home : homes_of(wheels)) {
      for (const std::string& folder : split(wheels.folders, ':')) {
        found.push_back(home / "nvidia" / folder);
      }
    }
  }
  return found;
}

// In the order to try them. The bare name stands for the loader path.
std::vector<fs::path> candidates(const std::string& file) {
  std::vector<fs::path> found;
  for (const fs::path& root : chosen_roots()) {
    add_if_present(root, file, found);
  }
  found.emplace_back(file);
  for (const fs::path& root : usual_roots()) {
    add_if_present(root, file, found);
  }
  return found;
}

// Headers and static libraries should be of the compiler's own release, so its surroundings come first: a toolkit's
// lib/, the lib/ of one of NVIDIA's CUDA 12 wheels, or Debian's lib/x86_64-linux-gnu/.
std::vector<fs::path> roots_near(const fs::path& library_folder) {
  const fs::path parent = library_folder.parent_path();
  std::vector<fs::path> roots{library_folder, parent, parent.parent_path() / "cuda_runtime", parent.parent_path()};
  for (const std::vector<fs::path>& others : {chosen_roots(), usual_roots()}) {
    roots.insert(roots.end(), others.begin(), others.end());
  }
  return roots;
}

// CUDA 13 keeps the C++ libraries in a folder of their own. CUDA 12's wheels keep them, and crt/, in other wheels.
std::vector<fs::path> with_companions(const fs::path& headers) {
  std::vector found{headers};
  const fs::path wheels = headers.parent_path().parent_path();
  for (const fs::path& folder :
       {headers / "cccl", wheels / "cuda_cccl/include", wheels / "cuda_nvcc/include", wheels / "curand/include"}) {
    if (std::error_code unreadable; fs::is_directory(folder, unreadable)) {
      found.push_back(folder);
    }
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
    if (broken.empty()) {
      broken = problem;
    }
  }
  if (!broken.empty()) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} does not load ({}); {}", file, broken, remedy);
  }
  fail(BELAY_ERROR_UNAVAILABLE, "{} is not in BELAY_CUDA_PATH, CUDA_HOME, {} or the usual folders; {}", file,
       system::kIsWindows ? "PATH" : "the loader path", remedy);
}

void require_library(const std::string& file, std::string_view remedy) {
  if (std::ranges::none_of(candidates(file), &fs::path::is_absolute)) {
    open_library(file, remedy);
  }
}

std::string toolkit_remedy(int major_version, std::string_view parts, std::string_view extra_wheel) {
  std::string by_hand =
      format_text("install the CUDA {} toolkit, or set BELAY_CUDA_PATH to a folder with its {}", major_version, parts);
  const auto* const wheels = std::ranges::find(kWheels, major_version, &Wheels::major_version);
  if (wheels == kWheels.end()) {
    return by_hand;
  }
  std::string requirement(wheels->requirement);
  if (!extra_wheel.empty()) {
    requirement.insert(requirement.find(']'), format_text(",{}", extra_wheel));
  }
  return format_text("run `{} -m pip install --upgrade --target {} {}` and start the program again, or {}",
                     system::kPythonCommand, system::quoted_for_shell(homes_of(*wheels).front().string()),
                     system::quoted_for_shell(requirement), by_hand);
}

std::vector<fs::path> find_header_folders(const fs::path& library_folder) {
  std::error_code unreadable;
  for (const fs::path& root : roots_near(library_folder)) {
    for (const fs::path& name : header_subfolders()) {
      const fs::path folder = fs::absolute(root / name, unreadable);
      if (fs::is_regular_file(folder / "cuda_fp16.h", unreadable)) {
        return with_companions(folder);
      }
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

}  // namespace belay::compiler
