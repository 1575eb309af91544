#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/basics.h"
#include "core/allocation_sites.h"
#include "core/backend.h"
#include "core/interruption.h"
#include "core/memory_pool.h"
#include "core/notifier.h"
#include "core/profiling/profiler.h"
#include "core/stream_pool.h"
#include "core/thread_pool.h"
#include "system/process.h"

namespace belay {

// One device, with the memory, streams and threads that Belay holds on it. Everything made in a context keeps it alive
// and it refers to none of them, so no order of closing can leave a dangling reference.
class Context : public std::enable_shared_from_this<Context>, Immovable {
 public:
  // As belay_context_options. Zero selects the default.
  struct Options {
    uint64_t memory_limit_bytes = 0;
    uint64_t cpu_threads = 0;
    belay_interrupt_check interrupt_check = nullptr;
    void* interrupt_user = nullptr;
    belay_call_site_fn allocation_site = nullptr;
    void* allocation_site_user = nullptr;
  };

  Context(std::unique_ptr<Backend> backend, Options options);
  ~Context();

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] bool is_host() const { return traits_.is_host; }

  // Whether it is a forked child's copy of its parent's. Then its threads are gone and its locks may be held, so it can
  // be neither used nor destroyed.
  [[nodiscard]] bool is_inherited() const { return fork_generation_ != system::fork_generation(); }

  Interruption::Signals& interruption_signals() { return interruption_signals_; }
  ThreadPool& threads() { return threads_; }
  Notifier& notifier() { return notifier_; }
  profiling::Profiler::Slot& profiler() { return profiler_; }
  AllocationSites& allocation_sites() { return allocation_sites_; }
  MemoryPool& device_pool() { return device_pool_; }
  MemoryPool& staging_pool() { return staging_pool_; }

  // The streams that callers submit to.
  StreamPool& work_streams() { return work_streams_; }

  // Streams for reading data that is ready, so that such a read never queues behind a caller's work.
  StreamPool& read_streams() { return read_streams_; }

  // Guards the history of every allocation; see Stream.
  std::mutex& ordering_mutex() { return ordering_mutex_; }

  // For when its handle has been destroyed: waits for the queued work, and runs the callbacks that remain. A loan, or a
  // call on another thread, may keep the context itself for longer.
  void close();

  // These concern the work queued so far on all streams.
  void wait();
  std::unique_ptr<Marker> mark_all();

  // The first unreported fault of any stream; see Stream::take_unreported_fault.
  std::optional<std::string> take_unreported_fault();

  // Throws if the device has failed.
  void check_health();

  void trim();

  // Calls `attempt`, which takes memory from the back end, up to three times until it succeeds: at once, after emptying
  // this context's pools, and after emptying those of the device's other contexts.
  bool try_making_room(FunctionRef<bool()> attempt);

  // The same, for a call that allocates outside the pool, and throws when there is none.
  void making_room(FunctionRef<void()> call);

 private:
  std::vector<Stream*> all_streams();

  // Destroyed from the bottom up: the pools' blocks refer to streams, and everything refers to the back end.
  const std::unique_ptr<Backend> backend_;
  const Backend::Traits traits_;
  const uint64_t fork_generation_ = system::fork_generation();
  Interruption::Signals interruption_signals_;
  ThreadPool threads_;
  Notifier notifier_;
  profiling::Profiler::Slot profiler_;
  AllocationSites allocation_sites_;
  std::mutex ordering_mutex_;
  StreamPool work_streams_;
  StreamPool read_streams_;
  StreamPool join_stream_;  // runs after all others, for mark_all
  MemoryPool device_pool_;
  MemoryPool staging_pool_;
};

}  // namespace belay
