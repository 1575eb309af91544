// Reductions. Most values are small integers, whose sums are exact in any order, and among which ties are common.
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "families/expressions/expressions.h"
#include "families/matrices/helpers.h"

namespace belay::test {
namespace {

constexpr belay_reduction kReductions[] = {
    BELAY_REDUCE_SUM,           BELAY_REDUCE_MEAN,   BELAY_REDUCE_MIN,  BELAY_REDUCE_MAX,
    BELAY_REDUCE_ARGMIN,        BELAY_REDUCE_ARGMAX, BELAY_REDUCE_NORM, BELAY_REDUCE_COUNT_NON_FINITE,
    BELAY_REDUCE_COUNT_NON_ZERO};

bool gives_integers(belay_reduction reduction) {
  return reduction == BELAY_REDUCE_ARGMIN || reduction == BELAY_REDUCE_ARGMAX ||
         reduction == BELAY_REDUCE_COUNT_NON_FINITE || reduction == BELAY_REDUCE_COUNT_NON_ZERO;
}

bool seeks_an_extreme(belay_reduction reduction) {
  return reduction >= BELAY_REDUCE_MIN && reduction <= BELAY_REDUCE_ARGMAX;
}

double reduced_row(const Matrix& values, size_t row, belay_reduction reduction) {
  const double sign = reduction == BELAY_REDUCE_MIN || reduction == BELAY_REDUCE_ARGMIN ? -1 : 1;
  long double sum = 0;  // whose range also holds the square of any double
  size_t non_finite = 0;
  size_t non_zero = 0;
  size_t best = 0;
  for (size_t j = 0; j < values.columns(); ++j) {
    const double x = values(row, j);
    sum += reduction == BELAY_REDUCE_NORM ? static_cast<long double>(x) * x : x;
    non_finite += std::isfinite(x) ? 0U : 1U;
    non_zero += x == 0 ? 0U : 1U;
    if (!std::isnan(values(row, best)) && (std::isnan(x) || sign * x > sign * values(row, best))) {
      best = j;
    }
  }
  switch (reduction) {
    case BELAY_REDUCE_SUM:
      return static_cast<double>(sum);
    case BELAY_REDUCE_MEAN:
      return static_cast<double>(sum / values.columns());
    case BELAY_REDUCE_NORM:
      return static_cast<double>(std::sqrt(sum));
    case BELAY_REDUCE_COUNT_NON_FINITE:
      return static_cast<double>(non_finite);
    case BELAY_REDUCE_COUNT_NON_ZERO:
      return static_cast<double>(non_zero);
    default:
      return gives_integers(reduction) ? static_cast<double>(best) : values(row, best);
  }
}

Matrix reduced(const Matrix& values, belay_reduction reduction, belay_per per) {
  if (per == BELAY_PER_MATRIX) {
    return reduced({1, values.values().size(), values.values()}, reduction, BELAY_PER_ROW);
  }
  if (per == BELAY_PER_COLUMN) {
    return reduced(values.transposed(), reduction, BELAY_PER_ROW).transposed();
  }
  return matrix_of({values.rows(), 1}, [&](size_t i, size_t) { return reduced_row(values, i, reduction); });
}

// For values whose sums are exact. A mean or a norm may then still be a few roundings off.
void expect_result(belay_view result, belay_type type, const Matrix& values, belay_reduction reduction, belay_per per) {
  SCOPED_TRACE(testing::Message() << describe(type, {values.rows(), values.columns()}) << ", reduction " << reduction
                                  << ", per " << per);
  EXPECT_EQ(info_of(result).type, gives_integers(reduction) ? BELAY_I64 : type);
  const Matrix actual = download(result);
  Matrix expected = reduced(values, reduction, per);
  if (!gives_integers(reduction)) {
    expected = rounded(type, expected);
  }
  if (reduction == BELAY_REDUCE_MEAN || reduction == BELAY_REDUCE_NORM) {
    ASSERT_EQ(actual.values().size(), expected.values().size());
    const double tolerance = type == BELAY_F32 ? 0x1p-23 : 0x1p-50;
    expected = matrix_of({expected.rows(), expected.columns()}, [&](size_t i, size_t j) {
      return std::abs(actual(i, j) / expected(i, j) - 1) <= tolerance ? actual(i, j) : expected(i, j);
    });
  }
  EXPECT_THAT(actual, Equals(expected));
}

class ReductionFixture : public DeviceTest {
 protected:
  struct Sample {
    Matrix values;
    belay_type type;
    belay_view view;
  };

