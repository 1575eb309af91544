#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/allocation.h"
#include "kernels/levenshtein.h"
#include "similarity/strings.h"

namespace belay::similarity {

// Patterns are grouped by the word that holds them, so that a long one slows only its like.
enum class LengthClass : uint8_t { kUpTo32, kUpTo64, kUpTo128, kLonger };
inline constexpr std::array kLengthClasses{LengthClass::kUpTo32, LengthClass::kUpTo64, LengthClass::kUpTo128,
                                           LengthClass::kLonger};

// Strings in device memory, ready to be either side of a comparison: texts as they are, and patterns through their
// alphabet and their length classes. Immutable.
class StringTable {
 public:
  StringTable(Stream& stream, const Strings& strings);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(first_quads_.size() - 1); }
  [[nodiscard]] uint32_t longest() const { return longest_; }
  [[nodiscard]] uint64_t quads(Rows rows) const { return first_quads_[rows.end()] - first_quads_[rows.first]; }

  [[nodiscard]] Access read() const { return memory_->whole(Access::kRead); }
  [[nodiscard]] const kernels::Alphabet& alphabet() const { return alphabet_; }

  // Where kernels::DeviceStrings' two arrays lie in the memory that read() names.
  [[nodiscard]] ByteRange extents_range() const { return {0, size() * sizeof(kernels::StringExtent)}; }
  [[nodiscard]] ByteRange text_range() const;

  // In the strings' own order, except that the longer class is longest first.
  [[nodiscard]] kernels::Patterns patterns(LengthClass length_class) const;

  // How to encode some strings as texts for `alphabet`, into memory of encoded_bytes(); and the texts that result.
  [[nodiscard]] size_t encoded_bytes(Rows rows, const kernels::Alphabet& alphabet) const;
  [[nodiscard]] kernels::EncodedTexts encoding(Rows rows, const kernels::Alphabet& alphabet, Allocation& encoded) const;
  [[nodiscard]] kernels::Texts texts(Rows rows, Allocation& encoded) const;

 private:
  std::vector<uint32_t> first_quads_;  // one for each string, and the end
  std::array<uint32_t, kLengthClasses.size() + 1> class_starts_{};
  uint32_t longest_ = 0;

  // The pointers below are into this.
  std::shared_ptr<Allocation> memory_;
  kernels::DeviceStrings strings_{};
  kernels::Alphabet alphabet_{};
  const uint32_t* indices_by_class_ = nullptr;
};

}  // namespace belay::similarity
