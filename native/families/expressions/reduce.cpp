#include "families/expressions/reduce.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "families/expressions/engine.h"
#include "families/expressions/evaluate.h"
#include "families/matrices/copy.h"

namespace belay::expressions {
namespace {

// Segments grow so that a line has at most this many. They depend on its length alone, so neither the threads nor the
// other lines can change a result.
constexpr uint64_t kMaxSegmentsAlong = uint64_t{1} << 20;
constexpr uint64_t kMaxSegmentsDown = uint64_t{1} << 16;

// Lines are taken in bands whose partial states fit this, but a band of columns spans at least a few cache lines.
constexpr uint64_t kMaxStateBytes = 64 * kMiB;
constexpr uint64_t kMinBandColumns = 32;

struct ReductionTypes {
  ElementType reduced;  // what the reducer is given
  ElementType result;
};

ReductionTypes types_of(belay_reduction kind, ElementType values) {
  const ElementType i64(BELAY_I64);
  const ElementType f64(BELAY_F64);
  const bool is_floating = values.is_floating();
  const ElementType wide_integer(values.kind() == ElementType::kSigned ? BELAY_I64 : BELAY_U64);
  const ElementType exact = is_floating ? values.compute_type() : wide_integer;
  switch (kind) {
    case BELAY_REDUCE_SUM:
      return {exact, is_floating ? values : exact};
    case BELAY_REDUCE_MIN:
    case BELAY_REDUCE_MAX:
      return {exact, values};
    case BELAY_REDUCE_ARGMIN:
    case BELAY_REDUCE_ARGMAX:
      return {exact, i64};
    case BELAY_REDUCE_COUNT_NON_FINITE:
    case BELAY_REDUCE_COUNT_NON_ZERO:
      return {is_floating ? exact : ElementType(BELAY_F32), i64};
    case BELAY_REDUCE_MEAN:
    case BELAY_REDUCE_NORM:
    case BELAY_REDUCE_VARIANCE:
      return {is_floating ? exact : f64, is_floating ? values : f64};
    default:
      fail(BELAY_ERROR_ARGUMENT, "{} is not a reduction", kind);
  }
}

// Whether the plan's inputs are column-major. The first input that is not broadcast decides.
bool lies_by_columns(const Plan& plan) {
  for (const Input& input : plan.inputs) {
    if (input.matrix && input.matrix->rows() == plan.rows && input.matrix->columns() == plan.columns) {
      return !input.matrix->has_contiguous_rows();
    }
  }
  return false;
}

Reduction band_of(Reduction band, uint64_t first, uint64_t count) {
  if (band.is_down_columns) {
    band.plan.transpose();
  }
  band.plan.slice_rows(first, count);
  if (band.is_down_columns) {
    band.plan.transpose();
  }
  band.result = band.result.reshaped(band.lines, 1).slice_rows(first, count);
  band.lines = count;
  return band;
}

void reduce_in_bands(Work& work, const Reduction& all) {
  uint64_t line_bytes = 0;
  with_reducer(all, [&](auto, auto state, const char*) { line_bytes = all.segments() * sizeof state; });
  const uint64_t room = std::min(kMaxStateBytes, work.context().device_pool().limit_bytes() / 16);
  const uint64_t least = all.is_down_columns ? kMinBandColumns : 1;
  const uint64_t lines = std::max(room / line_bytes / least * least, least);
  if (all.segments() == 1 || all.lines <= lines) {
    engine_for<Engine>(work).reduce(work, all);
    return;
  }
  all.plan.declare_reads(work);
  work.add_steps(divide_up(all.lines, lines), {all.result.overwrite()}, [=](Work& step, uint64_t band) {
    engine_for<Engine>(step).reduce(step, band_of(all, band * lines, std::min(lines, all.lines - band * lines)));
  });
}

void reduce_into(Work& work, const View& result, Plan plan, belay_reduction kind, belay_per per) {
  const ReductionTypes types = types_of(kind, plan.type());
  plan.cast_to(types.reduced);
  const uint64_t length = plan.rows * plan.columns / result.count();
  bool down = per == BELAY_PER_COLUMN;
  if (per != BELAY_PER_MATRIX && lies_by_columns(plan)) {
    plan.transpose();
    down = !down;
  }
  const uint64_t shortest = engine_for<Engine>(work).shortest_segment(down);
  const uint64_t segment_length =
      shortest * divide_up(std::max<uint64_t>(length, 1), shortest * (down ? kMaxSegmentsDown : kMaxSegmentsAlong));

  // No reducer gives a narrow type, so those are converted afterwards.
  const bool narrows = result.type().code() != BELAY_I64 && result.type() != types.reduced;
  const View wide = narrows ? View::temporary(work, types.reduced, result.rows(), result.columns()) : result;
  reduce_in_bands(work, {std::move(plan), kind, down, result.count(), length, segment_length, wide});
  if (narrows) {
    convert_into(work, result, wide);
  }
}

}  // namespace

void require_known(belay_per per) {
  if (per != BELAY_PER_MATRIX && per != BELAY_PER_ROW && per != BELAY_PER_COLUMN) {
    fail(BELAY_ERROR_ARGUMENT, "`per` is {}, but must be per matrix, per row or per column", per);
  }
}

View reduce(Work& work, Plan plan, belay_reduction kind, belay_per per, const Purpose& purpose) {
  const ElementType type = types_of(kind, plan.type()).result;
  require_known(per);
  const uint64_t length = (per == BELAY_PER_ROW ? 1 : plan.rows) * (per == BELAY_PER_COLUMN ? 1 : plan.columns);
  if (length == 0 && kind >= BELAY_REDUCE_MIN && kind <= BELAY_REDUCE_ARGMAX) {
    fail(BELAY_ERROR_SHAPE, "the values are {}x{}, but a minimum or maximum needs at least 1 value", plan.rows,
         plan.columns);
  }
  View result = View::allocate(work.stream(), type, per == BELAY_PER_ROW ? plan.rows : 1,
                               per == BELAY_PER_COLUMN ? plan.columns : 1, purpose);
  if (!result.empty()) {
    reduce_into(work, result, std::move(plan), kind, per);
  }
  return result;
}

View dot(Work& work, const View& left, const View& right) {
  matrices::require_floating_pair(left, right);
  const auto is_vector = [](const View& view) { return view.rows() == 1 || view.columns() == 1; };
  if (!is_vector(left) || !is_vector(right) || left.count() != right.count()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; they must be vectors of one length", left.shape(),
         right.shape());
  }
  const auto as_row = [](const View& vector) { return vector.rows() == 1 ? vector : vector.transposed(); };

  // The cast keeps the products of short floats from being rounded.
  const std::array<belay_node, 4> products{{{BELAY_OP_OPERAND, {0}, 0, 0},
                                            {BELAY_OP_OPERAND, {1}, 0, 0},
                                            {BELAY_OP_MULTIPLY, {0, 1}, 0, 0},
                                            {BELAY_OP_CAST, {2}, left.type().compute_type().code(), 0}}};
  View result = View::allocate(work.stream(), left.type(), 1, 1, purposes::kMatrix);
  reduce_into(work, result, Plan(products, std::array{as_row(left), as_row(right)}), BELAY_REDUCE_SUM,
              BELAY_PER_MATRIX);
  return result;
}

}  // namespace belay::expressions
