#include "support/arrays.h"

#include <cmath>
#include <iomanip>
#include <ostream>
#include <utility>
#include <vector>

#include "support/errors.h"

namespace belay::reference {

void PrintTo(const Matrix& matrix, std::ostream* out) {
  constexpr size_t kMostPrinted = 48;
  *out << "a " << matrix.rows() << "x" << matrix.columns() << " matrix";
  if (!matrix.values().empty() && matrix.values().size() <= kMostPrinted) {
    for (size_t i = 0; i < matrix.rows(); ++i) {
      for (size_t j = 0; j < matrix.columns(); ++j) {
        *out << (j == 0 ? " [" : ", ") << matrix(i, j);
      }
      *out << "]";
    }
  }
}

}  // namespace belay::reference

namespace belay::test {
namespace {

struct MatrixMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(const Matrix& actual, std::ostream* explanation) const {
    if (actual.rows() != expected.rows() || actual.columns() != expected.columns()) {
      return false;
    }
    const std::vector<double>& got = actual.values();
    const std::vector<double>& wanted = expected.values();
    size_t wrong = 0;
    size_t first_wrong = 0;
    for (size_t i = 0; i < got.size(); ++i) {
      if (!agree(got[i], wanted[i]) && wrong++ == 0) {
        first_wrong = i;
      }
    }
    if (wrong != 0 && explanation != nullptr) {
      *explanation << std::setprecision(17) << "where " << wrong << " elements differ; the first, at row "
                   << first_wrong / actual.columns() << " and column " << first_wrong % actual.columns() << ", is "
                   << got[first_wrong] << " and not " << wanted[first_wrong];
    }
    return wrong == 0;
  }

  void DescribeTo(std::ostream* out) const {
    *out << "is within " << tolerance << " of ";
    PrintTo(expected, out);
  }

  void DescribeNegationTo(std::ostream* out) const {
    *out << "is not within " << tolerance << " of ";
    PrintTo(expected, out);
  }

  bool agree(double a, double b) const {
    return a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
  }

  Matrix expected;
  double tolerance;
};

}  // namespace

belay_span new_buffer(belay_stream stream, belay_type type, uint64_t count) {
  belay_buffer buffer{};
  check(belay_buffer_create(stream, type, count, &buffer));
  return belay_span_of(buffer);
}

belay_span upload_buffer(belay_stream stream, belay_type type, const Matrix& row) {
  const belay_span span = new_buffer(stream, type, row.values().size());
  write(stream, span, row);
  return span;
}

belay_span sliced(belay_span span, uint64_t first, uint64_t count) {
  check(belay_span_slice(span, first, count, &span));
  return span;
}

belay_span_info info_of(belay_span span) {
  belay_span_info info = BELAY_SPAN_INFO_INIT;
  check(belay_span_get_info(span, &info));
  return info;
}

void write(belay_stream stream, belay_span target, const Matrix& row) {
  check(belay_buffer_write(stream, target, HostArray(info_of(target).type, row.values()).source()));
}

Matrix download(belay_span span) {
  const belay_span_info info = info_of(span);
  HostArray host(info.type, info.count);
  check(belay_buffer_read(span, host.sink()));
  return {1, info.count, host.values()};
}

void destroy(belay_span span) { check(belay_buffer_destroy(span.buffer)); }

belay_view new_matrix(belay_stream stream, belay_type type, uint64_t rows, uint64_t columns) {
  belay_matrix matrix{};
  check(belay_matrix_create(stream, type, rows, columns, &matrix));
  return belay_view_of(matrix);
}

belay_view upload(belay_stream stream, belay_type type, const Matrix& values) {
  const belay_view view = new_matrix(stream, type, values.rows(), values.columns());
  write(stream, view, values);
  return view;
}

belay_view sliced(belay_view view, const Rectangle& rectangle) {
  check(belay_view_slice_rows(view, rectangle.first_row, rectangle.rows, &view));
  check(belay_view_slice_columns(view, rectangle.first_column, rectangle.columns, &view));
  return view;
}

belay_view_info info_of(belay_view view) {
  belay_view_info info = BELAY_VIEW_INFO_INIT;
  check(belay_view_get_info(view, &info));
  return info;
}

void write(belay_stream stream, belay_view target, const Matrix& values) {
  check(belay_matrix_write(stream, target, HostArray(info_of(target).type, values.values()).source()));
}

Matrix download(belay_view view) {
  const belay_view_info info = info_of(view);
  HostArray host(info.type, info.rows * info.columns);
  check(belay_matrix_read(view, host.sink()));
  return {info.rows, info.columns, host.values()};
}

void destroy(belay_view view) { check(belay_matrix_destroy(view.matrix)); }

belay_view multiply(belay_stream stream, belay_view left, belay_view right) {
  belay_matrix product{};
  check(belay_matmul(stream, left, right, &product));
  return belay_view_of(product);
}

void leave_nans_in_the_pool(belay_stream stream, uint64_t bytes) {
  const std::vector<uint8_t> all_bits_set(bytes, 0xFF);
  const belay_span span = new_buffer(stream, BELAY_U8, bytes);
  check(belay_buffer_write(stream, span, belay_source_of(BELAY_U8, all_bits_set.data(), bytes)));
  destroy(span);
  check(belay_stream_wait(stream));
}

testing::Matcher<const Matrix&> Equals(Matrix expected) { return IsNear(std::move(expected), 0); }

testing::Matcher<const Matrix&> IsNear(Matrix expected, double tolerance) {
  return MatrixMatcher{std::move(expected), tolerance};
}

}  // namespace belay::test
