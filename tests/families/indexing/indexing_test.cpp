#include <cmath>
#include <utility>
#include <vector>

#include "families/expressions/expressions.h"
#include "families/matrices/helpers.h"
#include "reference/ordering.h"

namespace belay::test {
namespace {

class IndexingFixture : public DeviceTest {
 public:
  Matrix indices_below(size_t bound, const Shape& shape) {
    return matrix_of(shape, [&](size_t, size_t) { return static_cast<double>(random.between(0, bound - 1)); });
  }

  // For a 5x7 matrix, with repeats.
  Matrix indices_for(belay_per per) {
    const size_t bounds[] = {35, 7, 5};
    const Shape shapes[] = {{6, 9}, {5, 11}, {8, 7}};
    return indices_below(bounds[per], shapes[per]);
  }
};

BELAY_DEVICE_SUITE(IndexingTest, IndexingFixture);

double& element_named(Matrix& matrix, const Matrix& indices, size_t row, size_t column, belay_per per) {
  const auto index = static_cast<size_t>(indices(row, column));
  if (per == BELAY_PER_MATRIX) {
    return matrix(index / matrix.columns(), index % matrix.columns());
  }
  return per == BELAY_PER_ROW ? matrix(row, index) : matrix(index, column);
}

Matrix scattered(Matrix target, const Matrix& indices, const Matrix& values, belay_per per, bool adds) {
  for (size_t row = 0; row < indices.rows(); ++row) {
    for (size_t column = 0; column < indices.columns(); ++column) {
      double& element = element_named(target, indices, row, column, per);
      element = (adds ? element : 0) + repeated(values, row, column);
    }
  }
  return target;
}

// The indices of rows, as indices of the elements in each column.
Matrix for_each_column(const Matrix& indices, size_t columns) {
  return matrix_of({indices.values().size(), columns}, [&](size_t row, size_t) { return indices.values()[row]; });
}

Matrix rows_named(const Matrix& source, const Matrix& indices) {
  return matrix_of({indices.values().size(), source.columns()}, [&](size_t row, size_t column) {
    return source(static_cast<size_t>(indices.values()[row]), column);
  });
}

TEST_P(IndexingTest, GathersAndScattersElementsBehindAnyView) {
  Matrix start = random.small_integers(5, 7);
  for (const belay_per per : kEveryPer) {
    for (const Placement& placement : kPlacements) {
      SCOPED_TRACE(std::string(placement.name) + ", per " + std::to_string(per));
      const Matrix indices = indices_for(per);
      const Shape shape{indices.rows(), indices.columns()};
      const belay_view at = PlacedMatrix(stream, BELAY_I16, indices, placement).view();
      const PlacedMatrix matrix(stream, BELAY_F32, start, placement);
      EXPECT_THAT(
          download(made_by(belay_gather, stream, matrix.view(), at, per)),
          Equals(matrix_of(shape, [&](size_t i, size_t j) { return element_named(start, indices, i, j, per); })));

      for (const Shape given : {shape, Shape{1, shape.columns}, Shape{shape.rows, 1}, Shape{1, 1}}) {
        const Matrix values = random.small_integers(given.rows, given.columns, 99);
        const belay_view from = PlacedMatrix(stream, BELAY_F32, values, placement).view();
        write(stream, matrix.view(), start);
        ASSERT_THAT(belay_scatter_add(stream, matrix.view(), at, from, per), Succeeds());
        EXPECT_THAT(matrix.contents(), Equals(scattered(start, indices, values, per, true)));
        ASSERT_THAT(belay_scatter(stream, matrix.view(), at, from, per), Succeeds());
        EXPECT_THAT(matrix.contents(), Equals(scattered(start, indices, values, per, false)));
      }
    }
  }
}

TEST_P(IndexingTest, GathersAndScattersRowsAndColumnsOfEveryType) {
  for (const belay_type type : kAllTypes) {
    SCOPED_TRACE(name_of(type));
    const Placement& placement = kPlacements[type % 4];
    const Matrix start = random.values(type, 6, 6);
    const Matrix indices = indices_below(6, {2, 5});
    const belay_view at = upload(stream, kIntegerTypes[type % 8], indices);
    const PlacedMatrix matrix(stream, type, start, placement);
    EXPECT_THAT(download(made_by(belay_gather_rows, stream, matrix.view(), at)), Equals(rows_named(start, indices)));
    EXPECT_THAT(download(made_by(belay_gather_columns, stream, matrix.view(), at)),
                Equals(rows_named(start.transposed(), indices).transposed()));

    const Matrix values = random.values(type, 10, 6);
    ASSERT_THAT(belay_scatter_rows(stream, matrix.view(), at, upload(stream, type, values)), Succeeds());
    EXPECT_THAT(matrix.contents(),
                Equals(scattered(start, for_each_column(indices, 6), values, BELAY_PER_COLUMN, false)));

    const Matrix small = indices_below(12, {10, 6});
    write(stream, matrix.view(), Matrix(6, 6, 1));
    ASSERT_THAT(belay_scatter_add_rows(stream, matrix.view(), at, upload(stream, type, small)), Succeeds());
    EXPECT_THAT(matrix.contents(),
                Equals(scattered(Matrix(6, 6, 1), for_each_column(indices, 6), small, BELAY_PER_COLUMN, true)));
  }
}

TEST_P(IndexingTest, ScattersAnyNumberOfIndicesOverFewRowsOrMany) {
  for (const size_t count : {0U, 1U, 64U, 65U, 2049U, 7001U}) {
    for (const size_t rows : {1U, 3U, 300U, 70'000U}) {
      SCOPED_TRACE(std::to_string(count) + " into " + std::to_string(rows));
      const Matrix indices = indices_below(rows, {count, 1});
      const Matrix values = random.small_integers(count, 2, 99);
      const belay_view at = upload(stream, BELAY_U32, indices);
      const belay_view target = new_matrix(stream, BELAY_F32, rows, 2);
      for (const bool adds : {true, false}) {
        check((adds ? belay_scatter_add_rows : belay_scatter_rows)(stream, target, at,
                                                                   upload(stream, BELAY_F32, values)));
        EXPECT_THAT(download(target),
                    Equals(scattered(Matrix(rows, 2), for_each_column(indices, 2), values, BELAY_PER_COLUMN, adds)));
      }
    }
  }
}

TEST_P(IndexingTest, ScatteredSumsHaveTheSameBitsOnEveryDeviceAndAreRoundedOnce) {
  const Matrix indices = indices_below(5, {9000, 1});
  for (const belay_type type : {BELAY_F16, BELAY_F64}) {
    const Matrix values = rounded(type, weighted_sum(1e-3, random.values(BELAY_F64, 9000, 1), 0, indices));
    const auto sums_on = [&](belay_stream on) {
      const belay_view target = new_matrix(on, type, 5, 1);
      check(belay_scatter_add(on, target, upload(on, BELAY_I64, indices), upload(on, type, values), BELAY_PER_MATRIX));
      return download(target);
    };
    EXPECT_THAT(sums_on(stream), Equals(sums_on(open_context("cpu", {.cpu_threads = 3}).stream)));
    EXPECT_THAT(sums_on(stream),
                IsNear(rounded(type, scattered(Matrix(5, 1), indices, values, BELAY_PER_MATRIX, true)), 1e-11));
  }
}

TEST_P(IndexingTest, TheTargetMayBeItsOwnIndicesAndValues) {
  const belay_view all = upload(stream, BELAY_I32, row_of({2, 3, 1, 0}));
  ASSERT_THAT(belay_scatter_add(stream, all, all, all, BELAY_PER_MATRIX), Succeeds());
  EXPECT_THAT(download(all), Equals(row_of({2, 4, 3, 3})));
}

TEST_P(IndexingTest, TakesWhatReductionsAndSortsGive) {
  const belay_view source = upload(stream, BELAY_F32, random.uniform(6, 9));
  const auto gathered = [&](belay_view indices, belay_per per) {
    return download(made_by(belay_gather, stream, source, indices, per));
  };
  for (const belay_per per : kEveryPer) {
    EXPECT_THAT(gathered(made_by(belay_reduce, stream, source, BELAY_REDUCE_ARGMIN, per), per),
                Equals(download(made_by(belay_reduce, stream, source, BELAY_REDUCE_MIN, per))));
    EXPECT_THAT(gathered(made_by(belay_arg_sort, stream, source, BELAY_ORDER_DESCENDING, per), per),
                Equals(download(made_by(belay_sort, stream, source, BELAY_ORDER_DESCENDING, per))));
  }
}

TEST_P(IndexingTest, ABadIndexIsNamedAndChangesNothing) {
  const Matrix start = random.small_integers(2, 3);
  const belay_view target = upload(stream, BELAY_F32, start);
  const belay_view one = upload(stream, BELAY_F32, Matrix(1, 1, 1));
  const belay_view beyond = upload(stream, BELAY_I8, Matrix::from_rows({{0, 1}, {3, -1}}));
  EXPECT_THAT(belay_scatter(stream, target, beyond, one, BELAY_PER_ROW),
              FailsWith(BELAY_ERROR_INDEX, "the index at row 1, column 0 is 3, but the 2x3 target has 3 columns"));
  EXPECT_THAT(belay_scatter_add(stream, target, beyond, one, BELAY_PER_MATRIX),
              FailsWith(BELAY_ERROR_INDEX, "row 1, column 1 is -1, but the 2x3 target has 6 elements"));
  EXPECT_THAT(error_of(belay_gather_columns, stream, target, upload(stream, BELAY_U64, row_of({0, 0x1p63}))),
              FailsWith(BELAY_ERROR_INDEX, "position 1 is 9223372036854775808, but the 2x3 source has 3 columns"));

  Matrix many(5000, 1);
  many(4999, 0) = 2;
  EXPECT_THAT(belay_scatter_add_rows(stream, target, upload(stream, BELAY_I32, many), one),
              FailsWith(BELAY_ERROR_INDEX, "position 4999 is 2"));
  EXPECT_THAT(belay_scatter_rows(stream, new_matrix(stream, BELAY_F32, 0, 3), beyond, one),
              FailsWith(BELAY_ERROR_INDEX, "has 0 rows"));
  EXPECT_THAT(download(target), Equals(start));
}

TEST_P(IndexingTest, InAReplayABadIndexIsAFault) {
  const belay_view indices = upload(stream, BELAY_I32, row_of({1, 1}));
  const belay_view target = new_matrix(stream, BELAY_I32, 1, 2);
  belay_stream recorder{};
  belay_recording recording{};
  check(belay_recording_begin(context, &recorder));
  check(belay_scatter_add(recorder, target, indices, indices, BELAY_PER_ROW));
  check(belay_recording_end(recorder, &recording));
  check(belay_replay(stream, recording, 3));
  EXPECT_THAT(download(target), Equals(row_of({0, 6})));

  write(stream, indices, row_of({0, 2}));
  check(belay_replay(stream, recording, 2));
  EXPECT_THAT(belay_stream_wait(stream),
              FailsWith(BELAY_ERROR_KERNEL_FAULT, "position 1 is 2, but the 1x2 target has 2 columns"));
}

TEST_P(IndexingTest, RefusesWrongShapesAndTypes) {
  const belay_view matrix = new_matrix(stream, BELAY_F32, 2, 3);
  const belay_view indices = new_matrix(stream, BELAY_I32, 4, 1);
  EXPECT_THAT(error_of(belay_gather, stream, matrix, indices, BELAY_PER_ROW),
              FailsNaming(BELAY_ERROR_SHAPE, {"2x3", "4x1", "the same number of rows"}));
  EXPECT_THAT(error_of(belay_gather, stream, matrix, matrix, BELAY_PER_ROW), FailsWith(BELAY_ERROR_TYPE, "f32"));
  EXPECT_THAT(belay_scatter_rows(stream, matrix, indices, matrix),
              FailsNaming(BELAY_ERROR_SHAPE, {"2x3", "4x1", "4x3"}));
  EXPECT_THAT(belay_scatter(stream, matrix, indices, indices, BELAY_PER_MATRIX),
              FailsNaming(BELAY_ERROR_TYPE, {"f32", "i32"}));
  EXPECT_THAT(error_of(belay_rows_where, stream, matrix, Expression(indices)),
              FailsNaming(BELAY_ERROR_SHAPE, {"2x3", "4x1"}));
}

TEST_P(IndexingTest, SelectsWhereAMaskHolds) {
  for (const size_t rows : {0U, 1U, 33U, 1024U, 5001U}) {
    const Matrix source = random.uniform(rows, 3);
    const belay_view view = PlacedMatrix(stream, BELAY_F32, source, kPlacements[rows % 4]).view();
    for (const double bound : {-2.0, 0.5, 2.0}) {
      SCOPED_TRACE(std::to_string(rows) + " rows above " + std::to_string(bound));
      std::vector<double> indices;
      std::vector<double> kept_rows;
      for (size_t index = 0; index < 3 * rows; ++index) {
        if (source.values()[index] > bound) {
          indices.push_back(static_cast<double>(index));
          kept_rows.insert(kept_rows.end(), index % 3 == 1 ? 1 : 0, std::floor(indices.back() / 3));
        }
      }
      EXPECT_THAT(download(made_by(belay_indices_where, stream, call(BELAY_OP_GREATER, {view, bound}))),
                  Equals(Matrix(indices.size(), 1, indices)));
      const Expression mask = call(BELAY_OP_GREATER, {sliced(view, {0, rows, 1, 1}), bound});
      EXPECT_THAT(download(made_by(belay_rows_where, stream, view, mask)),
                  Equals(rows_named(source, Matrix(kept_rows.size(), 1, kept_rows))));
    }
  }
}

TEST_P(IndexingTest, AMaskHoldsWhereverItIsNotZero) {
  const auto where = [&](belay_type type, const Matrix& mask) {
    return download(made_by(belay_indices_where, stream, Expression(upload(stream, type, mask)))).transposed();
  };
  EXPECT_THAT(where(BELAY_F64, row_of({0, kNaN, -0.0, 1e-300, -0.5})), Equals(row_of({1, 3, 4})));
  EXPECT_THAT(where(BELAY_F16, row_of({0, 0x1p-24, -0.0})), Equals(row_of({1})));
  EXPECT_THAT(where(BELAY_I64, row_of({0x1p40, 0, 256, -1})), Equals(row_of({0, 2, 3})));
}

TEST_P(IndexingTest, SelectsAmongMillionsAndCountsThemExactly) {
  constexpr uint64_t kCount = (uint64_t{1} << 24) + 3;  // more than an f32 counts
  const belay_view mask = new_matrix(stream, BELAY_U8, kCount, 1);
  check(belay_matrix_fill(stream, mask, 2));
  check(belay_matrix_set(stream, mask, 5, 0, 0));
  check(belay_matrix_set(stream, mask, 6, 0, 0));
  EXPECT_THAT(download(made_by(belay_reduce, stream, mask, BELAY_REDUCE_COUNT_NON_ZERO, BELAY_PER_MATRIX)),
              Equals(row_of({kCount - 2})));
  const belay_view indices = made_by(belay_indices_where, stream, Expression(mask));
  ASSERT_EQ(info_of(indices).rows, kCount - 2);
  EXPECT_THAT(download(made_by(belay_reduce, stream, indices, BELAY_REDUCE_SUM, BELAY_PER_MATRIX)),
              Equals(row_of({kCount * (kCount - 1.0) / 2 - 11})));
}

TEST_P(IndexingTest, ConcatenatesAnyViews) {
  const Matrix all = random.values(BELAY_I16, 9, 4);
  std::vector<belay_view> parts;
  std::vector<belay_view> turned;
  size_t first = 0;
  for (const size_t rows : {3U, 0U, 1U, 5U}) {
    parts.push_back(PlacedMatrix(stream, BELAY_I16, all.sliced({first, rows, 0, 4}), kPlacements[parts.size()]).view());
    turned.push_back(transposed(parts.back()));
    first += rows;
  }
  EXPECT_THAT(download(made_by(belay_concatenate_rows, stream, parts.data(), 4U)), Equals(all));
  EXPECT_THAT(download(made_by(belay_concatenate_columns, stream, turned.data(), 4U)), Equals(all.transposed()));

  EXPECT_THAT(error_of(belay_concatenate_columns, stream, parts.data(), 4U),
              FailsWith(BELAY_ERROR_SHAPE, "part 0 is 3x4 and part 1 is 0x4; they must have the same number of rows"));
  parts[2] = new_matrix(stream, BELAY_U16, 1, 4);
  EXPECT_THAT(error_of(belay_concatenate_rows, stream, parts.data(), 4U),
              FailsWith(BELAY_ERROR_TYPE, "part 2 holds u16"));
  EXPECT_THAT(error_of(belay_concatenate_rows, stream, parts.data(), 0U), FailsWith(BELAY_ERROR_ARGUMENT, "no parts"));
}

}  // namespace
}  // namespace belay::test
