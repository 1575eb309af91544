#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/allocation.h"
#include "core/thread_pool.h"
#include "families/similarity/lazy.h"
#include "families/similarity/strings.h"
#include "kernels/similarity/bit_parallel.h"

namespace belay::purposes {
inline constexpr Purpose kStringSet{"string table", "string tables"};
}

namespace belay::similarity {

// Patterns are grouped by the words and lanes that they need, so that a long one slows only other long ones.
enum class LengthClass : uint8_t { kUpTo32, kUpTo64, kUpTo128, kUpTo1024, kLonger };
inline constexpr std::array kLengthClasses{LengthClass::kUpTo32, LengthClass::kUpTo64, LengthClass::kUpTo128,
                                           LengthClass::kUpTo1024, LengthClass::kLonger};

// Within a length class.
enum class Order : uint8_t { kByIndex, kByGroupAndLength };

// Strings in device memory, ready to be either side of a comparison: texts as they are, and patterns through their
// alphabet and their length classes. Immutable, as far as a caller can tell.
class StringTable {
 public:
  // `groups` is empty, or has a key for each string.
  StringTable(Stream& stream, Strings strings, std::span<const uint64_t> groups);

  [[nodiscard]] const Strings& strings() const { return strings_; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(strings_.size()); }
  [[nodiscard]] uint32_t longest() const { return longest_; }
  [[nodiscard]] uint64_t group_of(uint32_t index) const { return profiles_[index].group; }

  // The host's copy.
  [[nodiscard]] const kernels::Profile& profile(uint32_t index) const { return profiles_[index]; }
  [[nodiscard]] std::span<const kernels::Profile> profiles(Rows rows) const {
    return std::span(profiles_).subspan(rows.first, rows.count);
  }

  // All that the functions below point to.
  [[nodiscard]] Access read() const { return memory_->whole(Access::kRead); }

  [[nodiscard]] kernels::StringSide side(Rows rows) const;
  [[nodiscard]] kernels::Patterns patterns(LengthClass length_class, Order order) const;
  [[nodiscard]] const kernels::Alphabet& alphabet() const { return alphabet_; }

  // The quads that hold some strings' code points.
  [[nodiscard]] kernels::Range quads(Rows rows) const;

  // For users' kernels: a kernels::StringExtent for each string, and the code points.
  [[nodiscard]] ByteRange extents_range() const { return layout_.extents; }
  [[nodiscard]] ByteRange text_range() const { return layout_.text; }

  // Laid out as the code points are: each string's positions, sorted by symbol and then position. Made at first need.
  [[nodiscard]] std::shared_ptr<Allocation> sorted_positions(Stream& stream) const;

 private:
  struct Layout {
    ByteRange profiles;
    ByteRange bigrams;
    ByteRange extents;
    ByteRange orders;
    ByteRange text;
    ByteRange alphabet;  // the listed numbers, and then the code points
  };

  void describe(ThreadPool& threads, std::span<const uint64_t> groups);
  [[nodiscard]] UnfilledVector<uint32_t> orders(bool has_groups) const;
  void write_text(std::byte* target, ByteRange bytes) const;  // which count from the start of the text

  Strings strings_;
  UnfilledVector<kernels::Profile> profiles_;
  uint32_t quads_ = 0;
  uint32_t longest_ = 0;
  std::array<uint32_t, kLengthClasses.size() + 1> class_starts_{};

  Layout layout_{};
  std::shared_ptr<Allocation> memory_;
  kernels::Alphabet alphabet_{};
  Lazy<Allocation> sorted_positions_;
};

// The order that kernels::Selection::candidates needs. Ties keep their order.
void sort_by_key_and_length(std::span<kernels::Profile> profiles, const kernels::Selection& selection);

}  // namespace belay::similarity
