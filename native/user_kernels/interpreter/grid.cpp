// Spreads a launch's blocks over threads.
//
// A block that seems to wait for another is set aside, and its thread starts the next. Each round resumes those that
// were set aside, so a round in which all of them stall and none can be started is a deadlock.
#include <algorithm>
#include <mutex>
#include <utility>

#include "core/interruption.h"
#include "user_kernels/interpreter/block.h"
#include "user_kernels/interpreter/interpreter.h"

namespace belay::interpreter {
namespace {

class GridRun {
 public:
  explicit GridRun(const Launch& launch)
      : machine_(launch), blocks_(launch.grid.block_count()), resident_(resident_blocks(launch.kernel, launch.grid)) {}

  Outcome run(ThreadPool& threads) {
    const uint64_t workers = machine_.races ? 1 : std::min<uint64_t>(threads.threads(), blocks_);
    while (!fault_ && (started_ < blocks_ || !paused_.empty())) {
      resuming_ = std::exchange(paused_, {});
      std::ranges::sort(resuming_, std::greater{}, &Block::index);
      has_moved_ = false;
      threads.for_each(workers, [this](size_t) { work(); });
      if (!has_moved_ && !fault_) {
        Block& first = **std::ranges::min_element(paused_, {}, &Block::index);
        noting_fault(first, [&] { first.fail_by_deadlock(); });
      }
    }
    return {std::move(fault_), instructions_};
  }

 private:
  void work() {
    try {
      std::unique_ptr<Block> finished;
      while (std::unique_ptr<Block> block = take_block(finished)) {
        Interruption::check();
        noting_fault(*block, [&] {
          const Block::Progress progress = block->run();
          const std::lock_guard lock(mutex_);
          has_moved_ = has_moved_ || progress != Block::Progress::kStalled;
          if (progress == Block::Progress::kFinished) {
            --unfinished_;
            instructions_ += block->instructions();
            finished = std::move(block);
          } else {
            paused_.push_back(std::move(block));
          }
        });
      }
    } catch (...) {
      machine_.first_faulted_block = 0;  // ends the other workers
      throw;
    }
  }

  // Null if this round has no more to do. A new block reuses the finished one, if there is one.
  std::unique_ptr<Block> take_block(std::unique_ptr<Block>& finished) {
    std::unique_lock lock(mutex_);
    if (!resuming_.empty() && resuming_.back()->index() < machine_.first_faulted_block) {
      std::unique_ptr<Block> block = std::move(resuming_.back());
      resuming_.pop_back();
      return block;
    }
    if (started_ >= std::min<uint64_t>(blocks_, machine_.first_faulted_block) || unfinished_ == resident_) {
      return nullptr;
    }
    ++unfinished_;
    const uint64_t index = started_++;
    lock.unlock();
    std::unique_ptr<Block> block = finished ? std::move(finished) : std::make_unique<Block>(machine_);
    block->start(index);
    return block;
  }

  void noting_fault(const Block& block, FunctionRef<void()> action) {
    try {
      action();
    } catch (Stop& stop) {
      const std::lock_guard lock(mutex_);
      if (block.index() < machine_.first_faulted_block) {
        machine_.first_faulted_block = block.index();
        fault_ = std::move(stop.fault);
      }
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the earlier block's fault is reported
    }
  }

  Machine machine_;
  const uint64_t blocks_;
  const uint64_t resident_;

  std::mutex mutex_;
  uint64_t started_ = 0;
  uint64_t unfinished_ = 0;
  uint64_t instructions_ = 0;
  std::vector<std::unique_ptr<Block>> resuming_;  // the first is last
  std::vector<std::unique_ptr<Block>> paused_;
  bool has_moved_ = false;
  std::optional<checks::Fault> fault_;
};

}  // namespace

uint64_t resident_blocks(const Kernel& kernel, const Grid& grid) {
  constexpr uint64_t kBlocks = 32;  // each of these is for one multiprocessor
  constexpr uint64_t kThreads = 2048;
  constexpr uint64_t kSharedBytes = kMaxSharedBytes + kReservedSharedBytes;
  const uint64_t shared_bytes = kReservedSharedBytes + kernel.static_shared_bytes + grid.shared_bytes;
  return kMultiprocessors *
         std::min({kBlocks, kThreads / round_up(grid.block_threads(), kWarpSize), kSharedBytes / shared_bytes});
}

Outcome run(const Launch& launch, ThreadPool& threads) { return GridRun(launch).run(threads); }

}  // namespace belay::interpreter
