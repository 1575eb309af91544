#include "families/matrices/matmul.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "families/matrices/copy.h"
#include "families/matrices/engine.h"
#include "families/matrices/tiled_product.h"

namespace belay::matrices {
namespace {

// Returns how many products there are.
uint64_t require_operands(const Batch& left, const Batch& right) {
  require_floating_pair(left.stack(), right.stack());
  if (left.columns() != right.rows()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; the left's columns ({}) must equal the right's rows ({})",
         left.shape(), right.shape(), left.columns(), right.rows());
  }
  if (left.count() != right.count() && left.count() != 1 && right.count() != 1) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; their counts must be equal, or 1", left.shape(),
         right.shape());
  }
  return std::max(left.count(), right.count());
}

// What the back end will multiply by, so that "is it 0?" has one answer everywhere.
double rounded_for(ElementType type, double scalar) {
  return with_floating(type.compute_type(), [&]<class T>(T) { return static_cast<double>(static_cast<T>(scalar)); });
}

void multiply(Work& work, const Batch& target, const Batch& left, const Batch& right, ProductOptions options,
              bool is_batched) {
  const View& stack = target.stack();
  if (stack.empty()) {
    return;
  }
  const auto apart = [&](const Batch& operand) {
    return stack.may_overlap(operand.stack()) ? operand.in(snapshot(work, operand.stack())) : operand;
  };
  // As in BLAS, a product that is scaled by 0 is not computed, so its NaNs do not count.
  const double alpha = left.columns() == 0 ? 0 : rounded_for(stack.type(), options.alpha);
  Product product{target,       apart(left),
                  apart(right), alpha == 0 ? 0 : left.columns(),
                  alpha,        rounded_for(stack.type(), options.beta),
                  is_batched,   options.precision == BELAY_PRODUCT_TF32};
  if (!target.has_contiguous_rows()) {
    product.target = target.transposed();
    product.left = std::exchange(product.right, product.left.transposed()).transposed();
  }
  if (const auto& engine = engine_for<Engine>(work); engine.takes_whole(work, product)) {
    engine.multiply(work, product);
  } else {
    multiply_in_tiles(work, product);
  }
}

View multiply_into_new(Work& work, const Batch& left, const Batch& right, bool is_batched) {
  const uint64_t count = require_operands(left, right);
  if (left.rows() > limits::kArrayBytes / count) {
    fail(BELAY_ERROR_LIMIT, "{} products of {} rows are more than one array can hold", count, left.rows());
  }
  View stack =
      View::allocate(work.stream(), left.stack().type(), count * left.rows(), right.columns(), purposes::kMatrix);
  multiply(work, Batch(stack, count, false), left, right, {}, is_batched);
  return stack;
}

void multiply_into(Work& work, const Batch& target, const Batch& left, const Batch& right, ProductOptions options,
                   bool is_batched) {
  const uint64_t count = require_operands(left, right);
  const ElementType type = left.stack().type();
  if (target.stack().type() != type.compute_type()) {
    require_same_type("the target", target.stack(), "the product", left.stack());
  }
  require_precision(options.precision, type);
  if (target.rows() != left.rows() || target.columns() != right.columns() || target.count() != count) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}, so the product is {}{}x{}, but the target is {}", left.shape(),
         right.shape(), count == 1 ? "" : format_text("{} of ", count), left.rows(), right.columns(), target.shape());
  }
  multiply(work, target, left, right, options, is_batched);
}

}  // namespace

void require_precision(belay_product_precision precision, ElementType type) {
  if (precision != BELAY_PRODUCT_FULL && precision != BELAY_PRODUCT_TF32) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a product precision", precision);
  }
  if (precision == BELAY_PRODUCT_TF32 && type.code() != BELAY_F32) {
    fail(BELAY_ERROR_TYPE, "left and right hold {}, but TF32 is only for f32", type.name());
  }
}

View matmul(Work& work, const View& left, const View& right) {
  return multiply_into_new(work, Batch(left), Batch(right), false);
}

void matmul_into(Work& work, const View& target, const View& left, const View& right, ProductOptions options) {
  multiply_into(work, Batch(target), Batch(left), Batch(right), options, false);
}

View matmul(Work& work, const Batch& left, const Batch& right) { return multiply_into_new(work, left, right, true); }

void matmul_into(Work& work, const Batch& target, const Batch& left, const Batch& right, ProductOptions options) {
  multiply_into(work, target, left, right, options, true);
}

}  // namespace belay::matrices
