#include "user_kernels/interpreter/block.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/interruption.h"

namespace belay::interpreter {
namespace {

// A spin loop that counts its polls changes state on every round and so never stalls. A block therefore also pauses
// after this many rounds of polling.
constexpr uint32_t kPollingRoundsPerPause = 256;

}  // namespace

std::array<uint32_t, 3> coordinates_of(uint64_t index, const std::array<uint32_t, 3>& extents) {
  return {static_cast<uint32_t>(index % extents[0]), static_cast<uint32_t>(index / extents[0] % extents[1]),
          static_cast<uint32_t>(index / extents[0] / extents[1])};
}

Block::Block(Machine& machine) : machine_(machine), shared_(machine.addresses.shared_bytes()) {
  const auto count = static_cast<uint32_t>(divide_up(launch().grid.block_threads(), kWarpSize));
  warps_.reserve(count);
  for (uint32_t index = 0; index < count; ++index) {
    warps_.emplace_back(*this, index);
  }
}

void Block::start(uint64_t index) {
  index_ = index;
  const std::span reserved = std::span(shared_).first(kReservedSharedBytes);
  const std::span own = std::span(shared_).subspan(kReservedSharedBytes);
  std::ranges::fill(reserved, std::byte{0});
  std::ranges::fill(own, kUndefinedByte);
  if (races() != nullptr) {
    clocks_.reset(index, warps_.size());
    races()->renew(reserved, true);
    races()->renew(own, false);
  }
  for (Warp& warp : warps_) {
    warp.start();
  }
  live_warps_ = static_cast<uint32_t>(warps_.size());
  barriers_.fill({});
  fingerprint_.reset();
}

Block::Progress Block::run() {
  for (uint32_t polling_rounds = 0, rounds = 0; polling_rounds < kPollingRoundsPerPause; ++rounds) {
    has_changed_ = false;
    bool has_yielded = false;
    for (Warp& warp : warps_) {
      run_warp(warp);
      has_yielded = has_yielded || warp.find_path(Path::State::kYielded) != nullptr;
    }
    if (live_warps_ == 0) {
      return Progress::kFinished;
    }
    if (!has_changed_ && !has_yielded) {
      fail_by_waiting();
    }
    if (!has_moved()) {
      return rounds == 0 ? Progress::kStalled : Progress::kPaused;
    }
    polling_rounds += has_yielded ? 1 : 0;
  }
  return Progress::kPaused;
}

uint64_t Block::instructions() const {
  uint64_t sum = 0;
  for (const Warp& warp : warps_) {
    sum += warp.instructions();
  }
  return sum;
}

// A round that changes no memory and ends as the one before did will repeat until another block changes some.
bool Block::has_moved() {
  if (has_changed_) {
    fingerprint_.reset();
    return true;
  }
  uint64_t fingerprint = 0;
  for (const Warp& warp : warps_) {
    fingerprint = std::rotl(fingerprint, 1) ^ warp.fingerprint();
  }
  return std::exchange(fingerprint_, fingerprint) != fingerprint;
}

void Block::run_warp(Warp& warp) {
  if (warp.live() == 0) {
    return;
  }
  warp.run();
  if (warp.live() == 0) {
    --live_warps_;
    for (Barrier& barrier : barriers_) {
      release(barrier);
    }
  } else if (const std::optional<Arrival> arrival = warp.take_arrival()) {
    Barrier& barrier = barriers_.at(arrival->barrier);
    barrier.expected_threads = arrival->threads;
    ++barrier.warps;
    barrier.arrived |= 1U << warp.index();
    barrier.voters += static_cast<uint32_t>(std::popcount(warp.live()));
    barrier.votes += arrival->votes;
    if (arrival->waits) {
      barrier.waiting |= 1U << warp.index();
    } else {
      warp.leave_barrier();
      note_change();
    }
    release(barrier);
  }
}

// Releases the barrier if it is complete. As on a GPU, it counts whole warps, and does not wait for threads that have
// ended.
void Block::release(Barrier& barrier) {
  const bool is_for_all = barrier.expected_threads == 0;
  if (barrier.warps == 0 || barrier.warps < (is_for_all ? live_warps_ : barrier.expected_threads / kWarpSize)) {
    return;
  }
  if (is_for_all && barrier.waiting != 0) {
    require_all_reached(barrier);
  }
  leaving_ = std::exchange(barrier, {});
  if (races() != nullptr) {
    races()->order().synchronize_warps(clocks_, leaving_.arrived, leaving_.waiting, is_for_all);
  }
  for_each_lane(leaving_.waiting, [this](uint32_t warp) { warps_[warp].leave_barrier(); });
  note_change();
}

// Faults if threads arrived through different barrier instructions, or if one skipped the barrier and went on. A GPU
// lets both pass, and the threads then read what has not been written yet.
void Block::require_all_reached(const Barrier& barrier) const {
  const Warp& waiter = warps_[first_lane(barrier.waiting)];
  const Path& waiting = waiter.paths().front();
  const auto is_aligned = [this](const Path& path) { return kernel().code[path.next - 1].is_aligned; };
  if (!is_aligned(waiting)) {
    return;
  }
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths()) {
      if (path.next != waiting.next && path.state == Path::State::kArrived && is_aligned(path)) {
        checks::Fault fault{.kind = checks::FaultKind::kMissedBarrier};
        fault.other = warp.party(path, first_lane(path.lanes));
        waiter.fail(waiting, first_lane(waiting.lanes), std::move(fault));
      }
    }
    if (warp.live() != kAllLanes) {
      warp.require_none_went_past(~warp.live(), waiter, waiting, {.kind = checks::FaultKind::kMissedBarrier});
    }
  }
}

// Every thread waits at a collective or a barrier.
void Block::fail_by_waiting() const {
  for (const Warp& warp : warps_) {
    warp.require_no_wait_within();
  }
  const Warp& waiter = *std::ranges::find_if(warps_, [](const Warp& warp) { return warp.live() != 0; });
  const Path& waiting = waiter.paths().front();
  checks::Fault fault{.kind = checks::FaultKind::kMissedBarrier};
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths()) {
      if (!fault.other && path.arrival.barrier != waiting.arrival.barrier) {
        fault.other = warp.party(path, first_lane(path.lanes));
      }
    }
  }
  waiter.fail(waiting, first_lane(waiting.lanes), std::move(fault));
}

void Block::fail_by_deadlock() const {
  for (const Warp& warp : warps_) {
    if (const Path* const polling = warp.find_path(Path::State::kYielded)) {
      warp.fail(*polling, first_lane(polling->lanes), {.kind = checks::FaultKind::kDeadlock});
    }
  }
  fail_by_waiting();
}

void Block::require_wanted() const {
  Interruption::check();
  if (machine_.first_faulted_block < index_) {
    throw Abandoned{};
  }
}

checks::Party Block::party(uint64_t block, uint32_t thread, uint32_t instruction) const {
  return {.source = kernel().position_of(instruction).source,
          .thread = coordinates_of(thread, launch().grid.threads),
          .block = coordinates_of(block, launch().grid.blocks)};
}

}  // namespace belay::interpreter
