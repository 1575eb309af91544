#include "similarity/string_table.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "core/context.h"
#include "similarity/uploads.h"

namespace belay::similarity {
namespace {

using kernels::Alphabet;
using kernels::kQuadSymbols;
using kernels::Profile;

size_t class_of(size_t length) {
  constexpr std::array<size_t, kLengthClasses.size() - 1> kLongest{32, 64, 128, 1024};
  return static_cast<size_t>(std::ranges::count_if(kLongest, [&](size_t longest) { return longest < length; }));
}

// Code points fall into 32 classes, which keeps the letters of one alphabet apart. The first two of a class get a bit.
uint64_t signature_of(std::u32string_view string) {
  uint64_t signature = 0;
  for (const char32_t c : string) {
    const uint64_t bit = uint64_t{1} << c % 32;
    signature |= (signature & bit) << 32 | bit;
  }
  return signature;
}

// What Alphabet points to: the listed numbers, and then the distinct code points.
std::vector<uint32_t> alphabet_image(const Strings& strings) {
  std::vector<uint8_t> seen(Alphabet::kListedCodePoints);
  for (size_t index = 0; index < strings.size(); ++index) {
    for (const char32_t c : strings[index]) {
      if (c >= seen.size()) {
        seen.resize(std::bit_ceil(size_t{c} + 1));
      }
      seen[c] = 1;
    }
  }
  std::vector<uint32_t> image(Alphabet::kListedCodePoints);
  for (uint32_t c = 0; c < seen.size(); ++c) {
    if (seen[c] != 0) {
      image.push_back(c);
      if (c < Alphabet::kListedCodePoints) {
        image[c] = static_cast<uint32_t>(image.size()) - Alphabet::kListedCodePoints;
      }
    }
  }
  return image;
}

// The fewest digits that keep the mask table within its rows, and then the least radix.
Alphabet numbering_for(const uint32_t* image, size_t image_size) {
  const auto size = static_cast<uint32_t>(image_size - Alphabet::kListedCodePoints);
  for (uint32_t digits = 1;; ++digits) {
    for (uint32_t radix = 1; digits * radix <= Alphabet::kMaxMaskRows; ++radix) {
      uint64_t numbers = 1;
      for (uint32_t digit = 0; digit < digits; ++digit) {
        numbers *= radix;
      }
      if (numbers > size) {
        return {image + Alphabet::kListedCodePoints, image, size, digits, radix};
      }
    }
  }
}

}  // namespace

void sort_by_key_and_length(std::span<Profile> profiles, const kernels::Selection& selection) {
  std::ranges::sort(profiles, {}, [&](const Profile& p) { return std::tuple(selection.key_of(p), p.length, p.index); });
}

// One image goes to the device, in one transfer.
StringTable::StringTable(Stream& stream, Strings strings, std::span<const uint64_t> groups)
    : strings_(std::move(strings)) {
  describe(groups);
  const std::vector<uint32_t> orders = both_orders();
  const std::vector<uint32_t> alphabet = alphabet_image(strings_);

  size_t end = 0;
  const auto next = [&](size_t bytes) { return ByteRange{std::exchange(end, end + bytes), end}; };
  layout_ = {next(size() * sizeof(Profile)), next(size() * sizeof(kernels::StringExtent)),
             next(std::span(orders).size_bytes()), next(size_t{quads_} * kQuadSymbols * sizeof(uint32_t)),
             next(std::span(alphabet).size_bytes())};

  std::vector<uint32_t> image(end / sizeof(uint32_t));
  const auto at = [&](ByteRange part) { return image.data() + part.begin / sizeof(uint32_t); };
  std::ranges::copy(std::as_bytes(std::span(profiles_)), std::as_writable_bytes(std::span(image)).begin());
  std::ranges::copy(orders, at(layout_.orders));
  std::ranges::copy(alphabet, at(layout_.alphabet));
  for (const Profile& profile : profiles_) {
    std::ranges::copy(std::array{profile.first, profile.length}, at(layout_.extents) + 2 * size_t{profile.index});
    std::ranges::copy(strings_[profile.index], at(layout_.text) + size_t{profile.first} * kQuadSymbols);
  }
  memory_ = uploaded(stream, image, Purpose::kStringSet);
  alphabet_ = numbering_for(memory_->as<const uint32_t>(layout_.alphabet.begin), alphabet.size());
}

void StringTable::describe(std::span<const uint64_t> groups) {
  profiles_.reserve(size());
  for (uint32_t index = 0; index < size(); ++index) {
    const auto length = static_cast<uint32_t>(strings_[index].size());
    const uint64_t signature = signature_of(strings_[index]);
    profiles_.push_back({signature, length, length - kernels::count_bits(signature), groups.empty() ? 0 : groups[index],
                         index, quads_});
    quads_ += static_cast<uint32_t>(divide_up(length, kQuadSymbols));
    longest_ = std::max(longest_, length);
    ++class_starts_.at(class_of(length) + 1);
  }
  std::partial_sum(class_starts_.begin(), class_starts_.end(), class_starts_.begin());
}

// The indices by class in each Order, one after the other.
std::vector<uint32_t> StringTable::both_orders() {
  std::vector<uint32_t> orders(2 * size_t{size()});
  std::vector<std::pair<uint64_t, uint64_t>> keys(size());
  auto next_in_class = class_starts_;
  for (const Profile& profile : profiles_) {
    const uint32_t position = next_in_class.at(class_of(profile.length))++;
    orders[position] = profile.index;
    keys[position] = {profile.group, uint64_t{profile.length} << 32 | profile.index};
  }
  for (size_t index = 0; index < kLengthClasses.size(); ++index) {
    std::sort(keys.begin() + class_starts_.at(index), keys.begin() + class_starts_.at(index + 1));
  }
  std::ranges::transform(keys, orders.begin() + size(),
                         [](const auto& key) { return static_cast<uint32_t>(key.second); });
  return orders;
}

kernels::StringSide StringTable::side(Rows rows) const {
  return {{memory_->as<const Profile>() + rows.first, nullptr, rows.count},
          memory_->as<const uint32_t>(layout_.text.begin)};
}

kernels::Patterns StringTable::patterns(LengthClass length_class, Order order) const {
  const uint32_t first = class_starts_.at(static_cast<size_t>(length_class));
  kernels::Patterns patterns{side({0, class_starts_.at(static_cast<size_t>(length_class) + 1) - first}), alphabet_};
  patterns.strings.order =
      memory_->as<const uint32_t>(layout_.orders.begin) + (order == Order::kByIndex ? 0 : size_t{size()}) + first;
  return patterns;
}

kernels::Range StringTable::quads(Rows rows) const {
  const auto start_of = [&](uint32_t index) { return index == size() ? quads_ : profiles_[index].first; };
  return {start_of(rows.first), start_of(rows.end())};
}

std::shared_ptr<Allocation> StringTable::sorted_positions(Stream& stream) const {
  constexpr size_t kStringsPerPiece = 1024;
  return sorted_positions_.get([&] {
    std::vector<uint32_t> image(size_t{quads_} * kQuadSymbols);
    stream.context().threads().for_each_piece(size(), kStringsPerPiece, [&](size_t first, size_t count) {
      for (const Profile& profile : std::span(profiles_).subspan(first, count)) {
        const std::u32string_view string = strings_[profile.index];
        const std::span positions = std::span(image).subspan(size_t{profile.first} * kQuadSymbols, string.size());
        std::iota(positions.begin(), positions.end(), 0U);
        std::ranges::sort(positions, {},
                          [&](uint32_t position) { return uint64_t{string[position]} << 32 | position; });
      }
    });
    return uploaded(stream, image, Purpose::kStringSet);
  });
}

}  // namespace belay::similarity
