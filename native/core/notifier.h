#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/basics.h"
#include "core/backend.h"
#include "core/fault_log.h"
#include "core/history.h"

namespace belay {

class Context;

// Tells callers when their work is done, from one thread for all of a context's waits.
//
// That thread polls. A callback in the stream would hold up the work behind it, and would never come if the device
// were lost.
class Notifier : Immovable {
 public:
  // Gives the fault of the work, if any, or throws if the device has failed.
  using Outcome = FunctionRef<std::optional<std::string>()>;

  // It must not throw. It may close the context.
  using Callback = std::function<void(Outcome)>;

  // For the work queued so far. This counts as a wait by `reporter`, whose faults go to the callback alone.
  void add(Stream& stream, uint64_t reporter, Callback callback);

  // Runs the remaining callbacks, and refuses new ones. It waits for them, unless it is called from one: then the
  // notifier's thread keeps the context alive until it has run the last.
  void close(std::shared_ptr<Context> context) noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  struct Wait {
    Stream* stream;
    Ticket ticket;
    std::unique_ptr<Marker> marker;  // null if the work is known to be done
    std::shared_ptr<FaultLog::Heir> heir;
    Callback callback;
  };
  using Waits = std::list<Wait>;

  // Returns the context that close() has left it to keep alive, if any.
  std::shared_ptr<Context> run() noexcept;
  static void deliver(Wait& wait) noexcept;

  // Moves waits to `due_`. It needs the lock.
  void find_due() noexcept;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Stream*, Waits> waiting_;  // oldest first; no list is empty
  Waits due_;
  Clock::time_point last_change_;
  bool is_closed_ = false;
  std::shared_ptr<Context> closed_context_;
  std::thread thread_;
};

}  // namespace belay
