// The summed-gate cell.
#include <string>

#include "support/callbacks.h"
#include "support/device_test.h"
#include "support/networks.h"

namespace belay::test {
namespace {

// Each step adds the errors of seven activations, of 2e-6 at most, and of its f32 sums.
constexpr double kTolerancePerStep = 2e-5;

class NetworkFixture : public DeviceTest {
 protected:
  void expect_steps_agree(SummedGateNetwork expected, int steps, belay_layout layout = BELAY_ROW_MAJOR) {
    SCOPED_TRACE(testing::Message() << expected.neurons() << " neurons, " << expected.inputs() << " inputs, "
                                    << expected.outputs() << " outputs");
    const belay_network network = upload(stream, expected, layout);
    for (int step = 1; step <= steps; ++step) {
      const Matrix input = random.uniform(expected.inputs(), 1);
      ASSERT_THAT(step_once(stream, network, input), IsNear(expected.step(input), kTolerancePerStep * step))
          << "at step " << step;
    }
    expect_parts_equal(network, expected, kTolerancePerStep * steps);
    check(belay_network_destroy(network));
  }

  void expect_shape_works(size_t neurons, size_t inputs, size_t outputs, belay_layout layout = BELAY_ROW_MAJOR) {
    expect_steps_agree(random_network(random, neurons, inputs, outputs), 3, layout);
  }
};

BELAY_DEVICE_SUITE(NetworkTest, NetworkFixture);

TEST_P(NetworkTest, KnowsItsShapeAndTheSizeOfEachPart) {
  const belay_network network = new_network(stream, 5, 7, 3);
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.cell = 0;
  ASSERT_THAT(belay_network_get_shape(network, &shape), Succeeds());
  EXPECT_EQ(shape.neurons, 5U);
  EXPECT_EQ(shape.inputs, 7U);
  EXPECT_EQ(shape.outputs, 3U);
  EXPECT_EQ(shape.cell, BELAY_CELL_SUMMED_GATE);

  const SummedGateNetwork expected(5, 7, 3);
  for (const NetworkPart& part : kNetworkParts) {
    uint64_t count = 0;
    ASSERT_THAT(belay_network_get_part_size(network, part.id, &count), Succeeds());
    EXPECT_EQ(count, (expected.*part.values).values().size()) << part.name;
  }
}

TEST_P(NetworkTest, StepsSmallShapesAroundEveryVectorWidth) {
  constexpr size_t kExtents[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129};
  constexpr size_t kCount = std::size(kExtents);
  for (size_t i = 0; i < kCount; ++i) {
    expect_shape_works(kExtents[i], kExtents[i], kExtents[i], BELAY_ROW_MAJOR);
    expect_shape_works(kExtents[i], kExtents[(i + 8) % kCount], kExtents[(i + 15) % kCount], BELAY_COLUMN_MAJOR);
  }
}

TEST_P(NetworkTest, StepsInputsOfAnyLength) {
  for (const size_t inputs : {800U, 999U, 1000U, 1001U, 1023U, 1024U, 1025U, 4095U, 4096U, 4097U, 8192U}) {
    expect_shape_works(17, inputs, 4, inputs % 2 == 0 ? BELAY_ROW_MAJOR : BELAY_COLUMN_MAJOR);
  }
  expect_shape_works(1, 12'289, 1);
  expect_shape_works(40, 30'001, 3, BELAY_COLUMN_MAJOR);
  expect_shape_works(3, 70'001, 2);
}

TEST_P(NetworkTest, StepsThousandsOfNeurons) {
  expect_shape_works(257, 3, 30, BELAY_COLUMN_MAJOR);
  expect_shape_works(1025, 1100, 7, BELAY_COLUMN_MAJOR);
  expect_shape_works(2000, 50, 30);
}

TEST_P(NetworkTest, GivesThousandsOfOutputs) {
  expect_shape_works(1, 1, 1025);
  expect_shape_works(33, 10, 20'001, BELAY_COLUMN_MAJOR);
}

TEST_P(NetworkTest, StaysWithTheReferenceOverManySteps) {
  SummedGateNetwork network = random_network(random, 50, 20, 6);
  // The cell state only ever rises, by about 1 a step. Staggered, some neuron is unsaturated at every step.
  for (size_t n = 0; n < network.neurons(); ++n) {
    network.cell(n, 0) = -2.0 * static_cast<double>(n);
  }
  expect_steps_agree(network, 100);
}

TEST_P(NetworkTest, ActivationsStayWithinTheirBound) {
  // With no other weights and a saturated cell, h = (1/2 + s(u)) x 1.
  constexpr size_t kNeurons = 801;
  SummedGateNetwork network(kNeurons, 1, 1);
  network.cell = Matrix(kNeurons, 1, 100.0);
  Matrix expected(kNeurons, 1);
  for (size_t n = 0; n < kNeurons; ++n) {
    network.u_out(n, 0) = (static_cast<double>(n) - 400) / 16;
    expected(n, 0) = 0.5 + reference::logistic(network.u_out(n, 0));
  }
  const belay_network uploaded = upload(stream, network);
  step_once(stream, uploaded, row_of({1}));
  EXPECT_THAT(download(uploaded, BELAY_PART_HIDDEN_STATE), IsNear(expected, 2e-6));
}

TEST_P(NetworkTest, HugePreActivationsSaturate) {
  const Matrix sums = row_of({20, 87, 89, 104, 1e4, 1e30, 3e38, kInfinity}).transposed();
  for (const double sign : {1.0, -1.0}) {
    SummedGateNetwork expected = random_network(random, sums.rows(), 1, 2);
    expected.u_out = expected.u_in = expected.u_change = sums;
    expected.cell(0, 0) = sign * 1e30;
    const belay_network network = upload(stream, expected);
    const Matrix input = row_of({sign});
    EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), kTolerancePerStep));
    EXPECT_THAT(download(network, BELAY_PART_HIDDEN_STATE), IsNear(expected.hidden, kTolerancePerStep));
  }
}

TEST_P(NetworkTest, ANaNWeightSpoilsItsNeuronAtOnceAndTheRestAStepLater) {
  SummedGateNetwork expected = random_network(random, 19, 6, 2);
  expected.u_in(4, 2) = kNaN;
  const belay_network network = upload(stream, expected);
  const Matrix input = random.uniform(6, 1);
  for (int step = 1; step <= 2; ++step) {
    expected.step(input);
    EXPECT_THAT(step_once(stream, network, input), Equals(Matrix(2, 1, kNaN)));
    expect_parts_equal(network, expected, kTolerancePerStep);
  }
}

TEST_P(NetworkTest, RecoversFromANaNInputOnceItsStateIsRewritten) {
  SummedGateNetwork expected = random_network(random, 13, 5, 3);
  const belay_network network = upload(stream, expected);
  EXPECT_THAT(step_once(stream, network, Matrix(5, 1, kNaN)), Equals(Matrix(3, 1, kNaN)));

  check(belay_network_write(stream, network, BELAY_PART_HIDDEN_STATE,
                            HostArray(BELAY_F32, expected.hidden.values()).source()));
  check(belay_network_write(stream, network, BELAY_PART_CELL_STATE,
                            HostArray(BELAY_F32, expected.cell.values()).source()));
  const Matrix input = random.uniform(5, 1);
  EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), kTolerancePerStep));
}

