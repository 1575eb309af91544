#include "system/shared_library.h"

#include <sstream>
#include <vector>

#include "base/text.h"
#include "system/host.h"
#include "system/system.h"
#include "system/windows/win32.h"

namespace belay::system {
namespace {

namespace fs = std::filesystem;

// Windows' usual search would include the working folder, where anyone may have left a library. So a bare name is
// looked for among the loaded libraries, beside the program and in System32, and then in PATH's absolute folders.
std::vector<fs::path> places_of(const fs::path& file) {
  std::vector places{file};
  std::istringstream folders(file.is_absolute() ? "" : environment("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, kPathListSeparator);) {
    const fs::path place = folder / file;
    if (std::error_code unreadable; place.is_absolute() && fs::is_regular_file(place, unreadable)) {
      places.push_back(place);
    }
  }
  return places;
}

// Returns the error code, and shows no dialog.
DWORD load(const fs::path& place, HMODULE& module) {
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  module =
      LoadLibraryExW(place.lexically_normal().c_str(), nullptr,
                     LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (place.is_absolute() ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0));
  const DWORD error = module == nullptr ? GetLastError() : ERROR_SUCCESS;
  SetThreadErrorMode(mode, nullptr);
  return error;
}

}  // namespace

std::optional<SharedLibrary> SharedLibrary::open(const fs::path& file, std::string& problem) {
  for (const fs::path& place : places_of(file)) {
    HMODULE module = nullptr;
    const DWORD error = load(place, module);
    if (error == ERROR_SUCCESS) {
      return SharedLibrary(module);
    }
    if (error != ERROR_MOD_NOT_FOUND) {
      problem = format_text("{}: {}", place.string(), describe_error(error));
    } else if (place.is_absolute()) {
      problem = format_text("{}: it is missing, or a library that it needs is", place.string());
    }
  }
  return std::nullopt;
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

fs::path SharedLibrary::path() const {
  return fetch_text(
      [&](wchar_t* text, DWORD room) { return GetModuleFileNameW(static_cast<HMODULE>(handle_), text, room); });
}

}  // namespace belay::system
