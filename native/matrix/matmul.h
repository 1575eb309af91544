#pragma once

#include "core/view.h"

namespace belay::matrix {

View matmul(Stream& stream, const View& left, const View& right);

// target = alpha (left x right) + beta target. The target may overlap the operands, and is not read if beta is 0.
void matmul_into(Stream& stream, const View& target, const View& left, const View& right, double alpha, double beta);

}  // namespace belay::matrix
