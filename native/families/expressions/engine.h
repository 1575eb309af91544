// What a back end does for expressions. Everything that reaches it has been validated, and has a target that is not
// empty.
#pragma once

#include <algorithm>

#include "backends/engine.h"
#include "belay/reduction.h"
#include "families/expressions/plan.h"
#include "kernels/expressions/reducers.h"

namespace belay::expressions {

// The plan's elements form `lines` lines of `length` values: one after another, or side by side as its columns. They
// are of f32 or f64, or of i64 or u64 if the reducer takes integers.
struct Reduction {
  Plan plan;
  belay_reduction kind;
  bool is_down_columns;
  uint64_t lines;
  uint64_t length;
  uint64_t segment_length;  // a line is cut into segments, and each gives a partial state
  View result;              // contiguous, with an element for each line

  [[nodiscard]] uint64_t segments() const { return std::max<uint64_t>(divide_up(length, segment_length), 1); }
};

// Calls visit(zero of the values' type, default reducer, its name).
template <class Visitor>
void with_reducer(const Reduction& reduction, const Visitor& visit) {
  with_one_of<float, double, int64_t, uint64_t>(reduction.plan.type(), [&]<class T>(T zero) {
#define BELAY_CASE(constant, Reducer, takes_integers)          \
  if constexpr ((takes_integers) || kernels::kIsFloating<T>) { \
    if (reduction.kind == BELAY_REDUCE_##constant) {           \
      visit(zero, kernels::Reducer<T>{}, #Reducer);            \
    }                                                          \
  }
    BELAY_REDUCERS(BELAY_CASE)
#undef BELAY_CASE
  });
}

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  // The target has the plan's shape and contiguous rows. An input that overlaps it is exactly the same elements.
  virtual void assign(Work& work, const View& target, Plan plan) const = 0;

  // Computes each row's softmax in one pass, or returns false. The target is contiguous, and the plan has the target's
  // compute type.
  [[nodiscard]] virtual bool fuse_softmax(Work& /*work*/, const View& /*target*/, const Plan& /*plan*/) const {
    return false;
  }

  [[nodiscard]] virtual uint64_t shortest_segment(bool is_down_columns) const = 0;
  virtual void reduce(Work& work, const Reduction& reduction) const = 0;
};

}  // namespace belay::expressions
