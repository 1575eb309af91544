// See belay/sparse.h.
#pragma once

#include "families/matrices/matmul.h"
#include "families/sparse/matrix.h"

namespace belay::sparse {

View matmul(Work& work, const Matrix& left, const View& right);
View matmul(Work& work, const View& left, const Matrix& right);
void matmul_into(Work& work, const View& target, const Matrix& left, const View& right,
                 matrices::ProductOptions options);
void matmul_into(Work& work, const View& target, const View& left, const Matrix& right,
                 matrices::ProductOptions options);

View sampled_matmul(Work& work, const Matrix& pattern, const View& left, const View& right);

// Sets each row of the target to the sum of a range of the source's rows. Both are contiguous, and not empty.
void sum_rows(Work& work, const View& target, const Levels& ranges, const View& source);

}  // namespace belay::sparse