  // In both types.
  void add_sample(const Matrix& values, const Placement& placement = kPlacements[0]) {
    for (const belay_type type : kFloatTypes) {
      samples_.push_back({rounded(type, values), type, PlacedMatrix(stream, type, values, placement).view()});
    }
  }

  // Makes every reduction of every sample, in each direction.
  void expect_all_reductions_right() {
    in_parallel_for_floats(std::size(kReductions), [&](size_t index, belay_type type) {
      for (const Sample& sample : samples_) {
        for (size_t per = 0; sample.type == type && per < std::size(kEveryPer); ++per) {
          const belay_view result = made_by(belay_reduce, stream, sample.view, kReductions[index], kEveryPer[per]);
          expect_result(result, type, sample.values, kReductions[index], kEveryPer[per]);
          destroy(result);
        }
      }
    });
  }

  Matrix reduce(belay_view source, belay_reduction reduction, belay_per per = BELAY_PER_MATRIX) {
    return download(made_by(belay_reduce, stream, source, reduction, per));
  }

  // Of such different sizes that the order of summation shows even after rounding to f32.
  Matrix cancelling_values(const Shape& shape) {
    Matrix values = random.uniform(shape.rows, shape.columns);
    for (size_t i = 0; i + 1 < shape.rows; i += 3) {
      for (size_t j = 0; j + 1 < shape.columns; j += 3) {
        values(i + 1, j + 1) = values(i, j) *= 0x1p50;
        values(i + 1, j) = values(i, j + 1) = -values(i, j);
      }
    }
    return values;
  }

