#include "core/stream.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "core/allocation.h"
#include "core/context.h"

namespace belay {

// An allocation whose unwritten bytes are in more pieces than this has them all zeroed, which keeps every claim quick.
constexpr size_t kMaxFreshPieces = 64;

// What has to be queued ahead of one piece of work.
struct Stream::Plan {
  // Memory that had never been written before this submission.
  struct Fresh {
    Allocation* allocation;
    ByteRange range;
    bool needs_zeros;
  };

  Submissions conflicts;
  std::vector<Fresh> fresh;

  // What the overwritten ranges depended on, in case the work fails and leaves them as they were.
  std::vector<std::pair<Access, LaunchSet>> cleared;
};

Ticket Stream::submit(std::span<const Access> accesses, FaultCheck* trial, Work work) {
  const std::lock_guard submitting(submit_mutex_);
  const Ticket ticket = queued_ + 1;
  Plan plan;
  try {
    {
      const std::lock_guard ordering(context_.ordering_mutex());
      for (const Access& access : accesses) {
        claim(access, ticket, plan);
      }
      propagate_provenance(accesses, trial != nullptr ? std::optional(ticket) : std::nullopt, plan);
    }
    for (const Submission& earlier : plan.conflicts) {
      follow(earlier);
    }
    for (const Plan::Fresh& fresh : plan.fresh) {
      if (fresh.needs_zeros) {
        queue_->zero(fresh.allocation->address() + fresh.range.begin, fresh.range.size());
      }
    }
    work(*queue_);
    if (trial != nullptr) {
      faults_.expect(ticket, std::move(*trial));
    }
  } catch (...) {
    undo_claims(plan);
    publish(ticket);
    throw;
  }
  publish(ticket);
  return ticket;
}

void Stream::claim(const Access& access, Ticket ticket, Plan& plan) {
  if (access.range.empty()) {
    return;
  }
  Allocation& allocation = *access.allocation;
  const auto note = [&](ByteRange range, bool writes) {
    allocation.history().find_conflicts(range, writes, plan.conflicts);
    allocation.history().record({this, ticket}, range, writes);
  };

  const auto take_fresh = [&](ByteRange range, bool needs_zeros) {
    allocation.never_written().remove(range, [&](ByteRange piece) {
      if (needs_zeros) {
        note(piece, true);
      }
      plan.fresh.push_back({&allocation, piece, needs_zeros});
    });
  };

  take_fresh(access.range, access.mode != Access::kOverwrite);
  if (allocation.never_written().pieces() > kMaxFreshPieces) {
    take_fresh({0, allocation.bytes()}, true);
  }
  note(access.range, access.mode != Access::kRead);
}

// Whatever the work writes may come of anything that it reads. The ordering lock is held.
void Stream::propagate_provenance(std::span<const Access> accesses, std::optional<Ticket> own_trial, Plan& plan) {
  LaunchSet suspects;
  if (own_trial) {
    suspects.push_back({this, *own_trial});
  }
  for (const Access& access : accesses) {
    if (access.mode == Access::kRead || access.mode == Access::kWrite) {
      access.allocation->provenance().collect(access.range, suspects);
    }
  }
  for (const Access& access : accesses) {
    Provenance& provenance = access.allocation->provenance();
    if (access.mode == Access::kOverwrite) {
      LaunchSet earlier;
      provenance.collect(access.range, earlier);
      if (!earlier.empty()) {
        plan.cleared.emplace_back(access, std::move(earlier));
      }
      provenance.assign(access.range, suspects);
    } else if (access.mode != Access::kRead) {
      provenance.add(access.range, suspects);
    }
  }
}

std::optional<std::string> Stream::take_unreported_fault(std::optional<uint64_t> reporter) {
  inspect_finished();
  return faults_.take_unreported(reporter);
}

// The work failed, so memory that it was to initialise may still hold its last owner's data, and poison that
// it was to overwrite is still there.
void Stream::undo_claims(const Plan& plan) noexcept {
  ignoring_failure([&] {
    const std::lock_guard ordering(context_.ordering_mutex());
    for (const auto& [access, suspects] : plan.cleared) {
      access.allocation->provenance().add(access.range, suspects);
    }
  });
  for (const Plan::Fresh& fresh : plan.fresh) {
    bool is_undone = false;
    ignoring_failure([&] {
      const std::lock_guard ordering(context_.ordering_mutex());
      Submissions users;
      fresh.allocation->history().find_conflicts(fresh.range, true, users);
      if (std::ranges::all_of(users,
                              [&](Submission user) { return user.stream == this || plan.conflicts.covers(user); })) {
        fresh.allocation->never_written().add(fresh.range);
        is_undone = true;
      }
    });
    if (is_undone) {
      continue;
    }
    // Another thread has already built on the claim, or there is no memory to undo it, so it has to be made true.
    ignoring_failure([&] {
      for (const Submission& earlier : plan.conflicts) {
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

std::unique_ptr<Marker> Stream::mark(Timing timing) {
  std::unique_ptr<Marker> marker;
  submit({}, [&](Queue& queue) { marker = queue.mark(timing); });
  return marker;
}

void Stream::run_after(Stream& other) {
  submit({}, [&](Queue&) { follow({&other, other.queued_}); });
}

void Stream::wait(Ticket ticket) {
  if (has_finished(ticket)) {
    return;
  }
  wait_until_queued(ticket);
  const Ticket covered = queued_;
  queue_->wait();
  note_finished(covered);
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
