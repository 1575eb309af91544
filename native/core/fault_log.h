#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/basics.h"
#include "core/history.h"

namespace belay {

// Tells whether some work faulted, which is known only once it has finished. A user's checked launch has one.
struct FaultCheck {
  // Whose wait is to report a fault. Unrelated users may share a stream.
  uint64_t reporter;

  // Gives the fault, if there was one. It must not keep the context alive.
  std::function<std::optional<std::string>()> inspect;
};

// The outcomes of one stream's fault checks.
class FaultLog : Immovable {
 public:
  // Tickets rise from call to call.
  void expect(Ticket ticket, FaultCheck check);

  // Inspects the checks up to a ticket that has finished.
  void inspect_through(Ticket finished);

  // A check that has not been inspected is neither.
  [[nodiscard]] bool is_clean(Ticket ticket) const { return ticket <= inspected_ && !has_faulted(ticket); }
  [[nodiscard]] bool has_faulted(Ticket ticket) const;

  [[nodiscard]] std::string fault_of(Ticket ticket) const;

  // The first fault that has not been reported to that reporter, or with none, to its own. It stands for that
  // reporter's later ones too.
  std::optional<std::string> take_unreported(std::optional<uint64_t> reporter);

 private:
  // These need the lock.
  void record(Ticket ticket, uint64_t reporter, std::string fault);
  [[nodiscard]] std::string describe(Ticket ticket) const;

  mutable std::mutex mutex_;
  std::deque<std::pair<Ticket, FaultCheck>> pending_;
  std::atomic<Ticket> inspected_ = 0;
  std::atomic<bool> has_any_fault_ = false;

  // Every fault stays, since data may be poisoned by it for good, but only the latest keep their text.
  std::map<Ticket, std::string> faults_;
  std::deque<Ticket> with_text_;
  std::deque<std::pair<Ticket, uint64_t>> unreported_;  // one for each reporter
};

}  // namespace belay
