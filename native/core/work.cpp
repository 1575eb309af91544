#include "core/work.h"

#include <algorithm>
#include <utility>

#include "core/allocation.h"

namespace belay {

// NOLINTNEXTLINE(*-member-init): first_memory_ is raw storage
Work::Work(Stream& stream) : stream_(stream) {
  constexpr size_t kUsualAccesses = 4;
  owners_.reserve(kUsualAccesses);
  others_.reserve(kUsualAccesses);
}

void Work::add(Accesses accesses, Command command) {
  for (const Access& access : accesses) {
    declare(access);
  }
  commands_.push_back(std::move(command));
  absorb_new_overwrites();
}

void Work::declare(const Access& access) {
  if (access.range.empty() || is_already_overwritten(access)) {
    return;
  }
  if (owners_.empty() || owners_.back().get() != access.allocation) {
    owners_.push_back(access.allocation->shared_from_this());
  }
  (access.mode == Access::kOverwrite ? overwrites_ : others_).push_back(access);
  if (access.mode == Access::kWrite) {
    repeatable_commands_ = std::min(repeatable_commands_, commands_.size() + 1);
  }
}

bool Work::is_already_overwritten(const Access& access) const {
  return std::ranges::any_of(overwrites().first(earlier_overwrites_), [&](const Access& earlier) {
    return earlier.allocation == access.allocation && earlier.range.contains(access.range);
  });
}

// Joins those that touch, so that a loop which fills its target piece by piece keeps the list short.
void Work::absorb_new_overwrites() {
  for (size_t index = earlier_overwrites_; index < overwrites_.size(); ++index) {
    const Access added = overwrites_[index];
    const std::span earlier = std::span(overwrites_).first(earlier_overwrites_);
    const auto neighbor = std::ranges::find_if(earlier, [&](const Access& other) {
      return other.allocation == added.allocation && other.range.touches(added.range);
    });
    if (neighbor == earlier.end()) {
      overwrites_[earlier_overwrites_++] = added;
    } else {
      neighbor->range = neighbor->range.spanning(added.range);
    }
  }
  overwrites_.resize(earlier_overwrites_);
}

void Work::zero(Allocation& target, ByteRange range) {
  if (!range.empty()) {
    add({{&target, range, Access::kOverwrite}}, commands::Zero{target.address() + range.begin, range.size()});
  }
}

Allocation& Work::temporary(size_t bytes) {
  // The smallest that is large enough, since a later one may need a larger.
  const std::span free = std::span(temporaries_).subspan(temporaries_taken_);
  const auto best = std::ranges::min_element(
      free, {}, [&](const Allocation* other) { return other->bytes() < bytes ? SIZE_MAX : other->bytes(); });
  size_t chosen = temporaries_taken_ + static_cast<size_t>(best - free.begin());
  if (best == free.end() || (*best)->bytes() < bytes) {
    Allocation& added = *owners_.emplace_back(Allocation::on_device(stream_, bytes, purposes::kTemporary));
    overwrites_.insert(overwrites_.begin(), added.whole(Access::kOverwrite));
    ++earlier_overwrites_;
    chosen = temporaries_.size();
    temporaries_.push_back(&added);
  }
  std::swap(temporaries_[temporaries_taken_], temporaries_[chosen]);
  return *temporaries_[temporaries_taken_++];
}

void* Work::copy_bytes(std::span<const std::byte> bytes) {
  auto* const copy = static_cast<std::byte*>(memory_.allocate(std::max<size_t>(bytes.size(), 1)));
  std::ranges::copy(bytes, copy);
  return copy;
}

}  // namespace belay
