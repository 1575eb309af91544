#include "core/handle_table.h"

#include <bit>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"
#include "system/process.h"

namespace belay {
namespace {

constexpr int kSlotBits = std::countr_zero(limits::kHandles);
constexpr int kGenerationBits = 32;

struct Fields {
  uint8_t kind;
  uint32_t generation;
  uint32_t slot;
};

uint64_t pack(const HandleKind& kind, uint32_t generation, uint32_t slot) {
  return (uint64_t{kind.code} << kGenerationBits | generation) << kSlotBits | slot;
}

Fields unpack(uint64_t handle) {
  return {static_cast<uint8_t>(handle >> (kSlotBits + kGenerationBits)), static_cast<uint32_t>(handle >> kSlotBits),
          static_cast<uint32_t>(handle % limits::kHandles)};
}

}  // namespace

// A forked child gets a consistent table, with a new lock: it could not unlock the old one, which another thread took.
HandleTable::HandleTable() {
  system::around_fork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                      [] { std::construct_at(&instance().mutex_); });
}

uint64_t HandleTable::insert_context(std::shared_ptr<Context> context) {
  Entry entry{.context = context, .object = std::move(context)};
  const std::unique_lock lock(mutex_);
  const uint64_t handle = occupy(take_free_slot(), kContextKind, entry);
  slots_[unpack(handle).slot].entry.context_handle = handle;
  return handle;
}

uint64_t HandleTable::insert(const HandleKind& kind, Entry entry) {
  const std::unique_lock lock(mutex_);
  static_cast<void>(slot_of(kContextKind, entry.context_handle, "the context"));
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

uint64_t HandleTable::Reservation::fill(const HandleKind& kind, Entry entry) {
  const std::unique_lock lock(table_.mutex_);
  static_cast<void>(table_.slot_of(kContextKind, entry.context_handle, "the context"));
  return table_.occupy(std::exchange(slot_, kNoSlot), kind, entry);
}

HandleTable::Entry HandleTable::find(const HandleKind& kind, uint64_t handle, std::string_view role) const {
  const std::shared_lock lock(mutex_);
  const Entry& entry = slots_[slot_of(kind, handle, role)].entry;
  if (entry.context->is_inherited()) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} was made before this process was forked; open a new context in the child", role);
  }
  return entry;
}

std::vector<std::shared_ptr<Context>> HandleTable::contexts() const {
  std::vector<std::shared_ptr<Context>> all;
  const std::shared_lock lock(mutex_);
  for (const Slot& slot : slots_) {
    if (slot.kind == &kContextKind && !slot.entry.context->is_inherited()) {
      all.push_back(slot.entry.context);
    }
  }
  return all;
}

// The handles all close at once. Destructors may wait for the device, so the entries are then destroyed outside the
// lock, one by one. Until then they stay in their slots, since closing must work when there is no memory left.
void HandleTable::erase(const HandleKind& kind, uint64_t handle, std::string_view role) {
  std::unique_lock lock(mutex_);
  const uint32_t index = slot_of(kind, handle, role);
  uint32_t first_closed = kNoSlot;
  const auto close = [&](uint32_t own) {
    slots_[own].kind = nullptr;
    ++slots_[own].generation;
    slots_[own].next_free = std::exchange(first_closed, own);
  };
  const std::shared_ptr<Context> context = slots_[index].entry.context;
  if (&kind == &kContextKind) {
    context->interruption_signals().is_closed = true;
    for (uint32_t other = 0; other < slots_.size(); ++other) {
      if (slots_[other].kind != nullptr && slots_[other].entry.context_handle == handle) {
        close(other);
      }
    }
  } else {
    close(index);
  }
  if (context->is_inherited()) {
    return;  // the entries stay in their closed slots for good
  }
  while (first_closed != kNoSlot) {
    if (!lock.owns_lock()) {
      lock.lock();
    }
    const Entry dying = vacate(std::exchange(first_closed, slots_[first_closed].next_free));
    lock.unlock();
  }
  if (&kind == &kContextKind) {
    context->close();
  }
}

uint32_t HandleTable::slot_of(const HandleKind& kind, uint64_t handle, std::string_view role) const {
  const Fields fields = unpack(handle);
  if (handle == 0) {
    fail(BELAY_ERROR_HANDLE, "{} is the null handle", role);
  }
  if (fields.kind != 0 && fields.slot < slots_.size() && fields.generation > 0) {
    const Slot& slot = slots_[fields.slot];
    const bool is_live = fields.generation == slot.generation && slot.kind != nullptr && slot.kind->code == fields.kind;
    if (is_live && slot.kind == &kind) {
      return fields.slot;
    }
    if (is_live) {
      fail(BELAY_ERROR_HANDLE, "{} is the handle of {}, not of {}", role, slot.kind->name, kind.name);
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

uint64_t HandleTable::occupy(uint32_t index, const HandleKind& kind, Entry& entry) {
  Slot& slot = slots_[index];
  slot.kind = &kind;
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
