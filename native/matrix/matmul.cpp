#include "matrix/matmul.h"

#include "core/error.h"
#include "matrix/copy.h"
#include "matrix/engine.h"

namespace belay::matrix {
namespace {

void require_operands(const View& left, const View& right) {
  require_same_type("left", left, "right", right);
  if (!left.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "left and right hold {}, but a product needs f32 or f64", left.type().name());
  }
  if (left.columns() != right.rows()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; the left's columns ({}) must equal the right's rows ({})",
         left.shape(), right.shape(), left.columns(), right.rows());
  }
}

void multiply(Stream& stream, Product product) {
  if (product.target.empty()) {
    return;
  }
  if (!product.target.has_contiguous_rows()) {
    product = {product.target.transposed(), product.right.transposed(), product.left.transposed(), product.alpha,
               product.beta};
  }
  engine_for(stream).multiply(stream, product);
}

// What the back end will multiply by, so that "is it 0?" has one answer everywhere.
double rounded_for(ElementType type, double scalar) {
  return type.code() == BELAY_F32 ? static_cast<double>(static_cast<float>(scalar)) : scalar;
}

}  // namespace

View matmul(Stream& stream, const View& left, const View& right) {
  require_operands(left, right);
  View product = View::allocate(stream, left.type(), left.rows(), right.columns(), Purpose::kMatrix);
  multiply(stream, {product, left, right, 1, 0});
  return product;
}

void matmul_into(Stream& stream, const View& target, const View& left, const View& right, double alpha, double beta) {
  require_operands(left, right);
  require_same_type("the target", target, "the product", left);
  if (target.rows() != left.rows() || target.columns() != right.columns()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}, so the product is {}x{}, but the target is {}", left.shape(),
         right.shape(), left.rows(), right.columns(), target.shape());
  }
  alpha = rounded_for(target.type(), alpha);
  beta = rounded_for(target.type(), beta);

  // As in BLAS, a product that is scaled by 0 is not computed, so its NaNs do not count.
  const uint64_t depth = alpha == 0 ? 0 : left.columns();
  const auto apart = [&](const View& operand) {
    return target.may_overlap(operand) ? snapshot(stream, operand) : operand;
  };
  multiply(stream, {target, apart(left.slice_columns(0, depth)), apart(right.slice_rows(0, depth)),
                    depth == 0 ? 0 : alpha, beta});
}

}  // namespace belay::matrix
