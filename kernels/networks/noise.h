#pragma once

#include "kernels/common/random.h"

namespace belay::kernels {

// Normal noise that is added to a weight with probability `rate`.
struct Noise {
  float rate;
  float deviation;

  // A normal draw in f32 leaves the low half of the second word unused.
  [[nodiscard]] BELAY_SHARED float added_to(float weight, RandomBits bits) const {
    return unit_uniform<float>(bits.second << 32) < rate ? weight + deviation * standard_normal<float>(bits) : weight;
  }
};

}  // namespace belay::kernels
