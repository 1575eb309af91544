#include "similarity/tokens.h"

#include <algorithm>
#include <numeric>

#include "similarity/unicode.h"
#include "similarity/uploads.h"

namespace belay::similarity {

struct Tokens::Occurrence {
  Token token;
  uint32_t row;
  uint32_t count;
};

// One for each distinct token of each string.
std::vector<Tokens::Occurrence> Tokens::sorted_occurrences(const StringTable& table, Rows rows,
                                                           kernels::Pairing pairing) {
  const kernels::Selection selection{.pairing = pairing, .mirror = {}, .overlap = {}, .least = {}};
  std::vector<Occurrence> all;
  for (const kernels::Profile& string : table.profiles(rows)) {
    for_each_token(table.strings()[string.index], [&](std::u32string_view text) {
      all.push_back(
          {{selection.key_of(string), std::hash<std::u32string_view>()(text), text}, string.index - rows.first, 1});
    });
  }
  std::ranges::sort(all, [](const Occurrence& a, const Occurrence& b) {
    const auto order = a.token <=> b.token;
    return std::is_eq(order) ? a.row < b.row : std::is_lt(order);
  });

  size_t kept = 0;
  for (const Occurrence& next : all) {  // writes trail the reads
    if (kept > 0 && all[kept - 1].row == next.row && all[kept - 1].token == next.token) {
      ++all[kept - 1].count;
    } else {
      all[kept++] = next;
    }
  }
  all.resize(kept);
  return all;
}

Tokens::Tokens(Stream& stream, const StringTable& table, Rows rows, kernels::Pairing pairing)
    : rows_(rows), list_starts_(size_t{rows.count} + 1) {
  const std::vector<Occurrence> occurrences = sorted_occurrences(table, rows, pairing);
  for (const Occurrence& occurrence : occurrences) {
    ++list_starts_[occurrence.row + 1];
  }
  std::partial_sum(list_starts_.begin(), list_starts_.end(), list_starts_.begin());

  std::vector<kernels::Profile> profiles(rows.count);
  for (uint32_t row = 0; row < rows.count; ++row) {
    profiles[row] = {0, 0, 0, table.group_of(rows.first + row), rows.first + row, list_starts_[row]};
  }

  Strings texts;
  std::vector<uint64_t> keys;
  lists_.resize(occurrences.size());
  for (const auto& [token, row, count] : occurrences) {
    if (tokens_.empty() || tokens_.back() != token) {
      tokens_.push_back(token);
      texts.push_back(token.text);
      keys.push_back(token.key);
    }
    kernels::Profile& profile = profiles[row];
    lists_[profile.first + profile.length++] = {static_cast<uint32_t>(tokens_.size() - 1), count};
    const uint64_t bit = uint64_t{1} << token.hash % 64;
    profile.unsigned_symbols += (profile.signature & bit) == 0 ? 0U : 1U;
    profile.signature |= bit;
  }
  sort_by_key_and_length(profiles, {.pairing = pairing, .mirror = {}, .overlap = {}, .least = {}});

  vocabulary_ = std::make_unique<StringTable>(stream, std::move(texts), keys);
  profiles_ = uploaded(stream, profiles, Purpose::kStringSet);
  entries_ = uploaded(stream, lists_, Purpose::kStringSet);
}

kernels::Range Tokens::tokens_of(uint64_t key) const {
  const auto found = std::ranges::equal_range(tokens_, key, {}, &Token::key);
  return {static_cast<uint32_t>(found.begin() - tokens_.begin()), static_cast<uint32_t>(found.end() - tokens_.begin())};
}

std::vector<int64_t> Tokens::places_in(const Tokens& other) const {
  std::vector<int64_t> places;
  places.reserve(tokens_.size());
  auto next = other.tokens_.begin();
  for (const Token& token : tokens_) {
    next = std::lower_bound(next, other.tokens_.end(), token);
    places.push_back(2 * (next - other.tokens_.begin()) + (next != other.tokens_.end() && *next == token ? 1 : 0));
  }
  return places;
}

std::pair<uint32_t, uint64_t> Tokens::strings_within(Rows rows, uint64_t budget,
                                                     FunctionRef<uint64_t(uint64_t)> cost_of_token) const {
  std::vector<bool> seen(tokens_.size());
  uint64_t spent = 0;
  for (uint32_t taken = 0; taken < rows.count; ++taken) {
    const uint32_t row = rows.first + taken - rows_.first;
    uint64_t cost = 0;
    for (uint32_t entry = list_starts_[row]; entry < list_starts_[row + 1]; ++entry) {
      const uint32_t token = lists_[entry].token;
      cost += seen[token] ? 0 : cost_of_token(tokens_[token].key);
      seen[token] = true;
    }
    if (spent + cost > budget && taken > 0) {
      return {taken, spent};
    }
    spent += cost;
  }
  return {rows.count, spent};
}

}  // namespace belay::similarity
