// A block's warps, shared memory and barriers. One object serves many blocks of a launch in turn.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "user_kernels/interpreter/address_space.h"
#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/interpreter/races.h"
#include "user_kernels/interpreter/warp.h"

namespace belay::interpreter {

// What the blocks of a launch share.
struct Machine : Immovable {
  explicit Machine(const Launch& own)
      : launch(own), addresses(own), races(own.checks_races ? std::make_unique<RaceDetector>() : nullptr) {}

  // Orders this host thread's accesses, as a kernel's fence asks.
  void fence() { ++fences; }

  [[nodiscard]] bool is_late() const {
    return launch.time_limit && std::chrono::steady_clock::now() - start > *launch.time_limit;
  }

  const Launch& launch;
  const AddressSpace addresses;
  const std::unique_ptr<RaceDetector> races;  // with it, one host thread runs every block
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::atomic<uint64_t> first_faulted_block = UINT64_MAX;
  alignas(64) std::atomic<uint64_t> fences = 0;
};

// Thrown in a block whose result no longer matters, since an earlier one has faulted.
struct Abandoned {};

class Block : Immovable {
 public:
  static constexpr uint32_t kBarriers = 16;

  enum class Progress : uint8_t {
    kFinished,
    kPaused,   // it may be waiting for another block
    kStalled,  // it is waiting: it has made no progress since it last ran
  };

  explicit Block(Machine& machine);

  void start(uint64_t index);
  Progress run();

  // For a block that has stalled when all others have too.
  [[noreturn]] void fail_by_deadlock() const;

  [[nodiscard]] Machine& machine() const { return machine_; }
  [[nodiscard]] const Launch& launch() const { return machine_.launch; }
  [[nodiscard]] const Kernel& kernel() const { return machine_.launch.kernel; }
  [[nodiscard]] RaceDetector* races() const { return machine_.races.get(); }
  [[nodiscard]] uint64_t index() const { return index_; }
  [[nodiscard]] std::byte* shared() { return shared_.data(); }
  [[nodiscard]] BlockClocks& clocks() { return clocks_; }
  [[nodiscard]] uint64_t instructions() const;  // that its warps have run since start()

  // Of the barrier that warps are leaving: how many threads came, and how many of them voted true.
  [[nodiscard]] uint32_t voters() const { return leaving_.voters; }
  [[nodiscard]] uint32_t votes() const { return leaving_.votes; }

  // Something has happened that another thread may be waiting for.
  void note_change() { has_changed_ = true; }

  // Throws if the launch is interrupted, or the block is abandoned.
  void require_wanted() const;

  [[nodiscard]] checks::Party party(uint64_t block, uint32_t thread, uint32_t instruction) const;

 private:
  struct Barrier {
    uint32_t expected_threads = 0;  // 0 for all
    uint32_t warps = 0;
    uint32_t arrived = 0;  // a bit for each warp
    uint32_t waiting = 0;
    uint32_t voters = 0;
    uint32_t votes = 0;
  };

  void run_warp(Warp& warp);
  void release(Barrier& barrier);
  void require_all_reached(const Barrier& barrier) const;
  [[nodiscard]] bool has_moved();
  [[noreturn]] void fail_by_waiting() const;

  Machine& machine_;
  uint64_t index_ = 0;
  std::vector<std::byte> shared_;
  BlockClocks clocks_;
  std::vector<Warp> warps_;
  uint32_t live_warps_ = 0;

  std::array<Barrier, kBarriers> barriers_;
  Barrier leaving_;

  bool has_changed_ = false;             // in this round of the warps
  std::optional<uint64_t> fingerprint_;  // after the last round, if nothing changed in it
};

// Such as a thread's x, y and z in its block.
std::array<uint32_t, 3> coordinates_of(uint64_t index, const std::array<uint32_t, 3>& extents);

}  // namespace belay::interpreter
