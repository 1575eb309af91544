// Cloning, reshaping, gathering, inserting and removing.
#include <string>
#include <vector>

#include "families/matrices/helpers.h"
#include "support/concurrency.h"

namespace belay::test {
namespace {

belay_span clone(belay_stream stream, belay_span source) {
  belay_buffer copy{};
  check(belay_buffer_clone(stream, source, &copy));
  return belay_span_of(copy);
}

Matrix gathered(const Matrix& source, const Matrix& indices) {
  return matrix_of({indices.columns(), source.columns()},
                   [&](size_t i, size_t j) { return source(static_cast<size_t>(indices(0, i)), j); });
}

// `source` with `inserted` in place of `removed` rows from `first` on.
Matrix spliced(const Matrix& source, size_t first, size_t removed, const Matrix& inserted) {
  return matrix_of({source.rows() - removed + inserted.rows(), source.columns()}, [&](size_t i, size_t j) {
    if (i < first) {
      return source(i, j);
    }
    return i < first + inserted.rows() ? inserted(i - first, j) : source(i - inserted.rows() + removed, j);
  });
}

class RearrangeFixture : public DeviceTest {
 protected:
  Matrix random_indices(size_t count, size_t rows) {
    return matrix_of({1, count}, [&](size_t, size_t) { return static_cast<double>(random.between(0, rows - 1)); });
  }

