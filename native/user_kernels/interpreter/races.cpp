#include "user_kernels/interpreter/races.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "system/system.h"

namespace belay::interpreter {

RaceDetector::Page& RaceDetector::page_at(uintptr_t number, size_t cell_bytes) {
  auto& [recent_number, recent_page] = recent_.at(number % recent_.size());
  if (recent_page == nullptr || recent_number != number) {
    recent_number = number;
    recent_page = &pages_[number];
  }
  Page& page = *recent_page;
  if (!page.cells.empty() && page.cell_bytes <= cell_bytes) {
    return page;
  }

  static const uint64_t kMaxBytes = system::usable_memory_bytes() / 4;
  std::vector<Cell> finer(kPageBytes / cell_bytes);
  cells_ += finer.size() - page.cells.size();
  if (cells_ * sizeof(Cell) > kMaxBytes) {
    fail(BELAY_ERROR_LIMIT,
         "race checks need {} bytes for each element that a launch may write, and have reached their limit of {}, a "
         "quarter of the host's memory; check a smaller launch",
         sizeof(Cell), describe_bytes(kMaxBytes));
  }
  for (size_t index = 0; index < finer.size() && !page.cells.empty(); ++index) {
    finer[index] = page.cells[index * cell_bytes / page.cell_bytes];
  }
  page = {cell_bytes, std::move(finer)};
  return page;
}

template <class Visit>
void RaceDetector::for_each_cell(std::span<const std::byte> bytes, const Visit& visit) {
  auto next = reinterpret_cast<uintptr_t>(bytes.data());
  const uintptr_t end = next + bytes.size();
  while (next < end) {
    const uintptr_t stop = std::min(end, (next / kPageBytes + 1) * kPageBytes);
    Page& page = page_at(next / kPageBytes, size_t{1} << std::countr_zero(next | stop | 4));
    for (const int shift = std::countr_zero(page.cell_bytes); next < stop; next += page.cell_bytes) {
      visit(page.cells[next % kPageBytes >> shift]);
    }
  }
}

void RaceDetector::renew(std::span<const std::byte> memory, bool is_defined) {
  order_.forget(memory);
  for_each_cell(memory, [&](Cell& cell) { cell = {.write = {}, .others = {}, .is_undefined = !is_defined}; });
}

std::optional<RaceDetector::Finding> RaceDetector::observe(BlockClocks& clocks, const Event& event,
                                                           std::span<const std::byte> bytes, bool has_changed) {
  using enum checks::Action;
  if (event.is_strong && event.action != kWrite) {
    order_.acquire(clocks, event.moment.thread, bytes.data());
  }
  // A copy of a struct reads its padding too, so it takes a read of which no byte is defined.
  bool is_undefined = event.action != kWrite;
  std::optional<Event> rival;
  for_each_cell(bytes, [&](Cell& cell) {
    is_undefined = is_undefined && cell.is_undefined;
    cell.is_undefined = cell.is_undefined && event.action == kRead;
    rival = rival ? rival : record(cell, clocks, event, has_changed);
  });
  if (event.is_strong && event.action != kRead) {
    order_.release(clocks, event.moment.thread, bytes.data());
  }
  return rival || is_undefined ? std::optional(Finding{rival}) : std::nullopt;
}

// Gives the earlier event that this one races with, if any.
std::optional<RaceDetector::Event> RaceDetector::record(Cell& cell, const BlockClocks& clocks, const Event& event,
                                                        bool has_changed) const {
  using enum checks::Action;
  const auto is_concurrent = [&](const Event& earlier) {
    return earlier.moment.time != 0 && !order_.precedes(earlier.moment, earlier.is_strong, clocks, event.moment.thread);
  };
  if (is_concurrent(cell.write) && !(cell.is_unanimous && event.action == kRead)) {
    if (event.action != kWrite || has_changed) {
      return cell.write;
    }
    cell.is_unanimous = true;
    return std::nullopt;
  }

  Event* vacant = &cell.others.back();
  for (Event& other : cell.others) {
    const bool conflicts = (other.action != kRead || event.action != kRead) && !(other.is_strong && event.is_strong);
    // An atomic sees the one before it, and so can stand for it.
    const bool is_superseded = (other.action == kAtomic && event.action == kAtomic) || !is_concurrent(other);
    if (conflicts && !is_superseded) {
      return other;
    }
    if (is_superseded && (other.moment.time == 0 || other.action == kRead || event.action != kRead)) {
      other = {};
      vacant = std::min(vacant, &other);
    }
  }
  if (event.action == kWrite && !event.is_strong) {
    cell = {.write = event, .others = {}};
  } else {
    *vacant = event;
  }
  return std::nullopt;
}

}  // namespace belay::interpreter
