#include "core/handle_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <vector>

#include "core/error.h"
#include "core/limits.h"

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
  const uint64_t handle = occupy(Kind::kContext, entry);
  slots_[unpack(handle).slot].entry.context_handle = handle;
  return handle;
}

uint64_t HandleTable::insert(Kind kind, Entry entry) {
  const std::unique_lock lock(mutex_);
  static_cast<void>(slot_of(Kind::kContext, entry.context_handle, "the context"));
  return occupy(kind, entry);
}

HandleTable::Entry HandleTable::find(Kind kind, uint64_t handle, std::string_view role) const {
  const std::shared_lock lock(mutex_);
  return slots_[slot_of(kind, handle, role)].entry;
}

// Destructors may wait for the device, so the entries die after the lock is released.
void HandleTable::erase(Kind kind, uint64_t handle, std::string_view role) {
  Entry erased;
  std::vector<Entry> held;
  const std::unique_lock lock(mutex_);
  const uint32_t index = slot_of(kind, handle, role);
  if (kind == Kind::kContext) {
    const auto is_held = [&](const Slot& slot) { return slot.entry.context_handle == handle; };
    held.reserve(static_cast<size_t>(std::ranges::count_if(slots_, is_held)));
    for (uint32_t other = 0; other < slots_.size(); ++other) {
      if (is_held(slots_[other])) {
        held.push_back(vacate(other));
      }
    }
  } else {
    erased = vacate(index);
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

uint64_t HandleTable::occupy(Kind kind, Entry& entry) {
  uint32_t index = first_free_;
  if (index != kNoSlot) {
    first_free_ = slots_[index].next_free;
  } else if (slots_.size() < limits::kHandles) {
    index = static_cast<uint32_t>(slots_.size());
    slots_.emplace_back();
  } else {
    fail(BELAY_ERROR_LIMIT, "{} handles are open, which is the limit", limits::kHandles);
  }
  Slot& slot = slots_[index];
  slot.kind = kind;
  slot.entry = std::move(entry);
  return pack(kind, slot.generation, index);
}

HandleTable::Entry HandleTable::vacate(uint32_t index) {
  Slot& slot = slots_[index];
  slot.kind = {};
  if (++slot.generation != UINT32_MAX) {  // else the slot is retired
    slot.next_free = std::exchange(first_free_, index);
  }
  return std::exchange(slot.entry, {});
}

}  // namespace belay
