// Lays out a launch's hidden parameter.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

#include "base/basics.h"
#include "base/error.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

// Twice the heap's granules, so that no two share a mark even if the driver makes the heap larger than was asked.
uint64_t heap_marks(uint64_t heap_bytes) {
  constexpr uint64_t kLeastHeapBytes = 8 * kMiB;
  return std::bit_ceil(2 * divide_up(std::max(heap_bytes, kLeastHeapBytes), kGranuleBytes));
}

BoundValue value_of(const Bound& bound, std::span<const Region> regions) {
  const bool wants_entry = bound.use == Bound::Use::kTableMask;
  const auto region = std::ranges::find_if(regions, [&](const Region& candidate) {
    return candidate.field == bound.field && candidate.entry.has_value() == wants_entry;
  });
  if (region == regions.end()) {
    return {0, 0};
  }
  if (wants_entry) {
    return {~uint64_t{0}, 0};
  }
  const bool fits = (region->writable || bound.use == Bound::Use::kRead) && bound.span <= region->bytes;
  return {region->address, fits ? region->bytes - bound.span + 1 : 0};
}

std::vector<TableEntry> table_of(std::span<const Region> regions) {
  std::vector<Region> sorted(regions.begin(), regions.end());
  std::ranges::sort(sorted, {}, &Region::address);
  std::vector<TableEntry> table;
  for (const Region& region : sorted) {
    if (table.empty() || table.back().start != region.address) {
      const TableEntry previous = table.empty() ? TableEntry{} : table.back();
      table.push_back({region.address, {0, 0}, {previous.reach[0], previous.reach[1]}});
    }
    TableEntry& entry = table.back();
    for (size_t use = 0; use < (region.writable ? 2U : 1U); ++use) {
      entry.end[use] = std::max(entry.end[use], region.address + region.bytes);
      entry.reach[use] = std::max(entry.reach[use], entry.end[use]);
    }
  }
  return table;
}

}  // namespace

uint64_t heap_state_bytes(uint64_t heap_bytes) { return sizeof(HeapHeader) + heap_marks(heap_bytes); }

void Binding::set_table_address(uint64_t address) {
  std::memcpy(parameter.data() + offsetof(LaunchHeader, table), &address, sizeof address);
}

Binding bind(const KernelPlan& plan, const Launch& launch) {
  if (launch.record == 0 || launch.stop_word == 0 || (plan.allocates && launch.heap_state == 0) ||
      (plan.is_recursive && launch.stack_bytes == 0)) {
    fail(BELAY_ERROR_INTERNAL, "the launch of {} lacks something that its checks need", plan.name);
  }
  Binding binding;
  binding.parameter.resize(plan.parameter_bytes);
  size_t offset = sizeof(LaunchHeader);
  for (const Bound& bound : plan.bounds) {
    const BoundValue value = value_of(bound, launch.regions);
    std::memcpy(binding.parameter.data() + offset, &value, sizeof value);
    offset += sizeof value;
  }

  const std::vector<TableEntry> table = plan.looks_up ? table_of(launch.regions) : std::vector<TableEntry>{};
  const std::span<const std::byte> bytes = std::as_bytes(std::span(table));
  if (table.size() <= plan.inline_entries) {
    std::ranges::copy(bytes, binding.parameter.data() + offset);
  } else {
    binding.table.assign(bytes.begin(), bytes.end());
  }

  const LaunchHeader header{.record = launch.record,
                            .stop_word = launch.stop_word,
                            .heap_state = launch.heap_state,
                            .heap_mask = heap_marks(launch.heap_bytes) - 1,
                            .table = 0,
                            .table_offset = static_cast<uint32_t>(offset),
                            .table_entries = static_cast<uint32_t>(table.size()),
                            .stack_bytes = launch.stack_bytes,
                            .grid_workspace = launch.grid_workspace};
  std::memcpy(binding.parameter.data(), &header, sizeof header);
  return binding;
}

}  // namespace belay::checks
