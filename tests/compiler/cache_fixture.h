#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "compiler/compile_cache.h"
#include "support/scratch_folder.h"

namespace belay::test {

inline std::string key_for(std::initializer_list<std::string_view> inputs) {
  return compiler::CompileCache::key_for({inputs.begin(), inputs.size()});
}

class CompileCacheTest : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path file_of(const std::string& key) const {
    return folder_.path() / (key + ".belay");
  }

  const ScratchFolder folder_;
  const compiler::CompileCache cache_{folder_.path()};
  const std::string key_ = key_for({"one"});
  const std::string other_key_ = key_for({"other"});
  const std::string payload_{"code\0with\r\nany\xff bytes", 21};
};

}  // namespace belay::test
