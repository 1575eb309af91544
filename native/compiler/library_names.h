// What NVIDIA's libraries are called on this system, and where they are usually installed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace belay::compiler {

enum class NvidiaLibrary : uint8_t {
  kDriver,
  kNvrtc,
  kNvrtcBuiltins,
  kNvJitLink,
  kCublas,
  kCublasLt,
  kCusparse,
  kCusolver,
  kDeviceRuntime,  // a static library
};

// The version is the toolkit's. The driver's name does not depend on it, and only the built-ins' on its minor part.
std::string file_name(NvidiaLibrary library, int major_version = 0, int minor_version = 0);

// Where installers put a toolkit or the driver.
std::vector<std::filesystem::path> usual_roots();

// Where such a root may keep its libraries, and its headers.
std::vector<std::filesystem::path> library_subfolders();
std::vector<std::filesystem::path> header_subfolders();

}  // namespace belay::compiler
