#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "families/files/safetensors/checksum.h"
#include "families/files/safetensors/header.h"
#include "system/file.h"

namespace belay::safetensors {

// Writes a file with a checksum, atomically. Declare every tensor, append their data in the same order and in pieces of
// any size, and commit.
class Writer {
 public:
  Writer(std::string path, const Metadata& metadata);

  // Returns where its data will start, from the start of all data. Refuses a header longer than readers accept.
  uint64_t declare(std::string_view name, std::string_view type, Dimensions shape, uint64_t bytes);

  void append(std::span<const std::byte> data);
  void commit();

 private:
  [[nodiscard]] uint64_t data_offset() const;

  system::ReplacementFile file_;
  Checksum checksum_;
  std::string header_;  // with room for the length and the checksum, and without its closing brace
  size_t checksum_offset_;
  uint64_t declared_bytes_ = 0;
  uint64_t appended_bytes_ = 0;
};

}  // namespace belay::safetensors
