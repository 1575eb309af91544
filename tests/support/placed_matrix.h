// A matrix on the device behind each kind of view, for testing that an operation honours strides and transposition.
#pragma once

#include <belay.h>

#include "support/arrays.h"

namespace belay::test {

struct Placement {
  const char* name;
  bool sliced;
  bool transposed;
};

inline constexpr Placement kPlacements[] = {{"whole", false, false},
                                            {"transposed", false, true},
                                            {"sliced", true, false},
                                            {"sliced and transposed", true, true}};

class PlacedMatrix {
 public:
  // view() then shows `values`. A slice has odd margins on all sides, so its rows are not aligned.
  PlacedMatrix(belay_stream stream, belay_type type, const Matrix& values, const Placement& placement);

  belay_view view() const { return view_; }

  // What view() now shows, read without it. Fails the test if anything in the margins has changed.
  Matrix contents() const;

 private:
  bool transposed_;
  Rectangle inner_;
  Matrix initial_;  // the whole matrix, margins included
  belay_view whole_{};
  belay_view view_{};
};

}  // namespace belay::test
