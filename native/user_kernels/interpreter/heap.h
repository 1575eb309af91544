// The memory of kernels' malloc on the CPU. As on a GPU, the process has one heap, whose size is fixed once it is used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "base/basics.h"

namespace belay::interpreter {

class Heap : Immovable {
 public:
  struct Piece {
    uint64_t address;  // generic
    std::span<std::byte> data;
  };

  static Heap& instance() { return immortal<Heap>(); }

  // Gives the size that the heap has afterwards.
  uint64_t resize(uint64_t bytes);

  // Takes the memory from the system, for a launch that allocates.
  void prepare();

  // Empty if there is no room.
  std::optional<Piece> allocate(uint64_t bytes, uint64_t alignment);

  // False unless the address is that of a live piece.
  bool release(uint64_t address);

  // The live piece that starts at the address or last before it. Its memory stays the heap's even if it is released.
  [[nodiscard]] std::optional<Piece> piece_at(uint64_t address) const;

 private:
  [[nodiscard]] std::optional<uint64_t> find_room(uint64_t from, uint64_t bytes, uint64_t alignment) const;

  mutable std::mutex mutex_;
  uint64_t bytes_ = 8 * kMiB;
  std::byte* memory_ = nullptr;
  std::map<uint64_t, uint64_t> live_;  // bytes by offset
  uint64_t next_ = 0;                  // a search starts here, so that freed memory stays free for long
};

}  // namespace belay::interpreter
