#include "families/indexing/gather.h"

#include <utility>

#include "base/error.h"
#include "core/recorder.h"
#include "core/transfer.h"
#include "families/expressions/evaluate.h"
#include "families/expressions/reduce.h"
#include "families/indexing/places.h"
#include "families/matrices/engine.h"
#include "families/ordering/accumulate.h"

namespace belay::indexing {
namespace {

using expressions::Plan;

// `rows` is a Places, or a View itself.
template <class Rows>
void copy_rows(Work& work, const View& target, const View& source, const Rows& rows, const View& list) {
  if (target.empty()) {
    return;
  }
  const matrices::Generator generator = with_unsigned_of_width(target.type().bytes(), [&]<class T>(T) {
    return matrices::Generator(
        kernels::GatheredRows<T>{rows.template strided<const T>(), rows.rows(), list.data<uint64_t>()});
  });
  engine_for<matrices::Engine>(work).generate(work, target, generator, {source.read(), target.overwrite()});
}

uint64_t submit_and_read(Work& work, const View& count) {
  uint64_t value = 0;
  work.submit();
  download(work.stream(), count.allocation(), count.byte_range(), &value);
  return value;
}

// Where `source` is null, the result is the indices themselves.
std::pair<View, uint64_t> select_at_most(Stream& stream, const View* source, const Plan& mask, uint64_t most) {
  Work work(stream);
  const ElementType i64(BELAY_I64);
  const View result = View::allocate(stream, source != nullptr ? source->type() : i64, most,
                                     source != nullptr ? source->columns() : 1, purposes::kMatrix);
  if (most == 0) {
    return {result, 0};
  }
  const View flags = View::temporary(work, ElementType(BELAY_U8), mask.rows, mask.columns);
  Plan truth = mask;
  truth.test_for_non_zero();
  expressions::evaluate_into(work, flags, std::move(truth));
  const bool is_column = result.columns() == 1;
  const View kept = is_column ? result : View::temporary(work, i64, most, 1);
  const View count = ordering::compact(work, kept, flags.reshaped(1, flags.count()), is_column ? source : nullptr);
  if (source != nullptr && !is_column) {
    copy_rows(work, result, *source, *source, kept);
  }
  return {result, submit_and_read(work, count)};
}

// One pass counts, so that the result takes no more memory than it needs. A second, which is one step in the order of
// calls, selects. If another thread changed the mask in between, it is repeated with room for everything.
View select(const Work& call, const View* source, const Plan& mask) {
  if (call.recorded_call() != nullptr) {
    Recorder::refuse_host_call();
  }
  Stream& stream = call.stream();
  Work counting(stream);
  const uint64_t expected = submit_and_read(counting, expressions::reduce(counting, mask, BELAY_REDUCE_COUNT_NON_ZERO,
                                                                          BELAY_PER_MATRIX, purposes::kTemporary));
  auto selected = select_at_most(stream, source, mask, expected);
  if (selected.second > expected) {
    selected = select_at_most(stream, source, mask, mask.rows * mask.columns);
  }
  return selected.first.slice_rows(0, selected.second);
}

}  // namespace

View gather_lines(Work& call, const View& source, const View& indices, matrices::Axis axis) {
  AwaitedCall awaited(call);
  Work& work = awaited.work();
  const Places places = Places::of_lines(awaited, source, "source", indices, axis);
  const bool of_rows = axis == matrices::Axis::kRows;
  View result = View::allocate(work.stream(), source.type(), of_rows ? indices.count() : source.rows(),
                               of_rows ? source.columns() : indices.count(), purposes::kMatrix);
  copy_rows(work, along(axis, result), source, places, places.list());
  places.finish(false);
  return result;
}

View gather(Work& call, const View& source, const View& indices, belay_per per) {
  AwaitedCall awaited(call);
  Work& work = awaited.work();
  const Places places = Places::of_elements(awaited, source, "source", indices, per);
  View result = View::allocate(work.stream(), source.type(), indices.rows(), indices.columns(), purposes::kMatrix);
  copy_rows(work, result.reshaped(result.count(), 1), source, places, places.list());
  places.finish(false);
  return result;
}

View indices_where(Work& call, const Plan& mask) { return select(call, nullptr, mask); }

View rows_where(Work& call, const View& source, const Plan& mask) {
  if ((mask.rows != 1 && mask.columns != 1) || mask.rows * mask.columns != source.rows()) {
    fail(BELAY_ERROR_SHAPE,
         "the source is {} and the mask is {}x{}; the mask must be a vector with an element for each row",
         source.shape(), mask.rows, mask.columns);
  }
  return select(call, &source, mask);
}

}  // namespace belay::indexing
