#include "families/sparse/assemble.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "core/transfer.h"
#include "families/expressions/evaluate.h"
#include "families/matrices/copy.h"
#include "families/ordering/accumulate.h"
#include "families/ordering/select.h"
#include "families/sparse/product.h"
#include "kernels/sparse/tasks.h"

namespace belay::sparse {
namespace {

constexpr ElementType kU64(BELAY_U64);

void require_triples(uint64_t rows, uint64_t columns, const Triples& triples) {
  const View& values = triples.values;
  for (const auto& [indices, noun] : {std::pair(&triples.row_indices, "row"), {&triples.column_indices, "column"}}) {
    if (indices->type().is_floating()) {
      fail(BELAY_ERROR_TYPE, "the {} indices hold {}, but must be integers", noun, indices->type().name());
    }
    if (indices->count() != values.count() ||
        (indices->rows() != values.rows() && !(is_vector(*indices) && is_vector(values)))) {
      fail(BELAY_ERROR_SHAPE,
           "the row indices are {}, the column indices are {} and the values are {}; they must be vectors of one "
           "length, or have one shape",
           triples.row_indices.shape(), triples.column_indices.shape(), values.shape());
    }
  }
  require_value_type("the values", values.type());
  if (std::max({rows, columns, values.count()}) > limits::kSparseExtent) {
    fail(BELAY_ERROR_LIMIT, "a {}x{} matrix of {} triples exceeds the limit of {} rows, columns or triples", rows,
         columns, values.count(), limits::kSparseExtent);
  }
}

// A temporary row of 64-bit integers, in which a negative index is too large if it is read as unsigned.
View widened(Work& work, const View& indices) {
  const ElementType type(indices.type().kind() == ElementType::kSigned ? BELAY_I64 : BELAY_U64);
  const View wide = View::temporary(work, type, indices.rows(), indices.columns());
  expressions::convert_into(work, wide, indices);
  return wide.reshaped(1, wide.count());
}

// Sorts a row of keys below `bound`, stably. `order` gets the position that each came from.
void sort_keys(Work& work, const View& sorted, const View& order, const View& keys, uint64_t bound) {
  if (!keys.empty()) {
    const Work::Frame frame(work);
    const View positions = View::temporary(work, ElementType(BELAY_I64), 1, keys.count());
    ordering::select_least(work, {sorted, positions}, keys, bound - 1);
    expressions::convert_into(work, order, positions);
  }
}

// Refuses the index at that position of a widened row, unless it is less than the extent that `noun` names.
void require_index(Stream& stream, const View& indices, uint64_t position, std::string_view noun, uint64_t extent,
                   const std::string& shape) {
  uint64_t index = 0;
  download(stream, indices.allocation(), indices.slice_columns(position, 1).byte_range(), &index);
  if (index >= extent) {
    fail(BELAY_ERROR_INDEX, "the {} index at position {} is {}, but the {} matrix has {} {}s", noun, position,
         indices.type() == kU64 ? std::to_string(index) : std::to_string(static_cast<int64_t>(index)), shape, extent,
         noun);
  }
}

// Those of one place keep the order in which they were given.
struct SortedTriples {
  View places;
  View values;
  View flags;  // see kernels::FlagFirsts
  uint64_t entries;
};

SortedTriples sort_triples(Stream& stream, uint64_t rows, uint64_t columns, const Triples& triples) {
  const uint64_t count = triples.values.count();
  SortedTriples sorted{View::allocate(stream, kU64, 1, count, purposes::kTemporary),
                       View::allocate(stream, triples.values.type(), count, 1, purposes::kMatrix),
                       View::allocate(stream, ElementType(BELAY_U8), 1, count + 1, purposes::kTemporary), count};
  if (count == 0) {
    return sorted;
  }
  Work work(stream);
  Allocation& summary = work.temporary(sizeof(kernels::TripleSummary));
  const ByteRange summary_range{0, sizeof(kernels::TripleSummary)};
  work.zero(summary, summary_range);
  const View row_indices = widened(work, triples.row_indices);
  const View column_indices = widened(work, triples.column_indices);
  const View places = View::temporary(work, kU64, 1, count);
  tasks::run(work,
             kernels::PlaceTriples{row_indices.data<uint64_t>(), column_indices.data<uint64_t>(), count, rows, columns,
                                   places.data<uint64_t>(), summary.as<kernels::TripleSummary>()},
             {1, count}, {});
  const View order = View::temporary(work, ElementType(BELAY_U32), 1, count);
  sort_keys(work, sorted.places, order, places, rows * columns);
  reorder(work, sorted.values,
          triples.values.is_contiguous() ? triples.values : matrices::snapshot(work, triples.values), order);
  tasks::run(work,
             kernels::FlagFirsts{sorted.places.data<uint64_t>(), count, sorted.flags.data<uint8_t>(),
                                 summary.as<kernels::TripleSummary>()},
             {1, count + 1}, {sorted.places.read(), sorted.flags.overwrite()});
  work.submit();

  kernels::TripleSummary found{};
  download(stream, summary, summary_range, &found);
  if (found.first_bad != 0) {
    const std::string shape = format_text("{}x{}", rows, columns);
    require_index(stream, row_indices, ~found.first_bad, "row", rows, shape);
    require_index(stream, column_indices, ~found.first_bad, "column", columns, shape);
  }
  sorted.entries -= found.repeats;
  return sorted;
}

// In the order of the rows, with one for each place.
struct Entries {
  View rows;
  View columns;
  View values;
};

Entries merge_repeats(Stream& stream, const SortedTriples& sorted, uint64_t columns) {
  Entries entries{allocate_indices(stream, sorted.entries), allocate_indices(stream, sorted.entries), sorted.values};
  if (sorted.entries == 0) {
    return entries;
  }
  Work work(stream);
  const uint32_t* first_triples = nullptr;
  if (sorted.entries < sorted.values.count()) {
    const View firsts = allocate_indices(stream, sorted.entries + 1);
    Work compacting(stream);
    ordering::compact(compacting, firsts, sorted.flags, nullptr);
    compacting.submit();

    // An entry's triples are summed as a row of a product is.
    entries.values = View::allocate(stream, sorted.values.type(), sorted.entries, 1, purposes::kMatrix);
    sum_rows(work, entries.values, cut_into_runs(stream, firsts, sorted.values.count()), sorted.values);
    work.declare(firsts.read());
    first_triples = firsts.data<uint32_t>();
  }
  tasks::run(work,
             kernels::SplitPlaces{sorted.places.data<uint64_t>(), first_triples, sorted.entries, columns,
                                  entries.rows.data<uint32_t>(), entries.columns.data<uint32_t>()},
             {1, sorted.entries}, {sorted.places.read(), entries.rows.overwrite(), entries.columns.overwrite()});
  work.submit();
  return entries;
}

View row_starts(Work& work, const View& entry_rows, uint64_t rows) {
  View starts = allocate_indices(work.stream(), rows + 1);
  tasks::run(work,
             kernels::FindRowStarts{entry_rows.data<uint32_t>(), static_cast<uint32_t>(entry_rows.count()), rows,
                                    starts.data<uint32_t>()},
             {1, starts.count()}, {entry_rows.read(), starts.overwrite()});
  return starts;
}

Pattern pattern_of(Stream& stream, uint64_t rows, uint64_t columns, const Entries& entries) {
  const uint64_t count = entries.values.count();
  const View transposed_order = allocate_indices(stream, count);
  const View transposed_columns = allocate_indices(stream, count);
  Work work(stream);
  const View transposed_rows = View::temporary(work, entries.columns.type(), 1, count);
  sort_keys(work, transposed_rows, transposed_order, entries.columns, columns);
  reorder(work, transposed_columns, entries.rows, transposed_order);
  const View starts = row_starts(work, entries.rows, rows);
  const View transposed_starts = row_starts(work, transposed_rows, columns);
  work.submit();
  return {.rows = rows,
          .columns = columns,
          .entry_rows = entries.rows,
          .plain = {entries.columns, cut_into_runs(stream, starts, count)},
          .transposed = {transposed_columns, cut_into_runs(stream, transposed_starts, count)},
          .transposed_order = transposed_order};
}

}  // namespace

Matrix assemble(Stream& stream, uint64_t rows, uint64_t columns, const Triples& triples) {
  require_triples(rows, columns, triples);
  const Entries entries = merge_repeats(stream, sort_triples(stream, rows, columns, triples), columns);
  return {std::make_shared<const Pattern>(pattern_of(stream, rows, columns, entries)), entries.values};
}

}  // namespace belay::sparse
