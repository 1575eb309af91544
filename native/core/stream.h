#pragma once

#include <atomic>
#include <condition_variable>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

#include "base/basics.h"
#include "core/backend.h"
#include "core/fault_log.h"
#include "core/history.h"

namespace belay {

class Allocation;
class Context;

// A range that a piece of work touches.
struct Access {
  enum Mode : uint8_t {
    kRead,
    kWrite,      // may also read, and may leave bytes as they were
    kOverwrite,  // sets every byte and reads none, so fresh memory need not be zeroed first
    kScatter,    // sets some bytes and reads none
  };

  Allocation* allocation;
  ByteRange range;
  Mode mode;
};

// A back end's queue, with the bookkeeping that orders its work against other streams'. It lives as long as its
// context.
//
// A submission first claims its ranges, all at once, under the context's ordering lock. That puts all of a context's
// submissions in one order, in which each waits only for earlier ones, so concurrent callers can neither deadlock nor
// slip past each other. The ordering lock is never held across a call to the back end.
class Stream : Immovable {
 public:
  using Work = FunctionRef<void(Queue&)>;

  Stream(Context& context, std::unique_ptr<Queue> queue) : context_(context), queue_(std::move(queue)) {}

  [[nodiscard]] Context& context() const { return context_; }

  // For setting up per-queue state ahead of a submission. Work is added only inside submit().
  [[nodiscard]] Queue& queue() const { return *queue_; }

  // The one way to run work. It goes after all earlier work that conflicts with `accesses`, and sees zeros wherever
  // nothing was written yet. `work` runs under this stream's submit lock, so it must not compile, allocate device
  // memory or wait.
  Ticket submit(std::span<const Access> accesses, Work work) { return submit(accesses, nullptr, work); }
  Ticket submit(std::initializer_list<Access> accesses, Work work) {
    return submit(std::span(accesses.begin(), accesses.size()), work);
  }

  // The same, for work that may turn out to have faulted. That poisons what it writes, and all that comes of it.
  Ticket submit_checked(std::span<const Access> accesses, FaultCheck trial, Work work) {
    return submit(accesses, &trial, work);
  }

  // Reaches a verdict on the trials that are known to have finished.
  void inspect_finished() { faults_.inspect_finished(finished_); }
  [[nodiscard]] const FaultLog& faults() const { return faults_; }

  // For a caller's wait, once it is over. See FaultLog::take_unreported.
  std::optional<std::string> take_unreported_fault(std::optional<uint64_t> reporter);

  std::unique_ptr<Marker> mark(Timing timing);

  // Holds back later work until all that `other` has queued so far is done.
  void run_after(Stream& other);

  // Wait for one submission, or for all so far.
  void wait(Ticket ticket);
  void wait() { wait(queued_); }

  // Asks the back end, without waiting, whether the queued work has finished.
  void poll();

  // Whether the submission is known to have finished. Knowledge comes from wait(), poll() and note_finished().
  [[nodiscard]] bool has_finished(Ticket ticket) const { return finished_ >= ticket; }
  [[nodiscard]] bool has_finished_all() const { return has_finished(queued_); }
  void note_finished(Ticket ticket);

 private:
  struct Plan;

  Ticket submit(std::span<const Access> accesses, FaultCheck* trial, Work work);
  void propagate_provenance(std::span<const Access> accesses, std::optional<Ticket> own_trial, Plan& plan);
  void claim(const Access& access, Ticket ticket, Plan& plan);
  void undo_claims(const Plan& plan) noexcept;
  void follow(Submission earlier);
  void publish(Ticket ticket) noexcept;
  void wait_until_queued(Ticket ticket);

  Context& context_;
  const std::unique_ptr<Queue> queue_;
  FaultLog faults_;  // after the queue, since its trials use that

  std::mutex submit_mutex_;

  // Per other stream, the latest of its submissions that this one already runs after. Guarded by the submit lock.
  std::unordered_map<const Stream*, Ticket> followed_;

  // finished_ <= queued_, and at most one claimed submission is not yet queued. queued_ changes under the ordering
  // lock.
  std::atomic<Ticket> queued_ = 0;
  std::atomic<Ticket> finished_ = 0;
  std::condition_variable queued_changed_;
};

}  // namespace belay
