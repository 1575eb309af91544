// Matrices and their views.
#include <string>

#include "support/device_test.h"
#include "support/placed_matrix.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Rectangle random_rectangle(Random& random, const Matrix& within) {
  const size_t rows = random.between((within.rows() + 1) / 2, within.rows());
  const size_t columns = random.between((within.columns() + 1) / 2, within.columns());
  return {random.between(0, within.rows() - rows), rows, random.between(0, within.columns() - columns), columns};
}

BELAY_DEVICE_SUITE(MatrixTest, DeviceTest);

TEST_P(MatrixTest, KnowsItsTypeAndShapeThroughAnyView) {
  for (const belay_type type : kAllTypes) {
    for (const Placement& placement : kPlacements) {
      const belay_view_info info = info_of(PlacedMatrix(stream, type, Matrix(3, 5), placement).view());
      EXPECT_EQ(info.type, type);
      EXPECT_EQ(info.rows, 3U) << placement.name;
      EXPECT_EQ(info.columns, 5U) << placement.name;
    }
  }
}

TEST_P(MatrixTest, StartsAsZerosEvenInMemoryThatHeldNaNs) {
  for (const belay_type type : kAllTypes) {
    leave_nans_in_the_pool(stream, 31 * 33 * size_of(type));
    EXPECT_THAT(download(new_matrix(stream, type, 31, 33)), Equals(Matrix(31, 33))) << name_of(type);
    leave_nans_in_the_pool(stream, 31 * 33 * size_of(type));
    EXPECT_THAT(download(transposed(sliced(new_matrix(stream, type, 31, 33), {1, 9, 2, 7}))), Equals(Matrix(7, 9)));
  }
}

TEST_P(MatrixTest, WritingAPartLeavesZerosAroundIt) {
  // The last ones reach from the matrix's first element, or to its last, and yet leave gaps.
  constexpr Rectangle kParts[] = {{3, 4, 0, 20}, {2, 5, 6, 7}, {0, 10, 7, 1}, {0, 10, 0, 19}, {0, 10, 1, 19}};
  for (const belay_type type : kAllTypes) {
    for (const Rectangle& part : kParts) {
      leave_nans_in_the_pool(stream, 10 * 20 * size_of(type));
      const belay_view whole = new_matrix(stream, type, 10, 20);
      const Matrix values = random.values(type, part.rows, part.columns);
      write(stream, sliced(whole, part), values);

      Matrix expected(10, 20);
      expected.paste(part.first_row, part.first_column, values);
      EXPECT_THAT(download(whole), Equals(expected)) << name_of(type);
    }
  }
}

TEST_P(MatrixTest, TransposingAnUnwrittenMatrixInPlaceGivesZeros) {
  leave_nans_in_the_pool(stream, 30 * 30 * sizeof(float));
  const belay_view view = new_matrix(stream, BELAY_F32, 30, 30);
  ASSERT_THAT(belay_matrix_copy(stream, view, transposed(view)), Succeeds());
  EXPECT_THAT(download(view), Equals(Matrix(30, 30)));
}

TEST_P(MatrixTest, TransfersEitherLayoutThroughAnyView) {
  constexpr size_t kRows = 35;
  constexpr size_t kColumns = 67;
  for (const belay_type type : kAllTypes) {
    for (const Placement& placement : kPlacements) {
      for (const belay_layout layout : {BELAY_ROW_MAJOR, BELAY_COLUMN_MAJOR}) {
        const bool row_major = layout == BELAY_ROW_MAJOR;
        SCOPED_TRACE(std::string(name_of(type)) + ", " + placement.name + (row_major ? ", by rows" : ", by columns"));
        const PlacedMatrix placed(stream, type, Matrix(kRows, kColumns), placement);
        const Matrix values = random.values(type, kRows, kColumns);

        HostArray written(type, row_major ? values.values() : values.transposed().values());
        belay_source source = written.source();
        source.layout = layout;
        source.line_length = row_major ? kColumns : kRows;
        ASSERT_THAT(belay_matrix_write(stream, placed.view(), source), Succeeds());
        EXPECT_THAT(placed.contents(), Equals(values));

        HostArray read(type, kRows * kColumns);
        belay_sink sink = read.sink();
        sink.layout = layout;
        sink.line_length = source.line_length;
        ASSERT_THAT(belay_matrix_read(placed.view(), sink), Succeeds());
        EXPECT_EQ(read.bytes(), written.bytes());
      }
    }
  }
}

