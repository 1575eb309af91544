// Regular files, read and written at given offsets by any number of threads. A failure is a BELAY_ERROR_IO that names
// the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <type_traits>

#include "base/basics.h"
#include "system/host.h"

namespace belay::system {

using FileDescriptor = std::conditional_t<kIsWindows, void*, int>;

class InputFile : Immovable {
 public:
  // Refuses a folder, a pipe or a device, without waiting on it.
  explicit InputFile(std::string path);
  ~InputFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] uint64_t size() const { return size_; }

  // Fills all of `target`, or fails.
  void read(uint64_t offset, std::span<std::byte> target) const;

 private:
  std::string path_;
  FileDescriptor descriptor_{};
  uint64_t size_ = 0;
};

// New contents for a path. They are written to a temporary file in the same folder and then renamed, so that a reader,
// or a start after a crash, finds the old file or the new one and never a mixture.
//
// A symbolic link is followed, and stays a link. The new file keeps the old one's permissions, and its owner if the
// process may set that; other hard links keep the old contents. On Windows the owner is not kept, and a dangling link
// is itself replaced.
class ReplacementFile : Immovable {
 public:
  // Refuses to replace a folder, a pipe, a device, or a file that the process may not write.
  explicit ReplacementFile(std::string path);

  // Without a commit, nothing has changed and nothing is left behind.
  ~ReplacementFile();

  void write(uint64_t offset, std::span<const std::byte> source) const;

  // Flushes the contents to the disk, and then renames the temporary file to the target. Call it once.
  void commit();

 private:
  std::string path_;              // as the caller gave it
  std::filesystem::path target_;  // absolute, and not a link
  std::filesystem::path draft_;   // empty once it has become the target
  FileDescriptor descriptor_{};
};

}  // namespace belay::system
