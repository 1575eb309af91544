#include "core/handle_table.h"

#include <array>
#include <bit>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace belay {
namespace {

constexpr int kSlotBits = std::countr_zero(limits::kHandles);
constexpr int kGenerationBits = 32;

struct Fields {
  uint8_t kind;
  uint32_t generation;
  uint32_t slot;
};

uint64_t pack(Kind kind, uint32_t generation, uint32_t slot) {
  return (static_cast<uint64_t>(kind) << kGenerationBits | generation) << kSlotBits | slot;
}

Fields unpack(uint64_t handle) {
  return {static_cast<uint8_t>(handle >> (kSlotBits + kGenerationBits)), static_cast<uint32_t>(handle >> kSlotBits),
          static_cast<uint32_t>(handle % limits::kHandles)};
}

// In the order of Kind, from 1.
constexpr std::array kKindNames{"a context",    "a stream",     "an event", "a buffer",     "a matrix", "a network",
                                "a string set", "a match list", "a module", "a population", "a join"};

}  // namespace

uint64_t HandleTable::insert_context(std::shared_ptr<Context> context) {
  Entry entry{.context = context, .object = std::move(context)};
  const std::unique_lock lock(mutex_);
  const uint64_t handle = occupy(take_free_slot(), Kind::kContext, entry);
  slots_[unpack(handle).slot].entry.context_handle = handle;
  return handle;
}

uint64_t HandleTable::insert(Kind kind, Entry entry) {
  const std::unique_lock lock(mutex_);
  static_cast<void>(slot_of(Kind::kContext, entry.context_handle, "the context"));
  return occupy(take_free_slot(), kind, entry);
}

HandleTable::Reservation::Reservation(HandleTable& table) : table_(table) {
  const std::unique_lock lock(table_.mutex_);
  slot_ = table_.take_free_slot();
}

HandleTable::Reservation::~Reservation() {
  if (slot_ != kNoSlot) {
    const std::unique_lock lock(table_.mutex_);
    table_.vacate(slot_);
  }
}

uint64_t HandleTable::Reservation::fill(Kind kind, Entry entry) {
  const std::unique_lock lock(table_.mutex_);
  static_cast<void>(table_.slot_of(Kind::kContext, entry.context_handle, "the context"));
  return table_.occupy(std::exchange(slot_, kNoSlot), kind, entry);
}

HandleTable::Entry HandleTable::find(Kind kind, uint64_t handle, std::string_view role) const {
  const std::shared_lock lock(mutex_);
  return slots_[slot_of(kind, handle, role)].entry;
}

// The handles all close at once. Destructors may wait for the device, so the entries then die outside the lock, one by
// one. They wait in their slots, since closing must work when there is no memory left.
void HandleTable::erase(Kind kind, uint64_t handle, std::string_view role) {
  std::unique_lock lock(mutex_);
  const uint32_t index = slot_of(kind, handle, role);
  uint32_t first_closed = kNoSlot;
  const auto close = [&](uint32_t own) {
    slots_[own].kind = {};
    ++slots_[own].generation;
    slots_[own].next_free = std::exchange(first_closed, own);
  };
  if (kind == Kind::kContext) {
    for (uint32_t other = 0; other < slots_.size(); ++other) {
      if (slots_[other].kind != Kind{} && slots_[other].entry.context_handle == handle) {
        close(other);
      }
    }
  } else {
    close(index);
  }
  while (first_closed != kNoSlot) {
    if (!lock.owns_lock()) {
      lock.lock();
    }
    const Entry dying = vacate(std::exchange(first_closed, slots_[first_closed].next_free));
    lock.unlock();
  }
}

uint32_t HandleTable::slot_of(Kind kind, uint64_t handle, std::string_view role) const {
  const Fields fields = unpack(handle);
  if (handle == 0) {
    fail(BELAY_ERROR_HANDLE, "{} is the null handle", role);
  }
  if (fields.kind >= 1 && fields.kind <= kKindNames.size() && fields.slot < slots_.size() && fields.generation > 0) {
    const Slot& slot = slots_[fields.slot];
    const bool is_live = fields.generation == slot.generation && Kind{fields.kind} == slot.kind;
    if (is_live && slot.kind == kind) {
      return fields.slot;
    }
    if (is_live) {
      fail(BELAY_ERROR_HANDLE, "{} is the handle of {}, not of {}", role, kKindNames[fields.kind - 1U],
           kKindNames[static_cast<size_t>(kind) - 1]);
    }
    if (fields.generation < slot.generation) {
      fail(BELAY_ERROR_HANDLE, "{} is closed", role);
    }
  }
  fail(BELAY_ERROR_HANDLE, "{} ({:#x}) is not a handle that Belay gave out", role, handle);
}

uint32_t HandleTable::take_free_slot() {
  uint32_t index = first_free_;
  if (index != kNoSlot) {
    first_free_ = slots_[index].next_free;
  } else if (slots_.size() < limits::kHandles) {
    index = static_cast<uint32_t>(slots_.size());
    slots_.emplace_back();
  } else {
    fail(BELAY_ERROR_LIMIT, "{} handles are open, which is the limit", limits::kHandles);
  }
  return index;
}

uint64_t HandleTable::occupy(uint32_t index, Kind kind, Entry& entry) {
  Slot& slot = slots_[index];
  slot.kind = kind;
  slot.entry = std::move(entry);
  return pack(kind, slot.generation, index);
}

HandleTable::Entry HandleTable::vacate(uint32_t index) {
  Slot& slot = slots_[index];
  if (slot.generation != UINT32_MAX) {  // else the slot is retired
    slot.next_free = std::exchange(first_free_, index);
  }
  return std::exchange(slot.entry, {});
}

}  // namespace belay
