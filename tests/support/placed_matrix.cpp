#include "support/placed_matrix.h"

namespace belay::test {
namespace {

constexpr size_t kMarginRows = 1;
constexpr size_t kMarginColumns = 3;
constexpr double kMarginValue = 113;  // every type holds it

}  // namespace

PlacedMatrix::PlacedMatrix(belay_stream stream, belay_type type, const Matrix& values, const Placement& placement)
    : transposed_(placement.transposed) {
  const Matrix stored = transposed_ ? values.transposed() : values;
  inner_ = {placement.sliced ? kMarginRows : 0, stored.rows(), placement.sliced ? kMarginColumns : 0, stored.columns()};
  initial_ = Matrix(inner_.rows + 2 * inner_.first_row, inner_.columns + 2 * inner_.first_column, kMarginValue);
  initial_.paste(inner_.first_row, inner_.first_column, stored);

  whole_ = upload(stream, type, initial_);
  view_ = placement.sliced ? sliced(whole_, inner_) : whole_;
  if (transposed_) {
    view_ = transposed(view_);
  }
}

Matrix PlacedMatrix::contents() const {
  Matrix whole = download(whole_);
  const Matrix stored = whole.sliced(inner_);
  whole.paste(inner_.first_row, inner_.first_column, initial_.sliced(inner_));
  EXPECT_THAT(whole, Equals(initial_)) << "elements outside the view were written";
  return transposed_ ? stored.transposed() : stored;
}

}  // namespace belay::test
