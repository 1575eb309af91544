#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/basics.h"
#include "core/access.h"
#include "core/backend.h"
#include "core/fault_log.h"
#include "core/fault_records.h"
#include "core/history.h"

namespace belay {

class CommandRunner;
class Context;
class Work;

// A back end's queue, with the bookkeeping that orders its work against other streams'. It lives as long as its
// context.
//
// A submission first claims its ranges, all at once, under the context's ordering lock. That puts all of a context's
// submissions in one order, in which each waits only for earlier ones, so concurrent callers can neither deadlock nor
// overtake each other. The ordering lock is never held across a call to the back end.
class Stream : Immovable {
 public:
  Stream(Context& context, std::unique_ptr<Queue> queue) : context_(context), queue_(std::move(queue)) {}

  [[nodiscard]] Context& context() const { return context_; }

  // For setting up per-queue state ahead of a submission. Commands are added only by submit().
  [[nodiscard]] Queue& queue() const { return *queue_; }

  // The one way to run commands. They go after all earlier work that conflicts with their accesses, and see zeros
  // wherever nothing was written yet. They run under this stream's submit lock, so none may call back into the core.
  //
  // With a `check`, the work may turn out to have faulted. That poisons what it writes, and all that is computed from
  // it.
  Ticket submit(const Work& work, FaultCheck* check);

  // Looks for faults in the checked work that is known to have finished.
  void inspect_finished() { faults_.inspect_through(finished_); }
  FaultRecords& fault_records() { return fault_records_; }
  FaultLog& faults() { return faults_; }

  // For a caller's wait, once it is over. See FaultLog::take_unreported.
  std::optional<std::string> take_unreported_fault(std::optional<uint64_t> reporter);

  std::unique_ptr<Marker> mark(Timing timing);

  // Hold back later work until the marker is reached, or until all that `other` has queued so far is done.
  void run_after(Marker& marker);
  void run_after(Stream& other);

  // Wait for one submission, or for all so far. An interrupt of this thread, or closing the context, stops the work
  // that is waited for and can be stopped.
  void wait(Ticket ticket);
  void wait() { wait(queued_); }

  // Asks the back end, without waiting, whether the queued work has finished.
  void poll();

  [[nodiscard]] Ticket last_queued() const { return queued_; }

  // Whether the submission is known to have finished. Knowledge comes from wait(), poll() and note_finished().
  [[nodiscard]] bool has_finished(Ticket ticket) const { return finished_ >= ticket; }
  [[nodiscard]] bool has_finished_all() const { return has_finished(queued_); }
  void note_finished(Ticket ticket);

 private:
  struct Claims;

  // These need the ordering lock.
  void claim(const Access& access, Ticket ticket, Claims& claims);
  void propagate_provenance(const Work& work, std::optional<Ticket> own_check, Claims& claims);

  // These need the submit lock.
  void prepare(const Claims& claims, const CommandRunner& runner);
  void run_all(const Work& work, const CommandRunner& runner, Ticket ticket, FaultCheck* check);
  void hold_back_sharers(const Claims& claims);
  void undo(const Claims& claims) noexcept;
  void follow(Submission earlier);
  void publish(Ticket ticket) noexcept;

  void submit_call(FunctionRef<void(Queue&)> call);
  void wait_until_queued(Ticket ticket);
  void wait_watching_for_interrupt(Ticket ticket);
  void stop_through(Ticket ticket);

  Context& context_;
  const std::unique_ptr<Queue> queue_;
  FaultRecords fault_records_{*this};
  FaultLog faults_;  // after the records, since its checks hold some

  std::timed_mutex submit_mutex_;

  // Per other stream, the latest of its submissions that this one already runs after. Guarded by the submit lock.
  std::unordered_map<Stream*, Ticket> followed_;

  // finished_ <= queued_, and at most one claimed submission is not yet queued. queued_ changes under the ordering
  // lock.
  std::atomic<Ticket> queued_ = 0;
  std::atomic<Ticket> finished_ = 0;
  std::condition_variable queued_changed_;
};

}  // namespace belay
