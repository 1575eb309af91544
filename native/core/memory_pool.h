#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/basics.h"
#include "core/backend.h"
#include "core/history.h"
#include "core/purpose.h"

namespace belay {

class Context;

struct Block {
  std::byte* address = nullptr;
  size_t capacity = 0;
  History history;
};

// Keeps freed blocks by size class, so that in a steady state neither allocating nor freeing calls the back end.
// A block may be handed out again while work on it is still queued: its history orders the next owner's work.
class MemoryPool : Immovable {
 public:
  struct Options {
    std::string name;           // for messages
    uint64_t limit_bytes;       // on the sizes asked for, before rounding
    uint64_t max_pooled_bytes;  // 0 turns pooling and rounding off
    size_t smallest_block_bytes;
    unsigned classes_per_doubling;
    bool host_writes_first;  // so a block's next owner has to wait for all work on it
  };

  struct Stats {
    uint64_t used_bytes;
    uint64_t peak_used_bytes;
    uint64_t pooled_bytes;
    uint64_t allocations;
  };

  MemoryPool(Memory& memory, Options options) : memory_(memory), options_(std::move(options)) {}
  ~MemoryPool() { trim(0); }

  // Prefers a block that can be used on `stream` without any wait.
  Block take(size_t bytes, const Purpose& purpose, const Stream& stream);
  void give_back(Block block, size_t bytes, const Purpose& purpose) noexcept;

  // Releases pooled blocks, largest first, each after its queued work.
  void trim(uint64_t keep_bytes) noexcept;

  [[nodiscard]] uint64_t limit_bytes() const { return options_.limit_bytes; }
  [[nodiscard]] Stats stats() const;

 private:
  struct Tally {
    uint64_t bytes = 0;
    uint64_t count = 0;
  };

  [[nodiscard]] size_t capacity_for(size_t bytes) const;
  Block take_new(size_t bytes, size_t capacity, const Purpose& purpose, Context& context);
  void release(Block& block) noexcept;

  // These need the lock.
  std::optional<Block> take_pooled(size_t capacity, const Stream& stream);
  void add_use(size_t bytes, const Purpose& purpose);
  void remove_use(size_t bytes, const Purpose& purpose);
  [[nodiscard]] std::string describe_use() const;

  Memory& memory_;
  const Options options_;

  mutable std::mutex mutex_;
  std::map<size_t, std::deque<Block>> pooled_;  // by capacity, oldest first
  uint64_t pooled_bytes_ = 0;
  Tally used_;
  uint64_t peak_used_bytes_ = 0;
  std::map<const Purpose*, Tally> used_by_purpose_;
};

}  // namespace belay
