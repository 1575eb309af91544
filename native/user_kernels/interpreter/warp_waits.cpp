// How a warp's paths wait for each other, and at the block's barriers.
#include <algorithm>
#include <bit>
#include <utility>

#include "user_kernels/interpreter/block.h"
#include "user_kernels/interpreter/warp.h"

namespace belay::interpreter {
namespace {

checks::Fault wrong_mask(Mask mask) { return {.kind = checks::FaultKind::kWrongMask, .mask = mask}; }

}  // namespace

bool Warp::join_collective(const Instruction& instruction) {
  const Lanes& masks = read(instruction.sources[0]);
  const Lanes& values = read(instruction.sources[1]);
  for_each_lane(path_.lanes, [&](uint32_t lane) {
    members_[lane] = static_cast<Mask>(masks.at[lane]);
    offered_[lane] = values.at[lane];
    if (!has_lane(members_[lane], lane)) {
      fail(lane, wrong_mask(members_[lane]));
    }
  });
  if (ready_among(path_.lanes) != path_.lanes) {
    suspend(Path::State::kWaitingInWarp);
    return false;
  }
  complete(instruction, path_.lanes);
  return true;
}

// A lane is ready once every live lane of its mask waits with that same mask.
Mask Warp::ready_among(Mask waiting) const {
  Mask ready = 0;
  for (Mask rest = waiting; rest != 0;) {
    const Mask mask = members_[first_lane(rest)];
    Mask alike = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
      alike |= Mask{members_[lane] == mask} << lane;
    }
    alike &= waiting;
    ready |= alike == (mask & live_) ? alike : 0;
    rest &= ~alike;
  }
  return ready;
}

// Lanes can meet at different instructions of one opcode, except where the whole warp shares its registers.
Mask Warp::ready_lanes_of(const Path& path) const {
  const auto meets = [&](const Path& other) {
    if (instruction_of(path).kind == Instruction::Kind::kWholeWarp) {
      return other.next == path.next && other.calls == path.calls;
    }
    return kernel_->origins[other.next - 1].opcode == kernel_->origins[path.next - 1].opcode;
  };
  Mask waiting = 0;
  for (const Path& other : paths_) {
    waiting |= other.state == Path::State::kWaitingInWarp && meets(other) ? other.lanes : 0;
  }
  return path.state == Path::State::kWaitingInWarp ? ready_among(waiting) : 0;
}

bool Warp::complete_waits() {
  const auto first = std::ranges::find_if(paths_, [this](const Path& path) { return ready_lanes_of(path) != 0; });
  if (first == paths_.end()) {
    return false;
  }
  const Mask ready = ready_lanes_of(*first);
  const bool is_whole_warp = instruction_of(*first).kind == Instruction::Kind::kWholeWarp;
  for (Path& path : std::exchange(paths_, {})) {
    if ((path.lanes & ready) == 0) {
      paths_.push_back(std::move(path));
      continue;
    }
    enter(std::move(path));
    split(path_.lanes & ready);
    if (!is_whole_warp || has_lane(path_.lanes, first_lane(ready))) {
      complete(instruction_of(path_), is_whole_warp ? ready : path_.lanes);
    }
    suspend(Path::State::kReady);
  }
  return true;
}

void Warp::complete(const Instruction& instruction, Mask ready) {
  const bool is_whole_warp = instruction.kind == Instruction::Kind::kWholeWarp;
  if (is_whole_warp && ready != kAllLanes) {
    fail(first_lane(ready), wrong_mask(kAllLanes));
  }
  RaceDetector* const races = block_->races();
  for (Mask rest = ready; rest != 0;) {
    const uint32_t lane = first_lane(rest);
    if (const Mask ended = members_[lane] & ~live_; ended != 0) {
      require_none_went_past(ended, *this, path_, wrong_mask(members_[lane]));
    }
    if (races != nullptr) {
      races->order().synchronize_lanes(block_->clocks(), index_, members(lane), live_);
    }
    rest &= ~members_[lane];
  }
  if (instruction.effect) {
    instruction.effect(*this, ready);
  }
  if (is_whole_warp && races != nullptr) {  // what it stores is the whole warp's doing
    races->order().synchronize_lanes(block_->clocks(), index_, live_, live_);
  }
}

bool Warp::wait_at_barrier(const Instruction& instruction) {
  const auto& [barrier, threads, vote] = instruction.sources;
  const uint32_t lane = first_lane(path_.lanes);
  path_.arrival = {static_cast<uint32_t>(read(barrier).at[lane] % Block::kBarriers),
                   static_cast<uint32_t>(read(threads).at[lane]),
                   static_cast<uint32_t>(std::popcount(loops_->true_lanes(read(vote)) & path_.lanes)),
                   instruction.kind == Instruction::Kind::kBarrier};
  suspend(Path::State::kAtBarrier);
  return false;
}

std::optional<Arrival> Warp::take_arrival() {
  const auto is_there = [this](const Path& path) {
    return path.state == Path::State::kAtBarrier && path.arrival.barrier == paths_.front().arrival.barrier;
  };
  if (paths_.empty() || !std::ranges::all_of(paths_, is_there)) {
    return std::nullopt;
  }
  Arrival whole = paths_.front().arrival;
  whole.votes = 0;
  for (Path& path : paths_) {
    whole.votes += path.arrival.votes;
    path.state = Path::State::kArrived;
  }
  return whole;
}

void Warp::leave_barrier() {
  for (Path& path : paths_) {
    path.state = Path::State::kReady;
    if (const Effect& effect = instruction_of(path).effect) {
      enter(path);
      effect(*this, path.lanes);
    }
  }
}

// Only a store shows that a thread went past the wait, since code with no effect is equivalent to a return. The store
// must lie beyond any loop around the wait, and later in the source too, since compilers move and merge the stores of
// an early return.
void Warp::require_none_went_past(Mask lanes, const Warp& waiter, const Path& waiting, checks::Fault fault) const {
  const Origin& wait = kernel_->origins[waiting.outermost()];
  for_each_lane(lanes, [&](uint32_t lane) {
    const uint32_t store = last_stores_[lane];
    if (store > wait.end_of_loops && wait.outer_line != 0 && kernel_->origins[store].outer_line > wait.outer_line) {
      fault.other = block_->party(block_->index(), thread(lane), store);
      fault.other->has_ended = true;
      waiter.fail(waiting, first_lane(waiting.lanes), std::move(fault));
    }
  });
}

void Warp::require_no_wait_within() const {
  const Path* const waiting = find_path(Path::State::kWaitingInWarp);
  if (waiting == nullptr) {
    return;
  }
  const uint32_t lane = first_lane(waiting->lanes);
  checks::Fault fault = wrong_mask(members_[lane]);
  for (const Path& other : paths_) {
    for_each_lane(other.lanes & members_[lane], [&](uint32_t named) {
      if (!fault.other && (&other != waiting || members_[named] != members_[lane])) {
        fault.other = party(other, named);
      }
    });
  }
  fail(*waiting, lane, std::move(fault));
}

}  // namespace belay::interpreter
