// Turns a fault record into a fault. The device only notes what it saw; every judgement is made here.
#include <algorithm>

#include "base/basics.h"
#include "base/error.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

// An address this close to 0 is taken for a null pointer with an index.
constexpr uint64_t kNullReach = 256 * kMiB;

// An untraced address is blamed on the nearest region only if it is this close.
constexpr uint64_t kRegionReach = 64 * kKiB;

constexpr uint64_t kFar = ~uint64_t{0};

const Site& site_of(const KernelPlan& plan, uint32_t id) {
  const auto site = std::ranges::lower_bound(plan.sites, id, {}, &Site::id);
  if (site == plan.sites.end() || site->id != id) {
    fail(BELAY_ERROR_INTERNAL, "a fault of {} names site {}, which it does not have", plan.name, id);
  }
  return *site;
}

// 0 within it, and at least 1 outside. Of two neighbours, the one that was overrun is nearer than the one ahead.
uint64_t distance(uint64_t address, uint64_t start, uint64_t bytes) {
  if (address < start) {
    return start - address + 1;
  }
  return address - start < bytes ? 0 : address - start - bytes + 1;
}

bool is_candidate(const Region& region, const FaultRecord& record, const Site& site) {
  if (record.place == kAnchored) {
    return region.address == record.base;
  }
  if (!site.fields.empty() || !site.variables.empty()) {
    return !region.entry && std::ranges::count(site.fields, region.field) != 0;
  }
  return distance(record.address, region.address, region.bytes) <= kRegionReach;
}

// Blames the nearest region that the address may belong to, if that is nearer than `nearest`.
void blame_region(Fault& fault, const FaultRecord& record, std::span<const Region> regions, uint64_t nearest) {
  for (size_t index = 0; index < regions.size(); ++index) {
    const Region& region = regions[index];
    const uint64_t own = distance(record.address, region.address, region.bytes);
    if (own < nearest && is_candidate(region, record, fault.site)) {
      nearest = own;
      fault.region = index;
      fault.variable.clear();
      fault.offset = static_cast<int64_t>(record.address - region.address);
      fault.extent = region.bytes;
    }
  }
}

void blame_variable(Fault& fault, const FaultRecord& record, const Variable& variable) {
  const uint64_t offset = record.address - record.base;
  const bool is_narrow = fault.site.space != Space::kGeneric && fault.site.space != Space::kGlobal;
  fault.variable = variable.symbol;
  fault.offset = is_narrow ? static_cast<int32_t>(offset) : static_cast<int64_t>(offset);
  fault.extent = record.extent;
}

FaultKind kind_of_access(const Fault& fault, const FaultRecord& record, const Variable* variable) {
  const bool is_blamed = fault.region || variable != nullptr;
  const bool is_wide = fault.site.space == Space::kGeneric || fault.site.space == Space::kGlobal;
  if (is_wide && (record.address < kNullReach || -record.address < kNullReach)) {
    return FaultKind::kNull;
  }
  const auto offset = static_cast<uint64_t>(fault.offset);
  const bool is_inside = offset < fault.extent && fault.site.bytes <= fault.extent - offset;
  if (record.address % fault.site.alignment != 0 && (is_blamed ? is_inside : record.place != kNowhere)) {
    return FaultKind::kMisaligned;
  }
  const Space space = variable == nullptr ? fault.site.space : variable->space;
  if (record.place == kInShared || space == Space::kShared) {
    return FaultKind::kShared;
  }
  if (record.place == kInLocal || space == Space::kLocal) {
    return FaultKind::kLocal;
  }
  if (is_blamed) {
    return is_inside && fault.site.action != Action::kRead ? FaultKind::kReadOnly : FaultKind::kOutOfBounds;
  }
  return record.place == kInHeap ? FaultKind::kHeap : FaultKind::kWild;
}

void explain_access(Fault& fault, const FaultRecord& record, const Variable* variable,
                    std::span<const Region> regions) {
  if (variable != nullptr) {
    blame_variable(fault, record, *variable);
    blame_region(fault, record, regions, distance(record.address, record.base, record.extent));
  } else if (record.place == kNowhere || record.place == kAnchored) {
    blame_region(fault, record, regions, kFar);
  }
  fault.kind = kind_of_access(fault, record, fault.region ? nullptr : variable);
  if (fault.kind == FaultKind::kNull) {  // a pointer that is either a region's or null
    fault.region.reset();
    fault.variable.clear();
    fault.offset = static_cast<int64_t>(record.address);
    fault.extent = 0;
  }
}

}  // namespace

std::optional<Fault> decode(const FaultRecord& record, const KernelPlan& plan, std::span<const Region> regions) {
  if (!record.is_set()) {
    return std::nullopt;
  }
  Fault fault;
  fault.site = site_of(plan, record.site - 1);
  if (fault.site.is_in_toolkit && record.caller != 0) {
    fault.site.source = site_of(plan, record.caller - 1).source;
    fault.site.is_in_toolkit = false;
  }
  fault.thread = record.thread;
  fault.block = record.block;
  fault.address = record.address;
  const Variable* const variable =
      record.place >= kFirstVariable ? &plan.variables->at(record.place - kFirstVariable) : nullptr;
  switch (fault.site.action) {
    case Action::kAssert:
      fault.kind = FaultKind::kAssert;
      fault.expression = variable == nullptr ? "" : variable->text;
      break;
    case Action::kTrap:
      fault.kind = FaultKind::kTrap;
      break;
    case Action::kFree:
      fault.kind = FaultKind::kBadFree;
      break;
    case Action::kCall:
      fault.kind = record.place == kBelowStack ? FaultKind::kStackOverflow : FaultKind::kBadCall;
      break;
    default:
      explain_access(fault, record, variable, regions);
  }
  return fault;
}

}  // namespace belay::checks
