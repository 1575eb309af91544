#include "user_kernels/interpreter/happens_before.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/error.h"

namespace belay::interpreter {
namespace {

constexpr size_t kMaxFacts = 128;

enum Level : uint64_t { kThreadLevel, kWarpLevel, kBlockLevel, kLocationLevel };
constexpr uint32_t kLevelShift = 62;

Group group_of(Level level, uint32_t block, uint32_t member) {
  return uint64_t{level} << kLevelShift | uint64_t{block} << 16 | member;
}

bool is_location(Group group) { return group >> kLevelShift == kLocationLevel; }

// By Level.
std::array<Group, 3> groups_with(uint32_t block, uint32_t thread) {
  return {group_of(kThreadLevel, block, thread), group_of(kWarpLevel, block, thread / kWarpSize),
          group_of(kBlockLevel, block, 0)};
}

std::array<const Clock*, 3> clocks_of(const BlockClocks& clocks, uint32_t thread) {
  return {&clocks.threads[thread], &clocks.warps[thread / kWarpSize], &clocks.block};
}

}  // namespace

void Knowledge::add(Fact fact) {
  const auto place = std::ranges::lower_bound(facts_, fact.group, {}, &Fact::group);
  if (place != facts_.end() && place->group == fact.group) {
    place->before = std::max(place->before, fact.before);
  } else if (fact.before > everything_before_) {
    facts_.insert(place, fact);
  }
  if (facts_.size() > kMaxFacts) {
    const auto oldest = std::ranges::min_element(facts_, {}, &Fact::before);
    everything_before_ = std::max(everything_before_, oldest->before);
    facts_.erase(oldest);
  }
}

void Knowledge::join(const Knowledge& other) {
  everything_before_ = std::max(everything_before_, other.everything_before_);
  for (const Fact fact : other.facts_) {
    add(fact);
  }
}

void Knowledge::join_locations(const Knowledge& other) {
  everything_before_ = std::max(everything_before_, other.everything_before_);
  for (const Fact fact : other.facts_) {
    if (is_location(fact.group)) {
      add(fact);
    }
  }
}

void Clock::join(const Clock& other) {
  fenced = std::max(fenced, other.fenced);
  known.join(other.known);
}

void BlockClocks::reset(uint64_t block_index, size_t warp_count) {
  index = static_cast<uint32_t>(block_index);
  block = {};
  warps.assign(warp_count, {});
  threads.assign(warp_count * kWarpSize, {});
}

Time HappensBefore::tick() {
  if (now_ == std::numeric_limits<Time>::max()) {
    fail(BELAY_ERROR_LIMIT, "race checks can track at most {} synchronisations in a launch", now_);
  }
  return ++now_;
}

bool HappensBefore::is_known(Moment earlier, bool is_strong, const BlockClocks& clocks, uint32_t thread) const {
  return std::ranges::any_of(clocks_of(clocks, thread), [&](const Clock* clock) {
    return earlier.time < clock->known.everything_before() ||
           std::ranges::any_of(
               clock->known.facts(), [&](Knowledge::Fact fact) { return covers(fact, earlier, is_strong); });
  });
}

bool HappensBefore::covers(Knowledge::Fact fact, Moment earlier, bool is_strong) const {
  if (earlier.time >= fact.before) {
    return false;
  }
  const std::array groups = groups_with(earlier.block, earlier.thread);
  if (!is_location(fact.group)) {
    return std::ranges::count(groups, fact.group) != 0;
  }
  const auto location = locations_.find(fact.group);
  return location != locations_.end() && std::ranges::any_of(groups, [&](Group group) {
           const auto releases = location->second.releases.find(group);
           if (releases == location->second.releases.end()) {
             return false;
           }
           const auto unseen = std::ranges::upper_bound(releases->second, fact.before, {}, &Release::at);
           // The write that releases comes after its own fence, and is seen all the same.
           const bool is_the_write = is_strong && group == groups[kThreadLevel];
           return unseen != releases->second.begin() &&
                  earlier.time < (is_the_write ? std::prev(unseen)->at : std::prev(unseen)->before);
         });
}

void HappensBefore::synchronize_lanes(BlockClocks& clocks, uint32_t warp, Mask lanes, Mask live) {
  const Time time = tick();
  const std::span threads = std::span(clocks.threads).subspan(size_t{warp} * kWarpSize, kWarpSize);
  if (lanes == live) {
    clocks.warps[warp].synchronized = time;
    for (Clock& thread : threads) {
      clocks.warps[warp].join(std::exchange(thread, {}));
    }
    return;
  }
  Clock common;
  for_each_lane(lanes, [&](uint32_t lane) {
    common.join(threads[lane]);
    common.known.add({group_of(kThreadLevel, clocks.index, warp * kWarpSize + lane), time});
  });
  for_each_lane(lanes, [&](uint32_t lane) { threads[lane] = common; });
}

void HappensBefore::synchronize_warps(BlockClocks& clocks, uint32_t arrived, uint32_t waiting, bool is_whole_block) {
  Clock common;
  for_each_lane(arrived, [&](uint32_t warp) {
    synchronize_lanes(clocks, warp, kAllLanes, kAllLanes);
    if (is_whole_block) {
      clocks.block.join(std::exchange(clocks.warps[warp], {}));
    } else {
      common.join(clocks.warps[warp]);
      common.known.add({group_of(kWarpLevel, clocks.index, warp), now_});
    }
  });
  if (is_whole_block) {
    clocks.block.synchronized = now_;
  } else {
    for_each_lane(waiting, [&](uint32_t warp) { clocks.warps[warp].join(common); });
  }
}

void HappensBefore::fence(BlockClocks& clocks, uint32_t thread) { clocks.threads[thread].fenced = tick(); }

// Publishes the accesses before the latest fence. That may be another thread's fence, if a barrier came in between.
void HappensBefore::release(const BlockClocks& clocks, uint32_t thread, const std::byte* location) {
  const std::array own = clocks_of(clocks, thread);
  const Time fenced = std::ranges::max(own, {}, &Clock::fenced)->fenced;
  if (fenced == 0) {
    return;
  }
  const Time at = tick();
  Location& target = locations_[groups_.try_emplace(location, group_of(kLocationLevel, at, 0)).first->second];
  const auto add = [&](Group group, Time before) {
    if (before != 0) {
      std::vector<Release>& releases = target.releases[group];
      releases.push_back({at, std::max(std::min(before, fenced), releases.empty() ? 0 : releases.back().before)});
    }
  };
  const std::array groups = groups_with(clocks.index, thread);
  for (const Level level : {kThreadLevel, kWarpLevel, kBlockLevel}) {
    add(groups.at(level), level == kThreadLevel ? fenced : own.at(level)->synchronized);
    target.passed_on.join_locations(own.at(level)->known);
    for (const Knowledge::Fact fact : own.at(level)->known.facts()) {
      add(fact.group, is_location(fact.group) ? 0 : fact.before);
    }
  }
  target.visible = target.has_phases ? target.visible : at;
}

void HappensBefore::acquire(BlockClocks& clocks, uint32_t thread, const std::byte* location) {
  if (const auto group = groups_.find(location); group != groups_.end()) {
    const Location& source = locations_.at(group->second);
    clocks.threads[thread].known.join(source.passed_on);
    clocks.threads[thread].known.add({group->second, source.visible});
  }
}

void HappensBefore::complete_phase(const std::byte* location) {
  if (const auto group = groups_.find(location); group != groups_.end()) {
    Location& barrier = locations_.at(group->second);
    barrier.has_phases = true;
    barrier.visible = now_;
  }
}

void HappensBefore::forget(std::span<const std::byte> memory) {
  auto next = groups_.lower_bound(memory.data());
  while (next != groups_.end() && next->first < memory.data() + memory.size()) {
    locations_.erase(next->second);
    next = groups_.erase(next);
  }
}

}  // namespace belay::interpreter
