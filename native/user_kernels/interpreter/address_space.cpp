#include "user_kernels/interpreter/address_space.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

namespace belay::interpreter {
namespace {

// 0 inside the segment. An access just past one segment counts as nearer to it than to one that starts equally far
// ahead.
uint64_t distance_from(const Segment& segment, uint64_t address, uint64_t bytes) {
  if (segment.holds(address, bytes)) {
    return 0;
  }
  return address < segment.address ? segment.address - address + 1 : address + bytes - segment.address - segment.bytes;
}

}  // namespace

uint64_t pointer_to(const std::byte* array, uint64_t bytes) {
  // The same in every launch, so that a kernel may keep a pointer for one that is given the same array.
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  constexpr uint64_t kTags = (windows::numbered(0) >> kTagShift) - 1;
  const auto address = reinterpret_cast<uint64_t>(array);
  const uint64_t hash = (address * kGoldenRatio + bytes) * kGoldenRatio >> 32;
  return (1 + hash % kTags) << kTagShift | address;
}

uint64_t windows::of(ptx::Space space) {
  switch (space) {
    case ptx::Space::kShared:
      return kShared;
    case ptx::Space::kLocal:
      return kLocal;
    case ptx::Space::kParam:
      return kParameter;
    case ptx::Space::kConst:
      return kConstant;
    default:
      return 0;
  }
}

AddressSpace::AddressSpace(const Launch& launch) {
  add_regions(launch.regions);
  add_parameters(launch);
  add_shared(launch);
  for (const Placement& variable : launch.kernel.variables) {
    const bool is_global = windows::of(variable.address) == windows::kVariables;
    segments_.push_back({{variable.address, variable.bytes, launch.variables + variable.offset, is_global, is_global},
                         variable.symbol});
  }
  if (launch.grid.is_cooperative) {
    segments_.push_back(
        {{windows::kGridWorkspace, checks::kGridWorkspaceBytes, grid_workspace_.bytes.data(), true, true},
         "the grid's barrier"});
  }
  // An array that is given twice may be written if either allows it.
  std::ranges::stable_sort(segments_, {}, [](const Segment& own) { return std::tuple(own.address, own.is_writable); });
}

void AddressSpace::add_regions(std::span<const checks::Region> regions) {
  // For each start of a writable region, the furthest end of any that starts there or before.
  std::map<uint64_t, uint64_t> reach{{0, 0}};
  for (const checks::Region& region : regions) {
    if (const uint64_t start = region.address & kOffsetBits; region.writable) {
      reach[start] = std::max(reach[start], start + region.bytes);
    }
  }
  for (uint64_t furthest = 0; auto& [start, end] : reach) {
    furthest = end = std::max(end, furthest);
  }

  for (size_t index = 0; index < regions.size(); ++index) {
    const checks::Region& region = regions[index];
    const uint64_t start = region.address & kOffsetBits;
    const bool can_race = region.bytes > 0 && std::prev(reach.lower_bound(start + region.bytes))->second > start;
    segments_.push_back(
        {{region.address, region.bytes, reinterpret_cast<std::byte*>(start), region.writable, can_race}, {}, index});
  }
}

void AddressSpace::add_parameters(const Launch& launch) {
  const std::vector<Placement>& all = launch.kernel.parameters;
  parameters_.resize(all.empty() ? 0 : (all.back().offset + all.back().bytes) / sizeof(Unit) + 1);
  for (size_t index = 0; index < all.size(); ++index) {
    std::byte* const data = reinterpret_cast<std::byte*>(parameters_.data()) + all[index].offset;
    std::memcpy(data, launch.parameters[index], all[index].bytes);
    segments_.push_back({{all[index].address, all[index].bytes, data}, all[index].symbol});
  }
}

void AddressSpace::add_shared(const Launch& launch) {
  for (const Placement& part : launch.kernel.shared) {
    segments_.push_back({{part.address, part.bytes, nullptr, true, true}, part.symbol, std::nullopt, part.offset});
  }
  segments_.back().bytes = launch.grid.shared_bytes;
  shared_bytes_ = segments_.back().shared_offset + launch.grid.shared_bytes;
}

const Segment* AddressSpace::owner_of(uint64_t address, uint64_t bytes) const {
  const auto after = std::ranges::upper_bound(segments_, address, {}, &Segment::address);
  if (after != segments_.begin() && std::prev(after)->holds(address, bytes)) {
    return &*std::prev(after);
  }
  const Segment* nearest = nullptr;
  for (auto next = std::ranges::lower_bound(segments_, windows::of(address), {}, &Segment::address);
       next != segments_.end() && windows::of(next->address) == windows::of(address); ++next) {
    if (nearest == nullptr || distance_from(*next, address, bytes) < distance_from(*nearest, address, bytes)) {
      nearest = &*next;
    }
  }
  if (nearest != nullptr || address >= windows::numbered(0)) {
    return nearest;
  }
  // A kernel may have used the top bits itself, or have kept a pointer from a launch that had another slice.
  const auto holder = std::ranges::find_if(segments_, [&](const Segment& own) {
    return own.region && own.holds(windows::of(own.address) | (address & kOffsetBits), bytes);
  });
  return holder == segments_.end() ? nullptr : &*holder;
}

}  // namespace belay::interpreter
