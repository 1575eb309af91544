// A thread owns one right string, and its block walks a run of left strings together. The few table rows of a left
// string's tokens then stay in L1 while the block gathers from them, which is what bounds the speed.
#include "kernels/monge_elkan.h"

namespace belay::kernels {

template <class Sink>
__global__ void __launch_bounds__(kMongeElkanThreads) monge_elkan(const MongeElkanArguments<Sink> arguments) {
  const u32 blocks_across = (arguments.right.count + kMongeElkanThreads - 1) / kMongeElkanThreads;
  const u32 right = blockIdx.x % blocks_across * kMongeElkanThreads + threadIdx.x;
  if (right >= arguments.right.count || arguments.sink.has_given_up()) {
    return;
  }
  const TokenList right_tokens = arguments.right[right];
  const auto from_left = [&](u32 own, u32 other) { return __ldg(&arguments.token_scores(own, other)); };
  const auto from_right = [&](u32 own, u32 other) { return from_left(other, own); };

  const u32 first = blockIdx.x / blocks_across * arguments.lefts_per_block;
  const u32 end = lesser(first + arguments.lefts_per_block, arguments.left.count);
  for (u32 left = first; left < end; ++left) {
    const TokenList left_tokens = arguments.left[left];
    score_monge_elkan(arguments.sink, left, right, left_tokens.count, right_tokens.count,
                      sum_of_best(right_tokens, left_tokens, from_right),
                      [&] { return sum_of_best(left_tokens, right_tokens, from_left); });
  }
}

}  // namespace belay::kernels
