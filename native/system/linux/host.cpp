#include "system/host.h"

#include "system/system.h"

namespace belay::system {

std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char character : word) {
    quoted += character == '\'' ? std::string_view("'\\''") : std::string_view(&character, 1);
  }
  return quoted + "'";
}

std::string narrow_path(const std::string& path) { return path; }

std::optional<std::filesystem::path> user_cache_folder() {
  if (const auto cache = environment("XDG_CACHE_HOME")) {
    return *cache;
  }
  if (const auto home = environment("HOME")) {
    return std::filesystem::path(*home) / ".cache";
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> user_data_folder() {
  if (const auto data = environment("XDG_DATA_HOME")) {
    return *data;
  }
  if (const auto home = environment("HOME")) {
    return std::filesystem::path(*home) / ".local" / "share";
  }
  return std::nullopt;
}

std::filesystem::path shared_data_folder() { return "/opt"; }

}  // namespace belay::system
