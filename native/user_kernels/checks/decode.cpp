// Turns a fault record into a fault. The device only records values; the fault is classified here.
#include <algorithm>

#include "base/basics.h"
#include "base/error.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/instructions.h"
#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

// An address this close to 0 is taken for a null pointer with an index.
constexpr uint64_t kNullReach = 256 * kMiB;

// An untraced address is blamed on the nearest region only if it is this close.
constexpr uint64_t kRegionReach = 64 * kKiB;

constexpr uint64_t kFar = ~uint64_t{0};

// What a record says of one access.
struct Finding {
  const Site* site;
  uint32_t place;
  uint64_t address;
  uint64_t base;
  uint64_t extent;
};

const Site& site_of(const KernelPlan& plan, uint32_t id) {
  const auto site = std::ranges::lower_bound(plan.sites, id, {}, &Site::id);
  if (site == plan.sites.end() || site->id != id) {
    fail(BELAY_ERROR_INTERNAL, "a fault of {} names site {}, which it does not have", plan.name, id);
  }
  return *site;
}

// 0 inside the range, and at least 1 outside. An address just past one range counts as nearer to it than to a range
// that starts equally far ahead.
uint64_t distance(uint64_t address, uint64_t start, uint64_t bytes) {
  if (address < start) {
    return start - address + 1;
  }
  return address - start < bytes ? 0 : address - start - bytes + 1;
}

bool is_candidate(const Region& region, const Finding& found, const Site& site) {
  if (found.place == kAnchored) {
    return region.address == found.base;
  }
  if (!site.fields.empty() || !site.variables.empty()) {
    return !region.entry && std::ranges::count(site.fields, region.field) != 0;
  }
  return distance(found.address, region.address, region.bytes) <= kRegionReach;
}

// Blames the nearest region that the address may belong to, if that is nearer than `nearest`.
void blame_region(Fault& fault, const Finding& found, std::span<const Region> regions, uint64_t nearest) {
  for (size_t index = 0; index < regions.size(); ++index) {
    const Region& region = regions[index];
    const uint64_t own = distance(found.address, region.address, region.bytes);
    if (own < nearest && is_candidate(region, found, fault.site)) {
      nearest = own;
      fault.region = index;
      fault.variable.clear();
      fault.offset = static_cast<int64_t>(found.address - region.address);
      fault.extent = region.bytes;
    }
  }
}

void blame_variable(Fault& fault, const Finding& found, const Variable& variable) {
  const uint64_t offset = found.address - found.base;
  const bool is_narrow = fault.site.space != Space::kGeneric && fault.site.space != Space::kGlobal;
  fault.variable = variable.symbol;
  fault.offset = is_narrow ? static_cast<int32_t>(offset) : static_cast<int64_t>(offset);
  fault.extent = found.extent;
}

FaultKind kind_of_access(const Fault& fault, const Finding& found, const Variable* variable) {
  const bool is_blamed = fault.region || variable != nullptr;
  const bool is_wide = fault.site.space == Space::kGeneric || fault.site.space == Space::kGlobal;
  if (is_wide && (found.address < kNullReach || -found.address < kNullReach)) {
    return FaultKind::kNull;
  }
  if (fault.site.needs_global && (found.place == kInShared || found.place == kInLocal)) {
    return FaultKind::kNotGlobal;
  }
  const auto offset = static_cast<uint64_t>(fault.offset);
  const bool is_inside = offset < fault.extent && fault.site.bytes <= fault.extent - offset;
  if (found.address % fault.site.alignment != 0 && (is_blamed ? is_inside : found.place != kNowhere)) {
    return FaultKind::kMisaligned;
  }
  const Space space = variable == nullptr ? fault.site.space : variable->space;
  if (found.place == kInShared || space == Space::kShared) {
    return FaultKind::kShared;
  }
  if (found.place == kInLocal || space == Space::kLocal) {
    return FaultKind::kLocal;
  }
  if (is_blamed) {
    return is_inside && fault.site.action != Action::kRead ? FaultKind::kReadOnly : FaultKind::kOutOfBounds;
  }
  return found.place == kInHeap ? FaultKind::kHeap : FaultKind::kWild;
}

