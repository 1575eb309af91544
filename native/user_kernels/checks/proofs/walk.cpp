#include "user_kernels/checks/proofs/walk.h"

#include <algorithm>
#include <utility>

namespace belay::proofs {
namespace {

constexpr size_t kMostStates = 6;
constexpr uint32_t kMostSingleIterations = 33;

// More iterations than any loop runs, and few enough that a guess's sums stay in range.
constexpr Range kIterations{0, Wide{1} << 62};

using States = std::vector<State>;

// A slot that each iteration adds a constant to.
struct Induction {
  uint32_t slot;
  Sum start;
  int64_t step;
};

// A slot that stays within a small range, such as the index of one of two buffers.
struct Cycle {
  uint32_t slot;
  Range range;
};

struct Guess {
  std::vector<Cycle> cycles;
  std::vector<Induction> inductions;
  std::vector<Sum> limits;    // each is non-negative at the start of any iteration
  bool has_doubling = false;  // some other slot starts as a constant, so unrolling may prove more
};

class Walker {
 public:
  Walker(const Outline& outline, std::span<const Given> givens, AllowedOffsets allowed_offsets)
      : outline_(outline),
        evaluator_(outline, givens),
        allowed_offsets_(allowed_offsets),
        arrivals_(outline.blocks.size()) {}

  std::optional<std::vector<GoalResult>> run() {
    arrivals_[0].push_back(evaluator_.start());
    pass_blocks(outline_.loops[0].blocks);
    return facts_.is_exhausted() ? std::nullopt : std::optional(std::move(results_));
  }

 private:
  // What a loop has added so far, so that a walk of it can be undone.
  struct Mark {
    size_t results;
    std::vector<size_t> exits;

    bool operator==(const Mark&) const = default;
  };

  void pass_blocks(std::span<const uint32_t> blocks) {
    for (const uint32_t index : blocks) {
      const Block& block = outline_.blocks[index];
      States states = take_arrivals(index, evaluator_.is_guessing ? 1 : kMostStates);
      if (block.loop == kNone) {
        pass_block(block, std::move(states));
        continue;
      }
      for (State& state : states) {
        pass_loop(outline_.loops[block.loop], std::move(state));
      }
    }
  }

  States take_arrivals(uint32_t block, size_t most) {
    const std::vector<uint32_t>& live = outline_.blocks[block].live;
    States states;
    for (State& state : std::exchange(arrivals_[block], {})) {
      const auto twin = std::ranges::find_if(states, [&](const State& other) {
        return std::ranges::all_of(live, [&](uint32_t slot) { return evaluator_.agree(slot, state, other); });
      });
      if (twin == states.end()) {
        states.push_back(std::move(state));
      } else {
        twin->path = facts_.common(twin->path, state.path);
      }
    }
    if (facts_.is_exhausted()) {
      return {};
    }
    return states.size() > most ? States{evaluator_.join(states, live)} : std::move(states);
  }

  void pass_block(const Block& block, States states) {
    for (const Step& step : block.steps) {
      for (size_t index = states.size(); index-- > 0 && !facts_.is_exhausted();) {
        if (step.operation == Operation::kAccess) {
          judge(step, states[index]);
        } else if (step.operation != Operation::kSelect || !step.steers || !split(step, states, index)) {
          evaluator_.run(step, states[index]);
        }
      }
    }
    for (const State& state : states) {
      for (const bool holds : {true, false}) {
        const uint32_t next = block.next[holds ? 0 : 1];
        if (Path path = state.path; next != kNone && evaluator_.assume(block.condition, holds, state, path)) {
          arrivals_[next].push_back({path, state.values});
          facts_.effort += 1 + state.values.size() / 256;
        }
      }
    }
  }

  // A trip count is often a max(), whose two cases must stay in separate states. Returns false if they were not split.
  bool split(const Step& select, States& states, size_t index) {
    State& state = states[index];
    Path first = state.path;
    Path second = state.path;
    if (evaluator_.is_guessing || states.size() >= kMostStates ||
        !evaluator_.assume(select.sources[2], true, state, first) ||
        !evaluator_.assume(select.sources[2], false, state, second) || first == second) {
      return false;
    }
    State other{second, state.values};
    state.path = first;
    evaluator_.copy(select.result, select.sources[0], state);
    evaluator_.copy(select.result, select.sources[1], other);
    states.push_back(std::move(other));
    return true;
  }

  void judge(const Step& access, State& state) {
    Path path = state.path;
    if (evaluator_.is_guessing || !evaluator_.assume(access.sources[1], true, state, path)) {
      return;
    }
    const std::optional<Reach> reach =
        evaluator_.reach_of(outline_.goals[access.index].access, access.sources[0], state);
    const std::optional<Range> allowed = reach ? allowed_offsets_(access.index, *reach) : std::nullopt;
    results_.push_back({access.index, reach && allowed && facts_.is_within_by_cases(path, reach->offset, *allowed)});
  }

