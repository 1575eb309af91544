#include "system/host.h"

#include <algorithm>

#include "system/system.h"
#include "system/windows/win32.h"

namespace belay::system {

// Both cmd and PowerShell take these quotes, and a path cannot hold one.
std::string quoted_for_shell(std::string_view word) { return '"' + std::string(word) + '"'; }

// A disk may keep no short names, and then the code page has to do.
std::string narrow_path(const std::string& path) {
  if (std::ranges::all_of(path, [](unsigned char byte) { return byte < 0x80; })) {
    return path;
  }
  const std::filesystem::path whole(path);
  const std::wstring shortened =
      fetch_text([&](wchar_t* text, DWORD room) { return GetShortPathNameW(whole.c_str(), text, room); });
  const std::wstring& wide = shortened.empty() ? whole.native() : shortened;
  // A look-alike of a missing character could name another folder.
  const DWORD flags = GetACP() == CP_UTF8 ? 0 : WC_NO_BEST_FIT_CHARS;
  std::string narrow(4 * wide.size(), '\0');
  narrow.resize(
      static_cast<size_t>(WideCharToMultiByte(CP_ACP, flags, wide.data(), static_cast<int>(wide.size()), narrow.data(),
                                              static_cast<int>(narrow.size()), nullptr, nullptr)));
  return narrow;
}

std::optional<std::filesystem::path> user_cache_folder() { return environment("LOCALAPPDATA"); }

std::optional<std::filesystem::path> user_data_folder() { return environment("LOCALAPPDATA"); }

// Not ProgramData, where any user could leave a library for another to load.
std::filesystem::path shared_data_folder() { return environment("ProgramFiles").value_or("C:\\Program Files"); }

}  // namespace belay::system
