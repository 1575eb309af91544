#include "user_kernels/checks/proofs/evaluator.h"

#include <algorithm>
#include <utility>

namespace belay::proofs {
namespace {

constexpr uint32_t kDeepestCondition = 64;
constexpr size_t kMostTerms = 24;  // which keeps a long sum of loaded values from taking quadratic time
constexpr uint32_t kDeepestChoice = 4;

}  // namespace

Evaluator::Evaluator(const Outline& outline, std::span<const Given> givens) : outline_(outline), givens_(givens) {
  Path none = 0;
  for (const Input& input : outline.inputs) {
    const Given& given = givens[inputs_.size()];
    if (input.kind == Input::Kind::kVariable) {
      inputs_.push_back(add_array(input.space, false, given));
      add_array(input.space, true, given);
    } else if (input.kind == Input::Kind::kParameter && given.kind != Given::Kind::kNumber) {
      inputs_.push_back(add_array(ptx::Space::kGlobal, false, given));
    } else if (input.kind == Input::Kind::kThread || input.kind == Input::Kind::kBlock ||
               input.kind == Input::Kind::kLane) {
      inputs_.push_back(Arithmetic(facts, none, false).within({0, given.value - 1}));
    } else {
      inputs_.emplace_back(given.value);
    }
  }
}

// A global or generic address is never 0. An address in any other space may be 0, and is at most 2^30.
Sum Evaluator::add_array(ptx::Space space, bool is_generic, const Given& given) {
  const bool is_wide = is_generic || space == ptx::Space::kGlobal;
  const Unknown array = facts.add_unknown({is_wide ? 1 : 0, (Wide{1} << (is_wide ? 62 : 30)) / given.alignment});
  arrays_.emplace(array, Array{space, is_generic, given});
  return address_of(array);
}

Sum Evaluator::address_of(Unknown array) const {
  const Given& given = arrays_.at(array).given;
  return Sum::of(array) * given.alignment + given.value;
}

std::optional<Unknown> Evaluator::array_in(const Sum& address) const {
  const auto is_array = [&](const Term& term) { return arrays_.contains(term.unknown); };
  const auto term = std::ranges::find_if(address.terms, is_array);
  if (std::ranges::count_if(address.terms, is_array) != 1 ||
      term->factor != arrays_.at(term->unknown).given.alignment) {
    return std::nullopt;
  }
  return term->unknown;
}

// The load's own goal, or else its run-time check, ensures that it reads within the table.
Sum Evaluator::row_of(const Step& step, State& state) {
  const std::optional<Unknown> table = array_in(sum_of(step.sources[0], state));
  const Given& rows = givens_[step.index];
  return table && table == array_in(sum_of(step.sources[1], state)) && rows.kind != Given::Kind::kNumber
             ? add_array(ptx::Space::kGlobal, false, rows)
             : Arithmetic(facts, state.path, is_guessing).any({});
}

uint32_t Evaluator::index_of(Source source, State& state) {
  if (source.slot == kNone) {
    sums_.emplace_back(source.number);
  } else if (is_predicate(source.slot) || state.values[source.slot] == kUnset) {
    sums_.push_back(Arithmetic(facts, state.path, is_guessing).any({}));
  } else {
    return state.values[source.slot];
  }
  return static_cast<uint32_t>(sums_.size() - 1);
}

const Sum& Evaluator::sum_of(Source source, State& state) { return sums_[index_of(source, state)]; }

void Evaluator::set(uint32_t slot, Sum sum, State& state) {
  if (sum.terms.size() > kMostTerms) {
    sum = Arithmetic(facts, state.path, is_guessing).any({outline_.bits[slot], true});
  }
  state.values[slot] = static_cast<uint32_t>(sums_.size());
  sums_.push_back(std::move(sum));
}

void Evaluator::copy(uint32_t slot, Source source, State& state) {
  state.values[slot] = is_predicate(slot) ? condition_of(source, state) : index_of(source, state);
}

uint32_t Evaluator::condition_of(Source source, const State& state) const {
  if (source.slot == kNone) {
    return source.number != 0 ? kTrue : kFalse;
  }
  return is_predicate(source.slot) ? state.values[source.slot] : uint32_t{kUnset};
}

void Evaluator::run(const Step& step, State& state) {
  ++facts.effort;
  if (step.operation == Operation::kMove) {
    copy(step.result, step.sources[0], state);
    return;
  }
  if (is_predicate(step.result)) {
    state.values[step.result] = evaluate_condition(step, state);
    return;
  }
  Arithmetic arithmetic(facts, state.path, is_guessing);
  switch (step.operation) {
    case Operation::kAny:
      return set(step.result, arithmetic.any(step.format), state);
    case Operation::kInput:
      return set(step.result, inputs_[step.index], state);
    case Operation::kRow:
      return set(step.result, row_of(step, state), state);
    case Operation::kToGeneric:
    case Operation::kFromGeneric:
      return set(step.result, converted(step, sum_of(step.sources[0], state), state), state);
    case Operation::kSelect:
      return set(step.result, selected(step, state), state);
    default:
      const Sum& left = sum_of(step.sources[0], state);
      return set(step.result, arithmetic.apply(step.operation, step.format, left, sum_of(step.sources[1], state)),
                 state);
  }
}

// Global addresses are generic as they are. Another space's are converted only within their array.
Sum Evaluator::converted(const Step& step, const Sum& address, State& state) {
  const auto space = static_cast<ptx::Space>(step.index);
  const bool is_generic = step.operation == Operation::kFromGeneric;
  if (const std::optional<Unknown> array = array_in(address); array && arrays_.at(*array).space == space) {
    if (space == ptx::Space::kGlobal) {
      return address;
    }
    const Sum offset = address - address_of(*array);
    if (arrays_.at(*array).is_generic == is_generic && offset.is_modest() &&
        (is_guessing || facts.is_within(state.path, offset, {0, arrays_.at(*array).given.bytes}))) {
      return address_of(is_generic ? *array - 1 : *array + 1) + offset;
    }
  }
  return address == 0 && space == ptx::Space::kGlobal ? 0 : Arithmetic(facts, state.path, is_guessing).any({});
}

Sum Evaluator::selected(const Step& step, State& state) {
  std::vector<Case> cases;
  for (const bool holds : {true, false}) {
    if (Path path = state.path; assume(step.sources[2], holds, state, path)) {
      cases.push_back({path, sum_of(step.sources[holds ? 0 : 1], state)});
    }
  }
  return cover(cases, step.format.bits, state.path);
}

// The terms that all the cases have are kept, and one new unknown covers the rest of each.
Sum Evaluator::cover(std::span<const Case> cases, uint32_t bits, Path& path) {
  if (cases.size() <= 1) {
    return cases.empty() ? 0 : cases[0].sum;
  }
  Arithmetic arithmetic(facts, path, is_guessing);
  Sum shared;
  for (const Term& term : cases[0].sum.terms) {
    if (std::ranges::all_of(cases, [&](const Case& own) { return own.sum.factor_of(term.unknown) == term.factor; })) {
      shared.terms.push_back(term);
    }
  }
  constexpr uint32_t kMostZeros = 5;
  Range range{Wide{1} << 126, -(Wide{1} << 126)};
  uint32_t zeros = kMostZeros;
  for (const Case& own : cases) {
    const Sum own_rest = (own.sum - shared).wrapped(bits);
    if (!own_rest.is_modest()) {
      return arithmetic.any({bits, true});
    }
    const Range own_range = is_guessing ? facts.interval(own_rest) : facts.range(own.path, own_rest);
    if (own_range.low <= own_range.high) {
      range = {std::min(range.low, own_range.low), std::max(range.high, own_range.high)};
      zeros = std::min(zeros, own_rest.trailing_zeros());
    }
  }
  const Sum rest = arithmetic.within({range.low >> zeros, range.high >> zeros}) * (int64_t{1} << zeros);
  constexpr Range kExact{-(Wide{1} << 60), Wide{1} << 60};
  if (!is_guessing && !rest.is_constant() && kExact.contains(range)) {
    std::vector<Path> ends;
    for (const Case& own : cases) {
      const Sum difference = rest - (own.sum - shared).wrapped(bits);
      ends.push_back(facts.with(facts.with(own.path, difference), difference * -1));
    }
    path = facts.with_choice(path, std::move(ends));
  }
  return shared + rest;
}

bool Evaluator::agree(uint32_t slot, const State& left, const State& right) const {
  const uint32_t first = left.values[slot];
  const uint32_t second = right.values[slot];
  return first == second ||
         (!is_predicate(slot) && first != kUnset && second != kUnset && sums_[first] == sums_[second]);
}

State Evaluator::join(std::span<State> states, std::span<const uint32_t> slots) {
  State joined = states[0];
  for (const State& state : states) {
    joined.path = facts.common(joined.path, state.path);
  }
  for (const uint32_t slot : slots) {
    if (std::ranges::all_of(states, [&](const State& state) { return agree(slot, state, states[0]); })) {
      continue;
    }
    if (is_predicate(slot)) {
      forget(slot, joined);
      continue;
    }
    std::vector<Case> cases;
    for (State& state : states) {
      cases.push_back({state.path, sum_of({slot}, state)});
    }
    set(slot, cover(cases, outline_.bits[slot], joined.path), joined);
  }
  return joined;
}

// What is already decided becomes a constant, so that `a && true` is `a`.
uint32_t Evaluator::evaluate_condition(const Step& step, State& state) {
  Condition condition{step.operation, step.format};
  if (step.operation == Operation::kLess || step.operation == Operation::kEqual) {
    condition.left = index_of(step.sources[0], state);
    condition.right = index_of(step.sources[1], state);
  } else if (step.operation == Operation::kNot) {
    condition.left = condition_of(step.sources[0], state);
  } else if (step.operation == Operation::kBoth) {
    std::tie(condition.left, condition.right) =
        std::minmax({condition_of(step.sources[0], state), condition_of(step.sources[1], state)});
    if (condition.left == kTrue || condition.right == kTrue) {
      return condition.left == kTrue ? condition.right : condition.left;
    }
  } else {
    return kUnset;
  }
  const auto index = static_cast<uint32_t>(conditions_.size());
  conditions_.push_back(condition);
  const bool is_comparison = step.operation == Operation::kLess || step.operation == Operation::kEqual;
  const bool is_decided = is_comparison
                              ? sums_[condition.left].is_constant() && sums_[condition.right].is_constant()
                              : condition.left == kFalse || condition.left == kTrue || condition.right == kFalse;
  for (const bool holds : {true, false}) {
    if (Path path = 0; is_decided && !assume(index, holds, path, 0)) {
      return holds ? kFalse : kTrue;
    }
  }
  return index;
}

bool Evaluator::assume(Source condition, bool holds, const State& state, Path& path) {
  return assume(condition_of(condition, state), holds, path, 0);
}

bool Evaluator::assume(uint32_t condition, bool holds, Path& path, uint32_t depth) {
  if (condition == kTrue || condition == kFalse) {
    return (condition == kTrue) == holds;
  }
  const auto [operation, format, left, right] = conditions_[condition];
  Arithmetic arithmetic(facts, path, is_guessing);
  switch (depth < kDeepestCondition && !facts.is_exhausted() ? operation : Operation::kAny) {
    case Operation::kLess:
      return arithmetic.assume_less(sums_[left], sums_[right], format, holds);
    case Operation::kEqual:
      return arithmetic.assume_equal(sums_[left], sums_[right], format.bits, holds);
    case Operation::kNot:
      return assume(left, !holds, path, depth + 1);
    case Operation::kBoth:
      ++facts.effort;
      return holds ? assume(left, true, path, depth + 1) && assume(right, true, path, depth + 1)
                   : assume_not_both(left, right, path, depth + 1);
    default:
      return true;
  }
}

bool Evaluator::assume_not_both(uint32_t left, uint32_t right, Path& path, uint32_t depth) {
  Path first = path;
  Path second = path;
  if (is_guessing || depth > kDeepestChoice) {
    return true;
  }
  const bool can_be_first = assume(left, false, first, depth);
  const bool can_be_second = assume(right, false, second, depth);
  if (!can_be_first || !can_be_second) {
    path = can_be_first ? first : second;
  } else if (first != path && second != path) {
    path = facts.with_choice(path, {first, second});
  }
  return can_be_first || can_be_second;
}

std::optional<Reach> Evaluator::reach_of(const checks::Access& goal, Source address, State& state) {
  const Sum sum = sum_of(address, state).wrapped(checks::address_bits(goal.space));
  const std::optional<Unknown> index = array_in(sum);
  if (!index) {
    return std::nullopt;
  }
  const Array& array = arrays_.at(*index);
  const bool is_in_its_space = goal.space == ptx::Space::kGeneric
                                   ? array.is_generic || array.space == ptx::Space::kGlobal
                                   : !array.is_generic && array.space == goal.space;
  const bool is_allowed = checks::permits(checks::public_space(array.space), goal.action) &&
                          (goal.action == checks::Action::kRead || array.given.kind == Given::Kind::kArray);
  Sum offset = sum - address_of(*index);
  if (!is_in_its_space || !is_allowed || !goal.accepts(array.space) || !offset.is_modest()) {
    return std::nullopt;
  }
  return Reach{array.given.bytes, std::move(offset), uint64_t{1} << sum.trailing_zeros() >= goal.alignment};
}

}  // namespace belay::proofs
