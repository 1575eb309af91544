#include <cmath>
#include <vector>

#include "families/matrices/helpers.h"
#include "support/sparse.h"

namespace belay::test {
namespace {

class SparseMatrixFixture : public DeviceTest {
 public:
  // With repeats, if there are many.
  Triples random_triples(size_t rows, size_t columns, size_t count) {
    Triples triples{rows, columns, {}};
    while (triples.all.size() < count) {
      triples.all.push_back(
          {random.between(0, rows - 1), random.between(0, columns - 1), static_cast<double>(random.between(0, 8)) - 4});
    }
    return triples;
  }

  void expect_entries(belay_sparse_view view, const Triples& entries) {
    EXPECT_THAT(download(made_by(belay_sparse_matrix_row_indices, stream, view)), Equals(entries.row_indices()));
    EXPECT_THAT(download(made_by(belay_sparse_matrix_column_indices, stream, view)), Equals(entries.column_indices()));
    EXPECT_THAT(download_values(view), Equals(entries.values()));
  }

  Matrix dense(belay_sparse_view view) { return download(made_by(belay_sparse_matrix_to_dense, stream, view)); }

  // A failure must leave the result alone.
  belay_error* create(uint64_t rows, uint64_t columns, belay_view row_indices, belay_view column_indices,
                      belay_view values) {
    made = {};
    belay_error* const error =
        belay_sparse_matrix_create(stream, rows, columns, row_indices, column_indices, values, &made.matrix);
    EXPECT_EQ(made.matrix.id == 0, error != nullptr);
    return error;
  }

