#include "families/similarity/indexes/vocabulary_index.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "families/similarity/indexes/neighbourhood.h"
#include "families/similarity/indexes/partition_index.h"
#include "families/similarity/symbol_pattern.h"
#include "kernels/similarity/monge_elkan.h"

namespace belay::similarity {
namespace {

using kernels::Profile;
using kernels::TokenMean;

// The c of vocabulary_index.h. Below 0.65 a token has so many close ones that short prefixes no longer repay finding
// them.
float closeness_for(double least_score) {
  constexpr double kLeastLowered = 0.65;
  const double lowered = 2 * least_score - 1;
  return static_cast<float>((lowered >= kLeastLowered ? lowered : least_score) - 1e-6);
}

std::vector<uint32_t> all_of(const StringTable& table) {
  std::vector<uint32_t> all(table.size());
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

uint32_t occurrences_in(std::span<const RankedToken> tokens) {
  return std::transform_reduce(tokens.begin(), tokens.end(), 0U, std::plus(),
                               [](const RankedToken& token) { return token.count; });
}

Key key_of_token(uint32_t token, bool is_in_prefix) { return Key().with(token).with(is_in_prefix ? 1U : 0U); }

struct VocabularyIndex final : Index {
  VocabularyIndex(ThreadPool& threads, const Tokens& right_tokens, std::span<const uint32_t> indexed,
                  kernels::Edits token_edits, float least)
      : rights(right_tokens),
        edits(token_edits),
        cutoff(least),
        closeness(closeness_for(least_exact_score(cutoff))),
        close_tokens(new_partition_index(threads, rights.vocabulary(), all_of(rights.vocabulary()), edits, closeness,
                                         kernels::Quota::kAnyEdits)),
        postings(threads, indexed, [this](uint32_t right, auto& listings) { return post(right, listings); }) {}

  // The greatest fraction of a string's tokens that can have no close token, if the score in that direction is to reach
  // the cutoff.
  [[nodiscard]] double most_distant_share() const { return (1 - least_exact_score(cutoff)) / (1 - double{closeness}); }

  // How many of a string's tokens, in order of rarity, are its prefix.
  [[nodiscard]] size_t prefix_of(std::span<const RankedToken> ranked) const {
    const double needed = most_distant_share() * occurrences_in(ranked);
    size_t size = 0;
    for (uint32_t taken = 0; size < ranked.size() && taken < needed; ++size) {
      taken += ranked[size].count;
    }
    return size;
  }

  // The posting's length counts repeated tokens too.
  uint64_t post(uint32_t string, std::vector<Listing>& listings) const {
    const Profile& right = rights.profiles()[string];
    if (right.length == 0) {
      listings.push_back({key_of_no_tokens(right), 0});
    }
    std::vector<RankedToken> ranked;
    rank_by_rarity(rights, right, ranked);
    const uint32_t occurrences = occurrences_in(ranked);
    uint64_t signature = 0;
    for (size_t at = 0, prefix = prefix_of(ranked); at < ranked.size(); ++at) {
      listings.push_back({key_of_token(ranked[at].token, at < prefix), occurrences});
      signature |= Neighbourhood::bit_of(ranked[at].token);
    }
    return signature;
  }

  [[nodiscard]] std::unique_ptr<Lookup> new_lookup(Lefts lefts, Effort& effort) const override;

  const Tokens& rights;
  const kernels::Edits edits;
  const float cutoff;
  const float closeness;
  const std::unique_ptr<Index> close_tokens;
  const Postings postings;
};

class VocabularyLookup final : public Lookup {
 public:
  VocabularyLookup(const VocabularyIndex& index, const TokenSides& sides, Effort& effort)
      : Lookup(index.rights.profiles().size()),
        index_(index),
        lefts_(sides.left()),
        effort_(effort),
        close_tokens_(index.close_tokens->new_lookup({lefts_.vocabulary(), nullptr}, effort)),
        neighbourhood_(index.rights.vocabulary().size()),
        unread_(index.rights.profiles().size()),
        pattern_({SymbolMetric::kEdits, index.edits}, effort) {}

 private:
  static constexpr uint64_t kCandidateCost = 60;

  // A candidate, and what the left string's tokens have scored against it so far.
  struct Contender {
    uint32_t right;
    kernels::TokenList tokens;
    uint64_t sum;
  };

  void search(uint32_t left, const Best& /*best*/, Candidates& candidates, std::vector<Hit>& hits) override {
    add_candidates(left, candidates);
    if (!candidates.list().empty()) {
      verify(left, candidates.list(), hits);
    }
  }

  void add_candidates(uint32_t left, Candidates& candidates) {
    const Profile& own = lefts_.profiles()[left];
    if (own.length == 0) {
      index_.postings.collect(std::array{Probe{key_of_no_tokens(own), 0, 0}}, candidates, effort_,
                              [](const Posting&) { return true; });
      return;
    }
    rank_by_rarity(lefts_, own, ranked_);
    neighbourhood_.clear();
    size_t close_to_prefix = 0;
    for (size_t at = 0, prefix = index_.prefix_of(ranked_); at < ranked_.size(); ++at) {
      neighbourhood_.add(ranked_[at].count, close_tokens_->find(ranked_[at].token));
      close_to_prefix = at < prefix ? neighbourhood_.close_tokens().size() : close_to_prefix;
    }
    probes_.clear();
    for (const uint32_t token : neighbourhood_.close_tokens()) {
      probes_.push_back({key_of_token(token, true), 1, UINT32_MAX});
    }
    for (const uint32_t token : neighbourhood_.close_tokens().first(close_to_prefix)) {
      probes_.push_back({key_of_token(token, false), 1, UINT32_MAX});
    }

    // A score is the mean of two directions.
    const double most = 2 * index_.most_distant_share();
    unread_.clear();
    index_.postings.collect(probes_, unread_, effort_,
                            [&](const Posting& right) { return neighbourhood_.least_distant_share(right) <= most; });
    const std::span profiles = index_.rights.profiles();
    for (const uint32_t right : unread_.list()) {
      __builtin_prefetch(index_.rights.list_of(profiles[right]).data());
    }
    for (const uint32_t right : unread_.list()) {
      effort_.spend(kCandidateCost + profiles[right].length);
      if (neighbourhood_.least_distant_share(index_.rights.list_of(profiles[right])) <= most) {
        candidates.add(right);
      }
    }
  }

  void verify(uint32_t left, std::span<const uint32_t> candidates, std::vector<Hit>& hits) {
    const Profile& own = lefts_.profiles()[left];
    effort_.spend(kCandidateCost * candidates.size());
    contenders_.clear();
    for (const uint32_t right : candidates) {
      const Profile& other = index_.rights.profiles()[right];
      if (own.length == 0) {
        hits.push_back({right, 1});  // only strings with no tokens were probed for
      } else {
        contenders_.push_back({right, index_.rights.host_lists()[other], 0});
      }
      for (const kernels::TokenEntry entry : index_.rights.list_of(other)) {
        __builtin_prefetch(index_.rights.vocabulary().strings()[entry.token].data());
      }
    }
    const uint32_t occurrences = score_forward(own);
    for (const Contender& contender : contenders_) {
      const TokenMean backward = TokenMean::of(contender.tokens, [&](uint32_t token) {
        pattern_.assign(index_.rights.vocabulary().strings()[token]);
        return best_score(lefts_, lefts_.host_lists()[own]);
      });
      if (const float score = TokenMean{contender.sum, occurrences}.averaged_with(backward); score >= index_.cutoff) {
        hits.push_back({contender.right, score});
      }
    }
  }

  // Sums each left token's best score, and drops the contenders that would miss the cutoff even if all their remaining
  // scores were 1. Returns the number of left tokens.
  uint32_t score_forward(const Profile& left) {
    rank_by_rarity(lefts_, left, ranked_);
    const uint32_t occurrences = occurrences_in(ranked_);
    double least_sum = (2 * least_exact_score(index_.cutoff) - 2) * occurrences;
    for (const RankedToken token : ranked_) {
      pattern_.assign(lefts_.vocabulary().strings()[token.token]);
      for (Contender& contender : contenders_) {
        contender.sum += uint64_t{best_score(index_.rights, contender.tokens)} * token.count;
      }
      least_sum += token.count;
      std::erase_if(contenders_, [&](const Contender& contender) {
        return static_cast<double>(contender.sum) < least_sum * double{kernels::kFixedPointOne};
      });
    }
    return occurrences;
  }

  // Of the pattern, in fixed point.
  [[nodiscard]] uint32_t best_score(const Tokens& side, kernels::TokenList tokens) const {
    return kernels::best_among(tokens, [&](uint32_t token) {
      return static_cast<uint32_t>(pattern_.similarity(side.vocabulary().strings()[token]) * kernels::kFixedPointOne);
    });
  }

  const VocabularyIndex& index_;
  const Tokens& lefts_;
  Effort& effort_;
  std::unique_ptr<Lookup> close_tokens_;
  Neighbourhood neighbourhood_;
  Candidates unread_;  // those that their postings do not rule out
  SymbolPattern pattern_;
  std::vector<RankedToken> ranked_;
  std::vector<Probe> probes_;
  std::vector<Contender> contenders_;
};

std::unique_ptr<Lookup> VocabularyIndex::new_lookup(Lefts lefts, Effort& effort) const {
  return std::make_unique<VocabularyLookup>(*this, *lefts.tokens, effort);
}

}  // namespace

std::unique_ptr<Index> new_vocabulary_index(ThreadPool& threads, const Tokens& right, std::span<const uint32_t> indexed,
                                            kernels::Edits edits, float cutoff) {
  return std::make_unique<VocabularyIndex>(threads, right, indexed, edits, cutoff);
}

}  // namespace belay::similarity
