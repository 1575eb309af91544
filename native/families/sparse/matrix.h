// See belay/sparse.h.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "core/view.h"
#include "families/sparse/runs.h"

namespace belay::sparse {

// Compressed sparse rows, of a matrix or of its transpose.
struct CompressedRows {
  View columns;  // of the entries
  Levels levels;
};

// Where the entries are, in rows of u32. It holds the transpose too, so that a product with that scatters nothing.
struct Pattern {
  uint64_t rows;
  uint64_t columns;
  View entry_rows;
  CompressedRows plain;
  CompressedRows transposed;
  View transposed_order;  // for each entry of the transpose, its number in the matrix
};

// A sparse matrix, or its transpose.
class Matrix {
 public:
  Matrix(std::shared_ptr<const Pattern> pattern, View values)
      : pattern_(std::move(pattern)), values_(std::move(values)) {}

  [[nodiscard]] uint64_t rows() const { return is_transposed_ ? pattern_->columns : pattern_->rows; }
  [[nodiscard]] uint64_t columns() const { return is_transposed_ ? pattern_->rows : pattern_->columns; }
  [[nodiscard]] uint64_t entries() const { return values_.count(); }
  [[nodiscard]] std::string shape() const;

  // These three have one order, which transposing does not change. The values are a contiguous column.
  [[nodiscard]] const View& values() const { return values_; }
  [[nodiscard]] const View& entry_rows() const {
    return is_transposed_ ? pattern_->plain.columns : pattern_->entry_rows;
  }
  [[nodiscard]] const View& entry_columns() const {
    return is_transposed_ ? pattern_->entry_rows : pattern_->plain.columns;
  }

  // These two are in the order of this view's own rows. The values may be a temporary.
  [[nodiscard]] const CompressedRows& compressed() const {
    return is_transposed_ ? pattern_->transposed : pattern_->plain;
  }
  [[nodiscard]] View compressed_values(Work& work) const;

  [[nodiscard]] Matrix transposed() const;

  // Refuses all but a contiguous vector of f32 or f64, with a value for each entry.
  [[nodiscard]] Matrix with_values(const View& values) const;

 private:
  std::shared_ptr<const Pattern> pattern_;
  View values_;
  bool is_transposed_ = false;
};

// Each entry's row, as a new column of i64.
View row_indices(Work& work, const Matrix& matrix);

View to_dense(Work& work, const Matrix& matrix);

// target[i] = source[order[i]], for contiguous vectors of 4 or 8 bytes an element.
void reorder(Work& work, const View& target, const View& source, const View& order);

inline bool is_vector(const View& view) { return view.rows() == 1 || view.columns() == 1; }

// Refuses all but f32 and f64. `subject` is plural, as in "the values".
void require_value_type(std::string_view subject, ElementType type);

}  // namespace belay::sparse
