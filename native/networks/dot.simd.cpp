#include "networks/dot.h"

#include <hwy/highway.h>

namespace belay::networks::BELAY_ISA {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

float dot(const float* a, const float* b, size_t count) {
  const hn::ScalableTag<float> floats;
  const size_t lanes = hn::Lanes(floats);
  const auto add_product = [&](auto sum, size_t at) {
    return hn::MulAdd(hn::LoadU(floats, a + at), hn::LoadU(floats, b + at), sum);
  };

  // Two sums, so that each multiply-add need not wait for the one before.
  auto even = hn::Zero(floats);
  auto odd = hn::Zero(floats);
  size_t at = 0;
  for (; at + 2 * lanes <= count; at += 2 * lanes) {
    even = add_product(even, at);
    odd = add_product(odd, at + lanes);
  }
  if (at + lanes <= count) {
    even = add_product(even, at);
    at += lanes;
  }
  float sum = hn::GetLane(hn::SumOfLanes(floats, hn::Add(even, odd)));
  for (; at < count; ++at) {
    sum += a[at] * b[at];
  }
  return sum;
}

}  // namespace

const DotFunctions dot_functions{dot};

}  // namespace belay::networks::BELAY_ISA