TEST_P(MatrixTest, LineLengthCatchesAnArrayOfTheTransposedShape) {
  const belay_view view = new_matrix(stream, BELAY_F32, 2, 3);
  HostArray host(BELAY_F32, {1, 2, 3, 4, 5, 6});
  const ErrorMatcher names_both = FailsWith(BELAY_ERROR_SHAPE, AllOf(HasSubstr("2x3"), HasSubstr("3x2")));

  belay_source source = host.source();
  source.line_length = 2;
  EXPECT_THAT(belay_matrix_write(stream, view, source), names_both);

  belay_sink sink = host.sink();
  sink.layout = BELAY_COLUMN_MAJOR;
  sink.line_length = 3;
  EXPECT_THAT(belay_matrix_read(view, sink), names_both);

  EXPECT_THAT(download(view), Equals(Matrix(2, 3)));
}

TEST_P(MatrixTest, NestedViewsCountPositionsAsTheirOwn) {
  const Matrix values = random.values(BELAY_I32, 61, 47);
  const belay_view whole = upload(stream, BELAY_I32, values);
  for (int chain = 0; chain < 30; ++chain) {
    belay_view view = whole;
    Matrix expected = values;
    for (int depth = 0; depth < 8; ++depth) {
      if (random.bits() % 2 == 0) {
        view = transposed(view);
        expected = expected.transposed();
      } else {
        const Rectangle rectangle = random_rectangle(random, expected);
        view = sliced(view, rectangle);
        expected = expected.sliced(rectangle);
      }
    }
    EXPECT_THAT(download(view), Equals(expected)) << "chain " << chain;
  }
}

TEST_P(MatrixTest, AViewShowsLaterWrites) {
  const belay_view whole = new_matrix(stream, BELAY_U8, 2, 2);
  const belay_view column = transposed(sliced(whole, {0, 2, 1, 1}));
  write(stream, whole, Matrix::from_rows({{1, 2}, {3, 4}}));
  EXPECT_THAT(download(column), Equals(row_of({2, 4})));
}

