#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace belay::images {

// CUDA C++ and all that its compilation takes.
struct Source {
  // For messages and fault reports. It is never opened, and says nothing of where headers are: for a source that came
  // from a file, put the file's folder first in `include_folders`.
  std::string name = "kernel.cu";
  std::string text;

  std::vector<std::string> options;  // NVRTC's, one to a string: "-G", "--use_fast_math", "--maxrregcount=64"
  std::vector<std::string> defines;  // "NAME" or "NAME=VALUE"

  // An #include looks in `headers` by exact name, then in `include_folders`, then among the stand-ins for C's headers,
  // and last in the toolkit.
  std::vector<compiler::Header> headers;
  std::vector<std::filesystem::path> include_folders;

  // A kernel template has no code until an instance of it is named here: "reduce<float, 256>".
  std::vector<std::string> instances;
};

}  // namespace belay::images
