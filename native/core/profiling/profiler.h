#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "base/basics.h"
#include "core/backend.h"
#include "core/command.h"
#include "core/profiling/report.h"

namespace belay {
class Context;
}

namespace belay::profiling {

using Clock = std::chrono::steady_clock;

// Takes one profile of a context. Commands are timed by markers in their queue, and all else by the host's clock.
// A span that cannot be recorded, for want of memory, is left out rather than fail its call.
class Profiler : Immovable {
 public:
  // Holds a context's running profiler.
  class Slot : Immovable {
   public:
    // Null if there is none. While no context has one, this costs one load.
    std::shared_ptr<Profiler> get() { return is_any_running() ? locked_get() : nullptr; }

   private:
    friend class Profiler;
    std::shared_ptr<Profiler> locked_get();

    std::mutex mutex_;
    std::weak_ptr<Profiler> profiler_;
  };

  static bool is_any_running() { return running_count().load(std::memory_order_relaxed) > 0; }

  // Refuses a context that has one running.
  static std::shared_ptr<Profiler> begin(Context& context);

  // Use begin().
  explicit Profiler(Context& context);
  ~Profiler() { stop(); }

  void end();

  // Refuses until it has ended.
  const Report& report();

  // For a call or a compilation that this thread has just finished.
  void add_host_span(belay_activity activity, std::string_view name, Clock::time_point start) noexcept;

  // Calls `add_command`, which adds to the queue. `call` names the call that it is part of.
  void time_command(Queue& queue, const Activity& activity, std::string_view call, FunctionRef<void()> add_command);

 private:
  // A command that may not have finished.
  struct Queued {
    Row* row;
    Row* call_row;
    const Queue* queue;
    uint64_t bytes;
    std::unique_ptr<Marker> start;
    std::unique_ptr<Marker> end;
  };

  struct DeviceTrack {
    uint32_t number;
    Duration end{};  // of its latest span
  };

  static std::atomic<size_t>& running_count() {
    static constinit std::atomic<size_t> count = 0;
    return count;
  }

  void stop() noexcept;

  // These need the lock.
  Row& row_for(belay_activity activity, std::string_view name);
  void settle_oldest();
  void trace(const Span& span);

  Context& context_;
  const std::unique_ptr<Marker> device_origin_;
  Clock::time_point host_origin_;
  std::atomic<bool> is_running_ = false;

  std::mutex mutex_;
  std::map<std::pair<belay_activity, std::string>, Row> rows_;
  std::deque<Queued> queued_;
  std::map<const Queue*, DeviceTrack> streams_;
  std::map<std::thread::id, uint32_t> threads_;
  std::vector<Span> spans_;
  uint64_t untraced_ = 0;
  std::optional<Report> report_;
};

}  // namespace belay::profiling
