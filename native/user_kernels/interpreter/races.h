// Finds data races and reads of uninitialised memory. As in ThreadSanitizer (Serebryany and Iskhodzhanov, 2009), each
// word of memory has a shadow cell with a few recent accesses.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/basics.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/interpreter/happens_before.h"

namespace belay::interpreter {

class RaceDetector : Immovable {
 public:
  struct Event {
    Moment moment;  // its time is 0 if there is no event
    checks::Action action = checks::Action::kRead;
    bool is_strong = false;
    uint32_t instruction = 0;
  };

  struct Finding {
    std::optional<Event> conflict;  // empty for a read of what nothing wrote
  };

  struct Places {
    const Lanes& addresses;  // the host's
    uint32_t bytes;
    Mask lanes;
    Mask changed;  // those that wrote other bytes than were there
  };

  [[nodiscard]] HappensBefore& order() { return order_; }

  // The memory has a new owner.
  void renew(std::span<const std::byte> memory, bool is_defined);

  // For accesses that have just been made. The event is that of the warp's first thread.
  void observe(BlockClocks& clocks, Event event, const Places& places,
               FunctionRef<void(uint32_t lane, const Finding&)> report);

 private:
  static constexpr size_t kPageBytes = 1024;

  struct Cell {
    Event write;                  // the last plain one
    std::array<Event, 2> others;  // since then
    bool is_undefined = false;
    bool is_unanimous = false;  // several threads wrote it, all the same value
  };

  // A cell covers four bytes, until an access covers fewer.
  struct Page {
    size_t cell_bytes = 4;
    std::vector<Cell> cells;
  };

  template <class Visit>
  void for_each_cell(std::span<const std::byte> bytes, const Visit& visit);
  Page& page_at(uintptr_t number, size_t cell_bytes);
  void refine(Page& page, size_t cell_bytes);
  Mask record_plain_reads(const BlockClocks& clocks, Event event, const Places& places);
  std::optional<Finding> observe_one(BlockClocks& clocks, const Event& event, std::span<const std::byte> bytes,
                                     bool has_changed);
  std::optional<Event> record(Cell& cell, const BlockClocks& clocks, const Event& event, bool has_changed) const;

  HappensBefore order_;
  std::unordered_map<uintptr_t, Page> pages_;
  std::array<std::pair<uintptr_t, Page*>, 64> recent_{};
  uint64_t cells_ = 0;
};

}  // namespace belay::interpreter
