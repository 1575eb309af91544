#pragma once

#include "belay/matmul.h"
#include "core/view.h"
#include "families/matrices/batch.h"

namespace belay::matrices {

// target = alpha (left x right) + beta target. The target may overlap the operands, and is not read if beta is 0.
struct ProductOptions {
  double alpha = 1;
  double beta = 0;
  belay_product_precision precision = BELAY_PRODUCT_FULL;
};

// Refuses one that is unknown, or not for operands of that type.
void require_precision(belay_product_precision precision, ElementType type);

View matmul(Work& work, const View& left, const View& right);
void matmul_into(Work& work, const View& target, const View& left, const View& right, ProductOptions options);

// The result is the stack of the products.
View matmul(Work& work, const Batch& left, const Batch& right);
void matmul_into(Work& work, const Batch& target, const Batch& left, const Batch& right, ProductOptions options);

}  // namespace belay::matrices
