#include "system/windows/win32.h"

#include <array>
#include <system_error>

#include "base/text.h"

namespace belay::system {

std::string describe_error(DWORD code) {
  // The C library would call the first a lack of permission.
  if (code == ERROR_SHARING_VIOLATION) {
    return "another program has it open";
  }
  const std::error_condition usual = std::system_category().default_error_condition(static_cast<int>(code));
  if (usual.category() == std::generic_category() && usual != std::errc::invalid_argument) {
    return usual.message();
  }
  std::array<wchar_t, 512> buffer{};
  const DWORD length =
      FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                     nullptr, code, 0, buffer.data(), buffer.size(), nullptr);
  const std::wstring_view words(buffer.data(), length);
  return format_text("{} (error {})",
                     std::filesystem::path(words.substr(0, words.find_last_not_of(L". ") + 1)).string(), code);
}

std::filesystem::path extended_path(const std::filesystem::path& path) {
  const std::wstring full =
      fetch_text([&](wchar_t* text, DWORD room) { return GetFullPathNameW(path.c_str(), room, text, nullptr); });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) {
    return full;
  }
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

}  // namespace belay::system
