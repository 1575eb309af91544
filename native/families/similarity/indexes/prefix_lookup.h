#pragma once

#include <vector>

#include "families/similarity/indexes/token_keys.h"

namespace belay::similarity {

// The threshold for a prefix filter's bounds. Even for a cutoff of 0 the filter finds only the strings that share a
// token.
inline double least_positive_score(float cutoff) { return std::max(least_exact_score(cutoff), 1e-12); }

// Looks strings up by their rarest tokens. Such an index also serves any cutoff above its own, so a string's best few
// are sought at falling cutoffs, until enough reach one. No hit scores 0.
class PrefixLookup : public Lookup {
 public:
  PrefixLookup(const Postings& postings, float cutoff, const TokenSides& sides, Effort& effort)
      : Lookup(sides.right().profiles().size()), postings_(postings), cutoff_(cutoff), sides_(sides), effort_(effort) {}

 protected:
  template <class Filter>
  void collect(Probe probe, Candidates& candidates, const Filter& may_match) const {
    postings_.collect(std::span(&probe, 1), candidates, effort_, may_match);
  }

 private:
  void search(uint32_t left, const Best& best, Candidates& candidates, std::vector<Hit>& hits) final;
  void verify(const kernels::Profile& left, std::span<const uint32_t> candidates, std::vector<Hit>& hits) const;

  // Adds at least the strings whose exact score reaches `least`. `known` is as rank_known_by_rarity gives it.
  virtual void add_candidates(const kernels::Profile& left, std::span<const RankedToken> known, double least,
                              Candidates& candidates) const = 0;
  [[nodiscard]] virtual float score(const kernels::Profile& left, const kernels::Profile& right) const = 0;

  const Postings& postings_;
  const float cutoff_;
  const TokenSides& sides_;
  Effort& effort_;
  std::vector<RankedToken> known_;
};

}  // namespace belay::similarity
