#include "families/sparse/matrix.h"

#include "backends/tasks.h"
#include "base/error.h"
#include "families/expressions/evaluate.h"
#include "kernels/sparse/tasks.h"

namespace belay::sparse {
namespace {

// Calls `visit` with a zero of the unsigned type that is as wide as the view's elements.
template <class Visitor>
void with_word_of(const View& view, const Visitor& visit) {
  view.type().bytes() == sizeof(uint32_t) ? visit(uint32_t{}) : visit(uint64_t{});
}

}  // namespace

std::string Matrix::shape() const { return format_text("{}x{}", rows(), columns()); }

View Matrix::compressed_values(Work& work) const {
  if (!is_transposed_) {
    return values_;
  }
  View reordered = View::temporary(work, values_.type(), entries(), 1);
  reorder(work, reordered, values_, pattern_->transposed_order);
  return reordered;
}

Matrix Matrix::transposed() const {
  Matrix view = *this;
  view.is_transposed_ = !is_transposed_;
  return view;
}

Matrix Matrix::with_values(const View& values) const {
  require_value_type("the values", values.type());
  if (!is_vector(values) || values.count() != entries()) {
    fail(BELAY_ERROR_SHAPE, "the {} pattern has {} entries and the values are {}; they must be a vector of that length",
         shape(), entries(), values.shape());
  }
  Matrix other = *this;
  other.values_ = values.reshaped(entries(), 1);
  return other;
}

View row_indices(Work& work, const Matrix& matrix) {
  View indices = View::allocate(work.stream(), ElementType(BELAY_I64), matrix.entries(), 1, purposes::kMatrix);
  expressions::convert_into(work, indices, matrix.entry_rows().reshaped(matrix.entries(), 1));
  return indices;
}

View to_dense(Work& work, const Matrix& matrix) {
  const View& values = matrix.values();
  View dense = View::allocate(work.stream(), values.type(), matrix.rows(), matrix.columns(), purposes::kMatrix);
  if (!values.empty()) {
    with_word_of(values, [&]<class Word>(Word) {
      tasks::run(
          work,
          kernels::SpreadEntries<Word>{matrix.entry_rows().data<uint32_t>(), matrix.entry_columns().data<uint32_t>(),
                                       values.data<Word>(), values.count(), dense.strided<Word>()},
          {1, values.count()},
          {matrix.entry_rows().read(), matrix.entry_columns().read(), values.read(), dense.update()});
    });
  }
  return dense;
}

void reorder(Work& work, const View& target, const View& source, const View& order) {
  if (target.empty()) {
    return;
  }
  with_word_of(target, [&]<class Word>(Word) {
    tasks::run(work,
               kernels::Reorder<Word>{source.data<Word>(), order.data<uint32_t>(), target.count(), target.data<Word>()},
               {1, target.count()}, {source.read(), order.read(), target.overwrite()});
  });
}

void require_value_type(std::string_view subject, ElementType type) {
  if (!type.is_floating() || type.is_short_float()) {
    fail(BELAY_ERROR_TYPE, "{} hold {}, but sparse matrices and their products need f32 or f64", subject, type.name());
  }
}

}  // namespace belay::sparse
