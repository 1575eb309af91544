#pragma once

#include <string>

#include "belay/reduction.h"
#include "core/view.h"

namespace belay::ordering {

// A matrix as the lines that an operation treats one by one: its rows, its columns, or all of it row by row. The
// operation sees each line as a contiguous row, and writes a contiguous row for it.
class Lines {
 public:
  // Refuses an unknown `per`.
  Lines(Work& work, View source, belay_per per);

  [[nodiscard]] uint64_t count() const;
  [[nodiscard]] uint64_t length() const;

  // Such as "each row of the 3x4 source has 4 values", for messages.
  [[nodiscard]] std::string describe_length() const;

  // A copy, unless they already lie that way.
  [[nodiscard]] View as_rows() const;

  // A new matrix with `length` elements for each line, and where to write them.
  struct Result {
    View matrix;
    View rows;
  };
  [[nodiscard]] Result make_result(ElementType type, uint64_t length) const;

  // Brings what was written into the matrix.
  View finish(const Result& result) const;  // NOLINT(modernize-use-nodiscard): the caller has the matrix

 private:
  Work& work_;
  View source_;
  belay_per per_;
};

}  // namespace belay::ordering
