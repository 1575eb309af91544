#include <string>

#include "families/solvers/fixture.h"

namespace belay::test {
namespace {

constexpr belay_factorization kLu = BELAY_FACTORIZATION_LU;
constexpr belay_factorization kCholesky = BELAY_FACTORIZATION_CHOLESKY;

// Beyond the systems that one team of threads solves, alone and in a batch.
constexpr size_t kLarge = 129;
constexpr size_t kLargeInBatch = 513;

// Of small integers, so that it holds in either type exactly.
struct System {
  Matrix coefficients;
  Matrix solutions;

  Matrix right_sides() const { return product_of(coefficients, solutions); }
};

class SolveFixture : public SolverFixture {
 protected:
  // Its condition number is under 10. For LU the rows are rotated, so that each needs an exchange.
  System system_for(belay_factorization factorization, size_t order, size_t width) {
    const Matrix noise = random.small_integers(order, order, 2);
    const double diagonal = std::ceil(8 * std::sqrt(static_cast<double>(order)));
    const auto element = [&](size_t i, size_t j) {
      return factorization == kLu ? noise(i, j) + ((i + 1) % order == j ? diagonal : 0)
                                  : noise(std::max(i, j), std::min(i, j)) + (i == j ? diagonal : 0);
    };
    return {matrix_of({order, order}, element), random.small_integers(order, width)};
  }

  static std::vector<size_t> orders(std::vector<size_t> small) {
    if (has_cusolver()) {
      small.push_back(kLarge);
    }
    return small;
  }

  Matrix solve(belay_type type, const Matrix& a, const Matrix& b, belay_factorization factorization) {
    return download(made_by(belay_solve, stream, place(type, a), place(type, b), factorization));
  }

  belay_error* refusal(belay_type type, const Matrix& a, belay_factorization factorization) {
    return error_of(belay_solve, stream, place(type, a), place(type, Matrix(a.rows(), 1, 1)), factorization);
  }

  void expect_solved(belay_type type, belay_factorization factorization, size_t order, size_t width) {
    SCOPED_TRACE(describe(type, {order, width}) + (factorization == kLu ? " by LU" : " by Cholesky"));
    const System system = system_for(factorization, order, width);
    const Matrix a = factorization == kLu ? system.coefficients : with_nans_above_diagonal(system.coefficients);
    EXPECT_THAT(solve(type, a, system.right_sides(), factorization), is_solution(system.solutions, order));
  }

  void expect_batch_solved(belay_type type, belay_factorization factorization, size_t count, size_t order) {
    SCOPED_TRACE(std::to_string(count) + " of " + describe(type, {order, order}));
    Matrix a(count * order, order);
    Matrix b(count * order, 2);
    Matrix x = b;
    for (size_t item = 0; item < count; ++item) {
      const System system = system_for(factorization, order, 2);
      a.paste(item * order, 0, system.coefficients);
      b.paste(item * order, 0, system.right_sides());
      x.paste(item * order, 0, system.solutions);
    }
    const belay_batch coefficients{place(type, factorization == kLu ? a : with_nans_above_diagonal(a)), count, 0};
    EXPECT_THAT(download(made_by(belay_solve_batch, stream, coefficients, belay_batch{place(type, b), count, 0},
                                 factorization)),
                is_solution(x, order));
  }

