#include "families/solvers/steps.h"

#include <limits>

#include "backends/tasks.h"
#include "base/error.h"

namespace belay::solvers {
namespace {

kernels::Strips strips_of(const View& view) { return {view.rows(), view.columns()}; }

template <class T>
kernels::ScaledMatrix<T> scaled(const Operand& operand) {
  return {operand.source.strided<const T>(), operand.is_symmetric, operand.rows, operand.columns};
}

uint64_t* zeroed_words(Work& work, uint64_t count) {
  const View words = View::temporary(work, ElementType(BELAY_U64), 1, count);
  work.zero(words.allocation(), words.byte_range());
  return words.data<uint64_t>();
}

// Finds z, j and y.
kernels::Probing probe(Work& work, uint64_t order, Steps::Solve solve) {
  const View z = column_major(work, order, 1);
  const View y = column_major(work, order, 1);
  const kernels::Probing probing{order, z.data<double>(), y.data<double>(), column_major(work, order, 1).data<double>(),
                                 View::temporary(work, ElementType(BELAY_U64), 1, 1).data<uint64_t>()};
  tasks::run(work, kernels::LoadProbe{z.data<double>(), order}, {1, order}, {});
  solve(Transpose::kNo, z);
  work.zero(y.allocation(), y.byte_range());
  tasks::run(work, kernels::ChooseRowOfInverse{probing}, {1, 1}, {});
  solve(Transpose::kYes, y);
  return probing;
}

}  // namespace

View Steps::matrix(uint64_t rows, uint64_t columns) const {
  if (const uint64_t most = engine_for<Engine>(work_).max_elements(); columns > most / rows) {
    fail(BELAY_ERROR_LIMIT, "{}x{} elements are more than the limit of {} for a solver on a GPU", rows, columns, most);
  }
  return column_major(work_, rows, columns);
}

View Steps::zeros(uint64_t rows, uint64_t columns) const {
  View made = matrix(rows, columns);
  work_.zero(made.allocation(), made.byte_range());
  return made;
}

View Steps::integers(uint64_t count) const { return View::temporary(work_, ElementType(BELAY_I32), 1, count); }

kernels::Scales Steps::scales_of(const Operand& operand, belay_per per) const {
  const kernels::Strips strips = strips_of(operand.source);
  kernels::Strided<uint64_t> largest{nullptr, per == BELAY_PER_ROW ? 1U : 0U, per == BELAY_PER_COLUMN ? 1U : 0U};
  largest.data = zeroed_words(work_, 1 + largest.row_stride * strips.rows + largest.column_stride * strips.columns);
  with_floating(operand.source.type(), [&]<class T>(T) {
    tasks::run(work_, kernels::FindLargest<T>{scaled<T>(operand), strips, largest}, {1, strips.count()},
               {operand.source.read()});
  });
  return {largest.data, largest.row_stride + largest.column_stride};
}

kernels::Scales Steps::scales_of_diagonal(const View& matrix) const {
  auto* const roots = View::temporary(work_, ElementType(BELAY_U64), 1, matrix.rows()).data<uint64_t>();
  with_floating(matrix.type(), [&]<class T>(T) {
    tasks::run(work_, kernels::FindRoots<T>{matrix.strided<const T>(), matrix.rows(), roots}, {1, matrix.rows()},
               {matrix.read()});
  });
  return {roots};
}

void Steps::load(const View& target, const Operand& operand, kernels::Unsolvable cause) const {
  const kernels::Strips strips = strips_of(target);
  with_floating(operand.source.type(), [&]<class T>(T) {
    tasks::run(work_, kernels::LoadOperand<T>{scaled<T>(operand), strips, target.strided<double>(), failures_, cause},
               {1, strips.count()}, {operand.source.read()});
  });
}

void Steps::store(const View& target, const View& source, const kernels::Finishing& how) const {
  const kernels::Strips strips = strips_of(target);
  with_floating(target.type(), [&]<class T>(T) {
    tasks::run(work_,
               kernels::StoreResult<T>{source.strided<const double>(), strips, target.strided<T>(), how, failures_},
               {1, strips.count()}, {target.overwrite()});
  });
}

void Steps::report_status(const View& status, kernels::Unsolvable cause) const {
  tasks::run(work_, kernels::ReportStatus{status.data<int32_t>(), failures_, cause}, {1, 1}, {});
}

void Steps::test_for_singularity(const Operand& matrix, Solve solve) const {
  const kernels::Probing probing = probe(work_, matrix.source.rows(), solve);
  with_floating(matrix.source.type(), [&]<class T>(T) {
    tasks::run(work_, kernels::FindErrorTerms<T>{probing, scaled<T>(matrix)}, {1, probing.order},
               {matrix.source.read()});
  });
  tasks::run(work_, kernels::CheckErrorBound{probing, failures_}, {1, 1}, {});
}

void Steps::test_rank(const View& r, ElementType type, uint64_t rows, Solve solve) const {
  const kernels::Probing probing = probe(work_, r.rows(), solve);
  const double tolerance = with_floating(type, []<class T>(T) { return kernels::kElementTolerance<T>; }) +
                           static_cast<double>(rows) * std::numeric_limits<double>::epsilon();
  tasks::run(work_, kernels::FindRankErrorTerms{probing, r.data<double>(), tolerance, failures_}, {1, r.rows()}, {});
  tasks::run(work_, kernels::CheckErrorBound{probing, failures_}, {1, 1}, {});
}

const uint64_t* Steps::leaders_of_columns(const View& vectors) const {
  const kernels::Strips strips = strips_of(vectors);
  const kernels::FindLeaders find{vectors.strided<const double>(), strips,
                                  scales_of({vectors}, BELAY_PER_COLUMN).largest, zeroed_words(work_, strips.columns)};
  tasks::run(work_, find, {1, strips.count()}, {});
  return find.leaders;
}

const uint64_t* Steps::places_of(const View& values, belay_order order) const {
  const kernels::FindPlaces find{values.data<double>(), values.count(), order == BELAY_ORDER_ASCENDING ? 1.0 : -1.0,
                                 zeroed_words(work_, values.count())};
  tasks::run(work_, find, {1, values.count()}, {});
  return find.places;
}

void copy_upper_triangle(Work& work, const View& target, const View& source) {
  const kernels::Strips strips = strips_of(target);
  tasks::run(work, kernels::CopyUpperTriangle{source.strided<const double>(), strips, target.strided<double>()},
             {1, strips.count()}, {});
}

std::vector<cuda::KernelName> task_kernels() {
  using tasks::kernel_of;
  return {kernel_of<kernels::FindLargest<float>>(), kernel_of<kernels::FindRoots<float>>(),
          kernel_of<kernels::LoadOperand<float>>(), kernel_of<kernels::LoadProbe>(),
          kernel_of<kernels::CopyUpperTriangle>(),  kernel_of<kernels::ReportStatus>(),
          kernel_of<kernels::ChooseRowOfInverse>(), kernel_of<kernels::FindErrorTerms<double>>(),
          kernel_of<kernels::FindRankErrorTerms>(), kernel_of<kernels::CheckErrorBound>(),
          kernel_of<kernels::FindLeaders>(),        kernel_of<kernels::FindPlaces>(),
          kernel_of<kernels::StoreResult<double>>()};
}

}  // namespace belay::solvers
