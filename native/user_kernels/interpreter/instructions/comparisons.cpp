// Comparing and selecting.
#include <compare>
#include <utility>

#include "user_kernels/interpreter/instructions/floats.h"

namespace belay::interpreter {
namespace {

// A comparison is the set of the outcomes for which it holds.
enum Outcome : uint32_t { kBelow = 1, kSame = 2, kAbove = 4, kUnordered = 8 };

constexpr std::pair<std::string_view, uint32_t> kComparisons[] = {
    {".eq", kSame},
    {".ne", kBelow | kAbove},
    {".lt .lo", kBelow},
    {".le .ls", kBelow | kSame},
    {".gt .hi", kAbove},
    {".ge .hs", kAbove | kSame},
    {".equ", kSame | kUnordered},
    {".neu", kBelow | kAbove | kUnordered},
    {".ltu", kBelow | kUnordered},
    {".leu", kBelow | kSame | kUnordered},
    {".gtu", kAbove | kUnordered},
    {".geu", kAbove | kSame | kUnordered},
    {".num", kBelow | kSame | kAbove},
    {".nan", kUnordered},
};

Outcome outcome_of(std::partial_ordering order) {
  if (order == std::partial_ordering::unordered) {
    return kUnordered;
  }
  return std::is_eq(order) ? kSame : (std::is_lt(order) ? kBelow : kAbove);
}

struct Comparison {
  Scalar type;
  FloatRules rules;
  uint32_t outcomes = 0;

  static Comparison take(Lowering& in, const Scalar& type) {
    for (const auto& [names, outcomes] : kComparisons) {
      if (in.accept(names)) {
        return {type, {.format = type.format, .flushes = in.accept(".ftz")}, outcomes};
      }
    }
    throw Unsupported{};
  }

  [[nodiscard]] bool holds(uint64_t a, uint64_t b) const {
    if (type.format != nullptr) {
      return (outcome_of(rules.decode(a) <=> rules.decode(b)) & outcomes) != 0;
    }
    const Outcome unequal = type.is_less(type.extend(a), type.extend(b)) ? kBelow : kAbove;
    return ((type.extend(a) == type.extend(b) ? kSame : unequal) & outcomes) != 0;
  }
};

// The optional last operand, a predicate that the result is combined with.
struct Combination {
  uint32_t table;  // bit 2 * result + predicate

  static Combination take(Lowering& in, std::vector<Row>& sources) {
    const std::string_view name = in.take(".and .or .xor");
    if (name.empty()) {
      return {0b1100};
    }
    sources.push_back(in.input(3, kPredicate));
    return {name == ".and" ? 0b1000U : (name == ".or" ? 0b1110U : 0b0110U)};
  }

  [[nodiscard]] uint64_t of(bool result, uint64_t predicate) const {
    return table >> ((result ? 2 : 0) + predicate % 2) & 1;
  }
};

// A second predicate gets the opposite result or, for a pair of halves, that of the upper ones.
void lower_set_predicate(Lowering& in) {
  const Scalar& type = in.type();
  const Comparison comparison = Comparison::take(in, type);
  std::vector<Row> sources = in.sources(std::array{type, type});
  const Combination combination = Combination::take(in, sources);
  const std::vector<Row> targets = in.output_pair(0);
  const Row first = targets.size() == 1 ? targets[0] : in.temporary();
  in.compute(first, sources,
             [=](uint64_t a, uint64_t b, uint64_t c) { return combination.of(comparison.holds(a, b), c); });
  if (targets.size() == 2) {
    in.compute(targets[1], sources, [=](uint64_t a, uint64_t b, uint64_t c) {
      return combination.of(
          type.count == 2 ? comparison.holds(a >> type.bits, b >> type.bits) : !comparison.holds(a, b), c);
    });
    in.copy(targets[0], first);
  }
}

// True is all ones, or 1.0.
void lower_set(Lowering& in) {
  const Scalar& result = in.type();
  const Scalar& type = in.type();
  const Comparison comparison = Comparison::take(in, type);
  std::vector<Row> sources = in.sources(std::array{type, type});
  const Combination combination = Combination::take(in, sources);
  const uint64_t truth =
      result.format != nullptr ? result.format->encode(1) : ~uint64_t{0} >> (type.count == 2 ? 48 : 0);
  in.compute(in.output(0), sources, [=](uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t low = truth * combination.of(comparison.holds(a, b), c);
    return type.count == 1 ? low : low | truth * combination.of(comparison.holds(a >> 16, b >> 16), c) << 16;
  });
}

void lower_select(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type, kPredicate}, [](uint64_t a, uint64_t b, uint64_t c) { return c % 2 != 0 ? a : b; });
}

void lower_select_by_sign(Lowering& in) {
  const Scalar& type = in.type();
  const Scalar& tested = in.type();
  const Comparison at_least{tested, {.format = tested.format, .flushes = in.accept(".ftz")}, kAbove | kSame};
  in.compute({type, type, tested}, [=](uint64_t a, uint64_t b, uint64_t c) { return at_least.holds(c, 0) ? a : b; });
}

constexpr Opcode kComparisonOpcodes[] = {
    {"setp", lower_set_predicate}, {"set", lower_set}, {"selp", lower_select}, {"slct", lower_select_by_sign}};

}  // namespace

std::span<const Opcode> comparison_opcodes() { return kComparisonOpcodes; }

}  // namespace belay::interpreter
