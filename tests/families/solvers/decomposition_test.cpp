#include <algorithm>

#include "families/solvers/fixture.h"
#include "support/call_arguments.h"

namespace belay::test {
namespace {

// Descending from 1: distinct, clustered, of many magnitudes, and mostly zero.
std::vector<std::vector<double>> spectra_of(size_t count) {
  std::vector<double> few(count, 0);
  std::fill_n(few.begin(), (count + 2) / 3, 1);
  return {falling_to(0.1, count), falling_to(1 - 1e-13, count), falling_to(1e-40, count), few};
}

void expect_orthonormal(const Matrix& columns, double tolerance) {
  EXPECT_THAT(product_of(columns.transposed(), columns), IsNear(identity_of(columns.columns()), tolerance));
}

void expect_largest_components_positive(const Matrix& vectors) {
  for (size_t column = 0; column < vectors.columns(); ++column) {
    const Matrix vector = vectors.sliced({0, vectors.rows(), column, 1});
    EXPECT_GT(std::ranges::max(vector.values()), (1 - 1e-5) * largest_magnitude(vector)) << "vector " << column;
  }
}

class DecompositionFixture : public CusolverFixture {
 protected:
  // `values` are the true ones, and the matrix's norm is the largest of them.
  void expect_eigensystem(belay_type type, const Matrix& matrix, std::vector<double> values) {
    SCOPED_TRACE(describe(type, {matrix.rows(), matrix.columns()}));
    std::ranges::sort(values);
    const Matrix expected(1, values.size(), values);
    const double tolerance = 4 * rounding_of(type) + 2 * arithmetic_of(matrix.rows());
    belay_eigensystem found{};
    check(belay_eigen_symmetric(stream, place(type, with_nans_above_diagonal(rounded(type, matrix))), &found));
    const Matrix vectors = download(belay_view_of(found.vectors));
    const Matrix actual = download(belay_view_of(found.values));
    EXPECT_TRUE(std::ranges::is_sorted(actual.values()));
    EXPECT_THAT(actual, IsNear(expected, tolerance * largest_magnitude(expected)));
    EXPECT_THAT(composed(vectors, actual.values(), vectors), IsNear(matrix, tolerance * largest_magnitude(expected)));
    expect_orthonormal(vectors, tolerance);
    expect_largest_components_positive(vectors);
  }

