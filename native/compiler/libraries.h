// Finds NVIDIA's libraries: in BELAY_CUDA_PATH, then CUDA_HOME, where the command in toolkit_remedy() puts them, on the
// loader path, and in the usual folders.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "compiler/fork_guard.h"
#include "compiler/library_names.h"
#include "system/shared_library.h"

namespace belay::compiler {

// `file` is a file_name(). These throw BELAY_ERROR_UNAVAILABLE, with `remedy` in the message.
system::SharedLibrary open_library(const std::string& file, std::string_view remedy);

// Opens the library only if there is no cheaper way to tell that it is there.
void require_library(const std::string& file, std::string_view remedy);

// What to do about a missing library of the toolkit, starting with the one command that fetches them all.
// `extra_wheel` is a part that is not fetched by default, such as "curand".
std::string toolkit_remedy(int major_version, std::string_view parts = "NVRTC and cuBLAS",
                           std::string_view extra_wheel = {});

// The folders of the first toolkit that has headers, looking first beside `library_folder`. Empty if there is none.
std::vector<std::filesystem::path> find_header_folders(const std::filesystem::path& library_folder);

// `file` is a file_name(). Looks in the same order.
std::optional<std::filesystem::path> find_static_library(const std::filesystem::path& library_folder,
                                                         const std::string& file);

// Changes when the file is replaced, without the cost of reading it.
std::string file_identity(const std::filesystem::path& file);

template <class Function>
void resolve(const system::SharedLibrary& library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(library.symbol(name));
  if (function == nullptr) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} has no {}; Belay needs CUDA 12 or 13", library.path().string(), name);
  }
}

template <class Table, int kMajorVersion>
const Table& table_of_version() {
  static constinit std::atomic<const Table*> ready = nullptr;
  if (ready == nullptr) {
    const ForkGuard guard;  // the initialisation below holds a lock
    static const auto* const table = new Table(kMajorVersion);
    ready = table;
  }
  return *ready;
}

// The function table of one library for CUDA 12 or 13, made at first need. A failure is tried again the next time.
template <class Table>
const Table& table_for(int major_version) {
  return major_version == 12 ? table_of_version<Table, 12>() : table_of_version<Table, 13>();
}

}  // namespace belay::compiler
