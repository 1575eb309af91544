#include <cmath>
#include <vector>

#include "families/matrices/helpers.h"
#include "support/sparse.h"

namespace belay::test {
namespace {

using Lengths = std::vector<size_t>;

class SparseProductFixture : public DeviceTest {
 public:
  // Of rows on both sides of the length at which they are cut, between empty ones.
  Triples uneven() { return rows_of_lengths(random, {0, 1, 63, 64, 65, 0, 0, 128, 129, 7, 131, 0}, 131); }

  Triples with_fractions(Triples triples) {
    for (reference::Triple& triple : triples.all) {
      triple.value = random.uniform(1, 1)(0, 0);
    }
    return triples;
  }

  Matrix product(belay_sparse_view left, belay_view right) {
    return download(made_by(belay_sparse_matmul, stream, left, right));
  }

  // All three products, with the matrix and with its transpose. Small integers make them exact.
  void expect_products(belay_type type, const Triples& triples, size_t width) {
    SCOPED_TRACE(describe(type, {triples.rows, triples.columns}) + ", " + std::to_string(width) + " wide");
    const belay_sparse_view view = upload(stream, type, triples);
    const Triples entries = triples.merged();
    const Matrix left = random.small_integers(triples.rows, width);
    const Matrix right = random.small_integers(triples.columns, width);
    const belay_view a = upload(stream, type, left);
    const belay_view b = upload(stream, type, right);
    const Matrix by_left = product_of(entries.transposed(), left);
    const Matrix sampled = sampled_product_of(entries, left, right.transposed());
    EXPECT_THAT(product(view, b), Equals(product_of(entries, right)));
    EXPECT_THAT(product(transposed(view), a), Equals(by_left));
    EXPECT_THAT(download(made_by(belay_matmul_by_sparse, stream, transposed(a), view)), Equals(by_left.transposed()));
    EXPECT_THAT(download(made_by(belay_sampled_matmul, stream, view, a, transposed(b))), Equals(sampled));
    EXPECT_THAT(download(made_by(belay_sampled_matmul, stream, transposed(view), b, transposed(a))), Equals(sampled));
  }
};

BELAY_DEVICE_SUITE(SparseProductTest, SparseProductFixture);

belay_matmul_options scaled_by(double alpha, double beta) {
  return {sizeof(belay_matmul_options), alpha, beta, BELAY_PRODUCT_FULL, 0};
}

TEST_P(SparseProductTest, MatchesTheReferenceAtEveryWidth) {
  for (const belay_type type : kFloatTypes) {
    for (const size_t width : Lengths{1, 2, 3, 4, 6, 8, 16, 17, 33, 64, 85, 132}) {
      expect_products(type, uneven(), width);
    }
  }
}

TEST_P(SparseProductTest, MatchesTheReferenceOnRandomPatterns) {
  for (int turn = 0; turn < 20; ++turn) {
    const size_t columns = random.between(1, 300);
    Lengths lengths(random.between(1, 300));
    for (size_t& length : lengths) {
      length = random.between(0, columns) >> random.between(0, 9);
    }
    expect_products(kFloatTypes[turn % 2], rows_of_lengths(random, lengths, columns),
                    1 + random.between(0, 40) / 4 * 3);
  }
}

TEST_P(SparseProductTest, TakesARowOrAColumnWithHalfOfAllEntries) {
  for (const size_t length : Lengths{4096, 4097}) {  // two levels of sums, and three
    Lengths lengths(length, 1);
    lengths[length / 3] = length;
    const Triples triples = rows_of_lengths(random, lengths, length);
    expect_products(BELAY_F32, triples, 1);
    expect_products(BELAY_F64, triples.transposed(), 5);
  }
}

// A GPU has a kernel of its own for these.
TEST_P(SparseProductTest, TakesManyRowsByFewColumns) {
  Lengths lengths(16'411);
  for (size_t& length : lengths) {
    length = random.between(0, 99) == 0 ? random.between(0, 700) : random.between(0, 2);
  }
  const Triples entries = with_fractions(rows_of_lengths(random, lengths, 700));
  const belay_stream on_cpu = open_context("cpu").stream;
  for (const belay_type type : kFloatTypes) {
    const belay_sparse_view view = upload(stream, type, entries);
    const Matrix right = random.uniform(700, 4);
    const Matrix all =
        download(made_by(belay_sparse_matmul, on_cpu, upload(on_cpu, type, entries), upload(on_cpu, type, right)));
    EXPECT_THAT(all, IsNear(product_of(entries, right), 1e-4));
    for (const size_t width : Lengths{1, 2, 4}) {
      EXPECT_THAT(product(view, upload(stream, type, right.sliced({0, 700, 0, width}))),
                  Equals(all.sliced({0, all.rows(), 0, width})));
    }
  }
}

TEST_P(SparseProductTest, TakesTensOfThousandsOfColumns) {
  for (const size_t width : Lengths{16'384, 16'385, 33'000}) {
    expect_products(BELAY_F32, rows_of_lengths(random, {2, 0, 70}, 70), width);
  }
}

// With this many entries a product takes several bands of columns, and a sampled one several ranges of the entries.
TEST_P(SparseProductTest, TakesMillionsOfMultiplicationsInSeveralSteps) {
  constexpr size_t kEdge = 363;
  constexpr size_t kWidth = 8200;
  const Triples entries = rows_of_lengths(random, Lengths(kEdge, kEdge - 2), kEdge).merged();
  const belay_sparse_view view = upload(stream, BELAY_F64, entries);

  // An outer product, so that the reference needs only one column.
  const Matrix column = random.small_integers(kEdge, 1);
  const Matrix row = random.small_integers(1, kWidth);
  const belay_view dense = multiply(stream, upload(stream, BELAY_F64, column), upload(stream, BELAY_F64, row));
  EXPECT_THAT(product(view, dense), Equals(product_of(product_of(entries, column), row)));
  EXPECT_THAT(
      download(made_by(belay_sampled_matmul, stream, view, dense, transposed(dense))),
      Equals(product_of(sampled_product_of(entries, column, column.transposed()), product_of(row, row.transposed()))));
}

TEST_P(SparseProductTest, TakesEmptyOperands) {
  for (const Shape shape : {Shape{0, 0}, Shape{0, 3}, Shape{3, 0}, Shape{70, 3}}) {
    leave_nans_in_the_pool(stream, shape.rows * 5 * sizeof(float));
    expect_products(BELAY_F32, {shape.rows, shape.columns, {}}, 5);
    expect_products(BELAY_F32, {shape.rows, shape.columns, {}}, 1);
  }
  expect_products(BELAY_F64, uneven(), 0);
}

TEST_P(SparseProductTest, TakesOperandsAndTargetsBehindAnyView) {
  const Triples entries = uneven().merged();
  const belay_sparse_view view = upload(stream, BELAY_F32, entries);
  const belay_matmul_options options = scaled_by(2, -3);
  for (const size_t width : Lengths{1, 8}) {
    const Matrix start = random.small_integers(entries.rows, width);
    const Matrix right = random.small_integers(entries.columns, width);
    const Matrix expected = product_of(entries, right);
    for (const Placement& of_target : kPlacements) {
      for (const Placement& of_right : kPlacements) {
        SCOPED_TRACE(std::string(of_target.name) + " target, " + of_right.name + " right");
        const PlacedMatrix target(stream, BELAY_F32, start, of_target);
        const belay_view b = PlacedMatrix(stream, BELAY_F32, right, of_right).view();
        EXPECT_THAT(download(made_by(belay_sampled_matmul, stream, view, target.view(), transposed(b))),
                    Equals(sampled_product_of(entries, start, right.transposed())));
        ASSERT_THAT(belay_sparse_matmul_into(stream, target.view(), view, b, &options), Succeeds());
        EXPECT_THAT(target.contents(), Equals(weighted_sum(2, expected, -3, start)));
        ASSERT_THAT(
            belay_matmul_by_sparse_into(stream, transposed(target.view()), transposed(b), transposed(view), nullptr),
            Succeeds());
        EXPECT_THAT(target.contents(), Equals(expected));
      }
    }
  }
}

TEST_P(SparseProductTest, TheTargetMayOverlapEitherOperand) {
  constexpr size_t kEdge = 70;
  const Triples entries = rows_of_lengths(random, Lengths(kEdge, kEdge - 1), kEdge).merged();
  const Matrix start = random.small_integers(kEdge, kEdge);
  const belay_matmul_options options = scaled_by(1, 1);
  const belay_sparse_view view = upload(stream, BELAY_F32, entries);
  const belay_view square = upload(stream, BELAY_F32, start);
  ASSERT_THAT(belay_sparse_matmul_into(stream, square, view, square, &options), Succeeds());
  EXPECT_THAT(download(square), Equals(weighted_sum(1, product_of(entries, start), 1, start)));

  write(stream, square, start);
  ASSERT_THAT(belay_matmul_by_sparse_into(stream, square, square, view, nullptr), Succeeds());
  EXPECT_THAT(download(square), Equals(product_of(start, entries.dense())));

  const Matrix column = random.small_integers(kEdge, 1);
  const belay_view last_values = sliced(values_in(view), {entries.all.size() - kEdge, kEdge, 0, 1});
  ASSERT_THAT(belay_sparse_matmul_into(stream, last_values, view, upload(stream, BELAY_F32, column), nullptr),
              Succeeds());
  EXPECT_THAT(download(last_values), Equals(product_of(entries, column)));
}

TEST_P(SparseProductTest, NaNSpreadsOnlyThroughEntries) {
  const Triples entries{4, 3, {{0, 0, 0}, {1, 1, 2}, {2, 1, kNaN}, {3, 2, 1}}};
  const belay_sparse_view view = upload(stream, BELAY_F32, entries);
  for (const size_t width : Lengths{1, 3}) {
    const auto spread = [&](std::initializer_list<double> column) {
      return product_of(row_of(column).transposed(), Matrix(1, width, 1.0));
    };
    const belay_view right = upload(stream, BELAY_F32, spread({kNaN, 1, kInfinity}));
    const belay_view target = upload(stream, BELAY_F32, Matrix(4, width, kNaN));
    ASSERT_THAT(belay_sparse_matmul_into(stream, target, view, right, nullptr), Succeeds());
    EXPECT_THAT(download(target), Equals(spread({kNaN, 2, kNaN, kInfinity})));

    const belay_matmul_options only_scales = scaled_by(0, 2);
    write(stream, target, spread({1, 2, 3, 4}));
    ASSERT_THAT(belay_sparse_matmul_into(stream, target, view, right, &only_scales), Succeeds());
    EXPECT_THAT(download(target), Equals(spread({2, 4, 6, 8})));

    const auto count = static_cast<double>(width);
    EXPECT_THAT(download(made_by(belay_sampled_matmul, stream, view, target, transposed(right))),
                Equals(row_of({kNaN, 4 * count, 6 * count, kInfinity}).transposed()));
  }
}

TEST_P(SparseProductTest, StaysWithinItsErrorBounds) {
  constexpr size_t kDepth = 5000;
  constexpr double kUnit = 0x1p-24;
  const Lengths lengths{3, 64, 4096, kDepth};
  const double roundings[] = {3, 64, 128, 192};
  const Triples entries = with_fractions(rows_of_lengths(random, lengths, kDepth)).merged();
  const belay_sparse_view view = upload(stream, BELAY_F32, entries);
  const Matrix right = random.uniform(kDepth, 9);
  const belay_view b = upload(stream, BELAY_F32, right);
  const Matrix errors = magnitudes_of(weighted_sum(1, product(view, b), -1, product_of(entries, right)));
  const Matrix sizes = product_of(magnitudes_of(entries.dense()), magnitudes_of(right));
  for (size_t index = 0; index < errors.values().size(); ++index) {
    EXPECT_LE(errors.values()[index], roundings[index / 9] * kUnit * sizes.values()[index]) << index;
  }

  const Matrix left = random.uniform(lengths.size(), 9);
  const Matrix dots =
      download(made_by(belay_sampled_matmul, stream, view, upload(stream, BELAY_F32, left), transposed(b)));
  const Matrix exact = sampled_product_of(entries, left, right.transposed());
  const Matrix dot_sizes = sampled_product_of(entries, magnitudes_of(left), magnitudes_of(right).transposed());
  for (size_t entry = 0; entry < dots.rows(); ++entry) {
    ASSERT_NEAR(dots(entry, 0), exact(entry, 0), 9 * kUnit * dot_sizes(entry, 0)) << entry;
  }
}

TEST_P(SparseProductTest, AnElementHasTheSameBitsAloneAndOnAnyDevice) {
  const Triples triples = with_fractions(rows_of_lengths(random, {5, 4200, 0, 100}, 4300));
  const Matrix right = random.uniform(triples.columns, 20);
  const belay_stream on_cpu = open_context("cpu", {.cpu_threads = 1}).stream;
  for (const belay_type type : kFloatTypes) {
    const Matrix all = product(upload(stream, type, triples), upload(stream, type, right));
    EXPECT_THAT(
        download(made_by(belay_sparse_matmul, on_cpu, upload(on_cpu, type, triples), upload(on_cpu, type, right))),
        Equals(all));

    Triples long_row = triples;
    std::erase_if(long_row.all, [](const reference::Triple& triple) { return triple.row != 1; });
    const Matrix alone = product(transposed(upload(stream, type, long_row.transposed())),
                                 upload(stream, type, right.sliced({0, right.rows(), 19, 1})));
    EXPECT_EQ(alone(1, 0), all(1, 19));
  }
}

TEST_P(SparseProductTest, AReplayReadsThePresentValues) {
  Triples entries = uneven().transposed().merged();
  const belay_sparse_view view = upload(stream, BELAY_F32, entries);
  const Matrix right = random.small_integers(entries.rows, 4);
  const belay_view b = upload(stream, BELAY_F32, right);
  const belay_view values = values_in(view);
  belay_stream recorder{};
  belay_recording recording{};
  check(belay_recording_begin(context, &recorder));
  const belay_view result = made_by(belay_sparse_matmul, recorder, transposed(view), b);
  check(belay_recording_end(recorder, &recording));
  check(belay_sparse_matrix_destroy(view.matrix));
  for (int turn = 0; turn < 2; ++turn) {
    for (reference::Triple& entry : entries.all) {
      entry.value += 1;
    }
    write(stream, values, entries.values());
    ASSERT_THAT(belay_replay(stream, recording, 1), Succeeds());
    EXPECT_THAT(download(result), Equals(product_of(entries.transposed(), right)));
  }
}

TEST_P(SparseProductTest, NamesOperandsThatDoNotFitAndLeavesTheTargetAlone) {
  const belay_sparse_view view = upload(stream, BELAY_F32, Triples{2, 3, {{1, 2, 1}}});
  const Matrix start = random.small_integers(2, 4);
  const belay_view target = upload(stream, BELAY_F32, start);
  const belay_view right = new_matrix(stream, BELAY_F32, 3, 5);
  const belay_view doubles = new_matrix(stream, BELAY_F64, 3, 4);
  const belay_view halves = new_matrix(stream, BELAY_F16, 3, 3);
  EXPECT_THAT(error_of(belay_sparse_matmul, stream, transposed(view), right),
              FailsNaming(BELAY_ERROR_SHAPE, {"left is 3x2", "right is 3x5"}));
  EXPECT_THAT(error_of(belay_matmul_by_sparse, stream, right, view),
              FailsNaming(BELAY_ERROR_SHAPE, {"left is 3x5", "right is 2x3"}));
  EXPECT_THAT(belay_sparse_matmul_into(stream, target, view, right, nullptr),
              FailsNaming(BELAY_ERROR_SHAPE, {"the product is 2x5", "the target is 2x4"}));
  EXPECT_THAT(belay_sparse_matmul_into(stream, target, view, doubles, nullptr),
              FailsNaming(BELAY_ERROR_TYPE, {"left holds f32", "right holds f64"}));
  EXPECT_THAT(belay_matmul_by_sparse_into(stream, doubles, transposed(target), view, nullptr),
              FailsNaming(BELAY_ERROR_TYPE, {"the target holds f64"}));
  belay_matmul_options unknown = scaled_by(1, 0);
  unknown.precision = 7;
  EXPECT_THAT(belay_sparse_matmul_into(stream, target, view, sliced(right, {0, 3, 0, 4}), &unknown),
              FailsNaming(BELAY_ERROR_ARGUMENT, {"precision"}));
  EXPECT_THAT(download(target), Equals(start));

  EXPECT_THAT(error_of(belay_sampled_matmul, stream, view, target, right),
              FailsNaming(BELAY_ERROR_SHAPE, {"left is 2x4", "right is 3x5"}));
  EXPECT_THAT(error_of(belay_sampled_matmul, stream, view, right, transposed(right)),
              FailsNaming(BELAY_ERROR_SHAPE, {"the product is 3x3", "the pattern is 2x3"}));
  EXPECT_THAT(error_of(belay_sampled_matmul, stream, view, sliced(halves, {0, 2, 0, 3}), halves),
              FailsNaming(BELAY_ERROR_TYPE, {"left and right hold f16"}));
}

}  // namespace
}  // namespace belay::test
