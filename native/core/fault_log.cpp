#include "core/fault_log.h"

#include <algorithm>

namespace belay {
namespace {

constexpr size_t kMaxRememberedFaults = 1024;

}  // namespace

void FaultLog::expect(Ticket ticket, FaultCheck check) {
  const std::lock_guard lock(mutex_);
  pending_.emplace_back(ticket, std::move(check));
}

void FaultLog::inspect_through(Ticket finished) {
  if (finished <= inspected_) {
    return;
  }
  const std::lock_guard lock(mutex_);
  for (; !pending_.empty() && pending_.front().first <= finished; pending_.pop_front()) {
    const auto& [ticket, check] = pending_.front();
    if (std::optional<std::string> fault = check.inspect()) {
      record(ticket, check.reporter, std::move(*fault));
    }
  }
  inspected_ = std::max<Ticket>(inspected_, finished);
}

void FaultLog::record(Ticket ticket, uint64_t reporter, std::string fault) {
  faults_[ticket] = std::move(fault);
  has_any_fault_ = true;
  with_text_.push_back(ticket);
  if (with_text_.size() > kMaxRememberedFaults) {
    std::string().swap(faults_[with_text_.front()]);
    with_text_.pop_front();
  }
  if (std::ranges::none_of(unreported_, [&](const auto& entry) { return entry.second == reporter; })) {
    unreported_.emplace_back(ticket, reporter);
  }
  if (unreported_.size() > kMaxRememberedFaults) {
    unreported_.pop_front();
  }
}

bool FaultLog::has_faulted(Ticket ticket) const {
  if (!has_any_fault_) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  return faults_.contains(ticket);
}

std::string FaultLog::fault_of(Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  return describe(ticket);
}

std::string FaultLog::describe(Ticket ticket) const {
  const std::string& text = faults_.at(ticket);
  return text.empty() ? "a kernel faulted, too many faults ago for its report to have been kept" : text;
}

std::optional<std::string> FaultLog::take_unreported(std::optional<uint64_t> reporter) {
  if (!has_any_fault_) {
    return std::nullopt;
  }
  const std::lock_guard lock(mutex_);
  const auto is_due = [&](const auto& entry) { return !reporter || entry.second == *reporter; };
  const auto first = std::ranges::find_if(unreported_, is_due);
  if (first == unreported_.end()) {
    return std::nullopt;
  }
  std::string fault = describe(first->first);
  unreported_.erase(first);
  return fault;
}

}  // namespace belay
