#include "families/similarity/string_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/context.h"
#include "core/transfer.h"

namespace belay::similarity {
namespace {

using kernels::Alphabet;
using kernels::kQuadSymbols;
using kernels::Profile;

constexpr size_t kStringsPerPiece = 4096;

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

kernels::Bigrams bigrams_of(std::u32string_view string) {
  kernels::Bigrams bigrams{};
  for (size_t at = 1; at < string.size(); ++at) {
    bigrams.add(string[at - 1], string[at]);
  }
  return bigrams;
}

// Stable, and linear but for the few long strings.
template <class T, class Length>
void sort_by_length(std::span<T> items, Length length_of) {
  constexpr uint32_t kBuckets = 256;
  const auto bucket_of = [&](const T& item) { return std::min(length_of(item), kBuckets - 1); };
  std::array<uint32_t, kBuckets + 1> next{};
  for (const T& item : items) {
    ++next[bucket_of(item) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  const std::span<T> longer = items.subspan(next[kBuckets - 1]);
  for (const T& item : std::vector<T>(items.begin(), items.end())) {
    items[next[bucket_of(item)]++] = item;
  }
  std::stable_sort(longer.begin(), longer.end(), [&](const T& a, const T& b) { return length_of(a) < length_of(b); });
}

// Stable too. Most sets have no keys, and are in order already.
template <class T, class Key>
void sort_by_key(std::span<T> items, Key key_of) {
  const auto is_before = [&](const T& a, const T& b) { return key_of(a) < key_of(b); };
  if (!std::is_sorted(items.begin(), items.end(), is_before)) {
    std::stable_sort(items.begin(), items.end(), is_before);
  }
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
  sort_by_length(profiles, [](const Profile& string) { return string.length; });
  sort_by_key(profiles, [&](const Profile& string) { return selection.key_of(string); });
}

// One image goes to the device, in one transfer.
StringTable::StringTable(Stream& stream, Strings strings, std::span<const uint64_t> groups)
    : strings_(std::move(strings)) {
  ThreadPool& threads = stream.context().threads();
  describe(threads, groups);
  const std::vector<uint32_t> alphabet = alphabet_image(strings_);

  size_t end = 0;
  const auto next = [&](size_t bytes) { return ByteRange{std::exchange(end, end + bytes), end}; };
  layout_ = {next(size() * sizeof(Profile)),
             next(size() * sizeof(kernels::Bigrams)),
             next(size() * sizeof(kernels::StringExtent)),
             next(2 * sizeof(uint32_t) * size()),
             next(size_t{quads_} * kQuadSymbols * sizeof(uint32_t)),
             next(std::span(alphabet).size_bytes())};

  const auto storage = std::make_unique_for_overwrite<uint32_t[]>(end / sizeof(uint32_t));
  const std::span image(storage.get(), end / sizeof(uint32_t));
  std::ranges::copy(alphabet, image.last(alphabet.size()).begin());
  threads.for_each_piece(size(), kStringsPerPiece, [&](size_t first, size_t count) {
    if (first == 0) {
      write_orders(image.subspan(layout_.orders.begin / sizeof(uint32_t), 2 * size_t{size()}));
    }
    write_strings(image, {static_cast<uint32_t>(first), static_cast<uint32_t>(count)});
  });
  memory_ = uploaded(stream, image, purposes::kStringSet);
  alphabet_ = numbering_for(memory_->as<const uint32_t>(layout_.alphabet.begin), alphabet.size());
}

void StringTable::describe(ThreadPool& threads, std::span<const uint64_t> groups) {
  profiles_.reserve(size());
  for (uint32_t index = 0; index < size(); ++index) {
    const auto length = static_cast<uint32_t>(strings_[index].size());
    profiles_.push_back({0, length, 0, groups.empty() ? 0 : groups[index], index, quads_});
    quads_ += static_cast<uint32_t>(divide_up(length, kQuadSymbols));
    longest_ = std::max(longest_, length);
    ++class_starts_.at(class_of(length) + 1);
  }
  std::partial_sum(class_starts_.begin(), class_starts_.end(), class_starts_.begin());

  threads.for_each_piece(size(), kStringsPerPiece, [&](size_t first, size_t count) {
    for (Profile& profile : std::span(profiles_).subspan(first, count)) {
      profile.signature = signature_of(strings_[profile.index]);
      profile.unsigned_symbols = profile.length - kernels::count_bits(profile.signature);
    }
  });
}

// The indices by class in each Order, one after the other.
void StringTable::write_orders(std::span<uint32_t> orders) const {
  auto next_in_class = class_starts_;
  for (const Profile& profile : profiles_) {
    orders[next_in_class.at(class_of(profile.length))++] = profile.index;
  }
  const std::span sorted = orders.last(size());
  std::iota(sorted.begin(), sorted.end(), 0U);
  sort_by_length(sorted, [&](uint32_t index) { return profiles_[index].length; });
  for (size_t index = 0; index < kLengthClasses.size(); ++index) {
    sort_by_key(sorted.subspan(class_starts_.at(index), class_starts_.at(index + 1) - class_starts_.at(index)),
                [&](uint32_t own) { return profiles_[own].group; });
  }
}

void StringTable::write_strings(std::span<uint32_t> image, Rows rows) const {
  for (const Profile& profile : profiles(rows)) {
    const auto write = [&](ByteRange part, const auto& value) {
      std::memcpy(&image[(part.begin + profile.index * sizeof value) / sizeof(uint32_t)], &value, sizeof value);
    };
    const std::u32string_view string = strings_[profile.index];
    write(layout_.profiles, profile);
    write(layout_.bigrams, bigrams_of(string));
    write(layout_.extents, kernels::StringExtent{profile.first, profile.length});

    const std::span text = image.subspan(layout_.text.begin / sizeof(uint32_t) + size_t{profile.first} * kQuadSymbols,
                                         round_up(string.size(), kQuadSymbols));
    std::fill(std::ranges::copy(string, text.begin()).out, text.end(), 0);
  }
}

kernels::StringSide StringTable::side(Rows rows) const {
  return {{memory_->as<const Profile>() + rows.first, nullptr, rows.count},
          memory_->as<const uint32_t>(layout_.text.begin),
          memory_->as<const kernels::Bigrams>(layout_.bigrams.begin)};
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
    return uploaded(stream, image, purposes::kStringSet);
  });
}

}  // namespace belay::similarity
