// What is known of a thread's unknowns: a range for each, and the facts that hold on each path through the kernel.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "user_kernels/checks/proofs/sum.h"

namespace belay::proofs {

// Names a fact and all those before it. Paths share their prefixes, and path 0 has no facts.
using Path = uint32_t;

struct Fact {
  enum class Kind : uint8_t {
    kNonNegative,
    kNonZero,     // no use to a bound, but it may tell where a loop ends
    kDefinition,  // non-negative, and of use only where its newest unknown is involved
    kChoice,      // the facts of one of `cases` hold; the sum lists the unknowns in them
  };

  Sum sum;
  Kind kind;
  Path previous;
  std::vector<Path> cases{};  // which share their older facts with this path
};

class Facts {
 public:
  // Its ends fit in 64 bits.
  Unknown add_unknown(Range range);
  void narrow(Unknown unknown, Range range) { ranges_[unknown] = range; }
  [[nodiscard]] Unknown next_unknown() const { return static_cast<Unknown>(ranges_.size()); }

  Path with(Path path, Sum sum, Fact::Kind kind = Fact::Kind::kNonNegative);
  Path with_choice(Path path, std::vector<Path> cases);
  [[nodiscard]] const Fact& last_of(Path path) const { return facts_[path - 1]; }

  // The facts that both have.
  [[nodiscard]] Path common(Path left, Path right) const;

  // From the unknowns' ranges alone, which is quick.
  [[nodiscard]] Range interval(const Sum& sum) const;

  // These need a sum that is_modest(). On an infeasible path, their results are arbitrary.
  Wide greatest(Path path, const Sum& sum);
  Range range(Path path, const Sum& sum) { return {-greatest(path, sum * -1), greatest(path, sum)}; }
  bool is_within(Path path, const Sum& sum, Range wanted);
  bool is_non_negative(Path path, const Sum& sum) { return interval(sum).low >= 0 || greatest(path, sum * -1) <= 0; }

  // As is_within(), but where that fails it tries the cases of the path's choices one by one.
  bool is_within_by_cases(Path path, const Sum& sum, Range wanted);

  // Past this, which takes some milliseconds, a proof is given up.
  [[nodiscard]] bool is_exhausted() const { return effort > 400'000; }

  uint64_t effort = 0;

 private:
  // The accesses of an unrolled loop differ only in their constants, and so share their bounds.
  struct Bound {
    Path path;
    Sum sum;
    Wide greatest;
  };

  bool holds_in_each(Path path, std::span<const Path> choices, const Sum& sum, Range wanted);
  std::vector<const Sum*> useful_facts(Path path, const Sum& goal);
  Wide solve(Path path, const Sum& sum);

  std::vector<Range> ranges_;
  std::deque<Fact> facts_;
  std::deque<Bound> recent_;
};

}  // namespace belay::proofs