  // Returns the states that start another iteration.
  States pass_iteration(const Loop& loop, State state) {
    pass_block(outline_.blocks[loop.blocks[0]], {std::move(state)});
    pass_blocks(std::span(loop.blocks).subspan(1));
    return std::exchange(arrivals_[loop.blocks[0]], {});
  }

  void pass_loop(const Loop& loop, State state) {
    for (uint32_t iteration = 0; iteration < kMostSingleIterations && !evaluator_.is_guessing; ++iteration) {
      // The first iteration may run before any test of the loop's condition, so induction is also tried from the
      // second.
      if (iteration < 2 && pass_all_iterations(loop, state)) {
        return;
      }
      const Mark before = mark(loop);
      States again = pass_iteration(loop, std::move(state));
      if (again.empty()) {
        return;
      }
      state = evaluator_.join(again, outline_.blocks[loop.blocks[0]].live);
      if (iteration > 0 && mark(loop).exits != before.exits) {  // threads leave at different iterations
        break;
      }
    }
    forget_carried(loop, state);
    pass_iteration(loop, std::move(state));
  }

  void forget_carried(const Loop& loop, State& state) {
    for (const uint32_t slot : loop.carried) {
      if (evaluator_.is_predicate(slot)) {
        evaluator_.forget(slot, state);
      } else {
        evaluator_.set(slot, Arithmetic(facts_, state.path, false).any({outline_.bits[slot], true}), state);
      }
    }
  }

  // Walks all iterations at once. Returns false, having added nothing, if the guess is wrong or unrolling may prove
  // more.
  bool pass_all_iterations(const Loop& loop, const State& state) {
    const Unknown iteration = facts_.add_unknown(kIterations);
    Guess guess = guess_at(loop, state, iteration);
    return !guess.limits.empty() &&
           (verify(loop, state, guess, iteration) ||
            (!std::exchange(guess.cycles, {}).empty() && verify(loop, state, guess, iteration)));
  }

  bool verify(const Loop& loop, State state, const Guess& guess, Unknown iteration) {
    for (const Sum& limit : guess.limits) {
      state.path = facts_.with(state.path, limit);
    }
    facts_.narrow(iteration,
                  {0, std::clamp(facts_.greatest(state.path, Sum::of(iteration)), kIterations.low, kIterations.high)});
    forget_carried(loop, state);
    for (const Cycle& own : guess.cycles) {
      evaluator_.set(own.slot, Sum::of(facts_.add_unknown(own.range)), state);
    }
    for (const Induction& own : guess.inductions) {
      evaluator_.set(own.slot, own.start + Sum::of(iteration) * own.step, state);
    }

    const Mark before = mark(loop);
    States again = pass_iteration(loop, std::move(state));
    const bool is_right = facts_.interval(Sum::of(iteration)).high < kIterations.high &&
                          std::ranges::all_of(again, [&](State& next) { return holds_again(guess, iteration, next); });
    const bool is_enough = std::ranges::all_of(std::span(results_).subspan(before.results), &GoalResult::is_allowed);
    if (!is_right || (!is_enough && guess.has_doubling)) {
      take_back(loop, before);
      return false;
    }
    return true;
  }

  bool holds_again(const Guess& guess, Unknown iteration, State& next) {
    const auto has_moved = [&](const Induction& own) {
      const Sum expected = own.start + (Sum::of(iteration) + 1) * own.step;
      return (evaluator_.sum_of({own.slot}, next) - expected).wrapped(outline_.bits[own.slot]) == 0;
    };
    const auto is_kept = [&](const Sum& limit) {
      return facts_.is_non_negative(next.path, limit + limit.factor_of(iteration));
    };
    const auto stays = [&](const Cycle& own) {
      const Sum value = evaluator_.sum_of({own.slot}, next).wrapped(outline_.bits[own.slot]);
      return value.is_modest() && facts_.is_within(next.path, value, own.range);
    };
    return std::ranges::all_of(guess.inductions, has_moved) && std::ranges::all_of(guess.cycles, stays) &&
           std::ranges::all_of(guess.limits, is_kept);
  }