  belay_sparse_view made{};
};

BELAY_DEVICE_SUITE(SparseMatrixTest, SparseMatrixFixture);

TEST_P(SparseMatrixTest, OrdersItsTriplesAndSumsThoseOfOnePosition) {
  const belay_sparse_view view =
      upload(stream, BELAY_F64, Triples{3, 4, {{2, 1, 5}, {0, 3, 1}, {2, 0, 0}, {0, 3, -1}, {2, 1, 2}}});
  expect_entries(view, {3, 4, {{0, 3, 0}, {2, 0, 0}, {2, 1, 7}}});
  expect_entries(transposed(view), {4, 3, {{3, 0, 0}, {0, 2, 0}, {1, 2, 7}}});

  belay_sparse_matrix_info info = BELAY_SPARSE_MATRIX_INFO_INIT;
  ASSERT_THAT(belay_sparse_matrix_get_info(view.matrix, &info), Succeeds());
  EXPECT_THAT((std::vector{info.rows, info.columns, info.entries}), testing::ElementsAre(3, 4, 3));
  EXPECT_EQ(info.type, BELAY_F64);
}

TEST_P(SparseMatrixTest, HoldsTheEntriesOfRandomTriples) {
  for (const Shape shape : {Shape{1, 1}, Shape{1, 77}, Shape{300, 1}, Shape{37, 41}, Shape{513, 259}}) {
    for (const size_t count : {size_t{1}, size_t{65}, size_t{5003}}) {
      const belay_type type = kFloatTypes[random.between(0, 1)];
      SCOPED_TRACE(describe(type, shape) + ", " + std::to_string(count));
      const Triples triples = random_triples(shape.rows, shape.columns, count);
      const belay_sparse_view view = upload(stream, type, triples);
      expect_entries(view, triples.merged());
      EXPECT_THAT(dense(view), Equals(triples.dense()));
      EXPECT_THAT(dense(transposed(view)), Equals(triples.dense().transposed()));
    }
  }
}

TEST_P(SparseMatrixTest, HasPositionsBeyond32Bits) {
  const Triples triples{70'001, 90'001, {{70'000, 90'000, 1}, {47'721, 29'575, 2}, {0, 0, 3}, {70'000, 7, 4}}};
  static_assert(47'721ULL * 90'001 + 29'575 == 4'294'967'296);
  expect_entries(upload(stream, BELAY_F32, triples), triples.merged());
}

TEST_P(SparseMatrixTest, TakesIndicesOfAnyIntegerTypeBehindAnyView) {
  const Triples triples = random_triples(100, 9, 12);
  for (size_t turn = 0; turn < std::size(kIntegerTypes); ++turn) {
    SCOPED_TRACE(turn);
    const auto placed = [&](belay_type type, const Matrix& column, size_t part) {
      const Matrix vector = (turn + part) % 2 == 0 ? column : column.transposed();
      return PlacedMatrix(stream, type, turn < 4 ? vector : Matrix(3, 4, column.values()),
                          kPlacements[(turn + part) % 4])
          .view();
    };
    ASSERT_THAT(
        create(100, 9, placed(kIntegerTypes[turn], triples.row_indices(), 0),
               placed(kIntegerTypes[7 - turn], triples.column_indices(), 1), placed(BELAY_F32, triples.values(), 2)),
        Succeeds());
    expect_entries(made, triples.merged());
  }
}

TEST_P(SparseMatrixTest, MayBeEmpty) {
  for (const Shape shape : {Shape{0, 0}, Shape{0, 3}, Shape{3, 0}, Shape{2, 3}}) {
    const Triples none{shape.rows, shape.columns, {}};
    const belay_sparse_view view = upload(stream, BELAY_F32, none);
    expect_entries(view, none);
    EXPECT_THAT(dense(view), Equals(Matrix(shape.rows, shape.columns)));
  }
}

TEST_P(SparseMatrixTest, KeepsSpecialValues) {
  const Matrix values =
      download_values(upload(stream, BELAY_F32, Triples{1, 3, {{0, 2, kNaN}, {0, 1, -kInfinity}, {0, 0, -0.0}}}));
  EXPECT_THAT(values, Equals(row_of({0, -kInfinity, kNaN}).transposed()));
  EXPECT_TRUE(std::signbit(values(0, 0)));
}

TEST_P(SparseMatrixTest, SharesItsValuesAndCopiesItsTriples) {
  const belay_view indices = upload(stream, BELAY_U8, row_of({1, 0}));
  const belay_view given = upload(stream, BELAY_F32, row_of({1, 2}));
  ASSERT_THAT(create(2, 2, indices, indices, given), Succeeds());
  write(stream, indices, row_of({9, 9}));
  write(stream, given, row_of({3, 4}));
  EXPECT_THAT(dense(made), Equals(Matrix::from_rows({{2, 0}, {0, 1}})));

  write(stream, values_in(made), row_of({5, 6}).transposed());
  EXPECT_THAT(dense(made), Equals(Matrix::from_rows({{5, 0}, {0, 6}})));

  belay_sparse_view other{};
  const belay_view doubles = upload(stream, BELAY_F64, row_of({0, 0, 0}));
  ASSERT_THAT(belay_sparse_matrix_with_values(made.matrix, sliced(doubles, {0, 1, 1, 2}), &other.matrix), Succeeds());
  check(belay_sparse_matrix_destroy(made.matrix));
  write(stream, doubles, row_of({7, 0.1, 9}));
  destroy(doubles);
  EXPECT_THAT(dense(other), Equals(Matrix::from_rows({{0.1, 0}, {0, 9}})));
}

TEST_P(SparseMatrixTest, NamesTheFirstBadIndex) {
  const belay_view good = upload(stream, BELAY_I32, row_of({0, 1, 2, 1}));
  const belay_view bad = upload(stream, BELAY_I8, row_of({0, 3, -1, 4}));
  const belay_view values = new_matrix(stream, BELAY_F32, 1, 4);
  EXPECT_THAT(create(3, 4, bad, good, values),
              FailsWith(BELAY_ERROR_INDEX, "the row index at position 1 is 3, but the 3x4 matrix has 3 rows"));
  EXPECT_THAT(create(3, 4, good, bad, values),
              FailsWith(BELAY_ERROR_INDEX, "the column index at position 2 is -1, but the 3x4 matrix has 4 columns"));
  EXPECT_THAT(create(0, 4, good, good, values), FailsNaming(BELAY_ERROR_INDEX, {"position 0", "0 rows"}));
  EXPECT_THAT(create(3, 4, upload(stream, BELAY_U64, row_of({0, 0, 0, 0x1p63})), good, values),
              FailsNaming(BELAY_ERROR_INDEX, {"position 3 is 9223372036854775808"}));
  EXPECT_THAT(create(3, 4, good, good, values), Succeeds());
}

TEST_P(SparseMatrixTest, RefusesWrongShapesTypesAndSizes) {
  const belay_view indices = new_matrix(stream, BELAY_I32, 2, 3);
  const belay_view values = new_matrix(stream, BELAY_F32, 2, 3);
  EXPECT_THAT(create(1, 1, indices, transposed(indices), values),
              FailsNaming(BELAY_ERROR_SHAPE, {"row indices are 2x3", "column indices are 3x2", "values are 2x3"}));
  EXPECT_THAT(create(1, 1, sliced(indices, {0, 2, 0, 2}), indices, values), FailsNaming(BELAY_ERROR_SHAPE, {"2x2"}));
  EXPECT_THAT(create(1, 1, indices, values, values), FailsNaming(BELAY_ERROR_TYPE, {"column indices hold f32"}));
  EXPECT_THAT(create(1, 1, indices, indices, indices), FailsNaming(BELAY_ERROR_TYPE, {"values hold i32"}));
  EXPECT_THAT(create(1, 1, indices, indices, new_matrix(stream, BELAY_F16, 2, 3)),
              FailsNaming(BELAY_ERROR_TYPE, {"values hold f16"}));
  EXPECT_THAT(create(1, 1ULL << 31, indices, indices, values), FailsNaming(BELAY_ERROR_LIMIT, {"1x2147483648"}));
  EXPECT_THAT(create(UINT64_MAX, 1, indices, indices, values), FailsWith(BELAY_ERROR_LIMIT));
}

TEST_P(SparseMatrixTest, RefusesOtherValuesThatDoNotFit) {
  const belay_sparse_view view = upload(stream, BELAY_F32, Triples{5, 6, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {3, 3, 1}}});
  const auto with = [&](belay_view values) {
    return belay_sparse_matrix_with_values(view.matrix, values, &made.matrix);
  };
  EXPECT_THAT(with(new_matrix(stream, BELAY_F32, 3, 1)), FailsNaming(BELAY_ERROR_SHAPE, {"5x6", "4 entries", "3x1"}));
  EXPECT_THAT(with(new_matrix(stream, BELAY_F32, 2, 2)), FailsNaming(BELAY_ERROR_SHAPE, {"2x2"}));
  EXPECT_THAT(with(new_matrix(stream, BELAY_I32, 4, 1)), FailsNaming(BELAY_ERROR_TYPE, {"i32"}));
  EXPECT_THAT(with(sliced(new_matrix(stream, BELAY_F32, 4, 2), {0, 4, 0, 1})),
              FailsNaming(BELAY_ERROR_SHAPE, {"not contiguous"}));
  EXPECT_EQ(made.matrix.id, 0U);
  EXPECT_THAT(error_of(belay_sparse_matrix_to_dense, stream, belay_sparse_view{view.matrix, 2}),
              FailsNaming(BELAY_ERROR_ARGUMENT, {"unknown flags"}));
}

}  // namespace
}  // namespace belay::test
