// Keeps calls instead of running them. backends/recording.h turns them into a recording that can be replayed.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/basics.h"
#include "core/allocation.h"
#include "core/work.h"

namespace belay {

// One call's work, and all else that running it again takes.
struct RecordedCall : Immovable {
  // Memory that the call allocated, with the bytes that it expects to be zero.
  struct Made {
    std::shared_ptr<Allocation> memory;
    RangeSet unwritten;
  };

  RecordedCall(Stream& stream, std::shared_ptr<Allocation> replay_state)
      : state(std::move(replay_state)), work(stream, *this) {}

  std::shared_ptr<Allocation> state;  // the recording's kernels::ReplayState
  Work work;
  std::vector<Made> made;
  std::vector<Work::PrepareQueue> queue_preparations;
  bool draws_random_numbers = false;
  uint32_t replay_depth = 0;  // of the replays among its commands

  // If it is checked for faults: a kernels::RecordedCheck.
  std::shared_ptr<Allocation> check;
  Work::DescribeFault describe_fault;
};

class Recorder : Immovable {
 public:
  using Calls = std::vector<std::shared_ptr<const RecordedCall>>;

  // Spans one call on a recorder, on the caller's thread. The call leaves no trace unless it is committed.
  class Call : Immovable {
   public:
    explicit Call(Recorder& recorder);
    ~Call();

    [[nodiscard]] Work& work() const { return call_->work; }
    void commit();

   private:
    friend class Recorder;

    Recorder& recorder_;
    std::shared_ptr<RecordedCall> call_;
    std::vector<std::weak_ptr<Allocation>> made_;
    Call* previous_;
  };

  // What a call needs on the device beforehand, such as a table, goes there at once through `stream`.
  explicit Recorder(Stream& stream);
  ~Recorder();

  // Gives the calls to `use`. Unless that throws, the recorder takes no more.
  void end(FunctionRef<void(const Calls&, const std::shared_ptr<Allocation>& state)> use);

  // For all new device memory.
  static void note_allocation(const std::shared_ptr<Allocation>& memory);

  // For a read or a wait. It is refused on a thread that has begun a recording and not ended it, or is within a
  // recorded call: it would see nothing of the recorded calls, and would not be repeated with them.
  static void refuse_on_recording_thread();

  [[noreturn]] static void refuse_host_call();

 private:
  void require_open() const;  // needs the lock

  Stream& stream_;
  const uint64_t thread_;  // that began it

  std::mutex mutex_;
  std::shared_ptr<Allocation> state_;  // null once it has ended
  Calls calls_;
};

}  // namespace belay
