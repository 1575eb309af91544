#include "families/networks/operands.h"

#include "base/error.h"
#include "families/matrices/copy.h"

namespace belay::networks {

void require_f32(const View& matrix, std::string_view name) {
  if (matrix.type().code() != BELAY_F32) {
    fail(BELAY_ERROR_TYPE, "{} hold {}, but networks need f32", name, matrix.type().name());
  }
}

void require_columns(const View& matrix, std::string_view name, uint64_t expected, std::string_view owner,
                     std::string_view noun) {
  require_f32(matrix, name);
  if (matrix.columns() != expected) {
    fail(BELAY_ERROR_SHAPE, "{} are {}, but {} has {} {}; the number of columns ({}) must equal that", name,
         matrix.shape(), owner, expected, noun, matrix.columns());
  }
}

void require_row_for_each(const View& targets, const View& inputs) {
  if (targets.rows() != inputs.rows()) {
    fail(BELAY_ERROR_SHAPE, "the inputs are {} and the targets are {}; their rows ({} and {}) must be equal",
         inputs.shape(), targets.shape(), inputs.rows(), targets.rows());
  }
}

View with_contiguous_rows(Work& work, const View& matrix) {
  return matrix.has_contiguous_rows() || matrix.columns() == 1 ? matrix : matrices::snapshot(work, matrix);
}

View new_floats(Work& work, uint64_t rows, uint64_t columns) {
  return View::allocate(work.stream(), ElementType(BELAY_F32), rows, columns, purposes::kMatrix);
}

kernels::AnyElements any_elements(const View& matrix) {
  const ElementType type = matrix.type();
  return {matrix.data(),
          matrix.row_stride(),
          matrix.column_stride(),
          static_cast<uint32_t>(type.bytes()),
          type.kind() == ElementType::kSigned,
          type.is_floating()};
}

}  // namespace belay::networks
