// Choosing parents, and breeding from them with fixed shapes.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "families/networks/helpers.h"

namespace belay::test {
namespace {

constexpr belay_mutation kUnmutated{BELAY_MUTATION_NONE, 0, 0, 0, 0, 0};
constexpr belay_mutation kNoisy{BELAY_MUTATION_ADD_NOISE, 0, 0, 0, 0.25, 0.5};

belay_selection selection_of(belay_selection_kind kind, uint64_t count, uint64_t elites = 0) {
  return {sizeof(belay_selection), count, elites, kind, 0};
}

class EvolutionFixture : public DeviceTest {
 protected:
  Matrix select(const Matrix& fitness, const belay_selection& selection, uint64_t seed = 1) {
    return take(made_by(belay_select_parents, stream, upload_floats(stream, fitness), &selection, seed));
  }

  // How often each rank is chosen, where the candidates' fitness rises with their index.
  std::vector<double> shares_of_ranks(size_t candidates, const belay_selection& selection) {
    const Matrix parents =
        select(matrix_of({candidates, 1}, [](size_t row, size_t) { return static_cast<double>(row); }), selection);
    std::vector<double> shares(candidates);
    for (const double parent : parents.values()) {
      shares.at(candidates - 1 - static_cast<size_t>(parent)) += 0.5 / static_cast<double>(candidates);
    }
    return shares;
  }

  Matrix bred(const Matrix& parents, const Matrix& indices, belay_crossover crossover,
              belay_mutation mutation = kUnmutated, uint64_t seed = 1) {
    const belay_view children = new_matrix(stream, BELAY_F32, indices.rows(), parents.columns());
    check(belay_matrix_breed_into(stream, children, upload_floats(stream, parents), upload(stream, BELAY_I32, indices),
                                  crossover, mutation, seed));
    return take(children);
  }

  // Children of a parent of zeros and a parent of ones.
  Matrix crossed(belay_crossover crossover, size_t children, size_t weights) {
    const auto index = [](size_t row, size_t) { return static_cast<double>(row); };
    return bred(matrix_of({2, weights}, index), matrix_of({2, children}, index).transposed(), crossover);
  }

  Networks kin(size_t count) {
    Networks networks;
    while (networks.size() < count) {
      networks.push_back(random_network(random, 5, 3, 2, Cell::kLstm));
    }
    return networks;
  }

