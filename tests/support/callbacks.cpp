#include "support/callbacks.h"

#include <algorithm>
#include <cstddef>

#include "support/host_array.h"

namespace belay::test {

belay_source CallbackTransfer::serve(belay_source plain, uint64_t flags) {
  source_ = plain;
  count_ = plain.count;
  plain.data = nullptr;
  plain.user = this;
  plain.flags = flags;
  plain.fill = [](void* user, uint64_t first, uint64_t count, void* staging) {
    auto& self = *static_cast<CallbackTransfer*>(user);
    if (!self.accept(first, count)) {
      return false;
    }
    const size_t size = size_of(self.source_.type);
    std::copy_n(static_cast<const std::byte*>(self.source_.data) + first * size, count * size,
                static_cast<std::byte*>(staging));
    return true;
  };
  return plain;
}

belay_sink CallbackTransfer::serve(belay_sink plain, uint64_t flags) {
  sink_ = plain;
  count_ = plain.count;
  plain.data = nullptr;
  plain.user = this;
  plain.flags = flags;
  plain.drain = [](void* user, uint64_t first, uint64_t count, const void* staging) {
    auto& self = *static_cast<CallbackTransfer*>(user);
    if (!self.accept(first, count)) {
      return false;
    }
    const size_t size = size_of(self.sink_.type);
    std::copy_n(static_cast<const std::byte*>(staging), count * size,
                static_cast<std::byte*>(self.sink_.data) + first * size);
    return true;
  };
  return plain;
}

bool CallbackTransfer::accept(uint64_t first, uint64_t count) {
  const std::lock_guard lock(mutex_);
  pieces_.emplace_back(first, count);
  if (std::this_thread::get_id() != caller_) {
    stayed_on_the_calling_thread_ = false;
  }
  if (first > count_ || count > count_ - first) {
    ADD_FAILURE() << "the callback was asked for " << count << " elements from " << first << ", of " << count_;
    return false;
  }
  return failing_element_ < first || failing_element_ - first >= count;
}

testing::AssertionResult CallbackTransfer::moved_each_element_once() const {
  auto sorted = pieces_;
  std::sort(sorted.begin(), sorted.end());
  uint64_t next = 0;
  for (const auto& [first, count] : sorted) {
    if (first != next) {
      return testing::AssertionFailure() << "a piece starts at " << first << ", but the one before ends at " << next;
    }
    next += count;
  }
  if (next != count_) {
    return testing::AssertionFailure() << "the pieces end at " << next << " of " << count_;
  }
  return testing::AssertionSuccess();
}

}  // namespace belay::test