void explain_access(Fault& fault, const Finding& found, const Variable* variable, std::span<const Region> regions) {
  if (variable != nullptr) {
    blame_variable(fault, found, *variable);
    blame_region(fault, found, regions, distance(found.address, found.base, found.extent));
  } else if (found.place == kNowhere || found.place == kAnchored) {
    blame_region(fault, found, regions, kFar);
  }
  fault.kind = kind_of_access(fault, found, fault.region ? nullptr : variable);
  if (fault.kind == FaultKind::kNull) {  // a pointer that is either a region's or null
    fault.region.reset();
    fault.variable.clear();
    fault.offset = static_cast<int64_t>(found.address);
    fault.extent = 0;
  }
}

// What the record says about one site of its group, and whether that site's access is good.
std::pair<Finding, bool> judge(const Site& site, const GroupMember& member, const FaultRecord& record,
                               const KernelPlan& plan, std::span<const Region> regions) {
  const bool is_wide = site.space == Space::kGeneric || site.space == Space::kGlobal;
  const uint64_t address =
      (record.values.at(member.base) + static_cast<uint64_t>(member.offset)) & (is_wide ? kFar : UINT32_MAX);
  const auto is_within = [&](uint64_t start, uint64_t bytes) {
    return address % site.alignment == 0 && address - start < bytes && site.bytes <= bytes - (address - start);
  };
  bool is_good = std::ranges::any_of(regions, [&](const Region& region) {
    return !region.entry && std::ranges::count(site.fields, region.field) != 0 &&
           is_within(region.address, region.bytes) && (region.writable || site.action == Action::kRead);
  });
  Finding nearest{&site, kNowhere, address, 0, 0};
  for (const GroupMember::Memory& memory : member.memories) {
    const Variable window{{}, Space::kShared, 0, {}};
    const Variable& variable = memory.place == kInShared ? window : plan.variables->at(memory.place - kFirstVariable);
    const Finding own{&site, memory.place, address, record.values.at(memory.start),
                      memory.bytes ? record.values.at(*memory.bytes) : variable.bytes};
    is_good |= is_within(own.base, own.extent) && permits(variable.space, site.action);
    if (nearest.place == kNowhere ||
        distance(address, own.base, own.extent) <= distance(address, nearest.base, nearest.extent)) {
      nearest = own;
    }
  }
  return {nearest, is_good};
}

Finding finding_of(const FaultRecord& record, const KernelPlan& plan, std::span<const Region> regions) {
  const Site& first = site_of(plan, record.site - 1);
  if (record.place != kInGroup) {
    return {&first, record.place, record.values[0], record.values[1], record.values[2]};
  }
  // If none is bad alone, two that share a pointer lie in different arguments.
  Finding found{&first, kNowhere, 0, 0, 0};
  for (const Site& site : plan.sites) {
    if (site.member && site.member->group == first.id) {
      const auto [own, is_good] = judge(site, *site.member, record, plan, regions);
      found = own;
      if (!is_good) {
        break;
      }
    }
  }
  return found;
}

}  // namespace

std::optional<Fault> decode(const FaultRecord& record, const KernelPlan& plan, std::span<const Region> regions) {
  if (!record.is_set()) {
    return std::nullopt;
  }
  Fault fault;
  const Finding found = finding_of(record, plan, regions);
  fault.site = *found.site;
  if (fault.site.is_in_toolkit && record.caller != 0) {
    fault.site.source = site_of(plan, record.caller - 1).source;
    fault.site.is_in_toolkit = false;
  }
  fault.thread = record.thread;
  fault.block = record.block;
  fault.address = found.address;
  fault.element_bytes = fault.site.element_bytes;
  const Variable* const variable =
      found.place >= kFirstVariable ? &plan.variables->at(found.place - kFirstVariable) : nullptr;
  switch (fault.site.action) {
    case Action::kAssert:
      fault.kind = FaultKind::kAssert;
      fault.expression = variable == nullptr ? "" : variable->text;
      break;
    case Action::kTrap:
      fault.kind = FaultKind::kTrap;
      break;
    case Action::kWarpSync:
      fault.kind = FaultKind::kWrongMask;
      fault.mask = static_cast<uint32_t>(found.address);
      break;
    case Action::kPoll:
      fault.kind = record.is_interrupted != 0 ? FaultKind::kInterrupted : FaultKind::kTimeLimit;
      break;
    case Action::kFree:
      fault.kind = FaultKind::kBadFree;
      break;
    case Action::kCall:
      fault.kind = found.place == kBelowStack ? FaultKind::kStackOverflow : FaultKind::kBadCall;
      break;
    default:
      explain_access(fault, found, variable, regions);
  }
  return fault;
}

}  // namespace belay::checks
