// f16 and bf16, through every part of the matrices that converts them.
#include <cmath>
#include <numeric>
#include <vector>

#include "families/expressions/expressions.h"
#include "families/matrices/helpers.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(ShortFloatTest, DeviceTest);

// All 65,536 of them, in the order of their bits.
Matrix every_value_of(belay_type type) {
  HostArray all(type, 1 << 16);
  for (size_t i = 0; i < all.bytes().size(); ++i) {
    all.bytes()[i] = static_cast<uint8_t>(i / 2 >> (i % 2 * 8));
  }
  return {1, all.count(), all.values()};
}

// The points half-way between neighbours, where rounding changes, and the nearest numbers of `from` on both sides.
Matrix hardest_to_round(belay_type type, belay_type from) {
  const std::vector<double> all = every_value_of(type).values();
  std::vector<double> values{kNaN, kInfinity, -kInfinity, 1e38, -1e-40, 0, -0.0};
  for (size_t i = 1; i + 1 < all.size(); i += i % 1024 < 2 || i % 1024 > 1021 || i % 128 > 125 ? 1U : 3U) {
    const double half_way = all[i] + (all[i] - all[i - 1]) / 2;
    const auto single = static_cast<float>(half_way);
    values.push_back(half_way);
    for (const float side : {-INFINITY, INFINITY}) {
      values.push_back(from == BELAY_F32 ? std::nextafter(single, side) : std::nextafter(half_way, double{side}));
    }
  }
  return rounded(from, {1, values.size(), values});
}

TEST_P(ShortFloatTest, EveryValueWidensExactly) {
  for (const belay_type type : kShortFloatTypes) {
    const Matrix all = every_value_of(type);
    const belay_view view = upload(stream, type, all);
    EXPECT_THAT(download(evaluate(stream, cast(view, BELAY_F32))), Equals(all));
    HostArray floats(BELAY_F32, all.columns());
    ASSERT_THAT(belay_matrix_read(view, floats.sink()), Succeeds());
    EXPECT_THAT(Matrix(1, all.columns(), floats.values()), Equals(all));
  }
}

TEST_P(ShortFloatTest, CastsAndTransfersRoundOnceToTheNearest) {
  for (const belay_type type : kShortFloatTypes) {
    for (const belay_type from : kFloatTypes) {
      SCOPED_TRACE(std::string(name_of(from)) + " to " + name_of(type));
      const Matrix values = hardest_to_round(type, from);
      const belay_view result = evaluate(stream, cast(upload(stream, from, values), type));
      EXPECT_THAT(download(result), Equals(rounded(type, values)));

      check(belay_matrix_fill(stream, result, 1));
      const bool converts = succeeds_unless(
          BELAY_ERROR_TYPE, belay_matrix_write(stream, result, HostArray(from, values.values()).source()));
      EXPECT_EQ(converts, from == BELAY_F32);
      EXPECT_THAT(download(result), Equals(converts ? rounded(type, values) : Matrix(1, values.columns(), 1)));
    }
  }
}

TEST_P(ShortFloatTest, FloatsGoInAndOutOfAnyView) {
  const Matrix values = random.uniform(70, 90);
  for (const Placement& placement : kPlacements) {
    const PlacedMatrix target(stream, BELAY_F16, Matrix(70, 90), placement);
    HostArray floats(BELAY_F32, values.values());
    ASSERT_THAT(belay_matrix_write(stream, target.view(), floats.source()), Succeeds());
    EXPECT_THAT(target.contents(), Equals(rounded(BELAY_F16, values)));
    ASSERT_THAT(belay_matrix_read(target.view(), floats.sink()), Succeeds());
    EXPECT_EQ(floats.values(), rounded(BELAY_F16, values).values());
  }
}

TEST_P(ShortFloatTest, AnExpressionIsComputedInF32AndRoundedAtItsEndAndItsCasts) {
  for (const belay_type type : kShortFloatTypes) {
    const Matrix values = rounded(type, random.uniform(3, 21));
    const belay_view x = PlacedMatrix(stream, type, values, kPlacements[3]).view();
    const Expression large = call(BELAY_OP_ADD, {x, 1000.1});
    const auto expected = [&](belay_type sum_type) {
      return rounded(type, matrix_of({3, 21}, [&](size_t i, size_t j) {
                       return rounded(sum_type, row_of({static_cast<float>(values(i, j)) + 1000.1F}))(0, 0) - 1000;
                     }));
    };
    EXPECT_THAT(download(evaluate(stream, call(BELAY_OP_SUBTRACT, {large, 1000.0}))), Equals(expected(BELAY_F32)));
    EXPECT_THAT(download(evaluate(stream, call(BELAY_OP_SUBTRACT, {cast(large, type), 1000.0}))),
                Equals(expected(type)));
    EXPECT_THAT(error_of(belay_evaluate, stream, call(BELAY_OP_NEXTAFTER, {x, 1.0})),
                FailsWith(BELAY_ERROR_TYPE, name_of(type)));
  }
}

TEST_P(ShortFloatTest, AStoredNumberEqualsTheScalarThatItCameFrom) {
  for (const belay_type type : kShortFloatTypes) {
    const belay_view x = upload(stream, type, rounded(type, row_of({0.09, 0.1, 0.11})));
    EXPECT_THAT(download(evaluate(stream, call(BELAY_OP_EQUAL, {x, 0.1}))), Equals(row_of({0, 1, 0})));
    EXPECT_THAT(download(evaluate(stream, call(BELAY_OP_LESS, {x, 0.1}))), Equals(row_of({1, 0, 0})));
    EXPECT_THAT(download(evaluate(stream, call(BELAY_OP_GREATER_EQUAL, {0.1, x}))), Equals(row_of({1, 1, 0})));
  }
}

