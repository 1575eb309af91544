#include "families/similarity/indexes/equal_strings.h"

#include <bit>

#include "core/context.h"
#include "families/similarity/indexes/postings.h"

namespace belay::similarity {

EqualStrings::EqualStrings(ThreadPool& threads, const StringTable& table, Rows rows)
    : first_row_(rows.first), next_(rows.count, kNone) {
  constexpr size_t kRowsPerPiece = 4096;
  const Strings& strings = table.strings();
  std::vector<uint32_t> hashes(rows.count);
  threads.for_each_piece(rows.count, kRowsPerPiece, [&](size_t first, size_t count) {
    for (const kernels::Profile& string : table.profiles(rows).subspan(first, count)) {
      hashes[string.index - rows.first] =
          static_cast<uint32_t>(Key().with(string.group).with(strings[string.index]).hash);
    }
  });

  // The last string so far of each class, with linear probing.
  std::vector<uint32_t> lasts(std::bit_ceil(2 * size_t{rows.count}), kNone);
  for (uint32_t string = rows.first; string < rows.end(); ++string) {
    if (string % kRowsPerPiece == 0) {
      Interruption::check();
    }
    const auto is_equal = [&](uint32_t other) {
      return hashes[other - rows.first] == hashes[string - rows.first] && strings[other] == strings[string] &&
             table.group_of(other) == table.group_of(string);
    };
    size_t slot = hashes[string - rows.first] & (lasts.size() - 1);
    while (lasts[slot] != kNone && !is_equal(lasts[slot])) {
      slot = (slot + 1) & (lasts.size() - 1);
    }
    if (lasts[slot] == kNone) {
      firsts_.push_back(string);
    } else {
      next_[lasts[slot] - rows.first] = string;
    }
    lasts[slot] = string;
  }
}

}  // namespace belay::similarity
