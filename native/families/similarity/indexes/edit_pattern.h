#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "families/similarity/indexes/effort.h"
#include "kernels/similarity/edit_column.h"

namespace belay::similarity {

// One string's edit similarity to others, a pair at a time: kernels::EditColumn with a scalar loop around it.
class EditPattern {
 public:
  EditPattern(kernels::Edits edits, Effort& effort) : edits_(edits), effort_(effort) {}

  // The string must last until the next one is assigned.
  void assign(std::u32string_view string);

  [[nodiscard]] float similarity(std::u32string_view text) const;

 private:
  // Calls visit(mask, bit) for each place of the masks that has one of the string's bits.
  template <class Visitor>
  void for_each_bit(Visitor visit);

  [[nodiscard]] uint64_t matches(char32_t symbol, size_t word) const;

  template <kernels::Edits Kind>
  [[nodiscard]] uint32_t distance(std::u32string_view text) const;

  kernels::Edits edits_;
  Effort& effort_;
  std::u32string_view string_;
  size_t words_ = 0;

  // [row][word], as for a kernels::Alphabet, but with the code point's own digits, which need no search.
  std::vector<uint64_t> masks_;
};

}  // namespace belay::similarity
