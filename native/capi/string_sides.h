#pragma once

#include "capi/handles.h"

namespace belay::capi {

// The handles that every comparison of strings has.
struct Sides {
  Sides(const OnStream& on, belay_string_set left_set, belay_string_set right_set)
      : left(on.resolve(left_set, "the left string set")), right(on.resolve(right_set, "the right string set")) {}

  Resolved<belay_string_set> left;
  Resolved<belay_string_set> right;
};

}  // namespace belay::capi
