// Matrix products.
#ifndef BELAY_MATMUL_HPP
#define BELAY_MATMUL_HPP

#include <cstdint>

#include "belay/matmul.h"
#include "belay/matrix.hpp"

namespace belay::inline v1 {

// Matrices of one shape, stacked: item i is the i-th of `count` equal blocks of the rows. It owns nothing.
class [[nodiscard]] MatrixBatch {
 public:
  MatrixBatch(MatrixView stack, uint64_t count) : batch_{stack.raw(), count, 0} {}

  // Transposes each item.
  MatrixBatch transpose() const {
    MatrixBatch changed = *this;
    changed.batch_.flags ^= BELAY_BATCH_TRANSPOSED;
    return changed;
  }

  uint64_t count() const { return batch_.count; }
  const belay_batch& raw() const { return batch_; }

 private:
  belay_batch batch_;
};

enum class ProductPrecision : belay_product_precision {
  kFull = BELAY_PRODUCT_FULL,
  kTf32 = BELAY_PRODUCT_TF32,
};

namespace detail {

inline belay_matmul_options matmul_options(double alpha, double beta, ProductPrecision precision) {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.alpha = alpha;
  options.beta = beta;
  options.precision = raw(precision);
  return options;
}

}  // namespace detail

inline Matrix matmul(const Stream& stream, MatrixView left, MatrixView right) {
  return detail::make<Matrix>(belay_matmul, stream.raw(), left.raw(), right.raw());
}

inline Matrix matmul(const Stream& stream, MatrixBatch left, MatrixBatch right) {
  return detail::make<Matrix>(belay_matmul_batch, stream.raw(), left.raw(), right.raw());
}

// target = alpha (left x right) + beta target
inline void matmul_into(const Stream& stream, MatrixView target, MatrixView left, MatrixView right, double alpha = 1,
                        double beta = 0, ProductPrecision precision = ProductPrecision::kFull) {
  const belay_matmul_options options = detail::matmul_options(alpha, beta, precision);
  check(belay_matmul_into(stream.raw(), target.raw(), left.raw(), right.raw(), &options));
}

inline void matmul_into(const Stream& stream, MatrixBatch target, MatrixBatch left, MatrixBatch right, double alpha = 1,
                        double beta = 0, ProductPrecision precision = ProductPrecision::kFull) {
  const belay_matmul_options options = detail::matmul_options(alpha, beta, precision);
  check(belay_matmul_batch_into(stream.raw(), target.raw(), left.raw(), right.raw(), &options));
}

inline Matrix matmul(const Stream& stream, MatrixView left, MatrixView right, ProductPrecision precision) {
  if (left.columns() != right.rows()) {
    return matmul(stream, left, right);  // Throws, before a product of the wrong size is allocated.
  }
  Matrix product = zeros(stream, left.type(), left.rows(), right.columns());
  matmul_into(stream, product, left, right, 1, 0, precision);
  return product;
}

}  // namespace belay::inline v1

#endif
