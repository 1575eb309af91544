#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "base/basics.h"

namespace belay {

class Context;

// A kind of object. Each is a constant with a code of its own, from 1.
struct HandleKind {
  uint8_t code;
  std::string_view name;  // such as "a context"
};

inline constexpr HandleKind kContextKind{1, "a context"};

// Turns handles into objects. A handle packs a kind, a generation and a slot; a slot's generation rises each time it is
// freed and never wraps, so a stale handle can never name a later object.
//
// Objects are shared: destroying a handle only drops the table's reference, and calls in progress hold their own.
class HandleTable : Immovable {
 public:
  // The object is listed last so that it is destroyed first: it may refer to its context without keeping it alive.
  struct Entry {
    std::shared_ptr<Context> context;
    uint64_t context_handle = 0;
    std::shared_ptr<void> object;
  };

  // A slot that is set aside, so that filling it needs no memory and meets no limit.
  class Reservation : Immovable {
   public:
    explicit Reservation(HandleTable& table);
    ~Reservation();

    // As insert(), and only once.
    uint64_t fill(const HandleKind& kind, Entry entry);

   private:
    HandleTable& table_;
    uint32_t slot_;
  };

  HandleTable();

  static HandleTable& instance() { return immortal<HandleTable>(); }

  uint64_t insert_context(std::shared_ptr<Context> context);

  // Refuses if the entry's context has been closed meanwhile.
  uint64_t insert(const HandleKind& kind, Entry entry);

  // `role` names the handle in errors, as in "the left matrix".
  [[nodiscard]] Entry find(const HandleKind& kind, uint64_t handle, std::string_view role) const;

  // Erasing a context erases all its handles, and interrupts its calls.
  void erase(const HandleKind& kind, uint64_t handle, std::string_view role);

  // Those that are open and usable.
  [[nodiscard]] std::vector<std::shared_ptr<Context>> contexts() const;

 private:
  struct Slot {
    uint32_t generation = 1;
    uint32_t next_free = 0;
    const HandleKind* kind = nullptr;  // null while the slot is free
    Entry entry;
  };

  // These need the lock.
  [[nodiscard]] uint32_t slot_of(const HandleKind& kind, uint64_t handle, std::string_view role) const;
  uint32_t take_free_slot();
  uint64_t occupy(uint32_t index, const HandleKind& kind, Entry& entry);
  Entry vacate(uint32_t index);

  static constexpr uint32_t kNoSlot = UINT32_MAX;

  mutable std::shared_mutex mutex_;
  std::deque<Slot> slots_;
  uint32_t first_free_ = kNoSlot;
};

}  // namespace belay
