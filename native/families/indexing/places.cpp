#include "families/indexing/places.h"

#include <utility>

#include "backends/tasks.h"
#include "base/error.h"
#include "families/expressions/reduce.h"

namespace belay::indexing {
namespace {

ElementType integer_type_of(const View& indices) {
  if (indices.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "the indices hold {}, but must be integers", indices.type().name());
  }
  return indices.type();
}

}  // namespace

Places Places::of_lines(AwaitedCall& call, const View& matrix, std::string_view role, const View& indices,
                        matrices::Axis axis) {
  const View rows = along(axis, matrix);
  return {call,
          rows,
          false,
          indices,
          {.extent = rows.rows(), .per_index = 1},
          format_text("the {} {} has {} {}", matrix.shape(), role, rows.rows(), name_of(axis))};
}

Places Places::of_elements(AwaitedCall& call, const View& matrix, std::string_view role, const View& indices,
                           belay_per per) {
  expressions::require_known(per);
  const bool per_row = per == BELAY_PER_ROW;
  if (per != BELAY_PER_MATRIX && (per_row ? indices.rows() != matrix.rows() : indices.columns() != matrix.columns())) {
    fail(BELAY_ERROR_SHAPE, "the {} is {} and the indices are {}; they must have the same number of {}", role,
         matrix.shape(), indices.shape(), per_row ? "rows" : "columns");
  }
  kernels::Addressing addressing{.extent = matrix.count(), .per_index = 1};
  const char* noun = "elements";
  if (per_row) {
    addressing = {.extent = matrix.columns(), .per_index = matrix.column_stride(), .per_row = matrix.row_stride()};
    noun = "columns";
  } else if (per == BELAY_PER_COLUMN) {
    addressing = {.extent = matrix.rows(), .per_index = matrix.row_stride(), .per_column = matrix.column_stride()};
    noun = "rows";
  } else if (!matrix.is_contiguous()) {
    addressing.per_index = matrix.column_stride();
    addressing.wrap = matrix.columns();
    addressing.per_wrap = matrix.row_stride();
  }
  return {call,    matrix,     true,
          indices, addressing, format_text("the {} {} has {} {}", matrix.shape(), role, addressing.extent, noun)};
}

Places::Places(AwaitedCall& call, View matrix, bool are_elements, const View& indices, kernels::Addressing addressing,
               std::string bound)
    : call_(call),
      matrix_(std::move(matrix)),
      are_elements_(are_elements),
      message_{integer_type_of(indices).kind() == ElementType::kSigned,
               indices.rows() == 1 || indices.columns() == 1 ? 0 : indices.columns(), std::move(bound)},
      list_(View::temporary(call.work(), ElementType(BELAY_U64), 1, indices.count())) {
  if (indices.empty()) {
    return;
  }
  with_integer(indices.type(), [&]<class T>(T) {
    tasks::run(call.work(),
               kernels::CheckIndices<T>{indices.strided<const T>(), indices.rows(), indices.columns(), addressing,
                                        list_.data<uint64_t>(), first_bad()},
               {1, indices.count()}, {indices.read()});
  });
}

uint64_t Places::rows() const {
  return are_elements_ ? matrix_.byte_range().size() / matrix_.type().bytes() : matrix_.rows();
}

void Places::finish(bool changes_operand) const { call_.finish({BELAY_ERROR_INDEX, message_, list_, changes_operand}); }

std::string Places::Message::operator()(uint64_t position, uint64_t index) const {
  return format_text("the index at {} is {}, but {}",
                     index_columns == 0
                         ? format_text("position {}", position)
                         : format_text("row {}, column {}", position / index_columns, position % index_columns),
                     is_signed ? std::to_string(static_cast<int64_t>(index)) : std::to_string(index), bound);
}

}  // namespace belay::indexing
