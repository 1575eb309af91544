#include "families/sparse/product.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "families/matrices/copy.h"
#include "families/sparse/engine.h"

namespace belay::sparse {
namespace {

using matrices::ProductOptions;

// The bytes of dense rows that one step fetches. A small card takes a tenth of a second for them.
constexpr uint64_t kStepBytes = uint64_t{8} << 30;

// A band is the columns that one step takes. It is at least a cache line wide, even if that passes the other bounds.
constexpr uint64_t kBandAlignmentBytes = 128;
constexpr uint64_t kMaxBandColumns = 16 * kKiB;
constexpr uint64_t kMaxPartialSumBytes = 128 * kMiB;

// What the checks need of a factor of either kind.
struct Factor {
  explicit Factor(const View& dense) : rows(dense.rows()), columns(dense.columns()), elements(dense) {}
  explicit Factor(const Matrix& sparse) : rows(sparse.rows()), columns(sparse.columns()), elements(sparse.values()) {}

  uint64_t rows;
  uint64_t columns;
  const View& elements;
};

std::string describe(const Factor& left, const Factor& right) {
  return format_text("left is {}x{} and right is {}x{}", left.rows, left.columns, right.rows, right.columns);
}

void require_factors(const Factor& left, const Factor& right) {
  matrices::require_same_type("left", left.elements, "right", right.elements);
  if (left.columns != right.rows) {
    fail(BELAY_ERROR_SHAPE, "{}; the left's columns ({}) must equal the right's rows ({})", describe(left, right),
         left.columns, right.rows);
  }
}

void require_product_shape(const char* role, const Factor& product, const Factor& left, const Factor& right) {
  if (product.rows != left.rows || product.columns != right.columns) {
    fail(BELAY_ERROR_SHAPE, "{}, so the product is {}x{}, but the {} is {}x{}", describe(left, right), left.rows,
         right.columns, role, product.rows, product.columns);
  }
}

View new_product(Work& work, const Factor& left, const Factor& right) {
  require_factors(left, right);
  return View::allocate(work.stream(), left.elements.type(), left.rows, right.columns, purposes::kMatrix);
}

void require_target(const View& target, const Factor& left, const Factor& right, ProductOptions options) {
  require_factors(left, right);
  matrices::require_same_type("the target", target, "the product", left.elements);
  matrices::require_precision(options.precision, target.type());
  require_product_shape("target", Factor(target), left, right);
}

bool lies_in_rows(const View& view) { return view.has_contiguous_rows() || view.columns() == 1; }

View in_rows(Work& work, const View& view) { return lies_in_rows(view) ? view : matrices::snapshot(work, view); }

// The entries that a level of runs sums over. Without weights, entry i is the dense matrix's row i.
struct Terms {
  struct Weights {
    View columns;
    View values;
  };

