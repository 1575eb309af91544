// Finds the files that a source might include, since NVRTC does not say which it read and the cache must know.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace belay::images {

struct SearchPath {
  std::vector<std::filesystem::path> own;  // all are absolute
  std::vector<std::filesystem::path> toolkit;
  std::vector<std::string> first_includes;  // from --pre-include
};

struct IncludedFiles {
  // Changes when any of them is edited, added or removed. Empty if an #include goes through a macro.
  std::optional<std::string> digest;

  std::map<std::string, std::string> own_texts;  // by file_key(); the toolkit's are left out

  // Maps each name by which one of those is included to its key, unless the name also matches another file.
  std::map<std::string, std::string> own_names;
};

// It may find too many files: it follows every branch of an #if, and every folder in which a name is found.
IncludedFiles find_included_files(const compiler::Unit& unit, const SearchPath& path);

// The file's path with its folder made canonical, so that all paths to that folder give one key.
std::string file_key(const std::filesystem::path& file);

}  // namespace belay::images