TEST_P(NetworkTest, PartsThatAreNotGivenAreZerosEvenInMemoryThatHeldNaNs) {
  SummedGateNetwork nans(21, 10, 3);
  for (const NetworkPart& part : kNetworkParts) {
    Matrix& values = nans.*part.values;
    values = Matrix(values.rows(), values.columns(), kNaN);
  }
  const belay_network_shape shape = network_shape(21, 10, 3);

  check(belay_network_destroy(upload(stream, nans)));
  expect_parts_equal(new_network(stream, 21, 10, 3), SummedGateNetwork(21, 10, 3));

  for (const NetworkPart& part : kNetworkParts) {
    SCOPED_TRACE(std::string("given only ") + part.name);
    SummedGateNetwork expected(21, 10, 3);
    Matrix& values = expected.*part.values;
    values = random.uniform(values.rows(), values.columns(), 0.3);
    const HostArray host(BELAY_F32, values.values());
    const belay_part_source source{part.id, host.source()};

    check(belay_network_destroy(upload(stream, nans)));
    check(belay_stream_wait(stream));
    belay_network network{};
    ASSERT_THAT(belay_network_create(stream, &shape, &source, 1, &network), Succeeds());
    const Matrix input = random.uniform(10, 1);
    EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), kTolerancePerStep));
    expect_parts_equal(network, expected, kTolerancePerStep);
  }
}