  View dense;
  std::optional<Weights> weights;
};

void sum_levels(Work& work, const View& target, const Levels& levels, Terms terms, ProductOptions options) {
  for (const Runs& level : levels) {
    const View partials = level.partial_sums > 0
                              ? View::temporary(work, target.type(), level.partial_sums, target.columns())
                              : target.slice_rows(0, 0);
    const RunSums sums = with_floating(target.type(), [&]<class T>(T) {
      kernels::RunSums<T> job{.runs = level.for_command(work),
                              .columns = nullptr,
                              .values = nullptr,
                              .right = terms.dense.data<T>(),
                              .right_stride = terms.dense.row_stride(),
                              .product = target.data<T>(),
                              .product_stride = target.row_stride(),
                              .product_rows = static_cast<uint32_t>(target.rows()),
                              .width = static_cast<uint32_t>(target.columns()),
                              .partials = partials.data<T>(),
                              .alpha = static_cast<T>(options.alpha),
                              .beta = static_cast<T>(options.beta)};
      if (terms.weights) {
        work.declare(terms.weights->columns.read());
        work.declare(terms.weights->values.read());
        job.columns = terms.weights->columns.data<uint32_t>();
        job.values = terms.weights->values.data<T>();
      }
      return RunSums(job);
    });
    engine_for<Engine>(work).sum_runs(work, sums,
                                      {terms.dense.read(), options.beta == 0 ? target.overwrite() : target.update()});
    terms = {partials, std::nullopt};
  }
}

uint64_t band_columns(const Matrix& left) {
  const uint64_t partial_sums = left.compressed().levels.front().partial_sums;
  const uint64_t bytes =
      std::min(kStepBytes / (left.entries() + left.rows()), kMaxPartialSumBytes / (partial_sums + 1));
  return std::min(round_up(bytes + 1, kBandAlignmentBytes) / left.values().type().bytes(), kMaxBandColumns);
}

// The target lies in rows.
void multiply_in_bands(Work& work, const View& target, const Matrix& left, const View& right, ProductOptions options) {
  const auto apart = [&](const View& input) {
    return target.may_overlap(input) ? matrices::snapshot(work, input) : input;
  };
  const View dense = apart(in_rows(work, right));
  const View values = apart(left.compressed_values(work));
  const uint64_t band = band_columns(left);
  const auto add_step = [=](Work& step, uint64_t index) {
    const uint64_t count = std::min(band, target.columns() - index * band);
    sum_levels(step, target.slice_columns(index * band, count), left.compressed().levels,
               {dense.slice_columns(index * band, count), Terms::Weights{left.compressed().columns, values}}, options);
  };
  work.add_steps(divide_up(target.columns(), band),
                 {dense.read(), options.beta == 0 ? target.overwrite() : target.update()}, add_step);
}

void multiply(Work& work, const View& target, const Matrix& left, const View& right, ProductOptions options) {
  if (target.empty()) {
    return;
  }
  if (lies_in_rows(target)) {
    multiply_in_bands(work, target, left, right, options);
    return;
  }
  const View product = options.beta == 0 ? View::temporary(work, target.type(), target.rows(), target.columns())
                                         : matrices::snapshot(work, target);
  multiply_in_bands(work, product, left, right, options);
  matrices::copy(work, target, product);
}

// Each entry takes a row of `left` and a row of `right`. A step has a range of the entries, and a band of the columns.
void sample_in_steps(Work& work, const View& dots, const Matrix& pattern, const View& left, const View& right) {
  const uint64_t band = std::min(left.columns(), kMaxBandColumns);
  const uint64_t bands = divide_up(left.columns(), band);
  const uint64_t range = kStepBytes / round_up(2 * band * dots.type().bytes(), kBandAlignmentBytes);
  const auto add_step = [=](Work& step, uint64_t index) {
    const uint64_t entry = index / bands * range;
    const uint64_t column = index % bands * band;
    const SampledDots job = with_floating(dots.type(), [&]<class T>(T) {
      return SampledDots(
          kernels::SampledDots<T>{.left_rows = pattern.entry_rows().data<uint32_t>() + entry,
                                  .right_rows = pattern.entry_columns().data<uint32_t>() + entry,
                                  .count = static_cast<uint32_t>(std::min(range, dots.count() - entry)),
                                  .depth = static_cast<uint32_t>(std::min(band, left.columns() - column)),
                                  .left = left.data<T>() + column,
                                  .left_stride = left.row_stride(),
                                  .right = right.data<T>() + column,
                                  .right_stride = right.row_stride(),
                                  .dots = dots.data<T>() + entry,
                                  .adds = column > 0,
                                  .lanes = 0});
    });
    engine_for<Engine>(step).sample_dots(step, job);
  };
  work.add_steps(
      divide_up(dots.count(), range) * bands,
      {pattern.entry_rows().read(), pattern.entry_columns().read(), left.read(), right.read(), dots.overwrite()},
      add_step);
}

}  // namespace

View matmul(Work& work, const Matrix& left, const View& right) {
  View product = new_product(work, Factor(left), Factor(right));
  multiply(work, product, left, right, {});
  return product;
}

View matmul(Work& work, const View& left, const Matrix& right) {
  View product = new_product(work, Factor(left), Factor(right));
  multiply(work, product.transposed(), right.transposed(), left.transposed(), {});
  return product;
}

void matmul_into(Work& work, const View& target, const Matrix& left, const View& right, ProductOptions options) {
  require_target(target, Factor(left), Factor(right), options);
  multiply(work, target, left, right, options);
}

void matmul_into(Work& work, const View& target, const View& left, const Matrix& right, ProductOptions options) {
  require_target(target, Factor(left), Factor(right), options);
  multiply(work, target.transposed(), right.transposed(), left.transposed(), options);
}

View sampled_matmul(Work& work, const Matrix& pattern, const View& left, const View& right) {
  require_factors(Factor(left), Factor(right));
  require_value_type("left and right", left.type());
  require_product_shape("pattern", Factor(pattern), Factor(left), Factor(right));
  View dots = View::allocate(work.stream(), left.type(), pattern.entries(), 1, purposes::kMatrix);
  if (!dots.empty() && !left.empty()) {
    const View left_rows = in_rows(work, left);
    sample_in_steps(work, dots, pattern, left_rows, in_rows(work, right.transposed()));
  }
  return dots;
}

void sum_rows(Work& work, const View& target, const Levels& ranges, const View& source) {
  sum_levels(work, target, ranges, {source, std::nullopt}, {});
}

}  // namespace belay::sparse
