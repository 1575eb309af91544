// What Belay asks of the operating system. Paths in a std::string are UTF-8 on Windows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace belay::system {

// An empty variable counts as unset.
std::optional<std::string> environment(const char* name);

// What this process may use, after affinity masks and Linux's container limits.
unsigned usable_threads();
uint64_t usable_memory_bytes();

std::string processor_name();

// Aligned to a cache line; null when the memory cannot be had.
std::byte* allocate_aligned(size_t bytes) noexcept;
void free_aligned(std::byte* address) noexcept;

// Creates the folder if need be. False unless it is this user's and no one else can write to it.
bool make_private_folder(const std::filesystem::path& folder);

// Shown by debuggers and `top`; at most 15 characters.
void name_this_thread(const char* name) noexcept;

// Runs `work` to its end on a new thread with the given stack, and rethrows what it throws.
void run_with_stack(size_t stack_bytes, const std::function<void()>& work);

}  // namespace belay::system