TEST_P(NetworkTest, WritesAndReadsEachPartInEitherLayoutBetweenSteps) {
  for (const belay_layout uploaded_as : {BELAY_ROW_MAJOR, BELAY_COLUMN_MAJOR}) {
    for (const belay_layout layout : {BELAY_ROW_MAJOR, BELAY_COLUMN_MAJOR}) {
      SummedGateNetwork expected = random_network(random, 11, 18, 5);
      const belay_network network = upload(stream, expected, uploaded_as);
      int steps = 0;
      for (const NetworkPart& part : kNetworkParts) {
        SCOPED_TRACE(testing::Message() << part.name << ", uploaded in layout " << uploaded_as << ", now " << layout);
        Matrix& values = expected.*part.values;
        values = random.uniform(values.rows(), values.columns(), 0.3);
        HostArray written(BELAY_F32, layout == BELAY_ROW_MAJOR ? values.values() : values.transposed().values());
        belay_source source = written.source();
        source.layout = layout;
        ASSERT_THAT(belay_network_write(stream, network, part.id, source), Succeeds());

        HostArray read(BELAY_F32, written.count());
        belay_sink sink = read.sink();
        sink.layout = layout;
        ASSERT_THAT(belay_network_read(network, part.id, sink), Succeeds());
        EXPECT_EQ(read.bytes(), written.bytes());

        const Matrix input = random.uniform(18, 1);
        EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), kTolerancePerStep * ++steps));
      }
      expect_parts_equal(network, expected, kTolerancePerStep * steps);
    }
  }
}

TEST_P(NetworkTest, TakesPartsInAnyOrderAndAnyDataThroughCallbacks) {
  // U_in alone is several pieces of a transfer long.
  constexpr size_t kNeurons = 301;
  constexpr size_t kInputs = 4003;
  SummedGateNetwork expected(kNeurons, kInputs, 9);
  expected.u_in = random.uniform(kNeurons, kInputs, 0.02);
  expected.readout = random.uniform(9, kNeurons, 0.05);
  const HostArray u(BELAY_F32, expected.u_in.transposed().values());
  const HostArray v(BELAY_F32, expected.readout.values());
  CallbackTransfer u_fill;
  CallbackTransfer v_fill;
  belay_part_source parts[] = {{BELAY_PART_U_IN, u_fill.serve(u.source())},
                               {BELAY_PART_READOUT, v_fill.serve(v.source(), BELAY_TRANSFER_CONCURRENT)}};
  parts[0].source.layout = BELAY_COLUMN_MAJOR;
  const belay_network_shape shape = network_shape(kNeurons, kInputs, 9);
  const belay_stream threaded = open_context({.cpu_threads = 4}).stream;
  belay_network network{};
  ASSERT_THAT(belay_network_create(threaded, &shape, parts, 2, &network), Succeeds());

  const Matrix input = random.uniform(kInputs, 1);
  const HostArray x(BELAY_F32, input.values());
  HostArray y(BELAY_F32, 9);
  CallbackTransfer x_fill;
  CallbackTransfer y_drain;
  ASSERT_THAT(belay_network_step(threaded, network, x_fill.serve(x.source()), y_drain.serve(y.sink())), Succeeds());

  EXPECT_THAT(Matrix(9, 1, y.values()), IsNear(expected.step(input), kTolerancePerStep));
  EXPECT_TRUE(v_fill.moved_each_element_once());
  for (const CallbackTransfer* transfer : {&u_fill, &x_fill, &y_drain}) {
    EXPECT_TRUE(transfer->moved_each_element_once());
    EXPECT_TRUE(transfer->stayed_on_the_calling_thread());
  }
}

