#include "backends/cuda/fake/stand_ins.h"

#include <cstring>

#include "backends/cuda/fake/machine.h"
#include "kernels/matrices/copy.h"
#include "kernels/networks/sequence.h"

namespace belay::fake {
namespace {

// Either the matrix's rows or its columns are contiguous.
template <class T>
Region region_of(kernels::Strided<T> matrix, uint64_t rows, uint64_t columns) {
  return matrix.column_stride == 1
             ? Region{id_of(matrix.data), columns * sizeof(T), rows, matrix.row_stride * sizeof(T)}
             : Region{id_of(matrix.data), rows * sizeof(T), columns, matrix.column_stride * sizeof(T)};
}

template <class T>
void enqueue_copy(CUstream stream, const kernels::CopyArguments<T>& copy) {
  machine().enqueue(stream, "a strided copy",
                    {{region_of(copy.target, copy.rows, copy.columns), Mode::kWrite},
                     {region_of(copy.source, copy.rows, copy.columns), Mode::kRead}},
                    [copy](const std::vector<std::byte*>& bytes) {
                      auto [target, source, rows, columns] = copy;
                      target.data = reinterpret_cast<T*>(bytes[0]);
                      source.data = reinterpret_cast<const T*>(bytes[1]);
                      for (uint64_t row = 0; row < rows; ++row) {
                        for (uint64_t column = 0; column < columns; ++column) {
                          std::memcpy(&target(row, column), &source(row, column), sizeof(T));
                        }
                      }
                    });
}

void enqueue_step(CUstream stream, const kernels::StepArguments& step) {
  const uint64_t output_bytes = step.layout.outputs * sizeof(float);
  machine().enqueue(stream, "a network step",
                    {{{id_of(step.output), output_bytes}, Mode::kWrite},
                     {{id_of(step.input), step.input == nullptr ? 0 : step.layout.inputs * sizeof(float)}, Mode::kRead},
                     {{id_of(step.network), step.layout.size() * sizeof(float)}, Mode::kWrite}},
                    [output_bytes](const std::vector<std::byte*>& bytes) { std::memset(bytes[0], 0, output_bytes); });
}

template <class Arguments>
Task task_of(void (*enqueue)(CUstream, const Arguments&), const void* arguments) {
  return [enqueue, own = *static_cast<const Arguments*>(arguments)](CUstream stream) { enqueue(stream, own); };
}

}  // namespace

Task stand_in(const std::string& symbol, const void* arguments) {
  const auto has = [&](const std::string& part) { return symbol.find(part) != std::string::npos; };

  // A template's argument is mangled as one letter between I and E.
  const auto copies = [&](const std::string& type) {
    return has("copy_elementsI" + type + "E") || has("copy_transposingI" + type + "E");
  };
  if (copies("h")) {
    return task_of(enqueue_copy<kernels::u8>, arguments);
  }
  if (copies("t")) {
    return task_of(enqueue_copy<kernels::u16>, arguments);
  }
  if (copies("j")) {
    return task_of(enqueue_copy<kernels::u32>, arguments);
  }
  if (copies("y")) {
    return task_of(enqueue_copy<kernels::u64>, arguments);
  }
  if (has("step_network")) {
    return task_of(enqueue_step, arguments);
  }
  return [symbol](CUstream stream) { machine().enqueue(stream, symbol, {}, [](const std::vector<std::byte*>&) {}); };
}

}  // namespace belay::fake
