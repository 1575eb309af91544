#include "similarity/string_table.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/transfer.h"

namespace belay::similarity {
namespace {

using kernels::kQuadSymbols;

size_t class_of(size_t length) {
  constexpr std::array<size_t, 3> kLongest{32, 64, 128};
  return static_cast<size_t>(std::ranges::lower_bound(kLongest, length) - kLongest.begin());
}

void append_alphabet(const Strings& strings, std::vector<uint32_t>& image) {
  constexpr size_t kBits = 64;
  std::vector<uint64_t> seen;
  for (size_t index = 0; index < strings.size(); ++index) {
    for (const char32_t c : strings[index]) {
      if (c / kBits >= seen.size()) {
        seen.resize(c / kBits + 1);
      }
      seen[c / kBits] |= uint64_t{1} << c % kBits;
    }
  }
  for (size_t word = 0; word < seen.size(); ++word) {
    for (uint64_t bits = seen[word]; bits != 0; bits &= bits - 1) {
      image.push_back(static_cast<uint32_t>(word * kBits + static_cast<size_t>(std::countr_zero(bits))));
    }
  }
}

// The fewest digits that keep the mask table within its rows, and then the least radix.
kernels::Alphabet numbering_for(const uint32_t* code_points, uint32_t size) {
  for (uint32_t digits = 1;; ++digits) {
    for (uint32_t radix = 1; digits * radix <= kernels::Alphabet::kMaxMaskRows; ++radix) {
      uint64_t numbers = 1;
      for (uint32_t digit = 0; digit < digits; ++digit) {
        numbers *= radix;
      }
      if (numbers > size) {
        return {code_points, size, digits, radix};
      }
    }
  }
}

}  // namespace

// One image goes to the device: the extents, the indices by class, the padded code points, and the alphabet.
StringTable::StringTable(Stream& stream, const Strings& strings) : first_quads_(strings.size() + 1) {
  const size_t count = strings.size();
  for (size_t index = 0; index < count; ++index) {
    const size_t length = strings[index].size();
    first_quads_[index + 1] = first_quads_[index] + static_cast<uint32_t>(divide_up(length, kQuadSymbols));
    longest_ = std::max(longest_, static_cast<uint32_t>(length));
    ++class_starts_[class_of(length) + 1];
  }
  std::partial_sum(class_starts_.begin(), class_starts_.end(), class_starts_.begin());

  const size_t indices_at = 2 * count;
  const size_t text_at = indices_at + count;
  const size_t alphabet_at = text_at + size_t{first_quads_.back()} * kQuadSymbols;
  std::vector<uint32_t> image(alphabet_at);
  auto next_in_class = class_starts_;
  for (uint32_t index = 0; index < count; ++index) {
    const std::u32string_view string = strings[index];
    image[2 * size_t{index}] = first_quads_[index];
    image[2 * size_t{index} + 1] = static_cast<uint32_t>(string.size());
    image[indices_at + next_in_class[class_of(string.size())]++] = index;
    std::ranges::copy(string, image.data() + text_at + size_t{first_quads_[index]} * kQuadSymbols);
  }
  std::stable_sort(image.data() + indices_at + class_starts_[static_cast<size_t>(LengthClass::kLonger)],
                   image.data() + text_at,
                   [&](uint32_t a, uint32_t b) { return strings[a].size() > strings[b].size(); });
  append_alphabet(strings, image);

  memory_ = Allocation::on_device(stream, image.size() * sizeof(uint32_t), Purpose::kStringSet);
  upload(stream, *memory_, {0, memory_->bytes()}, image.data());
  const auto* const words = memory_->as<const uint32_t>();
  strings_ = {words + text_at, memory_->as<const kernels::StringExtent>()};
  indices_by_class_ = words + indices_at;
  alphabet_ = numbering_for(words + alphabet_at, static_cast<uint32_t>(image.size() - alphabet_at));
}

ByteRange StringTable::text_range() const {
  const auto begin = static_cast<size_t>(strings_.code_points - memory_->as<const uint32_t>()) * sizeof(uint32_t);
  return {begin, begin + quads({0, size()}) * kQuadSymbols * sizeof(uint32_t)};
}

kernels::Patterns StringTable::patterns(LengthClass length_class) const {
  const auto index = static_cast<size_t>(length_class);
  return {strings_, alphabet_, indices_by_class_ + class_starts_[index],
          class_starts_[index + 1] - class_starts_[index]};
}

size_t StringTable::encoded_bytes(Rows rows, const kernels::Alphabet& alphabet) const {
  return quads(rows) * kQuadSymbols * alphabet.digits;
}

kernels::EncodedTexts StringTable::encoding(Rows rows, const kernels::Alphabet& alphabet, Allocation& encoded) const {
  return {strings_.code_points + size_t{first_quads_[rows.first]} * kQuadSymbols, quads(rows) * kQuadSymbols, alphabet,
          encoded.as<uint8_t>()};
}

kernels::Texts StringTable::texts(Rows rows, Allocation& encoded) const {
  return {strings_.extents + rows.first, rows.count, first_quads_[rows.first], encoded.as<const uint8_t>()};
}

}  // namespace belay::similarity