  Matrix weights_of(belay_population population) {
    return take(made_by(belay_population_copy_weights, stream, population));
  }
};

BELAY_DEVICE_SUITE(EvolutionTest, EvolutionFixture);

double mean_of(const Matrix& values) {
  return std::reduce(values.values().begin(), values.values().end()) / static_cast<double>(values.values().size());
}

TEST_P(EvolutionTest, ElitesComeFirstInOrderOfFitnessAndNanIsLeastFit) {
  const Matrix fitness = row_of({std::nan(""), 2, -kInfinity, 7, 2, kInfinity});
  const Matrix expected = Matrix::from_rows({{5, -1}, {3, -1}, {1, -1}, {4, -1}, {2, -1}, {0, -1}});
  EXPECT_THAT(select(fitness, selection_of(BELAY_SELECTION_TOURNAMENT, 2, 6)), Equals(expected));
  EXPECT_THAT(select(fitness.transposed(), selection_of(BELAY_SELECTION_TRUNCATION, 1, 2)),
              Equals(Matrix::from_rows({{5, -1}, {3, -1}, {5, 5}, {5, 5}, {5, 5}, {5, 5}})));
}

TEST_P(EvolutionTest, TruncationDrawsEvenlyAmongTheFittest) {
  const std::vector<double> shares = shares_of_ranks(2000, selection_of(BELAY_SELECTION_TRUNCATION, 4));
  EXPECT_THAT(std::vector(shares.begin(), shares.begin() + 4), testing::Each(testing::DoubleNear(0.25, 0.03)));
  EXPECT_EQ(std::reduce(shares.begin() + 4, shares.end()), 0);
}

TEST_P(EvolutionTest, ATournamentsWinnerIsTheBestOfItsDraws) {
  for (const int size : {1, 2, 5}) {
    const std::vector<double> shares =
        shares_of_ranks(2000, selection_of(BELAY_SELECTION_TOURNAMENT, static_cast<uint64_t>(size)));
    for (const int ranks : {200, 1000}) {
      EXPECT_NEAR(std::reduce(shares.begin(), shares.begin() + ranks), 1 - std::pow(1 - ranks / 2000.0, size), 0.03);
    }
  }
}

TEST_P(EvolutionTest, ParentsDependOnTheSeedAndNotOnTheDevice) {
  const Matrix fitness = random.uniform(50, 1);
  const belay_selection selection = selection_of(BELAY_SELECTION_TOURNAMENT, 3, 1);
  const Matrix parents = select(fitness, selection, 5);
  EXPECT_THAT(select(fitness, selection, 6), testing::Not(Equals(parents)));
  stream = open_context("cpu").stream;
  EXPECT_THAT(select(fitness, selection, 5), Equals(parents));
}

TEST_P(EvolutionTest, EachCrossoverMixesAsItSays) {
  EXPECT_THAT(crossed(BELAY_CROSSOVER_NONE, 3, 9), Equals(Matrix(3, 9, 0.0)));

  const Matrix uniform = crossed(BELAY_CROSSOVER_UNIFORM, 2, 4000);
  EXPECT_THAT(uniform.values(), testing::Each(testing::AnyOf(0, 1)));
  EXPECT_NEAR(mean_of(row_at(uniform, 0)), 0.5, 0.04);
  EXPECT_THAT(row_at(uniform, 0), testing::Not(Equals(row_at(uniform, 1))));

  const Matrix cut = crossed(BELAY_CROSSOVER_ONE_POINT, 100, 4);
  const Matrix blended = crossed(BELAY_CROSSOVER_BLEND, 100, 4);
  std::set<double> tails;
  for (size_t child = 0; child < 100; ++child) {
    const Matrix own = row_at(cut, child);
    EXPECT_TRUE(std::ranges::is_sorted(own.values()));
    tails.insert(4 * mean_of(own));
    EXPECT_THAT(row_at(blended, child), Equals(Matrix(1, 4, blended(child, 0))));
  }
  EXPECT_EQ(tails, (std::set<double>{1, 2, 3}));
  EXPECT_NEAR(mean_of(blended), 0.5, 0.1);
  EXPECT_THAT(blended.values(), testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1))));
  EXPECT_THAT(crossed(BELAY_CROSSOVER_ONE_POINT, 2, 1), Equals(Matrix(2, 1, 0.0)));
}

TEST_P(EvolutionTest, NoiseReachesItsShareOfWeightsButNoChildWithoutAMate) {
  const Matrix children =
      bred(Matrix(1, 8000, 0.0), Matrix::from_rows({{0, BELAY_NO_MATE}, {0, 0}}), BELAY_CROSSOVER_UNIFORM, kNoisy);
  EXPECT_THAT(row_at(children, 0), Equals(Matrix(1, 8000, 0.0)));
  const Matrix noise = row_at(children, 1);
  const auto changed = static_cast<double>(8000 - std::ranges::count(noise.values(), 0));
  const double squares =
      std::transform_reduce(noise.values().begin(), noise.values().end(), noise.values().begin(), 0.0);
  EXPECT_NEAR(changed / 8000, 0.25, 0.02);
  EXPECT_NEAR(std::sqrt(squares / changed), 0.5, 0.03);
}

