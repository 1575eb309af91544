// What populations cost in launches and copies. The fake runs none of their kernels, so results show only for files.
#include <functional>

#include "backends/cuda/fixture.h"
#include "support/networks.h"
#include "support/scratch_folder.h"

namespace belay::test {
namespace {

struct Cost {
  uint64_t launches;
  uint64_t copies;
  uint64_t copied_bytes;
};

class PopulationCostTest : public FakeGpuTest {
 protected:
  Cost cost_of(const std::function<belay_error*()>& call) {
    take_calls();
    fake::take_copied_bytes();
    check(call());
    fake::Counts calls = take_calls();
    return {calls["cuLaunchKernel"] + calls["cuLaunchCooperativeKernel"], calls["cuMemcpyAsync"],
            fake::take_copied_bytes()};
  }

  // Of many small shapes, and with one too large to stay on the chip.
  belay_population mixed_population(size_t count) {
    std::vector<belay_network_shape> shapes = {network_shape(200, kWidth, kWidth, Cell::kGru)};
    while (shapes.size() < count) {
      shapes.push_back(network_shape(random.between(1, 16), random.between(1, kWidth), 1, Cell::kGru));
    }
    return new_population(stream, shapes);
  }

  // Children with every kind of mutation.
  Cost cost_of_breeding(size_t count, size_t neurons) {
    const belay_population parents = new_population(stream, std::vector(count, network_shape(neurons, 2, 2)));
    std::vector<belay_offspring> offspring(count);
    for (size_t index = 0; index < count; ++index) {
      offspring[index].parent = random.between(0, count - 1);
      offspring[index].mutation.kind = static_cast<belay_mutation_kind>(index % (BELAY_MUTATION_REMOVE_OUTPUT + 1));
    }
    belay_population children{};
    return cost_of([&] { return belay_population_breed(stream, parents, offspring.data(), count, 1, &children); });
  }

