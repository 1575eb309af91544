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
  if (recent_page->cells.empty() || recent_page->cell_bytes > cell_bytes) {
    refine(*recent_page, cell_bytes);
  }
  return *recent_page;
}

void RaceDetector::refine(Page& page, size_t cell_bytes) {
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

void RaceDetector::observe(BlockClocks& clocks, Event event, const Places& places,
                           FunctionRef<void(uint32_t, const Finding&)> report) {
  const bool is_plain_read = event.action == checks::Action::kRead && !event.is_strong;
  const uint32_t first_thread = event.moment.thread;
  for_each_lane(is_plain_read ? record_plain_reads(clocks, event, places) : places.lanes, [&](uint32_t lane) {
    event.moment = order_.now(clocks, first_thread + lane);
    const std::span bytes(reinterpret_cast<const std::byte*>(places.addresses.at[lane]), places.bytes);
    if (const std::optional<Finding> finding = observe_one(clocks, event, bytes, has_lane(places.changed, lane))) {
      report(lane, *finding);
    }
  });
}

// Most accesses read what was written before a barrier, and has only been read since. Gives the lanes that do not.
Mask RaceDetector::record_plain_reads(const BlockClocks& clocks, const Event event, const Places& places) {
  const auto record_in = [&](Cell& cell, uint32_t thread) {
    auto& [older, newer] = cell.others;
    if (cell.is_undefined || older.action != checks::Action::kRead || newer.action != checks::Action::kRead ||
        (cell.write.moment.time != 0 && !clocks.has_synchronized(cell.write.moment, thread))) {
      return false;
    }
    Event& slot = older.moment.time == 0 || clocks.has_synchronized(older.moment, thread) ? older : newer;
    slot = event;
    slot.moment.thread = static_cast<uint16_t>(thread);
    return true;
  };
  const uint32_t bytes = places.bytes;
  Mask others = 0;
  std::array<uintptr_t, 2> recorded{};
  uintptr_t number = 0;
  Cell* cells = nullptr;
  int shift = 0;
  for_each_lane(places.lanes, [&](uint32_t lane) {
    const uintptr_t address = places.addresses.at[lane];
    if (address == recorded[0] && address == recorded[1]) {
      return;  // a cell keeps two readers
    }
    if (address / kPageBytes != number) {
      number = address / kPageBytes;
      Page& page = page_at(number, size_t{1} << std::countr_zero(bytes | 4));
      cells = page.cells.data();
      shift = std::countr_zero(page.cell_bytes);
    }
    const size_t offset = address % kPageBytes;
    Cell* cell = cells + (offset >> shift);
    const Cell* const end = cell + (offset + bytes <= kPageBytes ? bytes >> shift : 0);
    while (cell != end && record_in(*cell, event.moment.thread + lane)) {
      ++cell;
    }
    if (cell == end && offset + bytes <= kPageBytes) {
      recorded = {address, recorded[0]};
    } else {
      others |= Mask{1} << lane;
    }
  });
  return others;
}

std::optional<RaceDetector::Finding> RaceDetector::observe_one(BlockClocks& clocks, const Event& event,
                                                               std::span<const std::byte> bytes, bool has_changed) {
  using enum checks::Action;
  if (event.is_strong && event.action != kWrite) {
    order_.acquire(clocks, event.moment.thread, bytes.data());
  }
  // A copy of a struct reads its padding too, so a read counts as undefined only if none of its bytes is defined.
  bool is_undefined = event.action != kWrite;
  std::optional<Event> conflict;
  for_each_cell(bytes, [&](Cell& cell) {
    is_undefined = is_undefined && cell.is_undefined;
    cell.is_undefined = cell.is_undefined && event.action == kRead;
    conflict = conflict ? conflict : record(cell, clocks, event, has_changed);
  });
  if (event.is_strong && event.action != kRead) {
    order_.release(clocks, event.moment.thread, bytes.data());
  }
  return conflict || is_undefined ? std::optional(Finding{conflict}) : std::nullopt;
}

// Gives the earlier event that this one races with, if any.
std::optional<RaceDetector::Event> RaceDetector::record(Cell& cell, const BlockClocks& clocks, const Event& event,
                                                        bool has_changed) const {
  using enum checks::Action;
  const auto is_concurrent = [&](const Event& earlier) {
    return earlier.moment.time != 0 && !order_.precedes(earlier.moment, earlier.is_strong, clocks, event.moment.thread);
  };
  if (is_concurrent(cell.write) && (!cell.is_unanimous || event.action != kRead)) {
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