TEST_P(EvolutionTest, APopulationBreedsAsItsWeightsDoInPlaceOrNotAndStartsFromRest) {
  const belay_population parents = upload(stream, kin(4));
  const Matrix before = weights_of(parents);
  const Matrix indices = Matrix::from_rows({{3, BELAY_NO_MATE}, {0, 2}, {1, 0}, {3, 3}});
  const Matrix expected = bred(before, indices, BELAY_CROSSOVER_UNIFORM, kNoisy, 9);
  EXPECT_THAT(row_at(expected, 0), Equals(row_at(before, 3)));

  const belay_view pairs = transposed(upload(stream, BELAY_I8, indices.transposed()));
  const belay_population fewer = upload(stream, kin(2));
  check(belay_population_breed_into(stream, fewer, parents, sliced(pairs, {0, 2, 0, 2}), BELAY_CROSSOVER_UNIFORM,
                                    kNoisy, 9));
  EXPECT_THAT(weights_of(fewer), Equals(expected.sliced({0, 2, 0, expected.columns()})));
  check(belay_population_breed_into(stream, parents, parents, pairs, BELAY_CROSSOVER_UNIFORM, kNoisy, 9));
  EXPECT_THAT(weights_of(parents), Equals(expected));
  for (const belay_network_part part : {BELAY_PART_HIDDEN_STATE, BELAY_PART_CELL_STATE}) {
    EXPECT_THAT(download(member_of(parents, 0), part), Equals(Matrix(1, 5, 0.0)));
  }

  const belay_view rows = transposed(upload_floats(stream, before.transposed()));
  check(belay_matrix_breed_into(stream, rows, rows, pairs, BELAY_CROSSOVER_UNIFORM, kNoisy, 9));
  EXPECT_THAT(download(rows), Equals(expected));
}

TEST_P(EvolutionTest, AnIndexThatNamesNoParentIsAFault) {
  const belay_view parents = upload_floats(stream, random.uniform(3, 4));
  const belay_view children = new_matrix(stream, BELAY_F32, 2, 4);
  const auto expect_fault = [&](belay_type type, double first, double second, const char* text) {
    const belay_view indices = upload(stream, type, Matrix::from_rows({{0, 1}, {first, second}}));
    check(belay_matrix_breed_into(stream, children, parents, indices, BELAY_CROSSOVER_NONE, kUnmutated, 0));
    double value = 0;
    EXPECT_THAT(belay_matrix_get(children, 0, 0, &value), FailsNaming(BELAY_ERROR_KERNEL_FAULT, {text, "3 parents"}));
    EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, text));
  };
  expect_fault(BELAY_I64, 3, 0, "row 1, column 0 of the parent indices is 3");
  expect_fault(BELAY_I16, -1, 0, "column 0 of the parent indices is -1");
  expect_fault(BELAY_I32, 0, -2, "column 1 of the parent indices is -2");
  expect_fault(BELAY_U8, 0, 255, "column 1 of the parent indices is 255");
}

TEST_P(EvolutionTest, ARecordedGenerationClimbsTowardAnOptimum) {
  const belay_view weights = upload_floats(stream, random.uniform(64, 4));
  const belay_node nodes[] = {{BELAY_OP_OPERAND, {0}, 0, 0},
                              {BELAY_OP_SCALAR, {}, 0, 3},
                              {BELAY_OP_SUBTRACT, {0, 1}, 0, 0},
                              {BELAY_OP_ABS, {2}, 0, 0},
                              {BELAY_OP_NEGATE, {3}, 0, 0}};
  const belay_selection selection = selection_of(BELAY_SELECTION_TOURNAMENT, 3, 1);
  belay_stream recorder{};
  check(belay_recording_begin(context, &recorder));
  const belay_view fitness =
      made_by(belay_reduce_expression, recorder, belay_expression{nodes, std::size(nodes), &weights, 1},
              BELAY_REDUCE_SUM, BELAY_PER_ROW);
  const belay_view parents = made_by(belay_select_parents, recorder, fitness, &selection, uint64_t{1});
  check(belay_matrix_breed_into(recorder, weights, weights, parents, BELAY_CROSSOVER_UNIFORM, kNoisy, 1));
  belay_recording generation{};
  check(belay_recording_end(recorder, &generation));
  check(belay_replay(stream, generation, 40));
  EXPECT_THAT(row_at(download(weights), 0), IsNear(Matrix(1, 4, 3.0), 0.1));
}

TEST_P(EvolutionTest, AMaskChoosesWhichNetworksAreReset) {
  for (const belay_type type : {BELAY_F32, BELAY_F64, BELAY_I8, BELAY_U16}) {
    Networks networks = kin(4);
    const belay_population population = upload(stream, networks);
    const belay_view mask = upload(stream, type, Matrix::from_rows({{1, 0, -0.0, 2}, {0, 1, 1, 0}}));
    check(belay_population_reset_where(stream, population, sliced(mask, {0, 1, 0, 4})));
    for (GatedNetwork* const chosen : {&networks.front(), &networks.back()}) {
      chosen->hidden = chosen->cell = Matrix(5, 1, 0.0);
    }
    expect_members_equal(population, networks);
  }
}