TEST_P(ShortFloatTest, SumsDoNotStallAtTheTypesPrecision) {
  for (const belay_type type : kShortFloatTypes) {
    const belay_view ones = upload(stream, type, Matrix(1, 8192, 1));
    const belay_view sum = made_by(belay_reduce, stream, ones, BELAY_REDUCE_SUM, BELAY_PER_ROW);
    EXPECT_EQ(info_of(sum).type, type);
    EXPECT_THAT(download(sum), Equals(row_of({8192})));
    EXPECT_THAT(download(multiply(stream, ones, transposed(ones))), Equals(row_of({8192})));
  }
  // Each product is too large for an f16.
  EXPECT_THAT(download(made_by(belay_dot, stream, upload(stream, BELAY_F16, row_of({1000, 1000})),
                               upload(stream, BELAY_F16, row_of({1000, -999})))),
              Equals(row_of({1000})));
}

TEST_P(ShortFloatTest, ProductsAreSummedInF32AndRoundedOnceOrKept) {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.alpha = 2;
  options.beta = -1;
  // The last two take several tiles where the operands must be widened.
  for (const auto& [rows, depth, columns] :
       {std::array<size_t, 3>{19, 70, 33}, {4, 0, 5}, {2050, 3, 2}, {2, 2100, 2050}}) {
    const Matrix a = random.small_integers(rows, depth, 20);
    const Matrix b = random.small_integers(depth, columns, 20);
    const Matrix before = random.small_integers(rows, columns);
    const Matrix expected = weighted_sum(2, product_of(a, b), -1, before);
    for (const belay_type type : kShortFloatTypes) {
      const belay_view left = PlacedMatrix(stream, type, a, kPlacements[random.between(0, 3)]).view();
      const belay_view right =
          depth > 100 ? upload(stream, type, b) : PlacedMatrix(stream, type, b, kPlacements[3]).view();
      for (const belay_type result : {type, belay_type{BELAY_F32}}) {
        SCOPED_TRACE(describe(type, {rows, depth}) + " into " + name_of(result));
        const PlacedMatrix target(stream, result, before, kPlacements[random.between(0, 3)]);
        ASSERT_THAT(belay_matmul_into(stream, target.view(), left, right, &options), Succeeds());
        EXPECT_THAT(target.contents(), Equals(rounded(result, expected)));
      }
    }
  }
}

TEST_P(ShortFloatTest, BatchesAreMultipliedItemByItem) {
  const Matrix lefts = random.small_integers(3 * 5, 40, 20);
  const Matrix right = random.small_integers(40, 6, 20);
  for (const belay_type type : kShortFloatTypes) {
    const belay_batch a{upload(stream, type, lefts), 3, 0};
    const belay_batch b{upload(stream, type, right), 1, 0};
    EXPECT_THAT(download(made_by(belay_matmul_batch, stream, a, b)), Equals(rounded(type, product_of(lefts, right))));
    const belay_batch sums{new_matrix(stream, BELAY_F32, 3 * 5, 6), 3, 0};
    ASSERT_THAT(belay_matmul_batch_into(stream, sums, a, b, nullptr), Succeeds());
    EXPECT_THAT(download(sums.stack), Equals(product_of(lefts, right)));
  }
}

TEST_P(ShortFloatTest, Tf32IsForOneProductOfF32) {
  constexpr size_t kSize = 256;
  constexpr double kBeyondTf32 = 1 + 0x1p-12;
  const belay_view left = upload(stream, BELAY_F32, Matrix(kSize, kSize, kBeyondTf32));
  const belay_view right = upload(stream, BELAY_F32, Matrix(kSize, kSize, 1));
  const belay_view target = new_matrix(stream, BELAY_F32, kSize, kSize);
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.precision = BELAY_PRODUCT_TF32;
  ASSERT_THAT(belay_matmul_into(stream, target, left, right, &options), Succeeds());
  EXPECT_THAT(download(target), IsNear(Matrix(kSize, kSize, kSize * kBeyondTf32), kSize * 0x1p-10));
  EXPECT_THAT(download(multiply(stream, left, right)), Equals(Matrix(kSize, kSize, kSize * kBeyondTf32)));

  const belay_view doubles = new_matrix(stream, BELAY_F64, 2, 2);
  EXPECT_THAT(belay_matmul_into(stream, doubles, doubles, doubles, &options),
              FailsNaming(BELAY_ERROR_TYPE, {"f64", "TF32"}));
}

TEST_P(ShortFloatTest, UniformNumbersStayBelowTheirBound) {
  for (const belay_type type : kShortFloatTypes) {
    for (const double high : {1.0, 0.0, -1.0}) {
      const belay_view target = new_matrix(stream, type, 1, 20'000);
      ASSERT_THAT(belay_matrix_fill_uniform(stream, target, high - 1, high, 5), Succeeds());
      const std::vector<double> values = download(target).values();
      EXPECT_GE(std::ranges::min(values), high - 1);
      EXPECT_LT(std::ranges::max(values), high);
      EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 20'000, high - 0.5, 0.01);
    }
  }
}

}  // namespace
}  // namespace belay::test
