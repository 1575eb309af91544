#include "families/solvers/fixture.h"

namespace belay::test {
namespace {

class LeastSquaresFixture : public CusolverFixture {
 protected:
  Matrix fit(belay_type type, const Matrix& a, const Matrix& b) {
    return download(made_by(belay_least_squares, stream, place(type, a), place(type, b)));
  }

  belay_error* refusal(belay_type type, const Matrix& a) {
    return error_of(belay_least_squares, stream, place(type, a), place(type, Matrix(a.rows(), 1, 1)));
  }
};

BELAY_DEVICE_SUITE(LeastSquaresTest, LeastSquaresFixture);

TEST_P(LeastSquaresTest, AppliesThePseudoInverseOfAnyShape) {
  constexpr double kCondition = 8;
  for (const Shape shape : {Shape{1, 1}, {5, 1}, {1, 5}, {7, 7}, {33, 17}, {17, 33}, {3001, 40}, {140, 150}}) {
    const size_t rank = std::min(shape.rows, shape.columns);
    const Matrix u = orthonormal(shape.rows, rank);
    const Matrix v = orthonormal(shape.columns, rank);
    const Matrix b = random.uniform(shape.rows, rank % 3 + 1);
    const Matrix expected = product_of(composed(v, falling_to(kCondition, rank), u), b);
    for (const belay_type type : kFloatTypes) {
      SCOPED_TRACE(describe(type, shape));
      const double bound = kCondition * (kCondition * rounding_of(type) + arithmetic_of(shape.rows + shape.columns));
      EXPECT_THAT(fit(type, rounded(type, composed(u, falling_to(1 / kCondition, rank), v)), b),
                  IsNear(expected, bound * std::max(1.0, largest_magnitude(expected))));
    }
  }
}

// Such a matrix is factored in blocks. Each row counts, since the right side is far from the columns' span.
TEST_P(LeastSquaresTest, TakesVeryLongMatrices) {
  constexpr size_t kLength = 530'003;
  const Matrix u = orthonormal(kLength, 2);
  const Matrix v = orthonormal(2, 2);
  const belay_view a = upload(stream, BELAY_F64, composed(u, {1, 0.5}, v));
  const Matrix inverse = composed(v, {1, 2}, u);
  const Matrix b = random.uniform(kLength, 1);
  EXPECT_THAT(download(made_by(belay_least_squares, stream, a, upload(stream, BELAY_F64, b))),
              IsNear(product_of(inverse, b), 1e-11));
  EXPECT_THAT(download(made_by(belay_least_squares, stream, transposed(a), upload(stream, BELAY_F64, identity_of(2)))),
              IsNear(inverse.transposed(), 1e-13));
}

TEST_P(LeastSquaresTest, DoesNotSquareTheConditionNumber) {
  constexpr double kCondition = 1e10;
  const Matrix a = composed(orthonormal(50, 10), falling_to(1 / kCondition, 10), orthonormal(10, 10));
  const Matrix x = random.uniform(10, 1);
  EXPECT_THAT(fit(BELAY_F64, a, product_of(a, x)), IsNear(x, kCondition * arithmetic_of(50)));
}

TEST_P(LeastSquaresTest, TheUnitsOfTheUnknownsDoNotMatter) {
  for (const belay_type type : kFloatTypes) {
    const size_t reach = type == BELAY_F32 ? 100 : 900;
    const Matrix a = random.small_integers(40, 6);
    const Matrix x = random.small_integers(6, 1);
    const Matrix units = powers_of_two(6, reach);
    EXPECT_THAT(scaled(units, fit(type, scaled(Matrix(1, 40, 1), a, units), product_of(a, x)), row_of({1})),
                IsNear(x, 1e-12));

    // Nor do those of the equations, where all can be met.
    const Matrix square = a.sliced({0, 6, 0, 6});
    EXPECT_THAT(fit(type, scaled(units, square, Matrix(1, 6, 1)), scaled(units, product_of(square, x), row_of({1}))),
                IsNear(x, 1e-11));
  }
}

TEST_P(LeastSquaresTest, RefusesEveryMatrixOfLowerRank) {
  for (const Shape shape : {Shape{2, 2}, {9, 3}, {3, 9}, {2000, 5}, {60, 40}}) {
    const size_t rank = std::min(shape.rows, shape.columns) - 1;
    for (size_t round = 0; round < 10; ++round) {
      const belay_type type = kFloatTypes[round % 2];
      const Matrix a = product_of(random.uniform(shape.rows, rank), random.uniform(rank, shape.columns));
      EXPECT_THAT(refusal(type, rounded(type, a)), FailsWith(BELAY_ERROR_UNSOLVABLE, "is rank-deficient"))
          << describe(type, shape);
    }
  }
}

TEST_P(LeastSquaresTest, SaysWhatIsWrongAndWhere) {
  Matrix a = random.uniform(8, 3);
  a.paste(0, 1, Matrix(8, 1));
  EXPECT_THAT(refusal(BELAY_F32, a), FailsNaming(BELAY_ERROR_UNSOLVABLE, {"8x3", "rank-deficient", "column 1 "}));
  EXPECT_THAT(refusal(BELAY_F32, a.transposed()), FailsNaming(BELAY_ERROR_UNSOLVABLE, {"3x8", "row 1 "}));
  for (const double value : kNonFinite) {
    a(7, 2) = value;
    EXPECT_THAT(refusal(BELAY_F64, a.transposed()), FailsWith(BELAY_ERROR_UNSOLVABLE, "infinity in column 7"));
    EXPECT_THAT(error_of(belay_least_squares, stream, place(BELAY_F32, Matrix(8, 1, 1)), place(BELAY_F32, a)),
                FailsWith(BELAY_ERROR_UNSOLVABLE, "right sides has a NaN or an infinity in column 2"));
  }
  EXPECT_THAT(error_of(belay_least_squares, stream, place(BELAY_F32, a), place(BELAY_F32, Matrix(3, 1))),
              FailsNaming(BELAY_ERROR_SHAPE, {"8x3", "3x1"}));
  const belay_view integers = new_matrix(stream, BELAY_I32, 2, 2);
  EXPECT_THAT(error_of(belay_least_squares, stream, integers, integers), FailsWith(BELAY_ERROR_TYPE, "i32"));
}

TEST_P(LeastSquaresTest, WithNoEquationsTheSolutionIsZero) {
  EXPECT_THAT(fit(BELAY_F32, Matrix(0, 3), Matrix(0, 2)), Equals(Matrix(3, 2)));
  EXPECT_THAT(fit(BELAY_F32, Matrix(3, 0), Matrix(3, 2)), Equals(Matrix(0, 2)));
  EXPECT_THAT(fit(BELAY_F64, identity_of(3), Matrix(3, 0)), Equals(Matrix(3, 0)));
}

}  // namespace
}  // namespace belay::test
