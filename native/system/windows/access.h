#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "system/windows/win32.h"

namespace belay::system {

// Those parts of a file's or folder's security descriptor. Empty if they cannot be read, or the disk keeps none.
std::vector<std::byte> security_of(const std::filesystem::path& path, SECURITY_INFORMATION parts);

}  // namespace belay::system
