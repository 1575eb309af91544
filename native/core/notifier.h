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
#include "core/history.h"

namespace belay {

// Tells callers when their work is done, from one thread for all of a context's waits.
//
// That thread polls. A callback in the stream would hold up the work behind it, and would never come if the device
// were lost.
class Notifier : public std::enable_shared_from_this<Notifier>, Immovable {
 public:
  // Gives the fault of the work, if any, or throws if the device has failed.
  using Outcome = FunctionRef<std::optional<std::string>()>;

  // It must not throw. It may close the context, once it has asked for the outcome.
  using Callback = std::function<void(Outcome)>;

  // For the work queued so far. This counts as a wait by `reporter`, whose faults go to the callback alone.
  void add(Stream& stream, uint64_t reporter, Callback callback);

  // Makes the calls that remain, and ends the thread.
  void close() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  struct Wait {
    Stream* stream;
    Ticket ticket;
    std::unique_ptr<Marker> marker;
    uint64_t reporter;
    Callback callback;
  };
  using Waits = std::list<Wait>;

  void run() noexcept;
  static void deliver(Wait& wait) noexcept;

  // Moves waits to `due_`. It needs the lock.
  void find_due() noexcept;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Stream*, Waits> waiting_;  // oldest first; no list is empty
  Waits due_;
  Clock::time_point last_change_;
  bool is_closed_ = false;
  std::thread thread_;
};

}  // namespace belay