  static constexpr size_t kWidth = 5;
};

TEST_F(PopulationCostTest, ASequenceTakesALaunchForEachClassOfNetworkWhateverItsLengthAndTheirNumber) {
  for (const size_t count : {2U, 3000U}) {
    const belay_population population = mixed_population(count);
    for (const size_t steps : {2U, 100U, 20'000U}) {
      SCOPED_TRACE(testing::Message() << count << " networks, " << steps << " steps");
      const belay_view sequence = new_matrix(stream, BELAY_F32, steps, kWidth);
      belay_matrix result{};
      const Cost errors =
          cost_of([&] { return belay_population_errors(stream, population, sequence, sequence, nullptr, &result); });
      EXPECT_EQ(errors.launches, 2);
      EXPECT_EQ(errors.copies, 0);
      EXPECT_EQ(
          cost_of([&] { return belay_network_run(stream, member_of(population, 0), sequence, &result); }).launches, 1);
      if (count * steps < 1'000'000) {
        EXPECT_EQ(cost_of([&] { return belay_population_run(stream, population, sequence, &result); }).launches, 2);
      }
    }
  }
}

TEST_F(PopulationCostTest, AStepTakesNoLaunchForEachNetworkAndNoCopy) {
  for (const size_t count : {2U, 3000U}) {
    const belay_population population = mixed_population(count);
    const belay_view inputs = new_matrix(stream, BELAY_F32, count, kWidth);
    belay_matrix outputs{};
    const Cost step = cost_of([&] { return belay_population_step(stream, population, inputs, &outputs); });
    EXPECT_LE(step.launches, 2) << count;
    EXPECT_EQ(step.copies, 0) << count;
  }
}

TEST_F(PopulationCostTest, AGenerationIsOneLaunchWhateverItsSize) {
  const Cost few = cost_of_breeding(9, 3);
  const Cost many = cost_of_breeding(4096, 3);
  EXPECT_EQ(few.launches, 1);
  EXPECT_EQ(many.launches, 1);
  EXPECT_EQ(many.copies, few.copies);
}

TEST_F(PopulationCostTest, NoWeightsCrossTheBusToMakeAGeneration) {
  constexpr size_t kCount = 90;
  const Cost small = cost_of_breeding(kCount, 3);
  const Cost large = cost_of_breeding(kCount, 100);
  EXPECT_GT(small.copied_bytes, 0) << "the device must be told who the parents are";
  EXPECT_EQ(large.copied_bytes, small.copied_bytes);
  EXPECT_LT(large.copied_bytes, kCount * 200);
  EXPECT_LT(settled_memory_stats(context).staging_bytes, fake::kMiB) << "the weights take 11 MB";

  const belay_population population = mixed_population(kCount);
  const Cost filling = cost_of([&] { return belay_population_fill_uniform(stream, population, -1, 1, 0); });
  EXPECT_EQ(filling.launches, 1);
  EXPECT_EQ(filling.copies, 0);
}

TEST_F(PopulationCostTest, ASmallPerceptronPredictsInOneLaunch) {
  const auto launches_for = [&](uint64_t inputs, uint64_t hidden, uint64_t outputs) {
    const belay_layer layers[] = {{hidden, BELAY_ACTIVATION_RELU, 0, 0}, {outputs, BELAY_ACTIVATION_LINEAR, 0, 0}};
    belay_mlp mlp = BELAY_MLP_INIT;
    mlp.inputs = inputs;
    mlp.layers = layers;
    mlp.layer_count = std::size(layers);
    const belay_view weights = new_matrix(stream, BELAY_F32, 1, (inputs + outputs) * hidden);
    const belay_view rows = new_matrix(stream, BELAY_F32, 10, inputs);
    belay_matrix result{};
    return cost_of([&] { return belay_mlp_predict(stream, &mlp, weights, rows, &result); }).launches;
  };
  EXPECT_EQ(launches_for(1, 256, 1), 1);
  EXPECT_GT(launches_for(1, 257, 1), 1);
  EXPECT_EQ(launches_for(128, 1, 128), 1);
  EXPECT_GT(launches_for(129, 1, 1), 1);
  EXPECT_GT(launches_for(1, 1, 129), 1);
}

TEST_F(PopulationCostTest, ThousandsOfNetworksAreSavedAndLoadedInAFewCopies) {
  constexpr size_t kCount = 4096;
  constexpr size_t kSampled = 91;
  const ScratchFolder folder;
  const std::string path = folder.path() / "population.safetensors";
  const belay_population population = mixed_population(kCount);  // of 6 MB, which is several pieces of a transfer
  std::vector<Matrix> weights;
  for (size_t index = 0; index < kCount; index += kSampled) {
    const belay_network member = member_of(population, index);
    weights.push_back(random.uniform(1, download(member, BELAY_PART_WEIGHTS).columns()));
    check(belay_network_write(stream, member, BELAY_PART_WEIGHTS,
                              HostArray(BELAY_F32, weights.back().values()).source()));
  }

  belay_population loaded{};
  EXPECT_LE(cost_of([&] { return belay_population_save(population, path.c_str()); }).copies, 8);
  EXPECT_LE(cost_of([&] { return belay_population_load(new_stream(context), path.c_str(), &loaded); }).copies, 8);
  for (size_t index = 0; index < kCount; index += kSampled) {
    EXPECT_THAT(download(member_of(loaded, index), BELAY_PART_WEIGHTS), Equals(weights[index / kSampled])) << index;
  }
}

TEST_F(PopulationCostTest, ACopyThatFailsMidwayLeavesTheOldFile) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "network.safetensors";
  const GatedNetwork old = random_network(random, 2, 3, 4, Cell::kLstm);
  check(belay_network_save(upload(stream, old), path.c_str()));

  const belay_network large = new_network(stream, 700, 1, 1);
  fake::fail({.function = "cuMemcpyAsync", .nth = 4});
  EXPECT_THAT(belay_network_save(large, path.c_str()), FailsWith(BELAY_ERROR_DRIVER));
  EXPECT_EQ(folder.files().size(), 1);

  belay_network loaded{};
  check(belay_network_load(stream, path.c_str(), &loaded));
  expect_parts_equal(loaded, old);
}

}  // namespace
}  // namespace belay::test