  // Within the context, to another on the same device, and to and from the CPU.
  std::vector<std::pair<belay_stream, belay_stream>> routes() {
    std::vector<std::pair<belay_stream, belay_stream>> result = {{stream, stream}, {stream, open_context().stream}};
    if (on_gpu()) {
      const belay_stream cpu = open_context("cpu").stream;
      result.insert(result.end(), {{stream, cpu}, {cpu, stream}});
    }
    return result;
  }
};

BELAY_DEVICE_SUITE(RearrangeTest, RearrangeFixture);

TEST_P(RearrangeTest, ClonesAnyViewOfAnyTypeIntoTheStreamsContext) {
  for (const auto& [from, to] : routes()) {
    for (const belay_type type : kAllTypes) {
      for (const Shape& shape : {Shape{19, 37}, Shape{1, 5}, Shape{5, 1}, Shape{0, 3}}) {
        const Matrix values = random.values(type, shape.rows, shape.columns);
        for (const Placement& placement : kPlacements) {
          SCOPED_TRACE(describe(type, shape) + ", " + placement.name);
          const PlacedMatrix source(from, type, values, placement);
          const belay_view copy = made_by(belay_matrix_clone, to, source.view());
          write(from, source.view(), Matrix(shape.rows, shape.columns));
          EXPECT_EQ(info_of(copy).type, type);
          EXPECT_THAT(download(copy), Equals(values));
          EXPECT_THAT(belay_matrix_copy(to, copy, new_matrix(to, type, shape.rows, shape.columns)), Succeeds());
        }
      }
    }
  }
}

TEST_P(RearrangeTest, ClonesASpanOfAnyType) {
  for (const auto& [from, to] : routes()) {
    for (const belay_type type : kAllTypes) {
      const Matrix values = random.values(type, 1, 101);
      const belay_span source = upload_buffer(from, type, values);
      const belay_span copy = clone(to, sliced(source, 3, 90));
      const belay_span empty = clone(to, sliced(source, 101, 0));
      write(from, source, Matrix(1, 101));
      EXPECT_EQ(info_of(copy).type, type);
      EXPECT_THAT(download(copy), Equals(values.sliced({0, 1, 3, 90})));
      EXPECT_EQ(info_of(empty).count, 0U);
    }
  }
}

TEST_P(RearrangeTest, ClonesTensOfMebibytes) {
  constexpr Rectangle kPart{1, 2200, 2, 2300};
  const Matrix values = random.values(BELAY_F64, 2203, 2305);
  const auto is_whole = Equals(values);
  const auto is_part = Equals(values.sliced(kPart).transposed());
  for (const auto& [from, to] : routes()) {
    const belay_view source = upload(from, BELAY_F64, values);
    const belay_view whole = made_by(belay_matrix_clone, to, source);
    const belay_view part = made_by(belay_matrix_clone, to, transposed(sliced(source, kPart)));
    destroy(source);
    EXPECT_THAT(download(whole), is_whole);
    EXPECT_THAT(download(part), is_part);
    destroy(whole);
    destroy(part);
  }
}

TEST_P(RearrangeTest, ACloneFollowsQueuedWorkAndOutlivesTheSourcesContext) {
  const OpenContext other = open_context();
  const SlowWork slow(other.stream, on_gpu());
  const belay_view source = slow.new_target(other.stream, 1);
  slow.add_one(other.stream, source);
  const belay_view copy = made_by(belay_matrix_clone, stream, source);
  slow.add_one(other.stream, source);
  check(belay_context_destroy(other.context));
  EXPECT_THAT(download(copy), Equals(slow.filled(2)));
}

TEST_P(RearrangeTest, ACloneOfANewMatrixIsZeros) {
  for (const auto& [from, to] : routes()) {
    leave_nans_in_the_pool(from, 4000);
    leave_nans_in_the_pool(to, 4000);
    EXPECT_THAT(download(made_by(belay_matrix_clone, to, new_matrix(from, BELAY_F32, 10, 100))),
                Equals(Matrix(10, 100)));
  }
}

TEST_P(RearrangeTest, ReshapedHandlesShareElementsAndOutliveTheirSource) {
  for (const belay_type type : kAllTypes) {
    SCOPED_TRACE(name_of(type));
    Matrix values = random.values(type, 6, 4);
    const belay_view source = upload(stream, type, values);
    const uint64_t allocations = settled_memory_stats(context).allocations;
    const belay_view middle = made_by(belay_matrix_reshape, sliced(source, {1, 3, 0, 4}), 2U, 6U);
    belay_buffer flat{};
    check(belay_matrix_flatten(middle, &flat));
    const belay_view inner = made_by(belay_buffer_reshape, sliced(belay_span_of(flat), 1, 6), 3U, 2U);
    EXPECT_EQ(settled_memory_stats(context).allocations, allocations);

    write(stream, sliced(inner, {0, 3, 1, 1}), Matrix(3, 1, 9.0));
    values(1, 2) = values(2, 0) = values(2, 2) = 9;
    EXPECT_THAT(download(source), Equals(values));
    destroy(source);
    destroy(inner);
    const std::vector<double> elements = values.sliced({1, 3, 0, 4}).values();
    EXPECT_THAT(download(middle), Equals(Matrix(2, 6, elements)));
    destroy(middle);
    EXPECT_THAT(download(belay_span_of(flat)), Equals(Matrix(1, 12, elements)));
    destroy(belay_span_of(flat));
    EXPECT_EQ(settled_memory_stats(context).allocations, allocations - 1);
  }
}

TEST_P(RearrangeTest, ReshapesEveryViewThatLiesRowByRowWithoutGaps) {
  const Matrix values = random.uniform(6, 8);
  const belay_view source = upload(stream, BELAY_F32, values);
  const belay_view row = sliced(source, {2, 1, 1, 6});
  const Matrix expected(2, 3, values.sliced({2, 1, 1, 6}).values());
  EXPECT_THAT(download(made_by(belay_matrix_reshape, row, 2U, 3U)), Equals(expected));
  EXPECT_THAT(download(made_by(belay_matrix_reshape, transposed(row), 2U, 3U)), Equals(expected));
  EXPECT_THAT(download(made_by(belay_matrix_reshape, sliced(source, {1, 4, 3, 0}), 0U, 9U)), Equals(Matrix(0, 9)));
}

TEST_P(RearrangeTest, RefusesToReshapeToAnotherCountOrAcrossGaps) {
  const belay_view source = new_matrix(stream, BELAY_F32, 6, 4);
  const belay_span span = new_buffer(stream, BELAY_F32, 24);
  EXPECT_THAT(error_of(belay_matrix_reshape, source, 5U, 5U), FailsNaming(BELAY_ERROR_SHAPE, {"24", "5x5"}));
  EXPECT_THAT(error_of(belay_buffer_reshape, span, 5U, 5U), FailsNaming(BELAY_ERROR_SHAPE, {"24", "5x5"}));
  constexpr uint64_t kWrapsRound = (uint64_t{1} << 63) + 12;  // times 2, it is 24
  EXPECT_THAT(error_of(belay_matrix_reshape, source, kWrapsRound, 2U), FailsWith(BELAY_ERROR_SHAPE));
  EXPECT_THAT(error_of(belay_buffer_reshape, span, 2U, kWrapsRound), FailsWith(BELAY_ERROR_SHAPE));

  for (const belay_view& view : {transposed(source), sliced(source, {0, 6, 0, 2}), sliced(source, {0, 6, 1, 1})}) {
    const belay_view_info info = info_of(view);
    EXPECT_THAT(error_of(belay_matrix_reshape, view, info.columns, info.rows),
                FailsWith(BELAY_ERROR_SHAPE, "contiguous"));
    belay_buffer flat{};
    EXPECT_THAT(belay_matrix_flatten(view, &flat), FailsWith(BELAY_ERROR_SHAPE, "contiguous"));
    EXPECT_EQ(flat.id, 0U);
  }
}

TEST_P(RearrangeTest, GathersFromAnyViewOfAnyTypeByIndicesOfAnyIntegerType) {
  const Matrix indices = random_indices(203, 120);
  for (const belay_type type : kAllTypes) {
    for (const size_t columns : {1U, 4U, 37U}) {
      const Matrix values = random.values(type, 120, columns);
      const Matrix expected = gathered(values, indices.sliced({0, 1, 1, 201}));
      for (size_t index = 0; index < std::size(kIntegerTypes); ++index) {
        const belay_view source = PlacedMatrix(stream, type, values, kPlacements[index % 4]).view();
        const belay_span span = sliced(upload_buffer(stream, kIntegerTypes[index], indices), 1, 201);
        const belay_view result = made_by(belay_matrix_gather_rows, stream, source, span);
        EXPECT_EQ(info_of(result).type, type);
        EXPECT_THAT(download(result), Equals(expected))
            << describe(type, {120, columns}) << " by " << name_of(kIntegerTypes[index]);
      }
    }
  }
}

TEST_P(RearrangeTest, GathersManyRowsLongRowsAndNone) {
  struct Case {
    Shape source;
    size_t count;
  };
  for (const auto& [shape, count] :
       {Case{{70'001, 3}, 300'001}, {{3, 70'001}, 5}, {{4, 3}, 0}, {{0, 3}, 0}, {{4, 0}, 9}}) {
    const Matrix values = random.uniform(shape.rows, shape.columns);
    const Matrix indices = random_indices(count, shape.rows);
    EXPECT_THAT(download(made_by(belay_matrix_gather_rows, stream, upload(stream, BELAY_F32, values),
                                 upload_buffer(stream, BELAY_U32, indices))),
                Equals(gathered(values, indices)))
        << describe(BELAY_F32, shape);
  }
}

TEST_P(RearrangeTest, ReportsTheFirstBadIndexWithItsPositionAndValue) {
  struct Case {
    belay_type type;
    double index;
    const char* text;
  };
  constexpr Case kCases[] = {{BELAY_I8, -128, "-128"},
                             {BELAY_U8, 255, "255"},
                             {BELAY_I16, -1, "-1"},
                             {BELAY_U16, 200, "200"},
                             {BELAY_I32, -0x1p31, "-2147483648"},
                             {BELAY_U32, 0x1p32 - 1, "4294967295"},
                             {BELAY_I64, 0x1p32, "4294967296"},
                             {BELAY_I64, -0x1p63, "-9223372036854775808"},
                             {BELAY_U64, 0x1p63, "9223372036854775808"}};
  // The rows past the slice exist, and must not be reached.
  const belay_view source = sliced(new_matrix(stream, BELAY_F32, 300, 2), {0, 200, 0, 2});
  for (const Case& bad : kCases) {
    Matrix indices = random_indices(200'001, 100);
    indices(0, 76'543) = indices(0, 76'544) = indices(0, 200'000) = bad.index;
    const belay_span span = upload_buffer(stream, bad.type, indices);
    const uint64_t allocations = settled_memory_stats(context).allocations;
    EXPECT_THAT(error_of(belay_matrix_gather_rows, stream, source, span),
                FailsNaming(BELAY_ERROR_INDEX, {"76543", bad.text, "200"}));
    EXPECT_EQ(settled_memory_stats(context).allocations, allocations);
    EXPECT_THAT(error_of(belay_matrix_gather_rows, stream, source, sliced(span, 0, 76'543)), Succeeds());
  }
}

TEST_P(RearrangeTest, ChecksIndicesEvenWhenThereIsNothingToGather) {
  const belay_span indices = upload_buffer(stream, BELAY_I32, row_of({0, 77}));
  EXPECT_THAT(error_of(belay_matrix_gather_rows, stream, new_matrix(stream, BELAY_F32, 5, 0), indices),
              FailsWith(BELAY_ERROR_INDEX, "77"));
  EXPECT_THAT(error_of(belay_matrix_gather_rows, stream, new_matrix(stream, BELAY_F32, 0, 5), indices),
              FailsWith(BELAY_ERROR_INDEX));
}

TEST_P(RearrangeTest, RefusesIndicesThatAreNotIntegers) {
  EXPECT_THAT(
      error_of(belay_matrix_gather_rows, stream, new_matrix(stream, BELAY_F32, 5, 2), new_buffer(stream, BELAY_F64, 3)),
      FailsWith(BELAY_ERROR_TYPE, "f64"));
}

TEST_P(RearrangeTest, InsertsAndRemovesRowsAndColumnsAnywhere) {
  for (const belay_type type : kAllTypes) {
    for (const Shape& shape : {Shape{5, 37}, Shape{1, 1}, Shape{0, 3}, Shape{2, 0}}) {
      const Matrix values = random.values(type, shape.rows, shape.columns);
      for (size_t first = 0; first <= shape.rows; ++first) {
        const Placement& placement = kPlacements[random.between(0, 3)];
        const belay_view source = PlacedMatrix(stream, type, values, placement).view();
        const size_t removed = random.between(0, shape.rows - first);
        const Matrix extra = random.values(type, random.between(0, 3), shape.columns);
        const belay_view inserted = PlacedMatrix(stream, type, extra, kPlacements[random.between(0, 3)]).view();
        SCOPED_TRACE(testing::Message() << describe(type, shape) << ", " << placement.name << ", at " << first);

        const Matrix longer = spliced(values, first, 0, extra);
        EXPECT_THAT(download(made_by(belay_matrix_insert_rows, stream, source, first, inserted)), Equals(longer));
        EXPECT_THAT(
            download(made_by(belay_matrix_insert_columns, stream, transposed(source), first, transposed(inserted))),
            Equals(longer.transposed()));

        const Matrix shorter = spliced(values, first, removed, {});
        EXPECT_THAT(download(made_by(belay_matrix_remove_rows, stream, source, first, removed)), Equals(shorter));
        EXPECT_THAT(download(made_by(belay_matrix_remove_columns, stream, transposed(source), first, removed)),
                    Equals(shorter.transposed()));
      }
    }
  }
}

TEST_P(RearrangeTest, InsertsAMatrixIntoItself) {
  const Matrix values = random.uniform(70, 70);
  const belay_view source = upload(stream, BELAY_F32, values);
  EXPECT_THAT(download(made_by(belay_matrix_insert_rows, stream, source, 9U, transposed(source))),
              Equals(spliced(values, 9, 0, values.transposed())));
}

TEST_P(RearrangeTest, RefusesInsertionsAndRemovalsThatDoNotFit) {
  const belay_view source = new_matrix(stream, BELAY_F32, 3, 5);
  const belay_view row = new_matrix(stream, BELAY_F32, 1, 5);
  const belay_view column = new_matrix(stream, BELAY_F32, 3, 1);
  EXPECT_THAT(error_of(belay_matrix_insert_rows, stream, source, 4U, row), FailsNaming(BELAY_ERROR_INDEX, {"4", "3"}));
  EXPECT_THAT(error_of(belay_matrix_insert_columns, stream, source, 6U, column),
              FailsNaming(BELAY_ERROR_INDEX, {"6", "5", "column"}));
  EXPECT_THAT(error_of(belay_matrix_insert_rows, stream, source, 0U, column),
              FailsNaming(BELAY_ERROR_SHAPE, {"3x5", "3x1"}));
  EXPECT_THAT(error_of(belay_matrix_insert_columns, stream, source, 0U, row),
              FailsNaming(BELAY_ERROR_SHAPE, {"3x5", "1x5"}));
  EXPECT_THAT(error_of(belay_matrix_insert_rows, stream, source, 0U, new_matrix(stream, BELAY_I32, 1, 5)),
              FailsNaming(BELAY_ERROR_TYPE, {"f32", "i32"}));
  EXPECT_THAT(error_of(belay_matrix_remove_rows, stream, source, 2U, 2U), FailsNaming(BELAY_ERROR_INDEX, {"3", "row"}));
  EXPECT_THAT(error_of(belay_matrix_remove_rows, stream, source, 2U, UINT64_MAX), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(error_of(belay_matrix_remove_columns, stream, source, 6U, 0U),
              FailsNaming(BELAY_ERROR_INDEX, {"6", "5", "column"}));
}

}  // namespace
}  // namespace belay::test
