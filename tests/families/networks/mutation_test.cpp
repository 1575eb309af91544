// Mutations, of one network and of a whole generation.
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "families/networks/helpers.h"

namespace belay::test {
namespace {

using reference::Axis;
using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Lt;

struct Reshaping {
  Axis axis;
  const char* noun;
  belay_mutation_kind insert;
  belay_mutation_kind remove;
};

constexpr Reshaping kReshapings[] = {
    {Axis::kNeurons, "neuron", BELAY_MUTATION_INSERT_NEURON, BELAY_MUTATION_REMOVE_NEURON},
    {Axis::kInputs, "input", BELAY_MUTATION_INSERT_INPUT, BELAY_MUTATION_REMOVE_INPUT},
    {Axis::kOutputs, "output", BELAY_MUTATION_INSERT_OUTPUT, BELAY_MUTATION_REMOVE_OUTPUT}};

belay_mutation at(belay_mutation_kind kind, uint64_t index, double low = 0, double high = 0) {
  return {kind, index, low, high, 0, 0};
}

belay_mutation nudge(uint64_t index, double low, double high) {
  return at(BELAY_MUTATION_NUDGE_WEIGHT, index, low, high);
}

belay_mutation noise(double rate, double deviation) { return {BELAY_MUTATION_ADD_NOISE, 0, 0, 0, rate, deviation}; }

belay_network mutated(belay_stream stream, belay_network parent, belay_mutation mutation, uint64_t seed = 0) {
  belay_network child{};
  check(belay_network_mutate(stream, parent, mutation, seed, &child));
  return child;
}

// `expected` has NaN wherever a weight should have been drawn. Checks all the rest, and returns those draws.
std::vector<double> draws_in(belay_network child, GatedNetwork expected) {
  const Matrix actual = download(child, BELAY_PART_WEIGHTS);
  std::vector<double> weights = expected.weights().values();
  std::vector<double> draws;
  for (size_t index = 0; index < weights.size() && index < actual.columns(); ++index) {
    if (std::isnan(weights[index])) {
      draws.push_back(weights[index] = actual(0, index));
    }
  }
  expected.set_weights(weights);
  expect_parts_equal(child, expected);
  return draws;
}

Matrix children_weights(belay_stream stream, const Networks& parents, const std::vector<belay_offspring>& offspring,
                        uint64_t seed) {
  return take(made_by(belay_population_copy_weights, stream, breed(stream, upload(stream, parents), offspring, seed)));
}

BELAY_DEVICE_SUITE(MutationTest, DeviceTest);

TEST_P(MutationTest, NoMutationMakesACopyThatGoesItsOwnWay) {
  for (const Cell cell : kCells) {
    GatedNetwork expected = random_network(random, 6, 4, 3, cell);
    expected.readout(0, 0) = kNaN;
    const belay_network parent = upload(stream, expected);
    const belay_network child = mutated(new_stream(context), parent, {});
    step_once(stream, parent, random.uniform(4, 1));
    expect_parts_equal(child, expected);
  }
}

TEST_P(MutationTest, ANudgeMovesItsWeightAlone) {
  for (const Cell cell : kCells) {
    const GatedNetwork parent = random_network(random, 2, 3, 2, cell);
    const Matrix before = parent.weights();
    std::vector<belay_offspring> offspring(before.columns());
    for (size_t index = 0; index < offspring.size(); ++index) {
      offspring[index].mutation = nudge(index, 2, 3);
    }
    const belay_population children = breed(stream, upload(stream, Networks{parent}), offspring, 5);
    std::set<double> moves;
    for (size_t index = 0; index < offspring.size(); ++index) {
      Matrix marked = before;
      marked(0, index) = kNaN;
      GatedNetwork expected = parent;
      expected.set_weights(marked.values());
      moves.insert(draws_in(member_of(children, index), expected).at(0) - before(0, index));
    }
    EXPECT_EQ(moves.size(), offspring.size());
    EXPECT_NEAR(*moves.begin(), 2.1, 0.1 + 1e-6);
    EXPECT_NEAR(*moves.rbegin(), 2.9, 0.1 + 1e-6);
  }
}

TEST_P(MutationTest, NoiseIsNormalAndComesAtItsRate) {
  constexpr double kDeviation = 0.25;
  GatedNetwork parent = random_network(random, 100, 50, 10, Cell::kLstm);
  const belay_network uploaded = upload(stream, parent);
  const Matrix before = parent.weights();
  const auto count = static_cast<double>(before.columns());
  for (const double rate : {0.02, 0.5, 1.0}) {
    SCOPED_TRACE(rate);
    const belay_network child = mutated(stream, uploaded, noise(rate, kDeviation), 9);
    const Matrix after = download(child, BELAY_PART_WEIGHTS);
    double changed = 0;
    double sum = 0;
    double squares = 0;
    double within_one = 0;
    double neighbours = 0;
    double previous = 0;
    for (size_t index = 0; index < before.columns(); ++index) {
      if (const double z = (after(0, index) - before(0, index)) / kDeviation; z != 0) {
        changed += 1;
        sum += z;
        squares += z * z;
        within_one += std::abs(z) < 1 ? 1 : 0;
        neighbours += z * std::exchange(previous, z);
      }
    }
    // Five standard errors each. A draw may also be too small to move its weight.
    const double error = 5 / std::sqrt(changed);
    EXPECT_NEAR(changed, rate * count, 5 * std::sqrt(count * rate * (1 - rate)) + 1);
    EXPECT_NEAR(sum / changed, 0, error);
    EXPECT_NEAR(squares / changed, 1, error * std::sqrt(2.0));
    EXPECT_NEAR(within_one / changed, 0.6827, error / 2);
    EXPECT_NEAR(neighbours / changed, 0, error);

    parent.set_weights(after.values());
    expect_parts_equal(child, parent);
  }
  for (const belay_mutation silence : {noise(0, 1), noise(1, 0)}) {
    EXPECT_THAT(download(mutated(stream, uploaded, silence), BELAY_PART_WEIGHTS), Equals(before));
  }
}

TEST_P(MutationTest, InsertingAnywhereDrawsTheNewcomersWeightsAndKeepsAllOthers) {
  for (const Cell cell : kCells) {
    const GatedNetwork parent = random_network(random, 4, 3, 2, cell);
    const belay_network uploaded = upload(stream, parent);
    for (const Reshaping& reshaping : kReshapings) {
      for (size_t index = 0; index <= parent.extent(reshaping.axis); ++index) {
        SCOPED_TRACE(testing::Message() << reshaping.noun << " " << index);
        const std::vector<double> draws = draws_in(mutated(stream, uploaded, at(reshaping.insert, index, 5, 7), index),
                                                   parent.with_inserted(reshaping.axis, index, kNaN));
        EXPECT_THAT(draws, Each(AllOf(Ge(5), Lt(7))));
        EXPECT_EQ(std::set(draws.begin(), draws.end()).size(), draws.size());

        expect_parts_equal(mutated(stream, uploaded, at(reshaping.insert, index, -0.5, -0.5)),
                           parent.with_inserted(reshaping.axis, index, -0.5));
      }
    }
    expect_parts_equal(uploaded, parent);
  }
}

TEST_P(MutationTest, RemovingAnywhereKeepsAllOtherWeights) {
  for (const Cell cell : kCells) {
    const GatedNetwork parent = random_network(random, 4, 3, 2, cell);
    const belay_network uploaded = upload(stream, parent);
    for (const Reshaping& reshaping : kReshapings) {
      for (size_t index = 0; index < parent.extent(reshaping.axis); ++index) {
        SCOPED_TRACE(testing::Message() << reshaping.noun << " " << index);
        expect_parts_equal(mutated(stream, uploaded, at(reshaping.remove, index)),
                           parent.with_removed(reshaping.axis, index));
      }
    }
  }
}

TEST_P(MutationTest, ANeuronWithNoWeightsChangesNoOutput) {
  for (const Cell cell : kCells) {
    GatedNetwork parent = random_network(random, 16, 5, 3, cell);
    const belay_network child = mutated(stream, upload(stream, parent), at(BELAY_MUTATION_INSERT_NEURON, 7));
    const Matrix inputs = random.uniform(5, 5);
    EXPECT_THAT(take(made_by(belay_network_run, stream, child, upload_floats(stream, inputs))),
                IsNear(parent.run(inputs), tolerance_after(5)));
  }
}

TEST_P(MutationTest, GenerationsOfEveryKindOfChildFollowTheReference) {
  Networks expected = mixed_networks(random);
  belay_population population = upload(stream, expected);
  for (const size_t count : {40U, 7U, 20U}) {
    std::vector<belay_offspring> offspring;
    Networks children;
    while (children.size() < count) {
      const size_t chosen = random.between(0, expected.size() - 1);
      const GatedNetwork& parent = expected[chosen];
      const Reshaping& reshaping = kReshapings[random.between(0, 2)];
      const size_t extent = parent.extent(reshaping.axis);
      const size_t index = random.between(0, extent);
      if (children.size() % 5 == 0) {
        offspring.push_back({chosen, {}});
        children.push_back(parent);
      } else if (children.size() % 2 == 0 && index < extent && extent > 1) {
        offspring.push_back({chosen, at(reshaping.remove, index)});
        children.push_back(parent.with_removed(reshaping.axis, index));
      } else {
        offspring.push_back({chosen, at(reshaping.insert, index, 0.125, 0.125)});
        children.push_back(parent.with_inserted(reshaping.axis, index, 0.125));
      }
    }
    const belay_population next = breed(new_stream(context), population, offspring);
    expect_members_equal(population, expected);
    check(belay_population_destroy(std::exchange(population, next)));
    expected = children;
  }
  expect_members_equal(population, expected);

  const Matrix inputs = random.uniform(3, info_of(population).inputs);
  made_by(belay_population_run, stream, population, upload_floats(stream, inputs));
  for (GatedNetwork& network : expected) {
    network.run(inputs);
  }
  expect_members_equal(population, expected, tolerance_after(3));
}

TEST_P(MutationTest, ReshapesThousandsOfNeuronsAndInputs) {
  const GatedNetwork tall = random_network(random, 1030, 2, 3);
  const GatedNetwork wide = random_network(random, 3, 70'001, 1, Cell::kLstm);
  const belay_population children =
      breed(stream, upload(stream, Networks{tall, wide}),
            {{0, at(BELAY_MUTATION_INSERT_NEURON, 1025, 2, 2)}, {1, at(BELAY_MUTATION_REMOVE_INPUT, 66'000)}});
  expect_members_equal(children,
                       {tall.with_inserted(Axis::kNeurons, 1025, 2), wide.with_removed(Axis::kInputs, 66'000)});
}

TEST_P(MutationTest, UniformDrawsAreTheSameOnEveryDeviceAndNoiseIsNearlySo) {
  const Networks parents = {random_network(random, 20, 9, 2, Cell::kGru), random_network(random, 9, 30, 4)};
  const std::vector<belay_offspring> uniform = {{1, nudge(77, -0.3, 0.4)},
                                                {0, at(BELAY_MUTATION_INSERT_NEURON, 3, -0.3, 0.4)},
                                                {0, at(BELAY_MUTATION_INSERT_INPUT, 9, -0.3, 0.4)},
                                                {1, at(BELAY_MUTATION_INSERT_OUTPUT, 0, -0.3, 0.4)}};
  const std::vector<belay_offspring> noisy = {{0, noise(0.3, 0.1)}, {1, noise(1, 0.1)}};
  const belay_stream cpu = open_context("cpu").stream;
  const Matrix drawn = children_weights(cpu, parents, uniform, 8);
  const Matrix own_noise = children_weights(stream, parents, noisy, 8);
  EXPECT_THAT(own_noise, IsNear(children_weights(cpu, parents, noisy, 8), 1e-5));
  for (const belay_stream other : varied_streams(*this)) {
    EXPECT_THAT(children_weights(other, parents, uniform, 8), Equals(drawn));
    EXPECT_THAT(children_weights(other, parents, noisy, 8), Equals(own_noise));
  }
}

TEST_P(MutationTest, ADrawDependsOnlyOnTheSeedTheChildsPlaceAndTheWeights) {
  const GatedNetwork small(10, 10, 10);
  const GatedNetwork large(30, 2, 1, Cell::kLstm);
  const belay_mutation shake = noise(0.9, 1);
  const Rectangle third{2, 1, 0, 700};
  const Matrix siblings = children_weights(stream, {small}, {{0, shake}, {0, shake}, {0, shake}}, 4);
  const std::vector<belay_offspring> others = {
      {1, at(BELAY_MUTATION_INSERT_NEURON, 0, 0, 1)}, {0, {}}, {1, shake}, {0, shake}};
  EXPECT_THAT(children_weights(stream, {small, large}, others, 4).sliced(third), Equals(siblings.sliced(third)));

  // A lone child takes the first place.
  const belay_network parent = upload(stream, small);
  EXPECT_THAT(download(mutated(stream, parent, shake, 4), BELAY_PART_WEIGHTS), Equals(row_at(siblings, 0)));

  std::set<double> distinct;
  for (const uint64_t seed : {uint64_t{4}, uint64_t{5}, (uint64_t{1} << 32) + 4}) {
    const Matrix corner = children_weights(stream, {small}, {5, {0, noise(1, 1)}}, seed).sliced({0, 5, 0, 10});
    distinct.insert(corner.values().begin(), corner.values().end());
  }
  EXPECT_EQ(distinct.size(), 150U);
}

TEST_P(MutationTest, ABadMutationIsRefusedWithTheExpectedAndTheActual) {
  const belay_population parents =
      upload(stream, Networks{GatedNetwork(11, 17, 13, Cell::kGru), GatedNetwork(1, 1, 1, Cell::kLstm)});
  const uint64_t allocations = settled_memory_stats(context).allocations;
  const auto expect_refused = [&](size_t parent, belay_mutation mutation, const ErrorMatcher& refusal) {
    SCOPED_TRACE(testing::Message() << "kind " << mutation.kind << " at " << mutation.index);
    belay_network child{};
    EXPECT_THAT(belay_network_mutate(stream, member_of(parents, parent), mutation, 0, &child), refusal);

    std::vector<belay_offspring> offspring(100);
    offspring[76] = {parent, mutation};
    belay_population children{};
    belay_error* error = belay_population_breed(stream, parents, offspring.data(), offspring.size(), 0, &children);
    EXPECT_THAT(belay_error_get_message(error), testing::HasSubstr("76"));
    EXPECT_THAT(error, refusal);
    EXPECT_EQ(child.id + children.id, 0U);
  };

  expect_refused(0, nudge(1146, 0, 1), FailsWith(BELAY_ERROR_INDEX, "1146"));
  expect_refused(0, nudge(5000, 0, 1), FailsNaming(BELAY_ERROR_INDEX, {"5000", "1146"}));
  const GatedNetwork first(11, 17, 13);
  for (const Reshaping& reshaping : kReshapings) {
    const size_t extent = first.extent(reshaping.axis);
    const std::string count = std::to_string(extent);
    expect_refused(0, at(reshaping.insert, extent + 1),
                   FailsNaming(BELAY_ERROR_INDEX, {reshaping.noun, count.c_str(), std::to_string(extent + 1).c_str()}));
    expect_refused(0, at(reshaping.remove, extent), FailsNaming(BELAY_ERROR_INDEX, {reshaping.noun, count.c_str()}));
    expect_refused(0, at(reshaping.remove, uint64_t{1} << 32),
                   FailsNaming(BELAY_ERROR_INDEX, {"4294967296", count.c_str()}));
    expect_refused(1, at(reshaping.remove, 0), FailsWith(BELAY_ERROR_SHAPE, reshaping.noun));
    expect_refused(0, at(reshaping.insert, 0, 2, 1), FailsWith(BELAY_ERROR_ARGUMENT));
  }
  for (const belay_mutation mutation :
       {nudge(0, 2, 1), nudge(0, kNaN, 1), nudge(0, 0, kInfinity), noise(-0.1, 1), noise(1.1, 1), noise(kNaN, 1),
        noise(0.5, -1), noise(0.5, kNaN), noise(0.5, kInfinity), at(BELAY_MUTATION_REMOVE_OUTPUT + 1, 0),
        // These set a member that their kind does not use.
        at(BELAY_MUTATION_NONE, 1), at(BELAY_MUTATION_REMOVE_NEURON, 0, 0, 1), at(BELAY_MUTATION_ADD_NOISE, 0, 0, 1),
        belay_mutation{BELAY_MUTATION_NUDGE_WEIGHT, 0, 0, 1, 0.5, 0}}) {
    expect_refused(0, mutation, FailsWith(BELAY_ERROR_ARGUMENT));
  }

  const belay_offspring orphan{99, {}};
  belay_population children{};
  EXPECT_THAT(belay_population_breed(stream, parents, &orphan, 1, 0, &children),
              FailsNaming(BELAY_ERROR_INDEX, {"99", "2"}));
  EXPECT_THAT(belay_population_breed(stream, parents, &orphan, 0, 0, &children),
              FailsWith(BELAY_ERROR_SHAPE, "at least"));
  EXPECT_EQ(settled_memory_stats(context).allocations, allocations);
}

}  // namespace
}  // namespace belay::test
