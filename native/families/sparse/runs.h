// A sparse matrix's rows, cut into units of work of bounded length.
#pragma once

#include <optional>
#include <vector>

#include "core/view.h"
#include "kernels/sparse/products.h"

namespace belay::purposes {
inline constexpr Purpose kSparsePattern{"array of a sparse pattern", "arrays of sparse patterns"};
}

namespace belay::sparse {

// A row of that many u32.
View allocate_indices(Stream& stream, uint64_t count);

// The memory behind a kernels::Runs.
struct Runs {
  View starts;
  std::optional<View> destinations;
  uint64_t partial_sums = 0;

  [[nodiscard]] uint64_t count() const { return starts.count() - 1; }

  // For the work's next command, whose reads this declares.
  [[nodiscard]] kernels::Runs for_command(Work& work) const;
};

// The first level's entries are the matrix's own, and a later one's are the partial sums of the level before. So a
// long row is summed by a tree, whose shape depends only on the row's length. The last level leaves no partial sums.
using Levels = std::vector<Runs>;

// `row_starts` is as a Runs' starts. This submits work of its own, and may wait for it.
Levels cut_into_runs(Stream& stream, const View& row_starts, uint64_t entries);

}  // namespace belay::sparse
