#include "families/similarity/sieve.h"

#include <algorithm>

#include "base/basics.h"

namespace belay::similarity {

Sieve::Sieve(const kernels::Patterns& patterns, kernels::Range own, kernels::Edits edits) : edits_(edits) {
  for (uint32_t position = own.first; position < own.end; ++position) {
    const kernels::Profile& pattern = patterns.strings[position];
    shortest_ = std::min(shortest_, pattern.length);
    longest_ = std::max(longest_, pattern.length);
    last_index_ = std::max(last_index_, pattern.index);
    __builtin_prefetch(patterns.symbols(pattern).at);
  }
  planes_.resize(kSieveClasses * longest_);
  for (uint32_t lane = 0; lane < own.size(); ++lane) {
    const kernels::Symbols pattern = patterns.symbols(patterns.strings[own.first + lane]);
    const uint64_t bit = uint64_t{1} << lane % 64;
    all_[lane / 64] |= bit;
    for (uint32_t at = 0; at < pattern.length; ++at) {
      planes_[sieve_class(pattern.at[at]) * longest_ + at].bits[lane / 64] |= bit;
    }
  }
}

// A quota for the Indel score s is the part f = s / (2 - s) of the longer string, which allows for any other length.
// With both known, the strings share s / 2 = f / (1 + f) of their sum.
uint32_t Sieve::least_shared(kernels::Quota least, uint32_t a_length, uint32_t b_length) const {
  const uint64_t of_sum =
      divide_up(uint64_t{least.parts} * (a_length + b_length), kernels::Quota::kWhole + least.parts);
  return std::max(least.shortest_for(std::max(a_length, b_length)),
                  edits_ == kernels::Edits::kIndel ? static_cast<uint32_t>(of_sum) : 0);
}

// Both the symbols that must be shared and the edits that are allowed grow with a pattern's length, so the shortest
// pattern bounds the one and the longest the other.
Sieve::Survivors Sieve::sift(kernels::Symbols text, kernels::Quota least) const {
  Survivors survivors{};
  const uint32_t shortest = std::max(shortest_, least.shortest_for(text.length));
  const uint32_t longest = std::min(longest_, least.longest_for(text.length));
  const uint32_t shared = least_shared(least, text.length, shortest);
  if (shortest > longest || shared > std::min(text.length, longest)) {
    return survivors;
  }
  if (shared == 0 || text.length - shared > kMostSieveMisses) {
    return all_;
  }
  const uint32_t longer = std::max(text.length, longest);
  const uint32_t edits = edits_ == kernels::Edits::kIndel
                             ? std::min(text.length + longest - 2 * shared, least.most_edits)
                             : longer - least.shortest_for(longer);

  // A symbol that moves by d places between lengths that differ by e takes |d| + |e - d| edits. A swap moves two
  // symbols by one place, for the price of one edit.
  const int64_t slack = int64_t{edits} + (edits_ == kernels::Edits::kOsa ? 1 : 0);
  count_misses_({.planes = planes_.front().bits.data(),
                 .positions = longest_,
                 .text = text.at,
                 .length = text.length,
                 .least_move = (int64_t{shortest} - text.length - slack + 1) >> 1,
                 .most_move = (int64_t{longest} - text.length + slack) >> 1,
                 .most_misses = text.length - shared,
                 .survivors = survivors.data()});
  return survivors;
}

}  // namespace belay::similarity
