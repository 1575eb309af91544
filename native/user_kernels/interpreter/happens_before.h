// Which accesses of a launch's threads are ordered before which others, by barriers and by fences with atomics.
//
// A vector clock for each thread would be far too large. One host thread runs the launch, so there is a single global
// clock, and each thread keeps a few facts of the form "everything that group G did before time T happens before me".
// Most facts are shared by its warp or block. Where this is inexact it assumes more ordering, so that correct kernels
// raise no false alarm: every strong (atomic or volatile) read acquires, every warp-wide instruction orders its lanes,
// and every scope counts as the whole grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "user_kernels/interpreter/code.h"

namespace belay::interpreter {

using Time = uint32_t;

// Who made an access, and when.
struct Moment {
  Time time = 0;  // from 1
  uint32_t block = 0;
  uint16_t thread = 0;
};

// A thread, a warp, a block, or all that have released through one location.
using Group = uint64_t;

class Knowledge {
 public:
  struct Fact {
    Group group;
    Time before;
  };

  void add(Fact fact);
  void join(const Knowledge& other);
  void join_locations(const Knowledge& other);

  [[nodiscard]] std::span<const Fact> facts() const { return facts_; }
  [[nodiscard]] Time everything_before() const { return everything_before_; }

 private:
  std::vector<Fact> facts_;     // by group
  Time everything_before_ = 0;  // stands for the oldest facts once there are too many
};

// What happens before all members of a thread, a warp or a block.
struct Clock {
  Time synchronized = 0;  // their own accesses before this
  Time fenced = 0;
  Knowledge known;

  void join(const Clock& other);
};

struct BlockClocks {
  uint32_t index = 0;
  Clock block;
  std::vector<Clock> warps;
  std::vector<Clock> threads;

  void reset(uint64_t block_index, size_t warp_count);

  // Whether the access was the thread's own, or came before a barrier of its whole warp or block.
  [[nodiscard]] bool has_synchronized(Moment earlier, uint32_t thread) const {
    return earlier.block == index && (earlier.time < block.synchronized || earlier.thread == thread ||
                                      (earlier.thread / kWarpSize == thread / kWarpSize &&
                                       earlier.time < warps[thread / kWarpSize].synchronized));
  }
};

class HappensBefore {
 public:
  [[nodiscard]] Moment now(const BlockClocks& clocks, uint32_t thread) const {
    return {now_, clocks.index, static_cast<uint16_t>(thread)};
  }

  // Whether an access comes before all that the thread does from now on. A strong one is atomic or volatile.
  [[nodiscard]] bool precedes(Moment earlier, bool is_strong, const BlockClocks& clocks, uint32_t thread) const {
    return clocks.has_synchronized(earlier, thread) || is_known(earlier, is_strong, clocks, thread);
  }

  void synchronize_lanes(BlockClocks& clocks, uint32_t warp, Mask lanes, Mask live);
  void synchronize_warps(BlockClocks& clocks, uint32_t arrived, uint32_t waiting, bool is_whole_block);

  void fence(BlockClocks& clocks, uint32_t thread);

  // For a strong write, and a strong read.
  void release(const BlockClocks& clocks, uint32_t thread, const std::byte* location);
  void acquire(BlockClocks& clocks, uint32_t thread, const std::byte* location);

  // Marks the location as a reusable barrier. Its readers acquire only completed phases; otherwise a slow reader would
  // seem to be ordered after what a fast thread did in the next phase.
  void complete_phase(const std::byte* location);

  void forget(std::span<const std::byte> memory);

 private:
  struct Release {
    Time at;
    Time before;
  };

  struct Location {
    std::unordered_map<Group, std::vector<Release>> releases;  // each in order
    Knowledge passed_on;                                       // what the releasers knew of other locations
    Time visible = 0;
    bool has_phases = false;
  };

  Time tick();
  [[nodiscard]] bool is_known(Moment earlier, bool is_strong, const BlockClocks& clocks, uint32_t thread) const;
  [[nodiscard]] bool covers(Knowledge::Fact fact, Moment earlier, bool is_strong) const;

  Time now_ = 1;
  std::map<const std::byte*, Group> groups_;  // of the locations
  std::unordered_map<Group, Location> locations_;
};

}  // namespace belay::interpreter
