#include "core/stream.h"

#include <algorithm>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "core/allocation.h"
#include "core/command_runner.h"
#include "core/context.h"
#include "core/interruption.h"
#include "core/profiling/spans.h"
#include "core/work.h"

namespace belay {

// An allocation whose unwritten bytes are in more pieces than this has them all zeroed, which keeps every claim quick.
constexpr size_t kMaxFreshPieces = 64;

namespace {

bool is_replay(const Work& work) {
  return std::ranges::any_of(work.commands(),
                             [](const Command& own) { return std::holds_alternative<commands::Repeat>(own); });
}

}  // namespace

// What has to be queued ahead of one submission, and undone if it fails.
struct Stream::Claims {
  // Memory that had never been written before this submission.
  struct Fresh {
    Allocation* allocation;
    ByteRange range;
    bool needs_zeros;
  };

  Submissions conflicts;  // on other streams
  std::vector<Fresh> fresh;
  LaunchSet launches;  // that its results depend on
  Sharers sharers;     // of the memory that it touches

  // What the overwritten ranges depended on, in case the work fails and leaves them as they were.
  std::vector<std::pair<Access, LaunchSet>> cleared;
};

Ticket Stream::submit(const Work& work, FaultCheck* check) {
  profiling::CallSpan::join(context_);
  const CommandRunner runner(*this);

  // Declared ahead of the lock, since dropping a sharer may call another library.
  Claims claims;

  // On the CPU, the lock's holder may be in a long computation, so this wait can be interrupted.
  std::unique_lock submitting(submit_mutex_, std::try_to_lock);
  while (!submitting.owns_lock() &&
         !submitting.try_lock_until(std::chrono::system_clock::now() + Interruption::kPeriod)) {
    Interruption::check();
  }
  const Ticket ticket = queued_ + 1;
  try {
    {
      // Overwrites come last, so that fresh memory which is also read gets its zeros.
      const std::lock_guard ordering(context_.ordering_mutex());
      for (const std::span<const Access> accesses : {work.other_accesses(), work.overwrites()}) {
        for (const Access& access : accesses) {
          claim(access, ticket, claims);
        }
      }
      propagate_provenance(work, check != nullptr ? std::optional(ticket) : std::nullopt, claims);
    }
    // A replay that is cut short keeps what it has done, so all its fresh memory is zeroed now, and for good.
    const bool keeps_fresh = !claims.fresh.empty() && is_replay(work);
    for (Claims::Fresh& fresh : claims.fresh) {
      fresh.needs_zeros |= keeps_fresh;
    }
    prepare(claims, runner);
    if (keeps_fresh) {
      claims.fresh.clear();
    }
    if (work.reveals_inputs()) {
      require_no_fault(claims.launches);
    }
    run_all(work, runner, ticket, check);
  } catch (...) {
    undo(claims);
    publish(ticket);
    ignoring_failure([&] { hold_back_sharers(claims); });
    throw;
  }
  publish(ticket);
  const auto hold_back = [&] { hold_back_sharers(claims); };
  work.commands().empty() ? hold_back() : past_retrying(hold_back);
  return ticket;
}

void Stream::claim(const Access& access, Ticket ticket, Claims& claims) {
  if (access.range.empty()) {
    return;
  }
  Allocation& allocation = *access.allocation;
  const auto note = [&](ByteRange range, bool writes) {
    allocation.history().find_conflicts(range, writes, this, claims.conflicts);
    allocation.history().record({this, ticket}, range, writes);
  };
  const auto take_fresh = [&](ByteRange range, bool needs_zeros) {
    allocation.never_written().remove(range, [&](ByteRange piece) {
      if (needs_zeros) {
        note(piece, true);
      }
      claims.fresh.push_back({&allocation, piece, needs_zeros});
    });
  };

  take_fresh(access.range, access.mode != Access::kOverwrite);
  if (allocation.never_written().pieces() > kMaxFreshPieces) {
    take_fresh({0, allocation.bytes()}, true);
  }
  note(access.range, access.mode != Access::kRead);

  for (const std::shared_ptr<Sharer>& sharer : allocation.sharers()) {
    if (std::ranges::count(claims.sharers, sharer) == 0) {
      claims.sharers.push_back(sharer);
    }
  }
}

// Whatever the work writes may be computed from anything that it reads.
void Stream::propagate_provenance(const Work& work, std::optional<Ticket> own_check, Claims& claims) {
  LaunchSet& launches = claims.launches;
  for (const Access& access : work.other_accesses()) {
    if (access.mode != Access::kScatter) {
      access.allocation->provenance().collect(access.range, launches);
    }
  }
  // A check stands for this stream's unresolved checks that it depends on. Otherwise the set would grow along a chain
  // of launches.
  if (own_check) {
    std::erase_if(launches, [&](Submission launch) {
      const bool is_open = launch.stream == this && !faults_.has_faulted(launch.ticket) && !work.reveals_inputs();
      if (is_open) {
        faults_.inherit(*own_check, launch.ticket);
      }
      return is_open;
    });
    const Submission own{this, *own_check};
    launches.insert(std::ranges::upper_bound(launches, own), own);
  }
  for (const Access& access : work.overwrites()) {
    LaunchSet earlier;
    access.allocation->provenance().collect(access.range, earlier);
    if (!earlier.empty()) {
      claims.cleared.emplace_back(access, std::move(earlier));
    }
    access.allocation->provenance().assign(access.range, launches);
  }
  for (const Access& access : work.other_accesses()) {
    if (access.mode == Access::kScatter) {
      access.allocation->provenance().add(access.range, launches);
    } else if (access.mode != Access::kRead) {  // its own launches were collected above
      access.allocation->provenance().assign(access.range, launches);
    }
  }
}

void Stream::prepare(const Claims& claims, const CommandRunner& runner) {
  for (const std::shared_ptr<Sharer>& sharer : claims.sharers) {
    sharer->require_memory();
    sharer->precede(*queue_);
  }
  for (const Submission& earlier : claims.conflicts) {
    // On the host, work is done by the time it counts as queued, so this may be a long wait.
    if (Stream& other = *earlier.stream; other.queued_ < earlier.ticket) {
      std::unique_lock ordering(context_.ordering_mutex());
      Interruption::wait(other.queued_changed_, ordering, [&] { return other.queued_ >= earlier.ticket; });
    }
    follow(earlier);
  }
  for (const Claims::Fresh& fresh : claims.fresh) {
    if (fresh.needs_zeros) {
      runner.run(commands::Zero{fresh.allocation->address() + fresh.range.begin, fresh.range.size()});
    }
  }
}

void Stream::run_all(const Work& work, const CommandRunner& runner, Ticket ticket, FaultCheck* check) {
  try {
    for (size_t index = 0; const Command& command : work.commands()) {
      if (index++ < work.repeatable_commands()) {
        runner.run(command);
      } else {
        past_retrying([&] { runner.run(command); });
      }
    }
    if (check != nullptr) {
      faults_.expect(ticket, std::move(*check));
    }
  } catch (...) {
    // The commands that did run may have faulted.
    if (check != nullptr) {
      ignoring_failure([&] { faults_.expect(ticket, FaultCheck(*check)); });
    }
    throw;
  }
}

void Stream::hold_back_sharers(const Claims& claims) {
  for (const std::shared_ptr<Sharer>& sharer : claims.sharers) {
    sharer->follow(*queue_);
  }
}

// The work failed, so memory that it was to initialise may still hold its last owner's data, and poison that
// it was to overwrite is still there.
void Stream::undo(const Claims& claims) noexcept {
  ignoring_failure([&] {
    const std::lock_guard ordering(context_.ordering_mutex());
    for (const auto& [access, launches] : claims.cleared) {
      access.allocation->provenance().add(access.range, launches);
    }
  });
  for (const Claims::Fresh& fresh : claims.fresh) {
    bool is_undone = false;
    ignoring_failure([&] {
      const std::lock_guard ordering(context_.ordering_mutex());
      Submissions users;
      fresh.allocation->history().find_conflicts(fresh.range, true, this, users);
      if (std::ranges::all_of(users, [&](Submission user) { return claims.conflicts.covers(user); })) {
        fresh.allocation->never_written().add(fresh.range);
        is_undone = true;
      }
    });
    if (is_undone) {
      continue;
    }
    // Another thread has already built on the claim, or there is no memory to undo it, so the range has to be zeroed
    // after all.
    ignoring_failure([&] {
      for (const Submission& earlier : claims.conflicts) {
        follow(earlier);
      }
      queue_->zero(fresh.allocation->address() + fresh.range.begin, fresh.range.size());
    });
  }
}

void Stream::follow(Submission earlier) {
  Stream& other = *earlier.stream;
  if (&other == this || other.has_finished(earlier.ticket)) {
    return;
  }
  Ticket& followed = followed_[&other];
  if (followed >= earlier.ticket) {
    return;
  }
  other.wait_until_queued(earlier.ticket);
  const Ticket covered = other.queued_;
  queue_->run_after(*other.queue_);
  followed = covered;
}

void Stream::publish(Ticket ticket) noexcept {
  {
    const std::lock_guard ordering(context_.ordering_mutex());
    queued_ = ticket;
  }
  if (context_.is_host()) {
    note_finished(ticket);
  }
  queued_changed_.notify_all();
}

void Stream::wait_until_queued(Ticket ticket) {
  if (queued_ < ticket) {
    std::unique_lock ordering(context_.ordering_mutex());
    queued_changed_.wait(ordering, [&] { return queued_ >= ticket; });
  }
}

std::optional<std::string> Stream::take_unreported_fault(std::optional<uint64_t> reporter) {
  inspect_finished();
  return faults_.take_unreported(reporter);
}

void Stream::submit_call(FunctionRef<void(Queue&)> call) {
  Work work(*this);
  work.add({}, commands::LibraryCall{call, true});
  work.submit();
}

std::unique_ptr<Marker> Stream::mark(Timing timing) {
  std::unique_ptr<Marker> marker;
  submit_call([&](Queue& queue) { marker = queue.mark(timing); });
  return marker;
}

void Stream::run_after(Marker& marker) {
  submit_call([&](Queue& queue) { queue.run_after(marker); });
}

void Stream::run_after(Stream& other) {
  submit_call([&](Queue&) { follow({&other, other.queued_}); });
}

void Stream::wait(Ticket ticket) {
  profiling::CallSpan::join(context_);
  if (has_finished(ticket)) {
    return;
  }
  wait_until_queued(ticket);
  const Ticket covered = queued_;
  if (context_.interruption_signals().has_stoppable_work) {
    wait_watching_for_interrupt(covered);
  } else {
    queue_->wait();
  }
  note_finished(covered);
}

// A short wait spins, as the driver's own does.
void Stream::wait_watching_for_interrupt(Ticket ticket) {
  using Clock = std::chrono::steady_clock;
  const Interruption::Signals& signals = context_.interruption_signals();
  const std::unique_ptr<Marker> end = queue_->mark(Timing::kUntimed);
  const Clock::time_point start = Clock::now();
  for (Clock::time_point next_check = start + Interruption::kPeriod; !end->is_done();) {
    const Clock::time_point now = Clock::now();
    if (now >= next_check) {
      if (signals.is_closed || (signals.check != nullptr && signals.check(signals.user))) {
        stop_through(ticket);
      }
      next_check = now + Interruption::kPeriod;
    }
    if (now - start > std::chrono::milliseconds(5)) {
      std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 100, std::chrono::milliseconds(1)));
    }
  }
  end->wait();
}

// The work of the streams that this one runs after is waited for too. A stream that is busy now is left for next time.
void Stream::stop_through(Ticket ticket) {
  std::vector<Stream*> awaited{this};
  faults_.stop_through(ticket);
  for (size_t next = 0; next < awaited.size(); ++next) {
    Stream& own = *awaited[next];
    const std::unique_lock submitting(own.submit_mutex_, std::try_to_lock);
    for (const auto& [other, followed] : submitting ? own.followed_ : decltype(followed_){}) {
      other->faults_.stop_through(followed);
      if (std::ranges::count(awaited, other) == 0) {
        awaited.push_back(other);
      }
    }
  }
}

void Stream::poll() {
  const Ticket covered = queued_;
  if (queue_->is_idle()) {
    note_finished(covered);
  }
}

void Stream::note_finished(Ticket ticket) {
  Ticket known = finished_;
  while (known < ticket && !finished_.compare_exchange_weak(known, ticket)) {
  }
}

}  // namespace belay
