#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/basics.h"
#include "core/access.h"
#include "core/command.h"
#include "core/stream.h"
#include "kernels/common/faults.h"
#include "kernels/common/random.h"

namespace belay {

class Footprint;
struct RecordedCall;

// All that one call does on the device: its commands, and the ranges that they touch.
//
// An operation only adds to it, and may hand it on to other operations. So whatever can be refused, compiled or
// allocated has been before anything runs, and the call is one step in the order of calls, however many commands it
// has.
//
// The work may be recorded, and then runs any number of times, on any of the context's streams. An operation need not
// know: its commands change nothing on the host, and it takes its seed from seed().
class Work : Immovable {
 public:
  // Temporaries that are taken while this lives give their memory to later ones, so a loop needs the memory of only one
  // iteration.
  class Frame : Immovable {
   public:
    explicit Frame(Work& work) : work_(work), taken_before_(work.temporaries_taken_) {}
    ~Frame() { work_.temporaries_taken_ = taken_before_; }

   private:
    Work& work_;
    size_t taken_before_;
  };

  using PrepareQueue = void (*)(Queue&);

  // Gives the report for a fault's data. It must not keep the context alive.
  using DescribeFault = std::function<std::optional<std::string>(const kernels::FaultData&)>;

  // `reporter` is as in FaultCheck.
  explicit Work(Stream& stream, uint64_t reporter = 0);

  // For a call on a recorder, which keeps it and never submits it.
  Work(Stream& stream, RecordedCall& recorded);

  // For one of the steps, while their own work is being submitted.
  Work(Stream& stream, const commands::Steps& steps);

  [[nodiscard]] Stream& stream() const { return stream_; }
  [[nodiscard]] Context& context() const { return stream_.context(); }

  // Null unless the work is being recorded.
  [[nodiscard]] RecordedCall* recorded_call() const { return recorded_; }

  // The command sees what the earlier ones wrote. The order of its own accesses does not matter.
  void add(Accesses accesses, Command command);

  // One more access of the next command.
  void declare(const Access& access);

  // All the accesses of work that has no commands yet, and is not safe to repeat once any has begun. The caller keeps
  // their memory alive.
  void declare(const Footprint& footprint);

  void zero(Allocation& target, ByteRange range);

  // Has add_step(work, 0) to add_step(work, count - 1) add their commands, in host memory that does not grow with
  // `count`. Only the first is called now, which compiles the kernels and takes the temporaries; the others are called
  // as the work runs. So `add_step` captures by value, and no step needs larger temporaries than the first. `accesses`
  // cover all steps.
  void add_steps(uint64_t count, Accesses accesses, std::function<void(Work&, uint64_t)> add_step,
                 bool is_interruptible = true);

  // For a host loop that hands its inputs to the caller: the work is refused if they are poisoned.
  void reveal_inputs() { reveals_inputs_ = true; }
  [[nodiscard]] bool reveals_inputs() const { return reveals_inputs_; }

  // What the commands are to draw random numbers from, so that a recording draws new ones at each replay. Steps take it
  // from the work that they belong to.
  kernels::Seed seed(uint64_t given);

  // Where the commands are to report a fault; at most once for a work. A fault poisons all that the work writes, and
  // the caller's next wait reports it.
  kernels::FaultSlot check_for_fault(DescribeFault describe);

  // After check_for_fault(): how to end the commands early, if a thread that waits for them is interrupted. This does
  // not apply to a replay.
  void stop_on_interrupt(std::function<void()> stop);

  // Sets up what a LibraryCall needs of its queue, such as a handle: now, and ahead of each replay.
  void prepare_queue(PrepareQueue prepare);

  // Keeps alive, for as long as the work, something that its commands refer to.
  void keep(std::shared_ptr<const void> object) { owners_.push_back(std::move(object)); }

  // As Context::making_room, except in a step: making room may wait for other submissions, which a running one must
  // not.
  void making_room(FunctionRef<void()> call) const;

  // At least that much device memory, with undefined contents. Commands need not declare their accesses to it.
  Allocation& temporary(size_t bytes);

  // A copy that lives as long as the work, for a launch's parameters.
  template <class T>
  T* copy_of(std::span<const T> values) {
    return static_cast<T*>(copy_bytes(std::as_bytes(values)));
  }

  // See Stream::submit. The driver takes memory of its own to load and launch code, so this makes room if need be.
  // Recorded work refuses: an operation that submits goes on to use the results on the host.
  Ticket submit();

  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

  // What the work as a whole does to memory: the ranges that it overwrites, and its other accesses, except those to a
  // range that it has already overwritten.
  [[nodiscard]] std::span<const Access> overwrites() const { return overwrites_; }
  [[nodiscard]] std::span<const Access> other_accesses() const { return others_; }

  // How many commands, from the first, can fail and leave the call safe to repeat: none has changed what the work
  // reads.
  [[nodiscard]] size_t repeatable_commands() const { return repeatable_commands_; }

 private:
  [[nodiscard]] bool is_already_overwritten(const Access& access) const;
  [[nodiscard]] bool changes_an_input(const Access& access) const;
  void absorb_new_overwrites();
  void* copy_bytes(std::span<const std::byte> bytes);

  Stream& stream_;
  uint64_t reporter_ = 0;
  RecordedCall* recorded_ = nullptr;
  std::optional<FaultCheck> check_;
  bool is_step_ = false;
  bool reveals_inputs_ = false;

  // A small call's lists fit here, and so cost no allocation.
  alignas(std::max_align_t) std::array<std::byte, 2 * kKiB> first_memory_;
  std::pmr::monotonic_buffer_resource memory_{first_memory_.data(), first_memory_.size()};

  std::pmr::vector<std::shared_ptr<const void>> owners_{&memory_};
  std::pmr::vector<Command> commands_{&memory_};
  std::pmr::vector<Access> others_{&memory_};
  std::pmr::vector<Access> overwrites_{&memory_};
  size_t earlier_others_ = 0;  // in both lists, the accesses after these are the next command's
  size_t earlier_overwrites_ = 0;
  size_t repeatable_commands_ = SIZE_MAX;

  std::pmr::vector<Allocation*> temporaries_{&memory_};  // those that are taken, and then those that are free again
  size_t temporaries_taken_ = 0;
};

}  // namespace belay
