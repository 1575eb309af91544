// The loop of a naive product kernel, as plain C++ on one thread.
#include <cstddef>
#include <vector>

#include "baselines/baselines.h"
#include "support/data.h"

namespace baselines {
namespace {

[[gnu::noinline]] void multiply(const float* left, const float* right, float* product, size_t n) {
  for (size_t row = 0; row < n; ++row) {
    for (size_t column = 0; column < n; ++column) {
      float sum = 0;
      for (size_t k = 0; k < n; ++k) {
        sum += left[row * n + k] * right[k * n + column];
      }
      product[row * n + column] = sum;
    }
  }
}

}  // namespace

double scalar_product(const Timing& timing) {
  constexpr size_t kSize = 256;
  const std::vector<float> left(kSize * kSize, 2);
  const std::vector<float> right(kSize * kSize, 3);
  std::vector<float> product(kSize * kSize);
  const double rate = calls_per_second(timing, [&] { multiply(left.data(), right.data(), product.data(), kSize); });
  require(product == std::vector<float>(kSize * kSize, 6 * kSize), "the product differs");
  return 1e3 / rate;
}

}  // namespace baselines
