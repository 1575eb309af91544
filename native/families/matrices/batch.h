#pragma once

#include "core/view.h"
#include "kernels/matrices/batched_product.h"

namespace belay::matrices {

// Matrices of one shape: equal runs of a view's rows, each perhaps transposed.
class Batch {
 public:
  // Refuses a count that does not split the rows evenly.
  Batch(View stack, uint64_t count, bool transposed);

  // A single matrix.
  explicit Batch(View matrix) : stack_(std::move(matrix)) {}

  [[nodiscard]] const View& stack() const { return stack_; }
  [[nodiscard]] uint64_t count() const { return count_; }

  // Of an item.
  [[nodiscard]] uint64_t rows() const { return transposed_ ? stack_.columns() : stack_.rows() / count_; }
  [[nodiscard]] uint64_t columns() const { return transposed_ ? stack_.rows() / count_ : stack_.columns(); }
  [[nodiscard]] bool has_contiguous_rows() const {
    return (transposed_ ? stack_.row_stride() : stack_.column_stride()) == 1;
  }

  // A batch of one gives its item for every index.
  [[nodiscard]] View operator[](uint64_t index) const;

  [[nodiscard]] Batch transposed() const { return {stack_, count_, !transposed_}; }

  // The same items, in another stack of that shape.
  [[nodiscard]] Batch in(View stack) const { return {std::move(stack), count_, transposed_}; }

  template <class T>
  [[nodiscard]] kernels::Stack<T> strided() const {
    return {(*this)[0].strided<T>(), count_ == 1 ? 0 : stack_.rows() / count_ * stack_.row_stride()};
  }

  // Such as "17x800" or "5 of 17x800", for messages.
  [[nodiscard]] std::string shape() const;

 private:
  View stack_;
  uint64_t count_ = 1;
  bool transposed_ = false;
};

}  // namespace belay::matrices
