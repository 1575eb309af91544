// What a back end does for expressions. Everything that reaches it has been validated, and has a target that is not
// empty.
#pragma once

#include <vector>

#include "backends/engine.h"
#include "base/error.h"
#include "belay/reduction.h"
#include "families/expressions/plan.h"
#include "kernels/expressions/reducers.h"

namespace belay::expressions {

// The plan's elements form `lines` lines of `length` values: one after another, or side by side as its columns.
struct Reduction {
  Plan plan;
  belay_reduction kind;
  bool is_down_columns;
  uint64_t lines;
  uint64_t length;
  View result;  // contiguous, with an element for each line
};

// Calls visit(reducer, name) with a default reducer of that kind. Refuses an unknown kind.
template <class T, class Visitor>
decltype(auto) with_reducer(belay_reduction kind, const Visitor& visit) {
  switch (kind) {
#define BELAY_CASE(constant, Reducer) \
  case BELAY_REDUCE_##constant:       \
    return visit(kernels::Reducer<T>{}, #Reducer);
    BELAY_REDUCERS(BELAY_CASE)
#undef BELAY_CASE
    default:
      fail(BELAY_ERROR_ARGUMENT, "{} is not a reduction", kind);
  }
}

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  // The target has the plan's shape and contiguous rows. An input that overlaps it is the very same elements.
  virtual void assign(Work& work, const View& target, Plan plan) const = 0;

  virtual void reduce(Work& work, Reduction reduction) const = 0;
};

}  // namespace belay::expressions
