#include "families/matrices/batch.h"

#include "base/error.h"

namespace belay::matrices {

Batch::Batch(View stack, uint64_t count, bool transposed)
    : stack_(std::move(stack)), count_(count), transposed_(transposed) {
  if (count == 0 || stack_.rows() % count != 0) {
    fail(BELAY_ERROR_SHAPE, "the {} rows of a {} stack do not split into {} equal items", stack_.rows(), stack_.shape(),
         count);
  }
}

View Batch::operator[](uint64_t index) const {
  const uint64_t rows = stack_.rows() / count_;
  const View item = stack_.slice_rows(count_ == 1 ? 0 : index * rows, rows);
  return transposed_ ? item.transposed() : item;
}

std::string Batch::shape() const {
  return count_ == 1 ? format_text("{}x{}", rows(), columns()) : format_text("{} of {}x{}", count_, rows(), columns());
}

}  // namespace belay::matrices