  // Such a solution needs no rounding, so f32 is held to the bound of f64.
  static testing::Matcher<const Matrix&> is_solution(const Matrix& exact, size_t order) {
    return IsNear(exact, 10 * arithmetic_of(order) * largest_magnitude(exact));
  }
};

BELAY_DEVICE_SUITE(SolveTest, SolveFixture);
BELAY_DEVICE_SUITE(ScaleSolveTest, SolveFixture);

TEST_P(SolveTest, SolvesSystemsOfEverySmallShape) {
  for (const size_t order : {1U, 2U, 3U, 4U, 7U, 16U, 17U, 32U, 33U, 47U}) {
    for (const belay_factorization factorization : {kLu, kCholesky}) {
      expect_solved(kFloatTypes[order % 2], factorization, order, 1);
      expect_solved(kFloatTypes[1 - order % 2], factorization, order, order < 20 ? 35 : 3);
    }
  }
  expect_solved(BELAY_F32, kLu, 115, 1);  // beyond the shared memory of most cards
}

TEST_P(ScaleSolveTest, SolvesOnBothSidesOfEachThreshold) {
  for (const belay_factorization factorization : {kLu, kCholesky}) {
    for (const size_t order : {size_t{64}, kLarge - 1, kLarge, size_t{301}}) {
      expect_solved(kFloatTypes[order % 2], factorization, order, 1);
      expect_solved(kFloatTypes[1 - order % 2], factorization, order, order + 2);
    }
    expect_batch_solved(BELAY_F32, factorization, 3, 200);
    expect_batch_solved(BELAY_F64, factorization, 1, kLargeInBatch - 1);
    expect_batch_solved(BELAY_F32, factorization, 2, kLargeInBatch);
  }
}

TEST_P(SolveTest, SolvesBatches) {
  for (const belay_factorization factorization : {kLu, kCholesky}) {
    expect_batch_solved(BELAY_F32, factorization, 131, 1);
    expect_batch_solved(BELAY_F32, factorization, 37, 3);
    expect_batch_solved(BELAY_F64, factorization, 11, 9);
    expect_batch_solved(BELAY_F32, factorization, 3, 32);
  }
}

TEST_P(SolveTest, RepeatsASingleItemAndTransposesItems) {
  const belay_view a = upload(stream, BELAY_F64, Matrix::from_rows({{1, 2}, {0, 4}, {2, 0}, {0, 8}}));
  const belay_view b = upload(stream, BELAY_F64, Matrix::from_rows({{4}, {8}, {2}, {4}}));
  const auto solved = [&](belay_batch coefficients, belay_batch right_sides) {
    return download(made_by(belay_solve_batch, stream, coefficients, right_sides, kLu)).transposed();
  };
  EXPECT_THAT(solved({sliced(a, {0, 2, 0, 2}), 1, 0}, {b, 2, 0}), Equals(row_of({0, 2, 0, 1})));
  EXPECT_THAT(solved({a, 2, 0}, {sliced(b, {0, 2, 0, 1}), 1, 0}), Equals(row_of({0, 2, 2, 1})));
  EXPECT_THAT(solved({a, 2, BELAY_BATCH_TRANSPOSED}, {b, 2, 0}), Equals(row_of({4, 0, 1, 0.5})));
}

TEST_P(SolveTest, AnItemHasTheSameBitsInAnyCompanyAndOnAnyDevice) {
  const OpenContext cpu = open_context("cpu", {.cpu_threads = 1});
  for (const size_t order : {3U, 20U, 40U}) {
    const Matrix a = random.uniform(5 * order, order);
    const Matrix b = random.uniform(5 * order, 2);
    const Matrix all = download(made_by(belay_solve_batch, stream, belay_batch{place(BELAY_F64, a), 5, 0},
                                        belay_batch{place(BELAY_F64, b), 5, 0}, kLu));
    const belay_view alone =
        made_by(belay_solve, cpu.stream, upload(cpu.stream, BELAY_F64, a.sliced({3 * order, order, 0, order})),
                upload(cpu.stream, BELAY_F64, b.sliced({3 * order, order, 1, 1})), kLu);
    EXPECT_THAT(all.sliced({3 * order, order, 1, 1}), Equals(download(alone)));
  }
}

TEST_P(SolveTest, LosesNoMoreThanTheConditionNumberExplains) {
  constexpr double kCondition = 1e9;
  for (const size_t order : orders({5, 24})) {
    const Matrix u = orthonormal(order, order);
    const Matrix x = random.uniform(order, 2);
    for (const belay_factorization factorization : {kLu, kCholesky}) {
      const Matrix a =
          composed(u, falling_to(1 / kCondition, order), factorization == kLu ? orthonormal(order, order) : u);
      EXPECT_THAT(solve(BELAY_F64, a, product_of(a, x), factorization), IsNear(x, kCondition * arithmetic_of(order)));
      EXPECT_THAT(refusal(BELAY_F32, rounded(BELAY_F32, a), factorization), FailsWith(BELAY_ERROR_UNSOLVABLE));
    }
  }
}

TEST_P(SolveTest, BadScalingCostsNothing) {
  for (const belay_type type : kFloatTypes) {
    for (const size_t order : orders({3, 21})) {
      for (const belay_factorization factorization : {kLu, kCholesky}) {
        SCOPED_TRACE(describe(type, {order, order}));
        const System system = system_for(factorization, order, 1);
        const Matrix rows = powers_of_two(order, type == BELAY_F32 ? 50 : 400);
        const Matrix columns = factorization == kLu ? powers_of_two(order, type == BELAY_F32 ? 50 : 400) : rows;
        const Matrix x = solve(type, scaled(rows, system.coefficients, columns),
                               scaled(rows, system.right_sides(), row_of({1})), factorization);
        EXPECT_THAT(scaled(columns, x, row_of({1})), IsNear(system.solutions, 1e-9));
      }
    }
  }
  // No scaling by the largest elements mends this one.
  const Matrix sparse = Matrix::from_rows({{1, 0x1p-40, 0}, {0, 0x1p-40, 0x1p-80}, {1, 0, 0x1p-80}});
  EXPECT_THAT(solve(BELAY_F32, sparse, Matrix(3, 1, 2), kLu).transposed(), Equals(row_of({1, 0x1p40, 0x1p80})));
}

TEST_P(SolveTest, RefusesEveryMatrixOfLowerRank) {
  for (const size_t order : orders({2, 3, 4, 9})) {
    const size_t rounds = order == kLarge || !has_cusolver() ? 2 : 60;
    for (size_t round = 0; round < rounds; ++round) {
      const belay_type type = kFloatTypes[round % 2];
      SCOPED_TRACE(describe(type, {order, order}));
      const Matrix factor = random.uniform(order, order - 1);
      EXPECT_THAT(refusal(type, rounded(type, product_of(factor, random.uniform(order - 1, order))), kLu),
                  FailsWith(BELAY_ERROR_UNSOLVABLE, "is singular"));
      EXPECT_THAT(refusal(type, rounded(type, product_of(factor, factor.transposed())), kCholesky),
                  FailsWith(BELAY_ERROR_UNSOLVABLE));
    }
  }
}

TEST_P(SolveTest, SaysWhatIsWrongAndWhere) {
  for (const size_t order : orders({6})) {
    const Matrix good = system_for(kCholesky, order, 1).coefficients;
    Matrix a = good;
    a.paste(0, 4, Matrix(order, 1));
    EXPECT_THAT(refusal(BELAY_F64, a, kLu), FailsWith(BELAY_ERROR_UNSOLVABLE, "singular: the pivot of column 4 is 0"));
    a = good;
    a(3, 3) = -1;
    EXPECT_THAT(refusal(BELAY_F32, a, kCholesky),
                FailsWith(BELAY_ERROR_UNSOLVABLE, "not positive definite: the pivot of column 3 "));
    for (const double value : kNonFinite) {
      a = good;
      a(5, 2) = value;
      for (const belay_factorization factorization : {kLu, kCholesky}) {
        EXPECT_THAT(refusal(BELAY_F32, a, factorization),
                    FailsWith(BELAY_ERROR_UNSOLVABLE, "coefficients has a NaN or an infinity in column 2"));
      }
      EXPECT_THAT(error_of(belay_solve, stream, place(BELAY_F64, good), place(BELAY_F64, a), kLu),
                  FailsWith(BELAY_ERROR_UNSOLVABLE, "right sides has a NaN or an infinity in column 2"));
    }
    EXPECT_THAT(refusal(BELAY_F32, scaled(Matrix(1, order, 0x1p-140), good, Matrix(1, order, 1)), kLu),
                FailsWith(BELAY_ERROR_UNSOLVABLE, "column 0 of the solutions has a value that is too large for f32"));
  }
  // No pivot of this one is small.
  const Matrix steep = matrix_of({30, 30}, [](size_t i, size_t j) { return i == j ? 1 : i < j ? -1 : 0; });
  EXPECT_THAT(refusal(BELAY_F32, product_of(orthonormal(30, 30), steep), kLu),
              FailsWith(BELAY_ERROR_UNSOLVABLE, "singular to the precision of f32: column "));
}

TEST_P(SolveTest, NamesTheFirstBadItem) {
  Matrix a = matrix_of({200, 2}, [](size_t row, size_t column) { return row % 2 == column ? 1 : 0; });
  a(2 * 83, 0) = kNaN;
  a.paste(2 * 41, 0, Matrix::from_rows({{1, 2}, {2, 4}}));
  const belay_batch coefficients{place(BELAY_F32, a), 100, 0};
  EXPECT_THAT(
      error_of(belay_solve_batch, stream, coefficients, belay_batch{new_matrix(stream, BELAY_F32, 2, 1), 1, 0}, kLu),
      FailsWith(BELAY_ERROR_UNSOLVABLE, "item 41 (of 100), a 2x2 matrix of coefficients, is singular"));
}

TEST_P(ScaleSolveTest, NamesABadItemAmongLargeOnes) {
  const belay_view a = new_matrix(stream, BELAY_F32, 3 * kLargeInBatch, kLargeInBatch);
  check(belay_matrix_fill_identity(stream, a));
  EXPECT_THAT(error_of(belay_solve_batch, stream, belay_batch{a, 3, 0},
                       belay_batch{new_matrix(stream, BELAY_F32, kLargeInBatch, 1), 1, 0}, kLu),
              FailsWith(BELAY_ERROR_UNSOLVABLE, "item 1 (of 3)"));
}

TEST_P(SolveTest, AReplayReadsTheMatrixAnewAndAFailureIsAFault) {
  for (const size_t order : orders({4})) {
    const belay_view a = new_matrix(stream, BELAY_F64, order, order);
    const belay_view b = new_matrix(stream, BELAY_F64, order, 1);
    belay_stream recorder{};
    belay_recording recording{};
    check(belay_recording_begin(context, &recorder));
    const belay_view x = made_by(belay_solve, recorder, a, b, kLu);
    check(belay_recording_end(recorder, &recording));
    check(belay_replay(stream, recording, 1));
    EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, "is singular"));

