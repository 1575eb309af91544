#include "families/sparse/runs.h"

#include <utility>

#include "backends/tasks.h"
#include "core/transfer.h"
#include "families/ordering/accumulate.h"
#include "kernels/sparse/tasks.h"

namespace belay::sparse {
namespace {

// A kernels::LongRows for those before each row, and for all.
View count_long_rows(Stream& stream, const Runs& rows) {
  Work work(stream);
  const View counts = View::temporary(work, ElementType(BELAY_U64), 1, rows.count() + 1);
  tasks::run(work, kernels::CountLongRows{rows.for_command(work), counts.data<kernels::LongRows>()},
             {1, counts.count()}, {});
  View before = ordering::cumulative_sum(work, counts, BELAY_PER_ROW);
  work.submit();
  return before;
}

}  // namespace

View allocate_indices(Stream& stream, uint64_t count) {
  return View::allocate(stream, ElementType(BELAY_U32), 1, count, purposes::kSparsePattern);
}

kernels::Runs Runs::for_command(Work& work) const {
  work.declare(starts.read());
  if (destinations) {
    work.declare(destinations->read());
  }
  return {starts.data<uint32_t>(), destinations ? destinations->data<uint32_t>() : nullptr,
          static_cast<uint32_t>(count())};
}

Levels cut_into_runs(Stream& stream, const View& row_starts, uint64_t entries) {
  Levels levels;
  Runs rows{row_starts, std::nullopt};
  const auto product_rows = static_cast<uint32_t>(rows.count());
  while (entries > kernels::kRunLength) {
    const View before = count_long_rows(stream, rows);
    kernels::LongRows all{};
    download(stream, before.allocation(), before.slice_columns(rows.count(), 1).byte_range(), &all);
    if (all.rows() == 0) {
      break;
    }

    const uint64_t runs = all.runs_among(static_cast<uint32_t>(rows.count()));
    const View starts = allocate_indices(stream, runs + 1);
    const View destinations = allocate_indices(stream, runs);
    const View next_starts = allocate_indices(stream, all.rows() + uint64_t{1});
    const View next_destinations = allocate_indices(stream, all.rows());
    Work work(stream);
    tasks::run(work,
               kernels::CutRows{rows.for_command(work), before.data<kernels::LongRows>(), product_rows,
                                starts.data<uint32_t>(), destinations.data<uint32_t>(), next_starts.data<uint32_t>(),
                                next_destinations.data<uint32_t>()},
               {1, runs + 1},
               {before.read(), starts.overwrite(), destinations.overwrite(), next_starts.overwrite(),
                next_destinations.overwrite()});
    work.submit();
    levels.push_back({starts, destinations, all.runs()});
    rows = {next_starts, next_destinations};
    entries = all.runs();
  }
  levels.push_back(std::move(rows));
  return levels;
}

}  // namespace belay::sparse
