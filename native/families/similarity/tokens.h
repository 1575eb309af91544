#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/allocation.h"
#include "families/similarity/string_table.h"
#include "kernels/similarity/pair_scorers.h"

namespace belay::similarity {

// Some strings as lists of their distinct tokens, which are indices into a vocabulary. Immutable.
//
// Strings that are never compared share no token: the vocabulary has one for each key and text, with the key as its
// group. Every vocabulary is in the same order, and that is by key first.
class Tokens {
 public:
  // The table must outlive this.
  Tokens(Stream& stream, const StringTable& table, Rows rows, kernels::Pairing pairing);

  // With a vocabulary of its own, unless it is the whole.
  static std::shared_ptr<const Tokens> part_of(Stream& stream, const std::shared_ptr<const Tokens>& whole, Rows rows);

  [[nodiscard]] const StringTable& vocabulary() const { return *vocabulary_; }
  [[nodiscard]] uint32_t occurrences() const { return occurrences_; }

  // The strings in order of key and token count, their lists, and what work on either must declare.
  [[nodiscard]] kernels::StringList string_list() const {
    return {profiles_->as<const kernels::Profile>(), nullptr, rows_.count};
  }
  [[nodiscard]] kernels::TokenLists lists() const { return {entries_->as<const kernels::TokenEntry>()}; }
  void add_reads(std::vector<Access>& accesses) const {
    accesses.insert(accesses.end(), {profiles_->whole(Access::kRead), entries_->whole(Access::kRead)});
  }

  // The host's copy, with the strings in their own order.
  [[nodiscard]] std::span<const kernels::Profile> profiles() const { return host_profiles_; }
  [[nodiscard]] kernels::TokenLists host_lists() const { return {lists_.data()}; }
  [[nodiscard]] std::span<const kernels::TokenEntry> list_of(const kernels::Profile& string) const {
    return std::span(lists_).subspan(string.first, string.length);
  }

  // How many strings have the token.
  [[nodiscard]] uint32_t frequency(uint32_t token) const { return frequencies_[token]; }

  // Those that have the key.
  [[nodiscard]] kernels::Range tokens_of(uint64_t key) const;

  // See kernels::TokenJaccard::places.
  [[nodiscard]] std::vector<int64_t> places_in(const Tokens& other) const;

  // The most strings from the start of `rows` that each have at most `max_tokens` distinct tokens, and whose distinct
  // tokens together cost no more than the budget. Returns their number, which may be 0, and their cost.
  [[nodiscard]] std::pair<uint32_t, uint64_t> strings_within(Rows rows, uint32_t max_tokens, uint64_t budget,
                                                             FunctionRef<uint64_t(uint64_t key)> cost_of_token) const;

 private:
  // The hash comes before the text, so that nearly every comparison is of integers.
  struct Token {
    uint64_t key;
    uint64_t hash;
    std::u32string_view text;

    auto operator<=>(const Token&) const = default;
  };

  // The steps of construction. The first leaves each list as its string has it, by order of first appearance.
  void split();
  void sort_vocabulary();
  void condense_lists();

  [[nodiscard]] kernels::Selection selection() const { return {pairing_, {}, {}, {}}; }

  const StringTable& table_;
  Rows rows_;
  kernels::Pairing pairing_;
  uint32_t occurrences_ = 0;
  std::vector<Token> tokens_;
  std::vector<uint32_t> list_starts_;  // one for each string, and the end
  std::vector<kernels::TokenEntry> lists_;
  std::vector<kernels::Profile> host_profiles_;
  std::vector<uint32_t> frequencies_;

  std::unique_ptr<StringTable> vocabulary_;
  std::shared_ptr<Allocation> profiles_;
  std::shared_ptr<Allocation> entries_;
};

}  // namespace belay::similarity