TEST_P(EvolutionTest, RefusesWhatDoesNotFit) {
  const belay_view fitness = new_matrix(stream, BELAY_F32, 3, 1);
  const auto selecting = [&](belay_view own, const belay_selection& selection) {
    belay_matrix parents{};
    return belay_select_parents(stream, own, &selection, 0, &parents);
  };
  const belay_selection usual = BELAY_SELECTION_INIT;
  EXPECT_THAT(selecting(new_matrix(stream, BELAY_F32, 2, 2), usual), FailsWith(BELAY_ERROR_SHAPE, "2x2"));
  EXPECT_THAT(selecting(new_matrix(stream, BELAY_F32, 0, 1), usual), FailsWith(BELAY_ERROR_SHAPE, "0x1"));
  EXPECT_THAT(selecting(fitness, selection_of(BELAY_SELECTION_TRUNCATION, 4)),
              FailsWith(BELAY_ERROR_SHAPE, "4 parents"));
  EXPECT_THAT(selecting(fitness, selection_of(BELAY_SELECTION_TRUNCATION, 0)), FailsWith(BELAY_ERROR_ARGUMENT));
  EXPECT_THAT(selecting(fitness, selection_of(BELAY_SELECTION_TOURNAMENT, 1025)), FailsWith(BELAY_ERROR_LIMIT, "1024"));
  EXPECT_THAT(selecting(fitness, selection_of(BELAY_SELECTION_TOURNAMENT, 2, 4)),
              FailsWith(BELAY_ERROR_SHAPE, "4 elites"));

  const belay_population alike = upload(stream, kin(2));
  const belay_population mixed = new_population(stream, {network_shape(5, 3, 2, Cell::kLstm), network_shape(5, 3, 2)});
  const belay_population other = new_population(stream, {network_shape(6, 3, 2), network_shape(6, 3, 2)});
  const belay_view pairs = new_matrix(stream, BELAY_I32, 2, 2);
  const auto breeding = [&](belay_population target, belay_population parents, belay_view indices,
                            belay_mutation mutation) {
    return belay_population_breed_into(stream, target, parents, indices, BELAY_CROSSOVER_NONE, mutation, 0);
  };
  EXPECT_THAT(breeding(alike, mixed, pairs, kNoisy), FailsNaming(BELAY_ERROR_SHAPE, {"1 of the parents", "an LSTM"}));
  EXPECT_THAT(breeding(other, alike, pairs, kNoisy), FailsNaming(BELAY_ERROR_SHAPE, {"0 of the target", "6 neurons"}));
  EXPECT_THAT(breeding(alike, alike, new_matrix(stream, BELAY_I32, 3, 2), kNoisy),
              FailsNaming(BELAY_ERROR_SHAPE, {"3x2", "2x2"}));
  EXPECT_THAT(breeding(alike, alike, new_matrix(stream, BELAY_F32, 2, 2), kNoisy), FailsWith(BELAY_ERROR_TYPE, "f32"));
  EXPECT_THAT(breeding(alike, alike, pairs, {BELAY_MUTATION_REMOVE_NEURON, 0, 0, 0, 0, 0}),
              FailsWith(BELAY_ERROR_ARGUMENT, "noise"));
  EXPECT_THAT(breeding(alike, alike, pairs, {BELAY_MUTATION_ADD_NOISE, 0, 0, 0, 2, 1}),
              FailsWith(BELAY_ERROR_ARGUMENT, "rate"));
  EXPECT_THAT(belay_matrix_breed_into(stream, new_matrix(stream, BELAY_F32, 2, 2), fitness, pairs, BELAY_CROSSOVER_NONE,
                                      kNoisy, 0),
              FailsWith(BELAY_ERROR_SHAPE, "2x2"));
  EXPECT_THAT(belay_population_reset_where(stream, alike, fitness),
              FailsNaming(BELAY_ERROR_SHAPE, {"3x1", "2 networks"}));
}

}  // namespace
}  // namespace belay::test
