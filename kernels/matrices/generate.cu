// A thread per element, in the order the target lies in memory. Bound by memory bandwidth, or by the generator.
#include "kernels/matrices/generators.h"

namespace belay::kernels {

template <class Generator>
__global__ void __launch_bounds__(kGenerateThreads) generate(const GenerateArguments<Generator> arguments) {
  const auto& [target, rows, columns, generator] = arguments;
  const bool by_rows = target.column_stride == 1;
  const u64 line_length = by_rows ? columns : rows;
  for (u64 position = grid_thread_index(); position < rows * columns; position += grid_threads()) {
    const u64 line = position / line_length;
    const u64 row = by_rows ? line : position - line * line_length;
    const u64 column = by_rows ? position - line * line_length : line;
    target(row, column) = generator(row, column, row * columns + column);
  }
}

}  // namespace belay::kernels
