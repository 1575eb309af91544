// Windows' headers, and what every use of them needs.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>

#ifndef __GLIBCXX__
#error "Belay relies on libstdc++, whose paths take and give narrow strings as UTF-8"
#endif

namespace belay::system {

struct CloseWithHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, CloseWithHandle>;

// A code from GetLastError(), in the C library's words where it has them.
std::string describe_error(DWORD code);

// For the functions that return a text's length, or the buffer size that it needs if the buffer is too small. Empty if
// the call fails.
template <class Call>
std::wstring fetch_text(const Call& call) {
  std::wstring text;
  DWORD length = MAX_PATH;
  while (length >= text.size()) {
    text.resize(length + 1);
    length = call(text.data(), static_cast<DWORD>(text.size()));
  }
  text.resize(length);
  return text;
}

// An absolute form of the path that is not limited to 260 characters.
std::filesystem::path extended_path(const std::filesystem::path& path);

}  // namespace belay::system