    const System system = system_for(kLu, order, 1);
    write(stream, a, system.coefficients);
    write(stream, b, system.right_sides());
    check(belay_replay(stream, recording, 2));
    EXPECT_THAT(download(x), is_solution(system.solutions, order));
  }
}

TEST_P(SolveTest, EmptySystemsHaveEmptySolutions) {
  EXPECT_THAT(solve(BELAY_F32, Matrix(0, 0), Matrix(0, 3), kLu), Equals(Matrix(0, 3)));
  EXPECT_THAT(solve(BELAY_F64, identity_of(2), Matrix(2, 0), kCholesky), Equals(Matrix(2, 0)));
}

TEST_P(SolveTest, RefusesWrongShapesAndTypes) {
  const belay_view square = new_matrix(stream, BELAY_F32, 6, 6);
  const belay_view tall = new_matrix(stream, BELAY_F32, 6, 2);
  EXPECT_THAT(error_of(belay_solve, stream, tall, square, kLu),
              FailsNaming(BELAY_ERROR_SHAPE, {"6x2", "6x6", "square"}));
  EXPECT_THAT(error_of(belay_solve, stream, square, transposed(tall), kLu),
              FailsNaming(BELAY_ERROR_SHAPE, {"6x6", "2x6", "the same number of rows"}));
  EXPECT_THAT(error_of(belay_solve_batch, stream, belay_batch{tall, 3, 0},
                       belay_batch{sliced(square, {0, 4, 0, 1}), 2, 0}, kLu),
              FailsNaming(BELAY_ERROR_SHAPE, {"3 of 2x2", "2 of 2x1"}));
  EXPECT_THAT(error_of(belay_solve, stream, square, new_matrix(stream, BELAY_F64, 6, 1), kLu),
              FailsNaming(BELAY_ERROR_TYPE, {"coefficients holds f32", "right sides holds f64"}));
  const belay_view half = new_matrix(stream, BELAY_F16, 2, 2);
  EXPECT_THAT(error_of(belay_solve, stream, half, half, kLu), FailsNaming(BELAY_ERROR_TYPE, {"f16", "f32 or f64"}));
}

TEST_P(SolveTest, AMissingCusolverNamesTheCommandThatFetchesIt) {
  if (has_cusolver()) {
    GTEST_SKIP() << "only a simulated card is sure to lack it";
  }
  EXPECT_THAT(refusal(BELAY_F32, identity_of(kLarge), kLu),
              FailsNaming(BELAY_ERROR_UNAVAILABLE, {"cusolver", "pip install", ",cusolver,cusparse]"}));
}

}  // namespace
}  // namespace belay::test
