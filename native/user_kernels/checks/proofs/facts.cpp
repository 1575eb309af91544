#include "user_kernels/checks/proofs/facts.h"

#include <algorithm>
#include <set>
#include <utility>

#include "user_kernels/checks/proofs/inequalities.h"

namespace belay::proofs {
namespace {

constexpr size_t kRecentBounds = 16;
constexpr size_t kMostChoices = 5;

}  // namespace

Unknown Facts::add_unknown(Range range) {
  ranges_.push_back(range);
  return next_unknown() - 1;
}

Path Facts::with(Path path, Sum sum, Fact::Kind kind) {
  facts_.push_back({std::move(sum), kind, path});
  return static_cast<Path>(facts_.size());
}

Path Facts::with_choice(Path path, std::vector<Path> cases) {
  std::set<Unknown> unknowns;
  for (const Path end : cases) {
    for (Path own = end, shared = common(end, path); own != shared; own = last_of(own).previous) {
      std::ranges::for_each(last_of(own).sum.terms, [&](const Term& term) { unknowns.insert(term.unknown); });
    }
  }
  Fact choice{0, Fact::Kind::kChoice, path, std::move(cases)};
  std::ranges::for_each(unknowns, [&](Unknown unknown) { choice.sum.terms.push_back({unknown, 1}); });
  facts_.push_back(std::move(choice));
  return static_cast<Path>(facts_.size());
}

Path Facts::common(Path left, Path right) const {
  while (left != right) {
    Path& later = left > right ? left : right;
    later = last_of(later).previous;
  }
  return left;
}

Range Facts::interval(const Sum& sum) const {
  constexpr Wide kEndless = Wide{1} << 126;
  constexpr Range kSummable{-(Wide{1} << 110), Wide{1} << 110};
  Range range{sum.constant, sum.constant};
  for (const Term& term : sum.terms) {
    const Range own = ranges_[term.unknown];
    range.low += term.factor * (term.factor > 0 ? own.low : own.high);
    range.high += term.factor * (term.factor > 0 ? own.high : own.low);
    if (!kSummable.contains(range)) {
      return {-kEndless, kEndless};
    }
  }
  return range;
}

Wide Facts::greatest(Path path, const Sum& sum) {
  if (sum.is_constant() || path == 0) {
    return interval(sum).high;
  }
  const auto is_alike = [&](const Bound& bound) { return bound.path == path && bound.sum.terms == sum.terms; };
  if (const auto known = std::ranges::find_if(recent_, is_alike); known != recent_.end()) {
    return known->greatest - known->sum.constant + sum.constant;
  }
  recent_.push_front({path, sum, solve(path, sum)});
  if (recent_.size() > kRecentBounds) {
    recent_.pop_back();
  }
  return recent_.front().greatest;
}

// The newest first. A definition is useful only if the goal or another useful fact has the unknown that it defines.
std::vector<const Sum*> Facts::useful_facts(Path path, const Sum& goal) {
  std::vector<Unknown> mentioned;
  const auto mention = [&](const Sum& sum) {
    std::ranges::transform(sum.terms, std::back_inserter(mentioned), &Term::unknown);
  };
  mention(goal);
  std::vector<const Sum*> useful;
  for (; path != 0; path = last_of(path).previous, ++effort) {
    const Fact& fact = last_of(path);
    if (fact.kind == Fact::Kind::kNonNegative ||
        (fact.kind == Fact::Kind::kDefinition && std::ranges::count(mentioned, fact.sum.terms.back().unknown) != 0)) {
      mention(fact.sum);
      useful.push_back(&fact.sum);
    }
  }
  return useful;
}

// A fact may bring in unknowns on which further facts bear.
Wide Facts::solve(Path path, const Sum& sum) {
  Inequalities system(ranges_, sum, interval(sum).high);
  const auto use = [&](const Sum* fact) {
    const bool bears =
        std::ranges::any_of(fact->terms, [&](const Term& term) { return system.involves(term.unknown); });
    if (bears) {
      system.add(*fact);
    }
    return bears;
  };
  std::vector<const Sum*> unused = useful_facts(path, sum);
  const size_t all = unused.size();
  while (std::erase_if(unused, use) != 0) {
  }
  return unused.size() == all ? interval(sum).high : system.solve(effort);
}

bool Facts::is_within(Path path, const Sum& sum, Range wanted) {
  const Range rough = interval(sum);
  return (rough.low >= wanted.low || -greatest(path, sum * -1) >= wanted.low) &&
         (rough.high <= wanted.high || greatest(path, sum) <= wanted.high);
}

// The choices that define the sum's own unknowns come first, and then the newest that the other facts lead to.
bool Facts::is_within_by_cases(Path path, const Sum& sum, Range wanted) {
  if (is_within(path, sum, wanted)) {
    return true;
  }
  std::vector<const Sum*> related = useful_facts(path, sum);
  related.push_back(&sum);
  std::vector<Path> choices;
  for (Path own = path; own != 0; own = last_of(own).previous) {
    const Fact& fact = last_of(own);
    const auto has_newest = [&](const Sum* other) { return other->factor_of(fact.sum.terms.back().unknown) != 0; };
    if (fact.kind == Fact::Kind::kChoice && !fact.sum.is_constant() && std::ranges::any_of(related, has_newest)) {
      choices.push_back(own);
    }
  }
  std::ranges::stable_partition(choices,
                                [&](Path own) { return sum.factor_of(last_of(own).sum.terms.back().unknown) != 0; });
  return holds_in_each(path, std::span(choices).first(std::min(choices.size(), kMostChoices)), sum, wanted);
}

bool Facts::holds_in_each(Path path, std::span<const Path> choices, const Sum& sum, Range wanted) {
  if (choices.empty() || is_exhausted()) {
    return false;
  }
  const Fact& choice = last_of(choices[0]);
  return std::ranges::all_of(choice.cases, [&](Path end) {
    std::vector<const Fact*> added;
    for (Path own = end, shared = common(end, path); own != shared; own = last_of(own).previous) {
      added.push_back(&last_of(own));
    }
    Path both = path;
    std::for_each(added.rbegin(), added.rend(), [&](const Fact* fact) { both = with(both, fact->sum, fact->kind); });
    return is_within(both, sum, wanted) || holds_in_each(both, choices.subspan(1), sum, wanted);
  });
}

}  // namespace belay::proofs
