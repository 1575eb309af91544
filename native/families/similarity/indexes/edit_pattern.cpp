#include "families/similarity/indexes/edit_pattern.h"

#include <algorithm>
#include <array>

#include "kernels/similarity/pair_sinks.h"

namespace belay::similarity {
namespace {

constexpr size_t kWordBits = 64;
constexpr size_t kRadix = 128;
constexpr size_t kDigits = 3;

std::array<size_t, kDigits> mask_rows_of(char32_t symbol) {
  return {symbol % kRadix, kRadix + symbol / kRadix % kRadix, 2 * kRadix + symbol / kRadix / kRadix};
}

}  // namespace

template <class Visitor>
void EditPattern::for_each_bit(Visitor visit) {
  size_t bit = words_ * kWordBits - string_.size();
  for (const char32_t symbol : string_) {
    for (const size_t row : mask_rows_of(symbol)) {
      visit(masks_[row * words_ + bit / kWordBits], uint64_t{1} << bit % kWordBits);
    }
    ++bit;
  }
}

void EditPattern::assign(std::u32string_view string) {
  constexpr uint64_t kSymbolCost = 4;
  effort_.spend(kSymbolCost * string.size());
  const size_t words = std::max<size_t>(divide_up(string.size(), kWordBits), 1);
  masks_.resize(std::max(masks_.size(), kDigits * kRadix * words));
  for_each_bit([](uint64_t& mask, uint64_t /*bit*/) { mask = 0; });
  string_ = string;
  words_ = words;
  for_each_bit([](uint64_t& mask, uint64_t bit) { mask |= bit; });
}

uint64_t EditPattern::matches(char32_t symbol, size_t word) const {
  const auto [low, middle, high] = mask_rows_of(symbol);
  return masks_[low * words_ + word] & masks_[middle * words_ + word] & masks_[high * words_ + word];
}

template <kernels::Edits Kind>
uint32_t EditPattern::distance(std::u32string_view text) const {
  using Column = kernels::EditColumn<Kind, uint64_t>;
  using Carry = kernels::Carry<uint64_t>;
  constexpr uint64_t kPairCost = 40;
  constexpr uint64_t kStepCost = 3;
  const auto rise_of = [](const Column& column) {
    return kernels::count_bits(column.plus()) - kernels::count_bits(column.minus());
  };

  Column first(kernels::bits_from<uint64_t>(static_cast<int64_t>(words_ * kWordBits - string_.size())));
  if (words_ == 1) {
    effort_.spend(kPairCost + kStepCost * text.size());
    for (const char32_t symbol : text) {
      first.advance(matches(symbol, 0), Carry::of_first_row());
    }
    return static_cast<uint32_t>(text.size()) + rise_of(first);
  }

  std::vector<Column> columns(words_, Column(~uint64_t{0}));
  columns.front() = first;
  for (const char32_t symbol : text) {
    effort_.spend(kStepCost * words_);
    Carry carry = Carry::of_first_row();
    for (size_t word = 0; word < words_; ++word) {
      const Carry out = columns[word].advance(matches(symbol, word), carry);
      carry = {out.plus >> (kWordBits - 1), out.minus >> (kWordBits - 1), out.swap >> (kWordBits - 1)};
    }
  }
  auto sum = static_cast<uint32_t>(text.size());
  for (const Column& column : columns) {
    sum += rise_of(column);
  }
  return sum;
}

float EditPattern::similarity(std::u32string_view text) const {
  using kernels::Edits;
  const uint32_t edits = edits_ == Edits::kLevenshtein ? distance<Edits::kLevenshtein>(text)
                         : edits_ == Edits::kOsa       ? distance<Edits::kOsa>(text)
                                                       : distance<Edits::kIndel>(text);
  return kernels::edit_similarity(edits, kernels::greatest_distance(edits_, static_cast<uint32_t>(string_.size()),
                                                                    static_cast<uint32_t>(text.size())));
}

}  // namespace belay::similarity
