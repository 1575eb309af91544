#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "user_kernels/images/source.h"

namespace belay::images {

// A source's options, defines and folders, sorted by who needs them.
struct Settings {
  int architecture = 0;
  std::vector<std::string> compiler;   // all of NVRTC's but the folders
  std::vector<std::string> assembler;  // nvJitLink's, beyond those that all PTX gets

  std::vector<std::filesystem::path> include_folders;  // absolute
  std::vector<std::string> first_includes;
  std::vector<std::string> defines;
};

// Throws BELAY_ERROR_ARGUMENT for an option that Belay cannot honour. One that it does not know is left to NVRTC.
// `architecture` is a Target's, so it may be 0.
Settings settings_for(const Source& source, int architecture);

}  // namespace belay::images
