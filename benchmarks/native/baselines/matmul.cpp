// Square products by cuBLAS in its default maths mode, which for float is IEEE arithmetic and not TF32.

#include <cmath>
#include <cstddef>
#include <limits>

#include "baselines/baselines.h"
#include "support/cuda.h"
#include "support/data.h"

namespace baselines {
namespace {

// Both as in Matmul.java.
constexpr int kSize = 4096;
constexpr int kProductsPerWait = 8;

template <class T>
double teraflops(const Timing& timing) {
  constexpr std::size_t kElements = std::size_t{kSize} * kSize;
  Random random = seeded_random();
  const std::vector<T> left = uniform<T>(random, kElements);
  const std::vector<T> right = uniform<T>(random, kElements);

  const Stream stream;
  const Blas blas(stream);
  const DeviceArray<T> a(stream, left);
  const DeviceArray<T> b(stream, right);
  const DeviceArray<T> c(kElements);
  const double rate = calls_per_second(timing, [&] {
    for (int i = 0; i < kProductsPerWait; ++i) {
      blas.gemm(c.get(), a.get(), b.get(), kSize, kSize, kSize);
    }
    stream.wait();
  });

  // Freivalds' check, that C v equals A (B v), sees every element in quadratic time. Products.java gives the tolerance.
  const std::vector<double> probe = uniform<double>(random, kSize);
  const double tolerance = 4 * static_cast<double>(std::numeric_limits<T>::epsilon()) * std::pow(kSize, 1.5);
  require_close("product x probe", times(c.to_vector(stream), probe), times(left, times(right, probe)), tolerance);

  return rate * kProductsPerWait * 2 * std::pow(kSize, 3) / 1e12;
}

}  // namespace

double matmul_f32(const Timing& timing) { return teraflops<float>(timing); }
double matmul_f64(const Timing& timing) { return teraflops<double>(timing); }

}  // namespace baselines
