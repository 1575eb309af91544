#include "core/fault_log.h"

#include <algorithm>

namespace belay {
namespace {

constexpr size_t kMaxRememberedFaults = 1024;

}  // namespace

void FaultLog::expect(Ticket ticket, FaultCheck&& check) {
  const std::lock_guard lock(mutex_);
  pending_.push_back({ticket, std::move(check)});
  has_any_check_ = true;
}

void FaultLog::inherit(Ticket ticket, Ticket earlier) {
  const std::lock_guard lock(mutex_);
  inheritances_.emplace_back(ticket, earlier);
}

void FaultLog::inspect_through(Ticket finished) {
  if (finished <= inspected_) {
    return;
  }
  const std::lock_guard lock(mutex_);
  for (; !pending_.empty() && pending_.front().ticket <= finished; pending_.pop_front()) {
    if (std::optional<std::string> fault = pending_.front().check.inspect()) {
      record(pending_.front(), std::move(*fault));
    }
  }
  for (; !inheritances_.empty() && inheritances_.front().first <= finished; inheritances_.pop_front()) {
    const auto [ticket, earlier] = inheritances_.front();
    if (const Ticket cause = cause_of(earlier); faults_.contains(cause)) {
      causes_.emplace(ticket, cause);
    }
  }
  inspected_ = std::max<Ticket>(inspected_, finished);
}

void FaultLog::record(const Pending& faulted, std::string fault) {
  const Ticket ticket = faulted.ticket;
  faults_[ticket] = std::move(fault);
  has_any_fault_ = true;
  with_text_.push_back(ticket);
  if (with_text_.size() > kMaxRememberedFaults) {
    std::string().swap(faults_[with_text_.front()]);
    with_text_.pop_front();
  }
  if (Heir* const heir = faulted.heir.get()) {
    heir->first_fault = heir->first_fault == 0 ? ticket : heir->first_fault;
    return;
  }
  // Once there are many, a reporter's first stands for its later ones.
  const uint64_t reporter = faulted.check.reporter;
  const auto first = std::ranges::find(unreported_, reporter, &Unreported::reporter);
  if (unreported_.size() < kMaxRememberedFaults || first == unreported_.end()) {
    unreported_.push_back({ticket, reporter, faulted.is_dismissed});
  } else {
    first->stands_for_more = true;
  }
  if (unreported_.size() > 2 * kMaxRememberedFaults) {
    unreported_.pop_front();
  }
}

bool FaultLog::has_faulted(Ticket ticket) const {
  if (!has_any_fault_) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  return faults_.contains(cause_of(ticket));
}

Ticket FaultLog::cause_of(Ticket ticket) const {
  const auto cause = causes_.find(ticket);
  return cause == causes_.end() ? ticket : cause->second;
}

std::string FaultLog::report_to_reader(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  const Ticket cause = cause_of(ticket);
  for (Unreported& fault : unreported_) {
    fault.was_read |= cause_of(fault.ticket) == cause;
  }
  return describe(cause);
}

void FaultLog::stop_through(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  for (const Pending& pending : pending_) {
    if (pending.ticket <= ticket && pending.check.stop) {
      pending.check.stop();
    }
  }
}

void FaultLog::hand_over(uint64_t reporter, Ticket ticket, const std::shared_ptr<Heir>& heir) noexcept {
  const std::lock_guard lock(mutex_);
  for (Pending& pending : pending_) {
    if (pending.check.reporter == reporter && pending.ticket <= ticket && !pending.heir) {
      pending.heir = heir;
    }
  }
  const auto is_inherited = [&](const Unreported& own) { return own.reporter == reporter && own.ticket <= ticket; };
  if (const auto first = std::ranges::find_if(unreported_, is_inherited); first != unreported_.end()) {
    heir->first_fault = first->ticket;
    std::erase_if(unreported_, is_inherited);
  }
}

std::optional<std::string> FaultLog::report_to(const Heir& heir) const {
  const std::lock_guard lock(mutex_);
  return heir.first_fault == 0 ? std::nullopt : std::optional(describe(heir.first_fault));
}

void FaultLog::dismiss(uint64_t reporter) {
  if (!has_any_check_) {
    return;
  }
  const std::lock_guard lock(mutex_);
  for (Pending& pending : pending_) {
    pending.is_dismissed |= pending.check.reporter == reporter;
  }
  for (Unreported& fault : unreported_) {
    fault.is_dismissed |= fault.reporter == reporter;
  }
}

std::string FaultLog::describe(Ticket ticket) const {
  const std::string& text = faults_.at(ticket);
  return text.empty() ? "a kernel faulted, but only the latest faults keep their reports" : text;
}

std::optional<std::string> FaultLog::take_unreported(std::optional<uint64_t> reporter) {
  if (!has_any_fault_) {
    return std::nullopt;
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(unreported_,
                [](const Unreported& fault) { return fault.was_read && fault.is_dismissed && !fault.stands_for_more; });
  const auto first = reporter ? std::ranges::find(unreported_, *reporter, &Unreported::reporter) : unreported_.begin();
  if (first == unreported_.end()) {
    return std::nullopt;
  }
  std::string fault = describe(first->ticket);
  std::erase_if(unreported_, [own = first->reporter](const Unreported& other) { return other.reporter == own; });
  return fault;
}

}  // namespace belay
