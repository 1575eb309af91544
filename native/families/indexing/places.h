#pragma once

#include <string>
#include <string_view>

#include "backends/awaited_call.h"
#include "belay/reduction.h"
#include "core/view.h"
#include "families/matrices/rearrange.h"
#include "kernels/indexing/tasks.h"

namespace belay::indexing {

// An operation's indices, checked and converted to places. An element is treated as a row of width 1, in a matrix with
// a row at every offset, so one gather and one scatter serve rows, columns and elements.
class Places {
 public:
  // `role` names the matrix, as in "source". For columns, the places are rows of its transpose.
  static Places of_lines(AwaitedCall& call, const View& matrix, std::string_view role, const View& indices,
                         matrices::Axis axis);
  static Places of_elements(AwaitedCall& call, const View& matrix, std::string_view role, const View& indices,
                            belay_per per);

  // A temporary row of u64, with the indices' places row by row.
  [[nodiscard]] const View& list() const { return list_; }

  // The matrix that the places are rows of.
  template <class T>
  [[nodiscard]] kernels::Strided<T> strided() const {
    return are_elements_ ? kernels::Strided<T>{matrix_.data<T>(), 1, 1} : matrix_.strided<T>();
  }
  [[nodiscard]] uint64_t rows() const;
  [[nodiscard]] uint64_t width() const { return are_elements_ ? 1 : matrix_.columns(); }

  // Reports a position in list(), which must not be empty.
  [[nodiscard]] kernels::FirstFailure first_bad() const { return call_.failure(); }

  // See AwaitedCall::finish.
  void finish(bool changes_operand) const;

 private:
  struct Message {
    bool is_signed;
    uint64_t index_columns;  // 0 for a vector
    std::string bound;       // such as "the 3x4 source has 3 rows"

    std::string operator()(uint64_t position, uint64_t index) const;
  };

  Places(AwaitedCall& call, View matrix, bool are_elements, const View& indices, kernels::Addressing addressing,
         std::string bound);

  AwaitedCall& call_;
  View matrix_;
  bool are_elements_;
  Message message_;
  View list_;
};

}  // namespace belay::indexing
