// The local memory of a warp's threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "user_kernels/interpreter/address_space.h"

namespace belay::interpreter {

class Stack {
 public:
  explicit Stack(bool tracks_writes) : tracks_writes_(tracks_writes) {}

  // Makes these bytes exist in each of the lanes, undefined. Pointers into the stack do not survive it.
  void open_frame(Mask lanes, uint64_t offset, uint64_t bytes);

  // The first lane's bytes. Each next lane's follow at this distance.
  [[nodiscard]] std::byte* data() { return data_.data(); }
  [[nodiscard]] uint64_t lane_bytes() const { return lane_bytes_; }

  [[nodiscard]] std::byte* at(uint32_t lane, uint64_t offset) { return data() + lane * lane_bytes_ + offset; }
  [[nodiscard]] std::span<const std::byte> all() const { return data_; }

  // For each of these bytes of the stack, whether it has been written. Only if writes are tracked.
  std::span<uint8_t> written(const std::byte* first, uint64_t bytes) {
    return std::span(written_).subspan(static_cast<size_t>(first - data()), bytes);
  }

 private:
  bool tracks_writes_;
  uint64_t lane_bytes_ = 0;
  std::vector<std::byte> data_;
  std::vector<uint8_t> written_;
};

}  // namespace belay::interpreter