TEST_P(NetworkTest, AnInputThatFailsToArriveLeavesTheStateAlone) {
  const SummedGateNetwork expected = random_network(random, 6, 4, 2);
  const belay_network network = upload(stream, expected);
  const HostArray input(BELAY_F32, {1, 2, 3, 4});
  HostArray output(BELAY_F32, 2);
  CallbackTransfer fill;
  fill.fail_at(3);
  EXPECT_THAT(belay_network_step(stream, network, fill.serve(input.source()), output.sink()),
              FailsWith(BELAY_ERROR_CALLBACK));
  expect_parts_equal(network, expected);
}

TEST_P(NetworkTest, TheOutputMayOverwriteTheInput) {
  SummedGateNetwork expected = random_network(random, 9, 70, 70);
  const belay_network network = upload(stream, expected);
  const Matrix input = random.uniform(70, 1);
  HostArray host(BELAY_F32, input.values());
  ASSERT_THAT(belay_network_step(stream, network, host.source(), host.sink()), Succeeds());
  EXPECT_THAT(Matrix(70, 1, host.values()), IsNear(expected.step(input), kTolerancePerStep));
}

TEST_P(NetworkTest, RepeatsBitForBitOnAnyStreamAndThreadCount) {
  const belay_stream others[] = {stream, new_stream(context), open_context({.cpu_threads = 1}).stream,
                                 open_context({.cpu_threads = 5}).stream};
  for (const size_t neurons : {size_t{30}, size_t{500}}) {
    const SummedGateNetwork weights = random_network(random, neurons, 700, 10);
    const Matrix input = random.uniform(700, 1);
    const auto second_output_on = [&](belay_stream on) {
      const belay_network network = upload(on, weights);
      step_once(on, network, input);
      return step_once(on, network, input);
    };
    const Matrix first = second_output_on(stream);
    for (const belay_stream other : others) {
      EXPECT_THAT(second_output_on(other), Equals(first)) << neurons << " neurons";
    }
  }
}

TEST_P(NetworkTest, RefusesShapesThatAreEmptyOrOverflow) {
  const auto create = [&](size_t neurons, size_t inputs, size_t outputs) {
    const belay_network_shape shape = network_shape(neurons, inputs, outputs);
    belay_network network{};
    return belay_network_create(stream, &shape, nullptr, 0, &network);
  };
  EXPECT_THAT(create(0, 1, 1), FailsWith(BELAY_ERROR_SHAPE, "neuron"));
  EXPECT_THAT(create(1, 0, 1), FailsWith(BELAY_ERROR_SHAPE, "input"));
  EXPECT_THAT(create(1, 1, 0), FailsWith(BELAY_ERROR_SHAPE, "output"));
  EXPECT_THAT(create(size_t{1} << 32, 1, 1), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(create(4, size_t{1} << 62, 1), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(create(1, 1, SIZE_MAX), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(create(1'000'000, 1, 1), FailsWith(BELAY_ERROR_OUT_OF_MEMORY));
}

TEST_P(NetworkTest, RefusesAPartThatIsGivenTwice) {
  const HostArray host(BELAY_F32, 4);
  const belay_part_source parts[] = {
      {BELAY_PART_W_IN, host.source()}, {BELAY_PART_W_OUT, host.source()}, {BELAY_PART_W_IN, host.source()}};
  const belay_network_shape shape = network_shape(2, 1, 1);
  belay_network network{};
  EXPECT_THAT(belay_network_create(stream, &shape, parts, 3, &network), FailsWith(BELAY_ERROR_ARGUMENT, "W_in"));
  EXPECT_EQ(network.id, 0U);
}

TEST_P(NetworkTest, RefusesTheValuesNextToTheKnownParts) {
  const belay_network network = new_network(stream, 1, 1, 1);
  uint64_t count = 0;
  for (const belay_network_part part : {BELAY_PART_HIDDEN_STATE - 1, BELAY_PART_U_CHANGE + 1}) {
    EXPECT_THAT(belay_network_get_part_size(network, part, &count), FailsWith(BELAY_ERROR_ARGUMENT));
  }
}

}  // namespace
}  // namespace belay::test