  // Walks one iteration with an unknown, its drift, added to each carried slot. `iteration` is the newest unknown so
  // far.
  Guess guess_at(const Loop& loop, State state, Unknown iteration) {
    constexpr Range kDrift{INT32_MIN, INT32_MAX};
    const Path entry = state.path;
    std::vector<Induction> candidates;
    for (const uint32_t slot : loop.carried) {
      if (evaluator_.is_predicate(slot)) {
        evaluator_.forget(slot, state);
      } else if (state.is_set(slot)) {
        candidates.push_back({slot, evaluator_.sum_of({slot}, state), 0});
        evaluator_.set(slot, candidates.back().start + Sum::of(facts_.add_unknown(kDrift)), state);
      }
    }
    const Mark before = mark(loop);
    evaluator_.is_guessing = true;
    States again = pass_iteration(loop, std::move(state));
    State next = again.empty() ? State{} : evaluator_.join(again, loop.carried);
    evaluator_.is_guessing = false;
    take_back(loop, before);
    if (again.empty()) {
      return {};
    }

    Guess guess;
    std::vector<std::optional<int64_t>> steps;  // of the drifts
    for (Induction& own : candidates) {
      const Sum drift = Sum::of(iteration + 1 + static_cast<Unknown>(steps.size()));
      const Sum step = (evaluator_.sum_of({own.slot}, next) - own.start - drift).wrapped(outline_.bits[own.slot]);
      steps.push_back(step.is_constant() ? std::optional(step.constant) : std::nullopt);
      guess.has_doubling |= !step.is_constant() && own.start.is_constant();
      if (step.is_constant()) {
        guess.inductions.push_back({own.slot, std::move(own.start), step.constant});
      } else if (const std::optional<Range> range = cycle_from(own.start, step, drift, next.path)) {
        guess.cycles.push_back({own.slot, *range});
      }
    }
    for (Path path = next.path; path > entry; path = facts_.last_of(path).previous) {
      const std::optional<Sum> limit = limit_from(facts_.last_of(path), iteration, steps);
      if (limit && facts_.is_non_negative(entry, *limit - Sum::of(iteration) * limit->factor_of(iteration))) {
        guess.limits.push_back(*limit);
      }
    }
    return guess;
  }

  // For x = c - x, x = x ^ 1 and x = (x + 1) % c. The next value is start + drift + step.
  std::optional<Range> cycle_from(const Sum& start, const Sum& step, const Sum& drift, Path path) {
    constexpr Range kSmall{-(1 << 16), 1 << 16};
    const Sum next = start + drift + step;
    if (!start.is_constant() || !next.is_modest() || !kSmall.contains(facts_.interval(start))) {
      return std::nullopt;
    }
    Range range = facts_.range(path, (next + drift).is_constant() ? next + drift : next);
    if (!kSmall.contains(range) && Range{-1, 1}.contains(facts_.range(path, step))) {
      range = {0, 1};
    }
    return kSmall.contains(range) ? std::optional(Range{std::min<Wide>(range.low, start.constant),
                                                        std::max<Wide>(range.high, start.constant)})
                                  : std::nullopt;
  }

  // Restates a fact from the end of the previous iteration as an upper bound on `iteration`, if it gives one.
  static std::optional<Sum> limit_from(const Fact& fact, Unknown iteration,
                                       std::span<const std::optional<int64_t>> steps) {
    Sum limit(fact.sum.constant);
    for (const Term& term : fact.sum.terms) {
      const size_t drift = term.unknown - iteration - 1;
      if (term.unknown < iteration) {
        limit = limit + Sum::of(term.unknown) * term.factor;
      } else if (const std::optional<int64_t> step = drift < steps.size() ? steps[drift] : std::nullopt) {
        limit = limit + (Sum::of(iteration) - 1) * *step * term.factor;
      } else {
        return std::nullopt;
      }
    }
    if (fact.kind == Fact::Kind::kNonZero) {
      limit = limit * (limit.factor_of(iteration) < 0 ? 1 : -1) - 1;
    }
    return limit.factor_of(iteration) < 0 && limit.is_modest() ? std::optional(limit) : std::nullopt;
  }

  [[nodiscard]] Mark mark(const Loop& loop) const {
    Mark mark{results_.size(), {}};
    for (const uint32_t exit : loop.exits) {
      mark.exits.push_back(arrivals_[exit].size());
    }
    return mark;
  }

  void take_back(const Loop& loop, const Mark& mark) {
    results_.resize(mark.results);
    for (size_t index = 0; index < loop.exits.size(); ++index) {
      arrivals_[loop.exits[index]].resize(mark.exits[index]);
    }
  }

  const Outline& outline_;
  Evaluator evaluator_;
  Facts& facts_ = evaluator_.facts;
  AllowedOffsets allowed_offsets_;
  std::vector<States> arrivals_;  // by block
  std::vector<GoalResult> results_;
};

}  // namespace

std::optional<std::vector<GoalResult>> walk(const Outline& outline, std::span<const Given> givens,
                                            AllowedOffsets allowed_offsets) {
  return Walker(outline, givens, allowed_offsets).run();
}

}  // namespace belay::proofs