 private:
  std::vector<Sample> samples_;
};

BELAY_DEVICE_SUITE(ReductionTest, ReductionFixture);

TEST_P(ReductionTest, GivesTheResultsOfAWorkedExample) {
  const Matrix values = Matrix::from_rows({{2, -4, 4}, {5, 0, -12}});
  add_sample(values);
  expect_all_reductions_right();

  const belay_view x = upload(stream, BELAY_F64, values);
  EXPECT_THAT(reduce(x, BELAY_REDUCE_SUM), Equals(row_of({-5})));
  EXPECT_THAT(reduce(x, BELAY_REDUCE_MEAN, BELAY_PER_COLUMN), Equals(row_of({3.5, -2, -4})));
  EXPECT_THAT(reduce(x, BELAY_REDUCE_NORM, BELAY_PER_ROW), IsNear(Matrix::from_rows({{6}, {13}}), 1e-14));
  EXPECT_THAT(reduce(x, BELAY_REDUCE_ARGMAX), Equals(row_of({3})));
  EXPECT_THAT(reduce(transposed(x), BELAY_REDUCE_ARGMAX), Equals(row_of({1})));
}

TEST_P(ReductionTest, HandlesLengthsAroundVectorsWarpsAndBlocks) {
  for (const size_t round : {2U, 4U, 32U, 64U, 256U, 1024U, 4096U, 16'384U}) {
    for (const size_t length : {round - 1, round, round + 1}) {
      add_sample(random.small_integers(3, length, length));
      add_sample(random.small_integers(length, 3, length));
    }
  }
  expect_all_reductions_right();
}

TEST_P(ReductionTest, HandlesMillionsOfValues) {
  add_sample(random.small_integers(1, 2'100'001, 1'000'000));
  add_sample(random.small_integers(1031, 1033, 1'000'000));
  add_sample(random.small_integers(300'007, 2, 1'000'000));
  expect_all_reductions_right();
}

TEST_P(ReductionTest, TakesAnyView) {
  for (const Shape& shape : {Shape{19, 37}, Shape{1, 70}, Shape{70, 1}, Shape{130, 259}, Shape{5, 5003}}) {
    for (const Placement& placement : kPlacements) {
      add_sample(random.small_integers(shape.rows, shape.columns, 50), placement);
    }
  }
  expect_all_reductions_right();
}

TEST_P(ReductionTest, AnIndexIsTheFirstAmongEquals) {
  for (const Placement& placement : kPlacements) {
    for (const double value : {0.0, kInfinity, -kInfinity, kNaN}) {
      add_sample(Matrix(37, 70, value), placement);
    }
    add_sample(Matrix::from_rows({{-0.0, 0.0}, {0.0, -0.0}}), placement);

    // Whichever way it lies in memory, the first row by row is the last column by column.
    Matrix values(131, 257);
    values(40, 250) = values(41, 100) = values(130, 0) = values(41, 250) = 1;
    values(7, 256) = values(100, 3) = values(100, 256) = -1;
    add_sample(values, placement);
  }
  expect_all_reductions_right();
}

TEST_P(ReductionTest, NaNsAndInfinitiesBehaveAsInNumPy) {
  for (const Shape& shape : {Shape{9, 11}, Shape{4, 9001}, Shape{9001, 4}}) {
    for (const Placement& placement : {kPlacements[0], kPlacements[3]}) {
      Matrix values = random.small_integers(shape.rows, shape.columns);
      for (const double special : {kInfinity, kInfinity, -kInfinity, kNaN, kNaN}) {
        const size_t row = random.between(0, shape.rows - 1);
        values(row, random.between(0, shape.columns - 1)) = special;
        add_sample(values, placement);
      }
    }
  }
  add_sample(Matrix::from_rows({{kInfinity, kNaN, 1}, {kNaN, -kInfinity, 1}, {kInfinity, -kInfinity, kNaN}}));
  expect_all_reductions_right();
}

TEST_P(ReductionTest, KeepsSubnormalsAndPassesThroughSumsTooLargeForF32) {
  add_sample(weighted_sum(0x1p-149, random.small_integers(5, 70, 1000), 0, Matrix(5, 70)));
  add_sample(Matrix::from_rows({{0x1p127, 0x1p127, -0x1p127}, {0x1p127, 0, 0}, {-0x1p127, 0, 0}}));
  expect_all_reductions_right();
}

TEST_P(ReductionTest, ANormNeitherOverflowsNorUnderflowsOnTheWay) {
  std::vector<Matrix> samples = {Matrix::from_rows({{1e200, 1, 1e-200}, {0, 1e-200, 1e-200}, {1e308, 1e308, 0}})};
  for (const double scale : {1e200, 1e-200, 0x1p-1040}) {
    samples.push_back(Matrix::from_rows({{3 * scale, -4 * scale}, {4 * scale, 3 * scale}}));
  }
  // Whatever threshold an algorithm has between large and small, one of these has values on both sides.
  for (int exponent = -1000; exponent <= 1000; exponent += 10) {
    samples.push_back(
        matrix_of({2, 11}, [&](size_t, size_t j) { return std::ldexp(1, exponent + static_cast<int>(j)); }));
  }
  samples.push_back(weighted_sum(0x1p700, random.small_integers(3, 9001), 0, Matrix(3, 9001)));
  for (const Matrix& values : samples) {
    const belay_view x = upload(stream, BELAY_F64, values);
    for (const belay_per per : kEveryPer) {
      expect_result(made_by(belay_reduce, stream, x, BELAY_REDUCE_NORM, per), BELAY_F64, values, BELAY_REDUCE_NORM,
                    per);
    }
  }
}

TEST_P(ReductionTest, OfNoValuesGivesZeroOrNaNAndRefusesExtremes) {
  for (const Shape& shape : {Shape{0, 3}, Shape{3, 0}}) {
    const belay_view empty = new_matrix(stream, BELAY_F32, shape.rows, shape.columns);
    for (const belay_reduction reduction : kReductions) {
      for (const belay_per per : kEveryPer) {
        const bool has_no_results = per == (shape.rows == 0 ? BELAY_PER_ROW : BELAY_PER_COLUMN);
        if (seeks_an_extreme(reduction) && !has_no_results) {
          EXPECT_THAT(error_of(belay_reduce, stream, empty, reduction, per),
                      FailsWith(BELAY_ERROR_SHAPE, shape.rows == 0 ? "0x3" : "3x0"));
        } else {
          leave_nans_in_the_pool(stream, 24);
          expect_result(made_by(belay_reduce, stream, empty, reduction, per), BELAY_F32,
                        Matrix(shape.rows, shape.columns), reduction, per);
        }
      }
    }
  }
}

TEST_P(ReductionTest, SumsOfF32AreAccumulatedInF64) {
  constexpr size_t kLength = 100'001;
  Matrix values(2, kLength, 1.0);
  values(0, 0) = values(1, kLength - 1) = 0x1p40;
  values(1, 0) = values(0, kLength - 1) = -0x1p40;
  EXPECT_THAT(reduce(upload(stream, BELAY_F32, values), BELAY_REDUCE_SUM, BELAY_PER_ROW),
              Equals(Matrix(2, 1, kLength - 2.0)));
  EXPECT_THAT(reduce(upload(stream, BELAY_F32, values.transposed()), BELAY_REDUCE_SUM, BELAY_PER_COLUMN),
              Equals(Matrix(1, 2, kLength - 2.0)));
}

TEST_P(ReductionTest, RepeatsBitForBitOnAnyNumberOfThreads) {
  for (const Shape& shape : {Shape{701, 1003}, Shape{2, 300'001}, Shape{100'001, 5}}) {
    const Matrix values = cancelling_values(shape);
    for (const belay_type type : kFloatTypes) {
      std::vector<Matrix> first_results;
      for (const uint64_t threads : {1U, 1U, 2U, 7U}) {
        const OpenContext other = open_context({.cpu_threads = threads});
        const belay_view x = upload(other.stream, type, values);
        size_t index = 0;
        for (const belay_reduction reduction : {BELAY_REDUCE_SUM, BELAY_REDUCE_MEAN, BELAY_REDUCE_NORM}) {
          for (const belay_per per : kEveryPer) {
            const Matrix result = download(made_by(belay_reduce, other.stream, x, reduction, per));
            if (index == first_results.size()) {
              first_results.push_back(result);
            }
            EXPECT_THAT(result, Equals(first_results[index++]))
                << describe(type, shape) << ", reduction " << reduction << ", per " << per << ", threads " << threads;
          }
        }
        check(belay_context_destroy(other.context));
      }
    }
  }
}

TEST_P(ReductionTest, ARowsSumDoesNotDependOnTheRowsAroundIt) {
  for (const Shape& shape : {Shape{1500, 7}, Shape{1500, 101}, Shape{300, 1025}, Shape{9, 70'001}}) {
    const Matrix values = cancelling_values(shape);
    for (const belay_type type : kFloatTypes) {
      const belay_view x = upload(stream, type, values);
      const Matrix all = reduce(x, BELAY_REDUCE_SUM, BELAY_PER_ROW);
      for (const size_t first : {0U, 1U, 3U}) {
        for (const size_t rows : {1U, 2U, 5U}) {
          EXPECT_THAT(reduce(sliced(x, {first, rows, 0, shape.columns}), BELAY_REDUCE_SUM, BELAY_PER_ROW),
                      Equals(all.sliced({first, rows, 0, 1})))
              << describe(type, shape) << ", " << rows << " rows from " << first;
        }
      }
    }
  }
}

TEST_P(ReductionTest, ReducesAnExpressionWithRepeatedOperands) {
  constexpr Shape kShape{67, 1031};
  const Matrix a = random.small_integers(kShape.rows, kShape.columns, 50);
  const Matrix row = random.small_integers(1, kShape.columns);
  const Matrix column = random.small_integers(kShape.rows, 1);
  const Matrix values = matrix_of(kShape, [&](size_t i, size_t j) { return (a(i, j) - row(0, j)) * column(i, 0) + 2; });
  in_parallel(std::size(kReductions), [&](size_t index) {
    const belay_type type = kFloatTypes[index % 2];
    for (const Placement& placement : kPlacements) {
      SCOPED_TRACE(placement.name);
      const auto placed = [&](const Matrix& m) { return PlacedMatrix(stream, type, m, placement).view(); };
      const Expression source =
          call(BELAY_OP_FMA, {call(BELAY_OP_SUBTRACT, {placed(a), placed(row)}), placed(column), 2.0});
      for (const belay_per per : kEveryPer) {
        expect_result(made_by(belay_reduce_expression, stream, source, kReductions[index], per), type, values,
                      kReductions[index], per);
      }
    }
  });
}

TEST_P(ReductionTest, NeverStoresTheExpression) {
  constexpr size_t kSide = 4096;  // the outer product would take 128 MiB
  const OpenContext limited = open_context({.memory_limit_bytes = 8 * kMiB});
  const belay_view row = upload(limited.stream, BELAY_F64, Matrix(1, kSide, 3.0));
  const Expression outer = call(BELAY_OP_MULTIPLY, {row, transposed(row)});
  const auto sum = [&](belay_per per) {
    return download(made_by(belay_reduce_expression, limited.stream, outer, BELAY_REDUCE_SUM, per));
  };
  EXPECT_THAT(sum(BELAY_PER_MATRIX), Equals(row_of({9.0 * kSide * kSide})));
  EXPECT_THAT(sum(BELAY_PER_ROW), Equals(Matrix(kSide, 1, 9.0 * kSide)));
  EXPECT_THAT(sum(BELAY_PER_COLUMN), Equals(Matrix(1, kSide, 9.0 * kSide)));
}

TEST_P(ReductionTest, ADotProductTakesRowsAndColumnsInAnyView) {
  for (const belay_type type : kFloatTypes) {
    for (const size_t length : {0U, 1U, 33U, 4097U, 100'003U}) {
      const Matrix a = random.small_integers(1, length);
      const Matrix b = random.small_integers(length, 1);
      for (const Placement& placement : kPlacements) {
        SCOPED_TRACE(describe(type, {1, length}) + ", " + placement.name);
        const belay_view row = PlacedMatrix(stream, type, a, placement).view();
        const belay_view column = PlacedMatrix(stream, type, b, placement).view();
        for (const belay_view& left : {row, transposed(row)}) {
          for (const belay_view& right : {column, transposed(column)}) {
            const belay_view dot = made_by(belay_dot, stream, left, right);
            EXPECT_EQ(info_of(dot).type, type);
            EXPECT_THAT(download(dot), Equals(product_of(a, b)));
          }
        }
      }
    }
  }
}

TEST_P(ReductionTest, ADotProductRefusesWhatIsNotTwoLikeVectors) {
  const belay_view four = new_matrix(stream, BELAY_F32, 1, 4);
  const belay_view square = new_matrix(stream, BELAY_F32, 2, 2);
  const belay_view integers = new_matrix(stream, BELAY_I32, 1, 4);
  const auto dot = [&](belay_view left, belay_view right) { return error_of(belay_dot, stream, left, right); };
  EXPECT_THAT(dot(four, new_matrix(stream, BELAY_F32, 5, 1)), FailsNaming(BELAY_ERROR_SHAPE, {"1x4", "5x1"}));
  EXPECT_THAT(dot(four, new_matrix(stream, BELAY_F32, 1, 1)), FailsNaming(BELAY_ERROR_SHAPE, {"1x4", "1x1"}));
  EXPECT_THAT(dot(four, square), FailsWith(BELAY_ERROR_SHAPE, "2x2"));
  EXPECT_THAT(dot(square, square), FailsWith(BELAY_ERROR_SHAPE, "2x2"));
  EXPECT_THAT(dot(four, new_matrix(stream, BELAY_F64, 1, 4)), FailsNaming(BELAY_ERROR_TYPE, {"f32", "f64"}));
  EXPECT_THAT(dot(integers, integers), FailsWith(BELAY_ERROR_TYPE, "i32"));
}

}  // namespace
}  // namespace belay::test
