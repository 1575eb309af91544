#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/basics.h"
#include "core/history.h"

namespace belay {

// Tells whether some work faulted, which is known only once it has finished. A user's checked launch has one.
struct FaultCheck {
  // Identifies the stream's user whose wait is to report a fault, since unrelated users may share a stream.
  uint64_t reporter;

  // Gives the fault, if there was one. It must not keep the context alive.
  std::function<std::optional<std::string>()> inspect;

  // If there is one, it asks the work to end early, as a fault.
  std::function<void()> stop{};
};

// The outcomes of one stream's fault checks.
class FaultLog : Immovable {
 public:
  // Adds a check to inspect later. Tickets rise from call to call. If this fails, `check` has not been moved from.
  void expect(Ticket ticket, FaultCheck&& check);

  // Makes the check of `ticket` depend on an earlier one: it counts as faulted if that one has. Tickets rise from call
  // to call.
  void inherit(Ticket ticket, Ticket earlier);

  // Inspects the checks up to a ticket that has finished.
  void inspect_through(Ticket finished);

  // Both are false for a check that has not been inspected.
  [[nodiscard]] bool is_clean(Ticket ticket) const { return ticket <= inspected_ && !has_faulted(ticket); }
  [[nodiscard]] bool has_faulted(Ticket ticket) const;

  // The fault's report, for a read of data that it poisoned.
  std::string report_to_reader(Ticket ticket);

  // Calls `stop` of the checks up to that ticket.
  void stop_through(Ticket ticket);

  // Receives the faults of some of a reporter's checks in its place, for a callback. Only the log reads and writes it.
  struct Heir {
    Ticket first_fault = 0;
  };

  // The reporter's checks and unreported faults up to that ticket are from now on reported to the heir alone.
  void hand_over(uint64_t reporter, Ticket ticket, const std::shared_ptr<Heir>& heir) noexcept;
  [[nodiscard]] std::optional<std::string> report_to(const Heir& heir) const;

  // That reporter will wait no more.
  void dismiss(uint64_t reporter);

  // The first fault that has not been reported to that reporter; with no reporter, the first unreported fault of any.
  // Its reporter's later faults then count as reported too. A fault that a read has reported is left out once its
  // reporter is dismissed.
  std::optional<std::string> take_unreported(std::optional<uint64_t> reporter);

 private:
  struct Pending {
    Ticket ticket;
    FaultCheck check;
    bool is_dismissed = false;
    std::shared_ptr<Heir> heir{};
  };

  struct Unreported {
    Ticket ticket;
    uint64_t reporter;
    bool is_dismissed;
    bool was_read = false;
    bool stands_for_more = false;
  };

  // These need the lock.
  void record(const Pending& faulted, std::string fault);
  [[nodiscard]] Ticket cause_of(Ticket ticket) const;
  [[nodiscard]] std::string describe(Ticket ticket) const;

  mutable std::mutex mutex_;
  std::deque<Pending> pending_;
  std::atomic<bool> has_any_check_ = false;
  std::atomic<Ticket> inspected_ = 0;
  std::atomic<bool> has_any_fault_ = false;

  std::deque<std::pair<Ticket, Ticket>> inheritances_;  // not yet inspected
  std::map<Ticket, Ticket> causes_;                     // of the checks that stand for one that faulted

  // Every fault stays, since data may be poisoned by it for good, but only the latest keep their text.
  std::map<Ticket, std::string> faults_;
  std::deque<Ticket> with_text_;
  std::deque<Unreported> unreported_;
};

}  // namespace belay
