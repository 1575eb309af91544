// Which system this build is for, and its conventions.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace belay::system {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

#ifdef __aarch64__
inline constexpr bool kIsArm = true;
#else
inline constexpr bool kIsArm = false;
#endif

// The separator between the folders in a variable such as PATH.
inline constexpr char kPathListSeparator = kIsWindows ? ';' : ':';

// For commands that a message suggests.
inline constexpr std::string_view kPythonCommand = kIsWindows ? "py" : "python3";
std::string quoted_for_shell(std::string_view word);

// The path in a form that a library can open with the C library's fopen, as far as there is one. On Windows that takes
// the system's code page, so a path that is not ASCII becomes its short form, such as C:\Users\ZO8C1F~1.
std::string narrow_path(const std::string& path);

// Where this user's caches belong, if there is such a place.
std::optional<std::filesystem::path> user_cache_folder();

// Likewise for what this user installs.
std::optional<std::filesystem::path> user_data_folder();

// Where an administrator installs software for all users.
std::filesystem::path shared_data_folder();

}  // namespace belay::system
