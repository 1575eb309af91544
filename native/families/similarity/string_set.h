#pragma once

#include <memory>
#include <span>
#include <vector>

#include "belay/string_set.h"
#include "families/similarity/indexes/kept_indexes.h"
#include "families/similarity/lazy.h"
#include "families/similarity/ngram_weights.h"
#include "families/similarity/search_queue.h"
#include "families/similarity/string_table.h"
#include "families/similarity/strings.h"
#include "families/similarity/tokens.h"

namespace belay::similarity {

// Normalised strings, with the forms that metrics need of them. Immutable, as far as a caller can tell.
class StringSet {
 public:
  // The strings are normalised already. `groups` is null, or has a key for each.
  StringSet(Stream& stream, Strings strings, const uint64_t* groups, belay_normalization normalization);

  [[nodiscard]] uint32_t size() const { return table_.size(); }
  [[nodiscard]] belay_normalization normalization() const { return normalization_; }
  [[nodiscard]] const StringTable& table() const { return table_; }
  [[nodiscard]] Context& context() const { return table_.read().allocation->context(); }

  [[nodiscard]] bool is_grouped() const { return is_grouped_; }

  // How many strings have the key; all, if the set has no keys.
  [[nodiscard]] uint32_t group_size(uint64_t key) const;

  // Refuses an index outside the set.
  [[nodiscard]] std::u32string_view at(uint64_t index) const;

  // Of all the strings. Those that matching needs are kept.
  [[nodiscard]] std::shared_ptr<const Tokens> tokens(Stream& stream, TokenKind kind, kernels::Pairing pairing) const;

  // Of those n-grams, with their frequencies in this set alone.
  [[nodiscard]] std::shared_ptr<const NgramWeights> own_weights(const Tokens& ngrams) const;

  // Which pairs matching compares.
  [[nodiscard]] kernels::Pairing pairing() const {
    return is_grouped_ ? kernels::Pairing::kByGroup : kernels::Pairing::kAll;
  }

  [[nodiscard]] SearchQueue<MatchList>& searches() const { return searches_; }
  [[nodiscard]] KeptIndexes& indexes() const { return indexes_; }

 private:
  belay_normalization normalization_;
  bool is_grouped_;
  std::vector<uint64_t> sorted_groups_;
  StringTable table_;
  Lazy<const Tokens> words_;
  Lazy<const Tokens> ngrams_;
  Lazy<const NgramWeights> own_weights_;
  mutable SearchQueue<MatchList> searches_;
  mutable KeptIndexes indexes_;  // last, since they refer to the rest
};

}  // namespace belay::similarity
