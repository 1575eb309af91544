#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "base/basics.h"
#include "core/access.h"
#include "core/command.h"
#include "core/stream.h"

namespace belay {

// All that one call does on the device: its commands, and the ranges that they touch.
//
// An operation only adds to it, and may hand it on to other operations. So whatever can be refused, compiled or
// allocated has been before anything runs, and the call is one step in the order of calls, however many commands it
// has.
class Work : Immovable {
 public:
  // Temporaries that are taken while this lives give their memory to later ones, so a loop needs only one turn's.
  class Frame : Immovable {
   public:
    explicit Frame(Work& work) : work_(work), taken_before_(work.temporaries_taken_) {}
    ~Frame() { work_.temporaries_taken_ = taken_before_; }

   private:
    Work& work_;
    size_t taken_before_;
  };

  explicit Work(Stream& stream);

  [[nodiscard]] Stream& stream() const { return stream_; }
  [[nodiscard]] Context& context() const { return stream_.context(); }

  // The command sees what the earlier ones wrote. The order of its own accesses does not matter.
  void add(Accesses accesses, Command command);

  // One more access of the next command.
  void declare(const Access& access);

  void zero(Allocation& target, ByteRange range);

  // At least that much device memory, with undefined contents. Commands need not declare their accesses to it.
  Allocation& temporary(size_t bytes);

  // A copy that lives as long as the work, for a launch's parameters.
  template <class T>
  T* copy_of(std::span<const T> values) {
    return static_cast<T*>(copy_bytes(std::as_bytes(values)));
  }

  // See Stream::submit.
  Ticket submit() const { return stream_.submit(*this, nullptr); }
  Ticket submit(FaultCheck check) const { return stream_.submit(*this, &check); }

  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

  // What the work as a whole does to memory: the ranges that it sets wholly, and its other accesses. Those leave out
  // what it does to a range after setting it.
  [[nodiscard]] std::span<const Access> overwrites() const { return overwrites_; }
  [[nodiscard]] std::span<const Access> other_accesses() const { return others_; }

  // How many commands can run before the call is no longer safe to repeat, since one has updated its operand in place.
  [[nodiscard]] size_t repeatable_commands() const { return repeatable_commands_; }

 private:
  [[nodiscard]] bool is_already_overwritten(const Access& access) const;
  void absorb_new_overwrites();
  void* copy_bytes(std::span<const std::byte> bytes);

  Stream& stream_;

  // A small call's lists fit here, and so cost no allocation.
  alignas(std::max_align_t) std::array<std::byte, 2 * kKiB> first_memory_;
  std::pmr::monotonic_buffer_resource memory_{first_memory_.data(), first_memory_.size()};

  std::pmr::vector<std::shared_ptr<Allocation>> owners_{&memory_};
  std::pmr::vector<Command> commands_{&memory_};
  std::pmr::vector<Access> others_{&memory_};
  std::pmr::vector<Access> overwrites_{&memory_};
  size_t earlier_overwrites_ = 0;  // those after them are the next command's
  size_t repeatable_commands_ = SIZE_MAX;

  std::pmr::vector<Allocation*> temporaries_{&memory_};  // those that are taken, and then those that are free again
  size_t temporaries_taken_ = 0;
};

}  // namespace belay