TEST_P(MatrixTest, RefusesSlicesOutsideTheView) {
  const belay_view whole = new_matrix(stream, BELAY_F32, 4, 9);
  belay_view slice{};
  EXPECT_THAT(belay_view_slice_rows(whole, 2, 3, &slice), FailsWith(BELAY_ERROR_INDEX, "rows"));
  EXPECT_THAT(belay_view_slice_columns(whole, 10, 0, &slice), FailsWith(BELAY_ERROR_INDEX, "columns"));
  EXPECT_THAT(belay_view_slice_columns(transposed(whole), 0, 5, &slice), FailsWith(BELAY_ERROR_INDEX, "columns"));
  EXPECT_THAT(belay_view_slice_rows(sliced(whole, {1, 2, 0, 9}), 1, 2, &slice), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_view_slice_rows(whole, UINT64_MAX, 2, &slice), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_view_slice_columns(whole, 2, UINT64_MAX, &slice), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_EQ(slice.matrix.id, 0U);
}

TEST_P(MatrixTest, ChecksAViewThatWasAlteredByHand) {
  const belay_view good = sliced(new_matrix(stream, BELAY_F32, 4, 4), {1, 2, 1, 2});
  HostArray host(BELAY_F32, 4);

  belay_view view = good;
  view.first_row = 3;
  EXPECT_THAT(belay_matrix_write(stream, view, host.source()), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_matmul_into(stream, view, good, good, nullptr), FailsWith(BELAY_ERROR_INDEX));

  view = good;
  view.first_column = UINT64_MAX;
  EXPECT_THAT(belay_matrix_read(view, host.sink()), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_matrix_copy(stream, good, transposed(view)), FailsWith(BELAY_ERROR_INDEX));

  view = good;
  view.flags |= 4;
  EXPECT_THAT(belay_matrix_read(view, host.sink()), FailsWith(BELAY_ERROR_ARGUMENT, "flags"));
}

TEST_P(MatrixTest, CopiesFromAnyViewToAnyView) {
  for (const belay_type type : kAllTypes) {
    const Matrix values = random.values(type, 65, 33);
    for (const Placement& from : kPlacements) {
      const PlacedMatrix source(stream, type, values, from);
      for (const Placement& to : kPlacements) {
        const PlacedMatrix target(stream, type, Matrix(65, 33), to);
        ASSERT_THAT(belay_matrix_copy(stream, target.view(), source.view()), Succeeds());
        EXPECT_THAT(target.contents(), Equals(values)) << name_of(type) << " from " << from.name << " to " << to.name;
      }
    }
  }
}

TEST_P(MatrixTest, CopiesSingleRowsColumnsAndElements) {
  for (const auto& [rows, columns] : {std::pair<size_t, size_t>{1, 1}, {1, 300}, {300, 1}}) {
    const Matrix values = random.values(BELAY_I16, rows, columns);
    for (const Placement& from : kPlacements) {
      const PlacedMatrix source(stream, BELAY_I16, values, from);
      for (const Placement& to : kPlacements) {
        const PlacedMatrix target(stream, BELAY_I16, Matrix(rows, columns), to);
        ASSERT_THAT(belay_matrix_copy(stream, target.view(), source.view()), Succeeds());
        EXPECT_THAT(target.contents(), Equals(values)) << "from " << from.name << " to " << to.name;
      }
    }
  }
}

// More tiles of 32 rows than a CUDA grid's second dimension can count.
TEST_P(MatrixTest, TransposesMillionsOfRowsInOneCopy) {
  const Matrix tall = random.small_integers(2'200'000, 2, 100);
  const belay_view source = upload(stream, BELAY_I8, tall);
  const belay_view wide = new_matrix(stream, BELAY_I8, 2, tall.rows());
  const belay_view tall_again = new_matrix(stream, BELAY_I8, tall.rows(), 2);
  ASSERT_THAT(belay_matrix_copy(stream, wide, transposed(source)), Succeeds());
  ASSERT_THAT(belay_matrix_copy(stream, tall_again, transposed(wide)), Succeeds());
  EXPECT_THAT(download(wide), Equals(tall.transposed()));
  EXPECT_THAT(download(tall_again), Equals(tall));
}

TEST_P(MatrixTest, CopiesBetweenOverlappingViews) {
  struct Move {
    const char* name;
    Rectangle to;
    Rectangle from;
    bool transpose = false;
  };
  constexpr Move kMoves[] = {
      {"down", {1, 199, 0, 200}, {0, 199, 0, 200}},
      {"up", {0, 199, 0, 200}, {1, 199, 0, 200}},
      {"right", {0, 200, 1, 199}, {0, 200, 0, 199}},
      {"left", {0, 200, 0, 199}, {0, 200, 1, 199}},
      {"down and left", {7, 150, 2, 160}, {3, 150, 9, 160}},
      {"interleaved but apart", {0, 200, 100, 100}, {0, 200, 0, 100}},
      {"onto itself", {5, 100, 5, 100}, {5, 100, 5, 100}},
      {"transposed in place", {0, 200, 0, 200}, {0, 200, 0, 200}, true},
      {"transposed and shifted", {10, 120, 20, 90}, {30, 90, 5, 120}, true},
  };
  for (const belay_type type : {BELAY_U8, BELAY_I16, BELAY_F32, BELAY_F64}) {
    for (const Move& move : kMoves) {
      Matrix expected = random.values(type, 200, 200);
      const belay_view whole = upload(stream, type, expected);
      const belay_view source = sliced(whole, move.from);
      ASSERT_THAT(belay_matrix_copy(stream, sliced(whole, move.to), move.transpose ? transposed(source) : source),
                  Succeeds());

      const Matrix moved = expected.sliced(move.from);
      expected.paste(move.to.first_row, move.to.first_column, move.transpose ? moved.transposed() : moved);
      EXPECT_THAT(download(whole), Equals(expected)) << name_of(type) << ", " << move.name;
    }
  }
}

TEST_P(MatrixTest, RefusesACopyOfAnotherTypeOrShape) {
  const Matrix values = random.uniform(2, 3);
  const belay_view target = upload(stream, BELAY_F32, values);
  EXPECT_THAT(belay_matrix_copy(stream, target, new_matrix(stream, BELAY_F64, 2, 3)),
              FailsWith(BELAY_ERROR_TYPE, AllOf(HasSubstr("f32"), HasSubstr("f64"))));
  EXPECT_THAT(belay_matrix_copy(stream, target, new_matrix(stream, BELAY_F32, 3, 2)),
              FailsWith(BELAY_ERROR_SHAPE, AllOf(HasSubstr("2x3"), HasSubstr("3x2"))));
  EXPECT_THAT(download(target), Equals(values));
}

TEST_P(MatrixTest, MayBeEmptyAndStillHasAShape) {
  for (const auto& [rows, columns] : {std::pair<size_t, size_t>{0, 0}, {0, 5}, {5, 0}}) {
    for (const Placement& placement : kPlacements) {
      const PlacedMatrix empty(stream, BELAY_F32, Matrix(rows, columns), placement);
      EXPECT_THAT(belay_matrix_write(stream, empty.view(), belay_source_of(BELAY_F32, nullptr, 0)), Succeeds());
      EXPECT_THAT(belay_matrix_copy(stream, empty.view(), new_matrix(stream, BELAY_F32, rows, columns)), Succeeds());
      EXPECT_THAT(download(empty.view()), Equals(Matrix(rows, columns)));
      EXPECT_THAT(empty.contents(), Equals(Matrix(rows, columns)));
    }
  }
  EXPECT_THAT(belay_matrix_copy(stream, new_matrix(stream, BELAY_F32, 0, 5), new_matrix(stream, BELAY_F32, 5, 0)),
              FailsWith(BELAY_ERROR_SHAPE));
}

}  // namespace
}  // namespace belay::test