  void expect_svd(belay_type type, const Matrix& matrix, const std::vector<double>& values) {
    SCOPED_TRACE(describe(type, {matrix.rows(), matrix.columns()}));
    const double tolerance = 4 * rounding_of(type) + 2 * arithmetic_of(std::max(matrix.rows(), matrix.columns()));
    belay_svd_factors found{};
    check(belay_svd(stream, place(type, rounded(type, matrix)), &found));
    const Matrix u = download(belay_view_of(found.u));
    const Matrix v = download(belay_view_of(found.vt)).transposed();
    const Matrix actual = download(belay_view_of(found.singular_values));
    EXPECT_TRUE(std::ranges::is_sorted(actual.values(), std::greater()) && actual.values().back() >= 0);
    EXPECT_THAT(actual, IsNear(Matrix(1, values.size(), values), tolerance * values.front()));
    EXPECT_THAT(composed(u, actual.values(), v), IsNear(matrix, tolerance * values.front()));
    expect_orthonormal(u, tolerance);
    expect_orthonormal(v, tolerance);
    expect_largest_components_positive(v);
  }
};

BELAY_DEVICE_SUITE(DecompositionTest, DecompositionFixture);
BELAY_DEVICE_SUITE(SolverThreadTest, CusolverFixture);

TEST_P(DecompositionTest, FindsEigensystemsOfEveryKindOfSpectrum) {
  for (const size_t order : {1U, 2U, 3U, 17U, 32U, 33U, 131U}) {
    const Matrix vectors = orthonormal(order, order);
    for (std::vector<double> values : spectra_of(order)) {
      for (size_t index = 1; index < order; index += 3) {
        values[index] = -values[index];
      }
      for (const belay_type type : kFloatTypes) {
        expect_eigensystem(type, composed(vectors, values, vectors), values);
      }
    }
  }
}

TEST_P(DecompositionTest, FindsSingularValuesOfEveryShapeAndRank) {
  for (const Shape shape : {Shape{1, 1}, {6, 1}, {1, 6}, {2, 2}, {33, 33}, {34, 33}, {17, 45}, {1001, 12}, {90, 131}}) {
    const size_t order = std::min(shape.rows, shape.columns);
    const Matrix u = orthonormal(shape.rows, order);
    const Matrix v = orthonormal(shape.columns, order);
    for (const std::vector<double>& values : spectra_of(order)) {
      for (const belay_type type : kFloatTypes) {
        expect_svd(type, composed(u, values, v), values);
      }
    }
  }
}

TEST_P(DecompositionTest, TakesMatricesThatAreAlreadyReduced) {
  constexpr size_t kOrder = 12;
  const auto band = [](size_t i, size_t j) { return i + 1 == j || j + 1 == i ? 1 : 0; };
  std::vector<double> cosines(kOrder);
  for (size_t index = 0; index < kOrder; ++index) {
    cosines[index] = 2 * std::cos(static_cast<double>(index + 1) * std::acos(-1.0) / (kOrder + 1));
  }
  expect_eigensystem(BELAY_F64, matrix_of({kOrder, kOrder}, band), cosines);
  expect_eigensystem(BELAY_F64, Matrix(3, 3), {0, 0, 0});
  expect_eigensystem(BELAY_F64, Matrix(4, 4, 1), {0, 0, 0, 4});
  expect_svd(BELAY_F64, Matrix(4, 3), {0, 0, 0});
  expect_svd(BELAY_F64, Matrix(9, 4, -1), {6, 0, 0, 0});
  expect_svd(BELAY_F64, Matrix::from_rows({{0, 2, 0}, {0, 0, -3}, {0, 0, 0}}), {3, 2, 0});
  expect_svd(BELAY_F64, Matrix::from_rows({{1, 1, 0}, {0, 1, 1}, {0, 0, 0}}), {std::sqrt(3.0), 1, 0});
}

TEST_P(DecompositionTest, NeitherOverflowsNorUnderflows) {
  const Matrix u = orthonormal(9, 9);
  for (const double size : {1e-300, 1e300}) {
    const std::vector<double> values =
        scaled(row_of({size}), Matrix(1, 9, falling_to(0.1, 9)), Matrix(1, 9, 1)).values();
    expect_eigensystem(BELAY_F64, composed(u, values, u), values);
    expect_svd(BELAY_F64, composed(orthonormal(20, 9), values, u), values);
  }
  const Matrix graded = scaled(Matrix(1, 9, 1), u, Matrix(1, 9, falling_to(1e-300, 9)));
  expect_svd(BELAY_F64, graded, falling_to(1e-300, 9));
}

TEST_P(DecompositionTest, OfEqualComponentsTheFirstIsPositive) {
  belay_eigensystem found{};
  check(belay_eigen_symmetric(stream, place(BELAY_F64, Matrix::from_rows({{2, 1}, {1, 2}})), &found));
  const double root = std::sqrt(0.5);
  EXPECT_THAT(download(belay_view_of(found.vectors)), IsNear(Matrix::from_rows({{root, root}, {-root, root}}), 1e-15));
}

TEST_P(DecompositionTest, EmptyMatricesHaveEmptyFactors) {
  belay_eigensystem system{};
  check(belay_eigen_symmetric(stream, new_matrix(stream, BELAY_F32, 0, 0), &system));
  EXPECT_THAT(download(belay_view_of(system.values)), Equals(Matrix(1, 0)));
  belay_svd_factors factors{};
  check(belay_svd(stream, new_matrix(stream, BELAY_F64, 0, 4), &factors));
  EXPECT_THAT(download(belay_view_of(factors.u)), Equals(Matrix(0, 0)));
  EXPECT_THAT(download(belay_view_of(factors.vt)), Equals(Matrix(0, 4)));
}

TEST_P(DecompositionTest, SaysWhatIsWrong) {
  belay_eigensystem system{};
  belay_svd_factors factors{};
  const auto expect_both = [&](belay_view matrix, belay_error_code code, const char* part) {
    EXPECT_THAT(belay_eigen_symmetric(stream, matrix, &system), FailsWith(code, part));
    EXPECT_THAT(belay_svd(stream, matrix, &factors), FailsWith(code, part));
  };
  for (const double value : kNonFinite) {
    Matrix matrix = random.uniform(40, 40);
    matrix(30, 7) = value;
    expect_both(place(BELAY_F32, matrix), BELAY_ERROR_UNSOLVABLE, "40x40 matrix has a NaN or an infinity in column 7");
  }
  expect_both(place(BELAY_F32, Matrix(2, 2, 0x1p127)), BELAY_ERROR_UNSOLVABLE, "value that is too large for f32");
  expect_both(new_matrix(stream, BELAY_BF16, 2, 2), BELAY_ERROR_TYPE, "holds bf16");
  EXPECT_THAT(belay_eigen_symmetric(stream, new_matrix(stream, BELAY_F32, 2, 3), &system),
              FailsNaming(BELAY_ERROR_SHAPE, {"2x3", "square"}));
  EXPECT_EQ(system.values.id + factors.u.id, 0U);
}

TEST_P(SolverThreadTest, TheBitsDependOnNeitherTheRunNorTheThreads) {
  const auto results_with = [&](uint64_t threads) {
    const belay_stream own = open_context({.cpu_threads = threads}).stream;
    const belay_view tall = new_matrix(own, BELAY_F64, 3000, 200);
    check(belay_matrix_fill_normal(own, tall, 0, 1, 1));
    const belay_view gram = multiply(own, transposed(tall), tall);
    belay_eigensystem system{};
    belay_svd_factors factors{};
    check(belay_eigen_symmetric(own, gram, &system));
    check(belay_svd(own, tall, &factors));
    const belay_view vectors = belay_view_of(system.vectors);
    return std::vector{
        values_of(system), values_of(factors.vt),
        download(made_by(belay_least_squares, own, tall, sliced(belay_view_of(factors.u), {0, 3000, 0, 2}))).values(),
        download(made_by(belay_solve, own, gram, vectors, BELAY_FACTORIZATION_LU)).values(),
        download(made_by(belay_solve, own, gram, vectors, BELAY_FACTORIZATION_CHOLESKY)).values()};
  };
  EXPECT_TRUE(results_with(1) == results_with(5));
}

}  // namespace
}  // namespace belay::test
