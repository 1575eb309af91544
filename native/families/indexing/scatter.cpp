#include "families/indexing/scatter.h"

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "families/expressions/evaluate.h"
#include "families/indexing/places.h"
#include "families/matrices/copy.h"
#include "families/ordering/select.h"

namespace belay::indexing {
namespace {

// The values fill rows x columns, where an extent of 1 is repeated.
void require_values(const View& target, const View& indices, const View& values, uint64_t rows, uint64_t columns) {
  matrices::require_same_type("the target", target, "the matrix of values", values);
  if ((values.rows() != rows && values.rows() != 1) || (values.columns() != columns && values.columns() != 1)) {
    fail(BELAY_ERROR_SHAPE,
         "the target is {}, the indices are {} and the values are {}; the values must be {}x{}, where either extent "
         "may be 1",
         target.shape(), indices.shape(), values.shape(), rows, columns);
  }
  if (indices.count() > limits::kSortedValues) {
    fail(BELAY_ERROR_LIMIT, "the {} indices are more than the limit of {} for one scatter", indices.shape(),
         limits::kSortedValues);
  }
}

// Sorting the places brings each one's values together, in the order of their positions. So no two threads write one
// element, and no result depends on timing.
class Scatter {
 public:
  Scatter(Work& work, const View& target, const Places& places, const View& values)
      : work_(work),
        target_(target),
        places_(places),
        values_(values.may_overlap(target) ? matrices::snapshot(work, values) : values),
        sorted_(View::temporary(work, ElementType(BELAY_U64), 1, places.list().count())),
        positions_(View::temporary(work, ElementType(BELAY_I64), 1, places.list().count())) {
    ordering::select_least(work, {sorted_, positions_}, places.list(), places.rows() - 1);
  }

  template <class T>
  void replace() const {
    const kernels::DeliverLast<T> task{deliveries<T>()};
    tasks::run(work_, task, {1, task.all.count * task.all.width}, {values_.read(), target_.update()});
  }

  template <class T>
  void add() const {
    kernels::DeliverSums<T> level{deliveries<T>(), nullptr, nullptr, nullptr};
    do {
      const uint64_t chunks = level.chunks();
      level.carried_places = chunks > 1 ? words<uint64_t>(2 * chunks) : nullptr;
      level.carried_sums = chunks > 1 ? words<kernels::Total<T>>(2 * chunks * level.all.width) : nullptr;
      tasks::run(work_, level, {1, chunks * level.all.width}, {values_.read(), target_.update()});
      level.all.count = 2 * chunks;
      level.all.places = level.carried_places;
      level.sums = level.carried_sums;
    } while (level.sums != nullptr);
  }

 private:
  template <class T>
  [[nodiscard]] T* words(uint64_t count) const {
    return work_.temporary(count * sizeof(T)).template as<T>();
  }

  template <class T>
  [[nodiscard]] kernels::Deliveries<T> deliveries() const {
    return {.target = places_.strided<T>(),
            .values = {values_.data<T>(), values_.rows() == 1 ? 0 : values_.row_stride(),
                       values_.columns() == 1 ? 0 : values_.column_stride()},
            .width = places_.width(),
            .count = sorted_.count(),
            .places = sorted_.data<uint64_t>(),
            .positions = positions_.data<int64_t>(),
            .first_bad = places_.first_bad()};
  }

  Work& work_;
  const View& target_;
  const Places& places_;
  View values_;
  View sorted_;
  View positions_;
};

// `values` has a row for each place, or one for all.
void deliver(Work& work, const View& target, const Places& places, const View& values, Delivery delivery) {
  if (!target.empty() && !places.list().empty()) {
    const Scatter scatter(work, target, places, values);
    if (delivery == Delivery::kAdd && target.type().is_floating()) {
      with_any_floating(target.type(), [&]<class T>(T) { scatter.add<T>(); });
    } else {
      with_unsigned_of_width(target.type().bytes(),
                             [&]<class T>(T) { delivery == Delivery::kAdd ? scatter.add<T>() : scatter.replace<T>(); });
    }
  }
  places.finish(true);
}

}  // namespace

void scatter(Work& call, const View& target, const View& indices, const View& values, belay_per per,
             Delivery delivery) {
  require_values(target, indices, values, indices.rows(), indices.columns());
  AwaitedCall awaited(call);
  Work& work = awaited.work();
  const Places places = Places::of_elements(awaited, target, "target", indices, per);
  View spread = values;
  if (values.count() != 1 && (values.count() != indices.count() || !values.is_contiguous())) {
    spread = View::temporary(work, values.type(), indices.rows(), indices.columns());
    expressions::convert_into(work, spread, values);
  }
  deliver(work, target, places, spread.reshaped(spread.count(), 1), delivery);
}

void scatter_rows(Work& call, const View& target, const View& indices, const View& values, Delivery delivery) {
  require_values(target, indices, values, indices.count(), target.columns());
  AwaitedCall awaited(call);
  Work& work = awaited.work();
  deliver(work, target, Places::of_lines(awaited, target, "target", indices, matrices::Axis::kRows), values, delivery);
}

std::vector<cuda::KernelName> cuda_kernels() {
  return {tasks::kernel_of<kernels::CheckIndices<int8_t>>(), tasks::kernel_of<kernels::ReportAsFault>(),
          tasks::kernel_of<kernels::DeliverLast<uint64_t>>(), tasks::kernel_of<kernels::DeliverSums<uint8_t>>(),
          tasks::kernel_of<kernels::DeliverSums<kernels::f16>>()};
}

}  // namespace belay::indexing
