// 32 threads that run each instruction together for as long as they take the same branches.
//
// Threads that have diverged are on different paths. The path with the deepest call stack runs first, and among those
// the one at the lowest instruction, so that paths reconverge where their branches join. A path that keeps polling
// memory yields to all others, which makes locks and flags work within a warp.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/basics.h"
#include "user_kernels/interpreter/code.h"
#include "user_kernels/interpreter/stack.h"

namespace belay::interpreter {

// Thrown to end a launch.
struct Stop {
  checks::Fault fault;
};

struct Frame {
  uint32_t routine = 0;
  uint32_t return_to = kNowhere;
  uint32_t first_row = 0;
  uint64_t first_byte = 0;

  bool operator==(const Frame&) const = default;
};

// Of some threads at a barrier.
struct Arrival {
  uint32_t barrier = 0;
  uint32_t threads = 0;  // that it waits for; 0 for all
  uint32_t votes = 0;
  bool waits = false;
};

struct Path {
  enum class State : uint8_t { kReady, kYielded, kWaitingInWarp, kAtBarrier, kArrived };

  Mask lanes = 0;
  uint32_t next = 0;  // so a path that runs or waits is at the instruction before
  State state = State::kReady;
  uint32_t last_store = 0;  // in the kernel's own routine
  uint32_t yielded_at = 0;  // what `next` was before the branch
  Arrival arrival{};
  std::vector<Frame> calls;  // above the kernel's own frame

  [[nodiscard]] Frame frame() const { return calls.empty() ? Frame{} : calls.back(); }

  // The instruction of the kernel's own routine that it is at, or within.
  [[nodiscard]] uint32_t outermost() const { return (calls.empty() ? next : calls.front().return_to) - 1; }
};

class Warp {
 public:
  Warp(Block& block, uint32_t index);

  // ---- For its block

  void start();

  // Until each path has ended, has yielded, or waits.
  void run();

  [[nodiscard]] Mask live() const { return live_; }
  [[nodiscard]] uint64_t instructions() const { return instructions_; }
  [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
  [[nodiscard]] const Path* find_path(Path::State state) const;

  // Once all live threads are at one barrier, and then only once.
  std::optional<Arrival> take_arrival();
  void leave_barrier();

  // Faults if a lane among these has ended, but only after it went on past where `waiting` is. An early return is fine.
  void require_none_went_past(Mask lanes, const Warp& waiter, const Path& waiting, checks::Fault fault) const;

  // Faults if a path is stuck at a warp-wide instruction, naming a lane that it waits for.
  void require_no_wait_within() const;

  // Changes with anything that decides what the warp does next.
  [[nodiscard]] uint64_t fingerprint() const;

  // ---- For instructions

  [[nodiscard]] Block& block() const { return *block_; }
  [[nodiscard]] uint32_t index() const { return index_; }
  [[nodiscard]] uint32_t thread(uint32_t lane) const { return index_ * kWarpSize + lane; }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const LaneLoops& loops() const { return *loops_; }
  [[nodiscard]] Stack& stack() { return stack_; }

  [[nodiscard]] const Lanes& read(Row row) const { return banks_[row.bank][row.index]; }
  [[nodiscard]] Lanes& write(Row row) { return frame_rows_[row.index]; }

  // What each lane brought to the collective that is being completed.
  [[nodiscard]] uint64_t offered(uint32_t lane) const { return offered_[lane]; }
  [[nodiscard]] Mask members(uint32_t lane) const { return members_[lane] & live_; }

  // The loop that this is in may be waiting for another thread.
  void note_poll() { has_polled_ = true; }

  // Makes room for a call of the routine, and gives the first byte of its frame.
  uint64_t open_frame(Mask lanes, uint32_t routine);

  // Where the frames of the running routine's callees start.
  [[nodiscard]] uint64_t end_of_frame() const;

  [[nodiscard]] checks::Party party(const Path& path, uint32_t lane) const;

  // Completes the fault with who made it and where, and throws it as a Stop.
  [[noreturn]] void fail(uint32_t lane, checks::Fault fault) const { fail(path_, lane, std::move(fault)); }
  [[noreturn]] void fail(const Path& path, uint32_t lane, checks::Fault fault) const;

 private:
  [[nodiscard]] const Instruction& instruction_of(const Path& path) const { return kernel_->code[path.next - 1]; }
  [[nodiscard]] Frame callee_frame(uint32_t routine) const;

  void require_time() const;
  bool choose_path();
  void enter(Path path);
  void point_at_frame();
  void run_path();
  void split(Mask lanes);
  void suspend(Path::State state);

  // These give whether the path runs on.
  bool control(const Instruction& instruction);
  bool branch(uint32_t destination);
  bool end_threads();
  bool join_collective(const Instruction& instruction);
  bool wait_at_barrier(const Instruction& instruction);

  [[nodiscard]] Mask ready_among(Mask waiting) const;
  [[nodiscard]] Mask ready_lanes_of(const Path& path) const;
  bool complete_waits();
  void complete(const Instruction& instruction, Mask ready);

  Block* block_;
  const Kernel* kernel_;
  const LaneLoops* loops_ = &lane_loops();
  uint32_t index_;
  Mask live_ = 0;

  Path path_;                   // the one that runs
  std::vector<Path> paths_;     // the others
  uint32_t meeting_point_ = 0;  // the lowest instruction at which another is ready in the same frame

  std::vector<Lanes> rows_;  // a stack of frames, of which each path uses its own lanes
  std::vector<Lanes> specials_;
  Lanes* frame_rows_ = nullptr;
  std::array<const Lanes*, 3> banks_{};
  Stack stack_;

  std::array<uint64_t, kWarpSize> offered_{};
  std::array<Mask, kWarpSize> members_{};
  std::array<uint32_t, kWarpSize> last_stores_{};  // of the lanes that have ended

  bool has_polled_ = false;
  uint32_t polls_ = 0;
  uint64_t instructions_ = 0;
  uint32_t turns_ = 0;
};

}  // namespace belay::interpreter
