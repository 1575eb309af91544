#include "families/ordering/sort.h"

#include <algorithm>

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "families/expressions/evaluate.h"
#include "families/matrices/fill.h"
#include "families/ordering/lines.h"
#include "families/ordering/select.h"
#include "kernels/ordering/tasks.h"

namespace belay::ordering {
namespace {

constexpr ElementType kIndexType(BELAY_I64);

Lines sortable(Work& work, const View& source, belay_order order, belay_per per) {
  if (order != BELAY_ORDER_ASCENDING && order != BELAY_ORDER_DESCENDING) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not an order", order);
  }
  Lines lines(work, source, per);
  if (lines.length() > limits::kSortedValues) {
    fail(BELAY_ERROR_LIMIT, "{}, which is more than the limit of {} for ordering", lines.describe_length(),
         limits::kSortedValues);
  }
  return lines;
}

void select_from(Work& work, const Lines& lines, const Selection& selection, belay_order order) {
  if (lines.count() > 0 && selection.kept() > 0) {
    select_first(work, selection, lines.as_rows(), order);
  }
}

template <class T>
void interpolate(Work& work, const View& target, const View& sorted, std::span<const double> probabilities) {
  using Task = kernels::Interpolate<T>;
  for (size_t first = 0; first < probabilities.size(); first += Task::kMaxProbabilities) {
    const View part =
        target.slice_columns(first, std::min<size_t>(Task::kMaxProbabilities, probabilities.size() - first));
    Task task{
        sorted.data<T>(), sorted.rows(), sorted.columns(), part.strided<typename Task::Result>(), part.columns(), {}};
    std::ranges::copy(probabilities.subspan(first, part.columns()), std::begin(task.probabilities));
    tasks::run(work, task, {1, part.count()}, {target.overwrite()});
  }
}

}  // namespace

View sort(Work& work, const View& source, belay_order order, belay_per per) {
  const Lines lines = sortable(work, source, order, per);
  const Lines::Result values = lines.make_result(source.type(), lines.length());
  select_from(work, lines, {values.rows, std::nullopt}, order);
  return lines.finish(values);
}

View arg_sort(Work& work, const View& source, belay_order order, belay_per per) {
  const Lines lines = sortable(work, source, order, per);
  const Lines::Result indices = lines.make_result(kIndexType, lines.length());
  select_from(work, lines, {std::nullopt, indices.rows}, order);
  return lines.finish(indices);
}

Top top_k(Work& work, const View& source, uint64_t k, belay_order order, belay_per per) {
  const Lines lines = sortable(work, source, order, per);
  if (k > lines.length()) {
    fail(BELAY_ERROR_SHAPE, "k is {}, but {}", k, lines.describe_length());
  }
  const Lines::Result values = lines.make_result(source.type(), k);
  const Lines::Result indices = lines.make_result(kIndexType, k);
  select_from(work, lines, {values.rows, indices.rows}, order);
  return {lines.finish(values), lines.finish(indices)};
}

View quantiles(Work& work, const View& source, std::span<const double> probabilities, belay_per per) {
  const Lines lines = sortable(work, source, BELAY_ORDER_ASCENDING, per);
  for (const double& probability : probabilities) {
    if (std::isnan(probability) || probability < 0 || probability > 1) {
      fail(BELAY_ERROR_ARGUMENT, "the probability at position {} is {}, but must be from 0 to 1",
           &probability - probabilities.data(), probability);
    }
  }
  if (lines.length() == 0) {
    fail(BELAY_ERROR_SHAPE, "{}, so there is no quantile", lines.describe_length());
  }
  const ElementType type = source.type();
  const Lines::Result result =
      lines.make_result(type.is_floating() ? type : ElementType(BELAY_F64), probabilities.size());
  if (!result.rows.empty()) {
    const View sorted = View::temporary(work, type, lines.count(), lines.length());
    select_from(work, lines, {sorted, std::nullopt}, BELAY_ORDER_ASCENDING);
    with_element(type, [](auto zero) { return &interpolate<decltype(zero)>; })(work, result.rows, sorted,
                                                                               probabilities);
  }
  return lines.finish(result);
}

// The order of random 64-bit keys. Two of n are equal with a probability below n^2 / 2^65, and then keep their order.
void fill_permutation(Work& work, const View& target, uint64_t seed) {
  const ElementType type = target.type();
  if (type.is_floating() || (!target.empty() && target.count() - 1 > type.greatest_integer())) {
    fail(BELAY_ERROR_TYPE, "the {} target holds {}, but needs an integer type that holds each of its indices",
         target.shape(), type.name());
  }
  sortable(work, target, BELAY_ORDER_ASCENDING, BELAY_PER_MATRIX);
  if (target.empty()) {
    return;
  }
  const View keys = View::temporary(work, kIndexType, 1, target.count());
  const View order = View::temporary(work, kIndexType, 1, target.count());
  matrices::fill_uniform_integers(work, keys, INT64_MIN, INT64_MAX, seed);
  select_first(work, {std::nullopt, order}, keys, BELAY_ORDER_ASCENDING);
  expressions::convert_into(work, target, order.reshaped(target.rows(), target.columns()));
}

}  // namespace belay::ordering
