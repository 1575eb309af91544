#include "families/similarity/tokens.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

#include "core/interruption.h"
#include "core/transfer.h"
#include "families/similarity/unicode.h"

namespace belay::similarity {

Tokens::Tokens(Stream& stream, const StringTable& table, Rows rows, kernels::Pairing pairing)
    : table_(table), rows_(rows), pairing_(pairing) {
  split();
  sort_vocabulary();
  condense_lists();
  std::vector<kernels::Profile> profiles = host_profiles_;
  sort_by_key_and_length(profiles, selection());

  Strings texts;
  std::vector<uint64_t> keys;
  for (const Token& token : tokens_) {
    texts.push_back(token.text);
    keys.push_back(token.key);
  }
  vocabulary_ = std::make_unique<StringTable>(stream, std::move(texts), keys);
  profiles_ = uploaded(stream, profiles, purposes::kStringSet);
  entries_ = uploaded(stream, lists_, purposes::kStringSet);
}

std::shared_ptr<const Tokens> Tokens::part_of(Stream& stream, const std::shared_ptr<const Tokens>& whole, Rows rows) {
  return rows.count == whole->rows_.count
             ? whole
             : std::make_shared<const Tokens>(stream, whole->table_, rows, whole->pairing_);
}

void Tokens::split() {
  const auto hash_of = [](const Token& token) noexcept { return token.hash + token.key; };
  std::pmr::monotonic_buffer_resource nodes;
  std::pmr::unordered_map<Token, uint32_t, decltype(hash_of)> indices(rows_.count, hash_of, &nodes);

  list_starts_.push_back(0);
  for (const kernels::Profile& string : table_.profiles(rows_)) {
    for_each_token(table_.strings()[string.index], [&](std::u32string_view text) {
      if (constexpr size_t kTokensPerCheck = 4096; (lists_.size() + 1) % kTokensPerCheck == 0) {
        Interruption::check();
      }
      const Token token{selection().key_of(string), std::hash<std::u32string_view>()(text), text};
      const auto [entry, is_new] = indices.try_emplace(token, static_cast<uint32_t>(tokens_.size()));
      if (is_new) {
        tokens_.push_back(token);
      }
      lists_.push_back({entry->second, 1});
    });
    list_starts_.push_back(static_cast<uint32_t>(lists_.size()));
  }
  occurrences_ = list_starts_.back();
}

void Tokens::sort_vocabulary() {
  std::vector<std::pair<Token, uint32_t>> sorted;
  sorted.reserve(tokens_.size());
  for (const Token& token : tokens_) {
    sorted.emplace_back(token, static_cast<uint32_t>(sorted.size()));
  }
  std::ranges::sort(sorted);

  std::vector<uint32_t> new_indices(tokens_.size());
  for (uint32_t index = 0; index < sorted.size(); ++index) {
    tokens_[index] = sorted[index].first;
    new_indices[sorted[index].second] = index;
  }
  for (kernels::TokenEntry& entry : lists_) {
    entry.token = new_indices[entry.token];
  }
}

// Sorts each list and counts its repeats.
void Tokens::condense_lists() {
  host_profiles_.reserve(rows_.count);
  frequencies_.resize(tokens_.size());
  uint32_t end = 0;  // writes trail the reads
  for (uint32_t row = 0; row < rows_.count; ++row) {
    const std::span list = std::span(lists_).subspan(list_starts_[row], list_starts_[row + 1] - list_starts_[row]);
    std::ranges::sort(list, {}, &kernels::TokenEntry::token);
    const uint32_t first = list_starts_[row] = end;
    uint64_t signature = 0;
    for (const kernels::TokenEntry entry : list) {
      if (end > first && lists_[end - 1].token == entry.token) {
        ++lists_[end - 1].count;
      } else {
        lists_[end++] = entry;
        ++frequencies_[entry.token];
        signature |= uint64_t{1} << tokens_[entry.token].hash % 64;
      }
    }
    const uint32_t index = rows_.first + row;
    host_profiles_.push_back(
        {signature, end - first, end - first - kernels::count_bits(signature), table_.group_of(index), index, first});
  }
  lists_.resize(list_starts_.back() = end);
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
    ptrdiff_t leap = 1;  // it gallops, since the vocabularies may be of any two sizes
    for (; leap < other.tokens_.end() - next && next[leap] < token; leap *= 2) {
      next += leap;
    }
    next = std::lower_bound(next, next + std::min(leap, other.tokens_.end() - next), token);
    places.push_back(2 * (next - other.tokens_.begin()) + (next != other.tokens_.end() && *next == token ? 1 : 0));
  }
  return places;
}

std::pair<uint32_t, uint64_t> Tokens::strings_within(Rows rows, uint32_t max_tokens, uint64_t budget,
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
    if (spent + cost > budget || list_starts_[row + 1] - list_starts_[row] > max_tokens) {
      return {taken, spent};
    }
    spent += cost;
  }
  return {rows.count, spent};
}

}  // namespace belay::similarity
