// Runs an outline's steps symbolically, for all of a launch's threads at once: each value is a Sum of unknowns.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "user_kernels/checks/proofs/arithmetic.h"
#include "user_kernels/checks/proofs/facts.h"
#include "user_kernels/checks/proofs/outline.h"

namespace belay::proofs {

// The value of one Input in a launch: a number, the number of thread or block indices, or an array.
struct Given {
  enum class Kind : uint8_t { kNumber, kArray, kReadOnlyArray };

  Kind kind = Kind::kNumber;
  int64_t value = 0;  // for an array, its address modulo its alignment
  int64_t bytes = 0;
  int64_t alignment = 1;

  auto operator<=>(const Given&) const = default;
};

// The threads that have taken one path through the kernel so far.
struct State {
  Path path = 0;
  std::vector<uint32_t> values;  // by slot: an index of the evaluator's sums, or of its conditions

  [[nodiscard]] bool is_set(uint32_t slot) const { return values[slot] != 0; }
};

// Where an access may go.
struct Reach {
  int64_t bytes;  // of the array that its address was derived from, which allows that action
  Sum offset;     // in that array
  bool is_aligned;
};

class Evaluator {
 public:
  Evaluator(const Outline& outline, std::span<const Given> givens);

  [[nodiscard]] State start() const { return {0, std::vector<uint32_t>(outline_.bits.size(), kUnset)}; }

  // Any step but an access.
  void run(const Step& step, State& state);

  // Returns false if the condition cannot be so.
  bool assume(Source condition, bool holds, const State& state, Path& path);

  // Empty if the address is not that of an array, or the array does not allow the access.
  std::optional<Reach> reach_of(const checks::Access& goal, Source address, State& state);

  // These two are not for predicates.
  const Sum& sum_of(Source source, State& state);
  void set(uint32_t slot, Sum sum, State& state);

  void copy(uint32_t slot, Source source, State& state);
  void forget(uint32_t slot, State& state) const { state.values[slot] = kUnset; }
  [[nodiscard]] bool is_predicate(uint32_t slot) const { return outline_.bits[slot] == 1; }
  [[nodiscard]] bool agree(uint32_t slot, const State& left, const State& right) const;

  // One state for all of them, in which each of those slots has a range that covers its values.
  State join(std::span<State> states, std::span<const uint32_t> slots);

  Facts facts;
  bool is_guessing = false;

 private:
  // Indices of conditions_. As an index of sums_ too, kUnset is any value.
  enum : uint32_t { kUnset, kFalse, kTrue };

  struct Condition {
    Operation operation = Operation::kAny;
    Format format;
    uint32_t left = kUnset;  // sums or conditions
    uint32_t right = kUnset;
  };

  // Its address is alignment * unknown + residue.
  struct Array {
    ptx::Space space;
    bool is_generic;  // a second array, after the one with its address in its own space
    Given given;
  };

  struct Case {
    Path path;
    Sum sum;
  };

  Sum add_array(ptx::Space space, bool is_generic, const Given& given);
  Sum row_of(const Step& step, State& state);
  [[nodiscard]] Sum address_of(Unknown array) const;
  [[nodiscard]] std::optional<Unknown> array_in(const Sum& address) const;
  Sum converted(const Step& step, const Sum& address, State& state);
  Sum selected(const Step& step, State& state);
  Sum cover(std::span<const Case> cases, uint32_t bits, Path& path);
  uint32_t index_of(Source source, State& state);
  [[nodiscard]] uint32_t condition_of(Source source, const State& state) const;
  uint32_t evaluate_condition(const Step& step, State& state);
  bool assume(uint32_t condition, bool holds, Path& path, uint32_t depth);
  bool assume_not_both(uint32_t left, uint32_t right, Path& path, uint32_t depth);

  const Outline& outline_;
  std::span<const Given> givens_;
  std::map<Unknown, Array> arrays_;
  std::vector<Sum> inputs_;
  std::deque<Sum> sums_{1};
  std::vector<Condition> conditions_{3};
};

}  // namespace belay::proofs
