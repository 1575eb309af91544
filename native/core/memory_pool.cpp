#include "core/memory_pool.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>
#include <tuple>
#include <vector>

#include "base/error.h"
#include "core/context.h"

namespace belay {
namespace {

// With this many busy blocks in a size class, the oldest is reused rather than the pool grown further.
constexpr ptrdiff_t kMaxBusyBlocks = 32;

// Large blocks are rounded to this at most, so that they waste next to nothing.
constexpr size_t kLargestStepBytes = 8 * kMiB;

}  // namespace

size_t MemoryPool::capacity_for(size_t bytes) const {
  if (options_.max_pooled_bytes == 0) {
    return bytes;
  }
  const size_t step = std::bit_floor(bytes) / options_.classes_per_doubling;
  return round_up(bytes, std::clamp(step, options_.smallest_block_bytes, kLargestStepBytes));
}

Block MemoryPool::take(size_t bytes, const Purpose& purpose, const Stream& stream) {
  const size_t capacity = capacity_for(bytes);
  {
    const std::lock_guard lock(mutex_);
    if (bytes > options_.limit_bytes - used_.bytes) {
      fail(BELAY_ERROR_OUT_OF_MEMORY, "{} more would pass the limit of {} on {}; {}",
           describe_bytes(bytes, options_.limit_bytes), describe_bytes(options_.limit_bytes, bytes), options_.name,
           describe_use());
    }
    add_use(bytes, purpose);
    if (std::optional<Block> block = bytes == 0 ? Block{} : take_pooled(capacity, stream)) {
      peak_used_bytes_ = std::max(peak_used_bytes_, used_.bytes);
      return std::move(*block);
    }
  }
  return take_new(bytes, capacity, purpose, stream.context());
}

std::optional<Block> MemoryPool::take_pooled(size_t capacity, const Stream& stream) {
  const auto size_class = pooled_.find(capacity);
  if (size_class == pooled_.end() || size_class->second.empty()) {
    return std::nullopt;
  }
  std::deque<Block>& blocks = size_class->second;

  // Newest first: it is the likeliest to be in a cache. Staging blocks are few, but there may be any number of others.
  const Stream* const ordered_anyway = options_.host_writes_first ? nullptr : &stream;
  const auto searched = options_.host_writes_first ? std::ssize(blocks) : std::min(std::ssize(blocks), kMaxBusyBlocks);
  const auto search_end = blocks.rbegin() + searched;
  const auto ready = std::find_if(blocks.rbegin(), search_end,
                                  [&](const Block& block) { return block.history.is_settled(ordered_anyway); });
  auto chosen = ready == search_end ? blocks.end() : std::prev(ready.base());
  if (chosen == blocks.end()) {
    // The host would stall on a busy block, which is fair only if the work on it is the caller's own.
    const auto is_reusable = [&](const Block& block) {
      return !options_.host_writes_first || block.history.is_settled(&stream);
    };
    const bool may_grow = std::count_if(blocks.rbegin(), search_end, is_reusable) < kMaxBusyBlocks &&
                          pooled_bytes_ + capacity <= options_.max_pooled_bytes &&
                          used_.bytes + pooled_bytes_ <= options_.limit_bytes;
    chosen = may_grow ? blocks.end() : std::ranges::find_if(blocks, is_reusable);
  }
  if (chosen == blocks.end()) {
    return std::nullopt;
  }
  Block block = std::move(*chosen);
  blocks.erase(chosen);
  pooled_bytes_ -= capacity;
  return block;
}

// The bytes are already counted as used, so that concurrent callers cannot exceed the limit together.
Block MemoryPool::take_new(size_t bytes, size_t capacity, const Purpose& purpose, Context& context) {
  std::byte* address = nullptr;
  try {
    trim(options_.limit_bytes - stats().used_bytes);
    context.try_making_room([&] {
      address = memory_.allocate(capacity);
      return address != nullptr;
    });
  } catch (...) {
    const std::lock_guard lock(mutex_);
    remove_use(bytes, purpose);
    throw;
  }
  const std::lock_guard lock(mutex_);
  if (address == nullptr) {
    remove_use(bytes, purpose);
    fail(BELAY_ERROR_OUT_OF_MEMORY, "{} has no room for {} more; {}", options_.name, describe_bytes(bytes),
         describe_use());
  }
  peak_used_bytes_ = std::max(peak_used_bytes_, used_.bytes);
  return {address, capacity, {}};
}

void MemoryPool::give_back(Block block, size_t bytes, const Purpose& purpose) noexcept {
  bool kept = false;
  bool overfull = false;
  {
    const std::lock_guard lock(mutex_);
    remove_use(bytes, purpose);
    if (block.address == nullptr) {
      return;
    }
    if (const size_t capacity = block.capacity; capacity <= options_.max_pooled_bytes) {
      ignoring_failure([&] {
        pooled_[capacity].push_back(std::move(block));
        pooled_bytes_ += capacity;
        kept = true;
      });
    }
    overfull = pooled_bytes_ > options_.max_pooled_bytes;
  }
  if (!kept) {
    release(block);
  }
  if (overfull) {
    trim(options_.max_pooled_bytes);
  }
}

void MemoryPool::trim(uint64_t keep_bytes) noexcept {
  std::unique_lock lock(mutex_);
  while (pooled_bytes_ > keep_bytes) {
    const auto largest = std::prev(pooled_.end());
    if (largest->second.empty()) {
      pooled_.erase(largest);
      continue;
    }
    Block block = std::move(largest->second.back());
    largest->second.pop_back();
    pooled_bytes_ -= block.capacity;
    lock.unlock();
    release(block);
    lock.lock();
  }
}

void MemoryPool::release(Block& block) noexcept {
  ignoring_failure([&] { block.history.wait(); });
  memory_.release(block.address);
}

MemoryPool::Stats MemoryPool::stats() const {
  const std::lock_guard lock(mutex_);
  return {used_.bytes, peak_used_bytes_, pooled_bytes_, used_.count};
}

void MemoryPool::add_use(size_t bytes, const Purpose& purpose) {
  for (Tally* tally : {&used_, &used_by_purpose_[&purpose]}) {
    tally->bytes += bytes;
    ++tally->count;
  }
}

void MemoryPool::remove_use(size_t bytes, const Purpose& purpose) {
  for (Tally* tally : {&used_, &used_by_purpose_[&purpose]}) {
    tally->bytes -= bytes;
    --tally->count;
  }
}

std::string MemoryPool::describe_use() const {
  constexpr size_t kMaxNamedHolders = 10;
  std::vector<std::pair<const Purpose*, Tally>> uses(used_by_purpose_.begin(), used_by_purpose_.end());
  std::erase_if(uses, [](const auto& use) { return use.second.count == 0; });
  std::ranges::sort(
      uses, {}, [](const auto& use) { return std::tuple(~use.second.bytes, use.first->singular, use.first->site); });
  std::string holders;
  uint64_t unnamed_bytes = used_.bytes;
  for (const auto& [purpose, tally] : std::span(uses).first(std::min(uses.size(), kMaxNamedHolders))) {
    holders += format_text("{}{} in {} {}{}{}", holders.empty() ? "" : ", ", describe_bytes(tally.bytes), tally.count,
                           tally.count == 1 ? purpose->singular : purpose->plural,
                           purpose->site.empty() ? "" : " from ", purpose->site);
    unnamed_bytes -= tally.bytes;
  }
  if (uses.size() > kMaxNamedHolders) {
    holders += format_text(", and {} more", describe_bytes(unnamed_bytes));
  }
  return "this context holds " + (holders.empty() ? "nothing" : holders);
}

}  // namespace belay
