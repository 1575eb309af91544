#include <algorithm>
#include <span>
#include <vector>

#include "similarity/cpu_levenshtein.h"
#include "similarity/engine.h"

namespace belay::similarity {
namespace {

constexpr size_t kPairsPerTask = 64 * kKiB;

// One left string against all right ones. The best score that each right token gets from this string is the same in
// every pair, so it is found once, and that direction then costs one lookup a token.
template <class Sink>
void score_left_string(const MongeElkanJob& job, uint32_t left, std::vector<float>& best, const Sink& sink) {
  if (sink.has_given_up()) {
    return;
  }
  const auto scores = job.token_scores.strided<const float>();
  const kernels::TokenList own = job.left.lists()[left];
  std::ranges::fill(best, 0.0F);
  for (const uint32_t token : std::span(own.tokens, own.count)) {
    const float* const row = scores.data + token * scores.row_stride;
    std::transform(best.begin(), best.end(), row, best.begin(),
                   [](float a, float b) { return kernels::greater(a, b); });
  }

  const kernels::TokenLists rights = job.right.lists();
  for (uint32_t right = 0; right < rights.count; ++right) {
    const kernels::TokenList other = rights[right];
    double right_sum = 0;
    for (const uint32_t token : std::span(other.tokens, other.count)) {
      right_sum += static_cast<double>(best[token]);
    }
    kernels::score_monge_elkan(sink, left, right, own.count, other.count, right_sum,
                               [&] { return kernels::sum_of_best(own, other, scores); });
  }
}

class CpuEngine final : public Engine {
 public:
  void run(Stream& stream, const LevenshteinJob& job) const override { run_on_cpu(stream, job); }

  void run(Stream& stream, const MongeElkanJob& job) const override {
    const auto score_piece = [&](size_t first, size_t count) {
      std::vector<float> best(job.token_scores.columns());
      for (auto left = static_cast<uint32_t>(first); left < first + count; ++left) {
        std::visit([&](const auto& sink) { score_left_string(job, left, best, sink); }, job.sink);
      }
    };
    stream.submit({job.left.read(), job.right.read(), job.token_scores.read(), job.output}, [&](Queue&) {
      stream.context().threads().for_each_piece(job.left.lists().count,
                                                divide_up(kPairsPerTask, job.right.lists().count), score_piece);
    });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::similarity
