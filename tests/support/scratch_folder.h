#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <system_error>
#include <vector>

namespace belay::test {

// A new, private folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::random_device random;
    while (path_.empty() || !std::filesystem::create_directory(path_)) {
      path_ = std::filesystem::temp_directory_path() / ("belay-test-" + std::to_string(random()));
    }
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
  }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(path_), std::filesystem::directory_iterator()};
  }

 private:
  std::filesystem::path path_;
};

}  // namespace belay::test
