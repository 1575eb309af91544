// The limits that control groups, of version 1 or 2, put on this process.
//
// A group's limit binds everything below it, so each is the least from the process's own group up to the root of the
// mounted hierarchy. What cannot be read sets no limit. `root` is the folder that holds proc/ and the mounts.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace belay::system {

// The CPU quota as a number of processors, rounded up.
std::optional<uint64_t> cgroup_processors(const std::filesystem::path& root = "/");

std::optional<uint64_t> cgroup_memory_bytes(const std::filesystem::path& root = "/");

}  // namespace belay::system
