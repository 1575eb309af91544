#include "system/host.h"

#include "system/system.h"

namespace belay::system {

// Both cmd and PowerShell take these quotes, and a path cannot hold one.
std::string quoted_for_shell(std::string_view word) { return '"' + std::string(word) + '"'; }

std::optional<std::filesystem::path> user_cache_folder() { return environment("LOCALAPPDATA"); }

std::optional<std::filesystem::path> user_data_folder() { return environment("LOCALAPPDATA"); }

// Not ProgramData, where any user could leave a library for another to load.
std::filesystem::path shared_data_folder() { return environment("ProgramFiles").value_or("C:\\Program Files"); }

}  // namespace belay::system
