#include "families/ordering/accumulate.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "families/ordering/engine.h"
#include "families/ordering/lines.h"

namespace belay::ordering {
namespace {

constexpr uint64_t kHistogramSegment = 16 * kKiB;
constexpr uint64_t kMaxBufferedBins = 8 * kKiB;

kernels::Scan scan_of(const View& target, const View& rows) {
  return {.source = lines_of(rows),
          .lines = rows.rows(),
          .length = rows.columns(),
          .segments = divide_up(rows.columns(), kernels::kScanSegment),
          .lanes = 0,
          .totals = nullptr,
          .target = target.data()};
}

// NOLINTBEGIN(misc-no-recursion): each level is a thousand times shorter
void scan_into(Work& work, const View& target, const View& rows);

// Gives the scan the running sums of its segments' totals, and returns them.
View total_segments(Work& work, kernels::Scan& scan, const View& rows) {
  View totals =
      View::temporary(work, ElementType(rows.type().is_floating() ? BELAY_F64 : BELAY_U64), scan.lines, scan.segments);
  scan.totals = totals.data();
  engine_for<Engine>(work).total_segments(work, rows.type(), scan, {rows.read()});
  if (scan.segments > 1) {
    scan_into(work, totals, totals);
  }
  return totals;
}

void scan_into(Work& work, const View& target, const View& rows) {
  kernels::Scan scan = scan_of(target, rows);
  if (scan.segments > 1) {
    total_segments(work, scan, rows);
  }
  engine_for<Engine>(work).scan_segments(work, rows.type(), scan, {rows.read(), target.overwrite()});
}
// NOLINTEND(misc-no-recursion)

kernels::Bins bins_of(uint64_t count, double low, double high) {
  if (count == 0 || count > limits::kHistogramBins) {
    fail(count == 0 ? BELAY_ERROR_ARGUMENT : BELAY_ERROR_LIMIT, "the histogram has {} bins, but must have from 1 to {}",
         count, limits::kHistogramBins);
  }
  const auto bins = static_cast<double>(count);
  const double width = (high - low) / bins;
  const double reach = std::max(std::fabs(low), std::fabs(high));
  if (!std::isnormal(width) || width < reach * 0x1p-50) {
    fail(BELAY_ERROR_ARGUMENT,
         "the range is from {} to {}; low must be less than high, and the edges of the {} bins must be distinct in f64",
         low, high, count);
  }
  return {low, high, width, bins / (high - low), static_cast<uint32_t>(count)};
}

}  // namespace

View cumulative_sum(Work& work, const View& source, belay_per per) {
  const Lines lines(work, source, per);
  const ElementType wide(source.type().kind() == ElementType::kSigned ? BELAY_I64 : BELAY_U64);
  const Lines::Result sums = lines.make_result(source.type().is_floating() ? source.type() : wide, lines.length());
  if (!source.empty()) {
    scan_into(work, sums.rows, lines.as_rows());
  }
  return lines.finish(sums);
}

View compact(Work& work, const View& target, const View& flags, const View* column) {
  kernels::Scan scan = scan_of(target, flags);
  const View totals = total_segments(work, scan, flags);
  if (column != nullptr) {
    work.declare(column->read());
  }
  engine_for<Engine>(work).compact(work, target.type().bytes(),
                                   {.flags = flags.data<uint8_t>(),
                                    .length = scan.length,
                                    .segments = scan.segments,
                                    .totals = totals.data<uint64_t>(),
                                    .column = column != nullptr ? column->data() : nullptr,
                                    .column_stride = column != nullptr ? column->row_stride() : 0,
                                    .target = target.data(),
                                    .room = target.count()},
                                   {target.overwrite()});
  return totals.slice_columns(scan.segments - 1, 1);
}

View histogram(Work& work, const View& source, uint64_t bins, double low, double high, belay_per per) {
  const Lines lines(work, source, per);
  const kernels::Bins edges = bins_of(bins, low, high);
  const Lines::Result counts = lines.make_result(ElementType(BELAY_I64), bins);
  work.zero(counts.rows.allocation(), counts.rows.byte_range());
  if (!source.empty()) {
    const View rows = lines.as_rows();
    engine_for<Engine>(work).count_in_bins(work, source.type(),
                                           {.source = lines_of(rows),
                                            .lines = rows.rows(),
                                            .length = rows.columns(),
                                            .segment_length = kHistogramSegment,
                                            .segments = divide_up(rows.columns(), kHistogramSegment),
                                            .is_buffered = bins <= std::min(kMaxBufferedBins, rows.columns()),
                                            .bins = edges,
                                            .counts = counts.rows.data<uint64_t>()},
                                           {rows.read(), counts.rows.update()});
  }
  return lines.finish(counts);
}

}  // namespace belay::ordering
