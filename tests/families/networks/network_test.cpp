// One gated network: its parts, and single steps.
#include <cmath>
#include <string>

#include "families/networks/helpers.h"
#include "support/callbacks.h"

namespace belay::test {
namespace {

class NetworkFixture : public DeviceTest {
 protected:
  void expect_steps_agree(GatedNetwork expected, size_t steps, belay_layout layout = BELAY_ROW_MAJOR) {
    SCOPED_TRACE(describe(expected));
    const belay_network network = upload(stream, expected, layout);
    for (size_t step = 1; step <= steps; ++step) {
      const Matrix input = random.uniform(expected.inputs(), 1);
      ASSERT_THAT(step_once(stream, network, input), IsNear(expected.step(input), tolerance_after(step)))
          << "at step " << step;
    }
    expect_parts_equal(network, expected, tolerance_after(steps));
    check(belay_network_destroy(network));
  }

  void expect_shape_works(size_t neurons, size_t inputs, size_t outputs, belay_layout layout = BELAY_ROW_MAJOR) {
    for (const Cell cell : kCells) {
      expect_steps_agree(random_network(random, neurons, inputs, outputs, cell), 2, layout);
    }
  }

  // Both ways of advancing a network, which need not share their code.
  void expect_one_step_leaves(const GatedNetwork& before, const Matrix& input, double tolerance) {
    GatedNetwork expected = before;
    expected.step(input);
    const belay_network stepped = upload(stream, before);
    step_once(stream, stepped, input);
    const belay_network ran = upload(stream, before);
    made_by(belay_network_run, stream, ran, upload_floats(stream, input.transposed()));
    for (const belay_network network : {stepped, ran}) {
      EXPECT_THAT(download(network).hidden, IsNear(expected.hidden, tolerance))
          << describe(before) << (network.id == ran.id ? ", in a sequence" : ", in a step");
    }
  }

  void write_part(belay_network network, belay_network_part part, const Matrix& values) {
    check(belay_network_write(stream, network, part, HostArray(BELAY_F32, values.values()).source()));
  }

  belay_error* create(const belay_network_shape& shape, const std::vector<belay_part_source>& parts = {}) {
    belay_network network{};
    belay_error* error = belay_network_create(stream, &shape, parts.data(), parts.size(), &network);
    EXPECT_EQ(network.id == 0, error != nullptr);
    return error;
  }
};

BELAY_DEVICE_SUITE(NetworkTest, NetworkFixture);

TEST_P(NetworkTest, KnowsItsShapeAndTheSizeOfEachPart) {
  for (const Cell cell : kCells) {
    const GatedNetwork expected(5, 7, 3, cell);
    SCOPED_TRACE(describe(expected));
    const belay_network network = new_network(stream, 5, 7, 3, cell);
    const belay_network_shape shape = shape_of(network);
    EXPECT_EQ(describe(shape), describe(expected));

    uint64_t count = 0;
    for (const NetworkPart& part : parts_of(cell)) {
      ASSERT_THAT(belay_network_get_part_length(network, part.id, &count), Succeeds());
      EXPECT_EQ(count, (expected.*part.values).values().size()) << part.name;
    }
    ASSERT_THAT(belay_network_get_part_length(network, BELAY_PART_WEIGHTS, &count), Succeeds());
    EXPECT_EQ(count, expected.weights().columns());
    count = 0;
    ASSERT_THAT(belay_network_shape_get_weight_count(&shape, &count), Succeeds());
    EXPECT_EQ(count, expected.weights().columns());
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
  for (const size_t inputs : {800U, 801U, 1023U, 1024U, 1025U, 4095U, 4096U, 4097U, 8192U}) {
    expect_shape_works(inputs < 4000 ? 17 : 5, inputs, 4, inputs % 2 == 0 ? BELAY_ROW_MAJOR : BELAY_COLUMN_MAJOR);
  }
  expect_shape_works(1, 70'001, 2);
  expect_shape_works(33, 4100, 3);
}

TEST_P(NetworkTest, StepsThousandsOfNeurons) {
  expect_shape_works(257, 3, 30, BELAY_COLUMN_MAJOR);
  expect_shape_works(1025, 70, 7);
  expect_steps_agree(random_network(random, 2000, 50, 30), 2);
}

TEST_P(NetworkTest, GivesThousandsOfOutputs) {
  expect_shape_works(1, 1, 1025);
  expect_shape_works(33, 10, 20'001, BELAY_COLUMN_MAJOR);
}

TEST_P(NetworkTest, StaysWithTheReferenceOverManySteps) {
  GatedNetwork summed = random_network(random, 50, 20, 6);
  // Its cell state only ever rises, by about 1 a step. Staggered, some neuron is unsaturated at every step.
  for (size_t n = 0; n < summed.neurons(); ++n) {
    summed.cell(n, 0) = -2.0 * static_cast<double>(n);
  }
  expect_steps_agree(summed, 100);
  expect_steps_agree(random_network(random, 50, 20, 6, Cell::kLstm), 100);
  expect_steps_agree(random_network(random, 50, 20, 6, Cell::kGru), 100);
}

// All other gates are shut or wide open, so that h is one activation of the input, give or take a constant.
TEST_P(NetworkTest, ActivationsStayWithinTheirBound) {
  constexpr double kOpen = 100;
  for (const size_t neurons : {101U, 401U}) {
    const Matrix sums = matrix_of({neurons, 1}, [&](size_t n, size_t) {
      const double spread = 2 * static_cast<double>(n) / static_cast<double>(neurons - 1) - 1;
      return rounded(BELAY_F32, 25 * spread * spread * spread);
    });
    const Matrix open(neurons, 1, kOpen);
    const Matrix shut(neurons, 1, -kOpen);

    GatedNetwork summed(neurons, 1, 1);  // h = 1/2 + s(x)
    summed.cell = open;
    summed.u_out = sums;

    GatedNetwork lstm(neurons, 1, 1, Cell::kLstm);  // h = s(x)
    lstm.cell = open;
    lstm.weight_ih.paste(3 * neurons, 0, sums);

    GatedNetwork gru(neurons, 1, 1, Cell::kGru);  // h = tanh(x)
    gru.bias_ih.paste(neurons, 0, shut);
    gru.weight_ih.paste(2 * neurons, 0, sums);

    for (const GatedNetwork& network : {summed, lstm, gru}) {
      expect_one_step_leaves(network, row_of({1}), 2e-6);
    }
  }
}

TEST_P(NetworkTest, HugePreActivationsSaturate) {
  const Matrix sums = row_of({20, 44, 45, 87, 89, 104, 1e4, 1e30, 3e38, kInfinity}).transposed();
  for (const Cell cell : kCells) {
    for (const double sign : {1.0, -1.0}) {
      GatedNetwork network = random_network(random, sums.rows(), 1, 2, cell);
      for (Matrix* weights : {&network.u_out, &network.u_in, &network.u_change, &network.weight_ih}) {
        for (size_t row = 0; row < weights->rows(); row += sums.rows()) {
          weights->paste(row, 0, sums);
        }
      }
      if (cell != Cell::kGru) {
        network.cell(0, 0) = sign * 1e30;
      }
      expect_one_step_leaves(network, row_of({sign}), tolerance_after(1));
    }
  }
}

TEST_P(NetworkTest, ANaNWeightSpoilsItsNeuronAtOnceAndTheRestAStepLater) {
  for (const Cell cell : kCells) {
    GatedNetwork expected = random_network(random, 19, 6, 2, cell);
    (cell == Cell::kSummedGate ? expected.u_in : expected.weight_ih)(4, 2) = kNaN;
    const belay_network network = upload(stream, expected);
    const Matrix input = random.uniform(6, 1);
    for (int step = 1; step <= 2; ++step) {
      expected.step(input);
      EXPECT_THAT(step_once(stream, network, input), Equals(Matrix(2, 1, kNaN)));
      expect_parts_equal(network, expected, tolerance_after(1));
    }
  }
}

TEST_P(NetworkTest, RecoversFromANaNInputOnceItsStateIsRewrittenOrReset) {
  for (const Cell cell : kCells) {
    GatedNetwork expected = random_network(random, 13, 5, 3, cell);
    const belay_network network = upload(stream, expected);
    const Matrix input = random.uniform(5, 1);

    EXPECT_THAT(step_once(stream, network, Matrix(5, 1, kNaN)), Equals(Matrix(3, 1, kNaN)));
    for (const NetworkPart& part : parts_of(cell)) {
      if (part.is_state()) {
        write_part(network, part.id, expected.*part.values);
      }
    }
    EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), tolerance_after(1)));

    step_once(stream, network, Matrix(5, 1, kNaN));
    ASSERT_THAT(belay_network_reset(stream, network), Succeeds());
    expected.reset();
    expect_parts_equal(network, expected);
    EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), tolerance_after(1)));
  }
}

TEST_P(NetworkTest, PartsThatAreNotGivenAreZerosEvenInMemoryThatHeldNaNs) {
  for (const Cell cell : kCells) {
    const GatedNetwork zeros(21, 10, 3, cell);
    const belay_network_shape shape = shape_of(zeros);
    GatedNetwork nans = zeros;
    nans.set_weights(Matrix(1, zeros.weights().columns(), kNaN).values());
    nans.step(Matrix(10, 1));

    check(belay_network_destroy(upload(stream, nans)));
    expect_parts_equal(new_network(stream, 21, 10, 3, cell), zeros);

    for (const NetworkPart& part : parts_of(cell)) {
      SCOPED_TRACE(std::string("given only ") + part.name);
      GatedNetwork expected = zeros;
      Matrix& values = expected.*part.values;
      values = random.uniform(values.rows(), values.columns(), 0.3);
      const HostArray host(BELAY_F32, values.values());
      const belay_part_source source{part.id, host.source()};

      check(belay_network_destroy(upload(stream, nans)));
      check(belay_stream_wait(stream));
      belay_network network{};
      ASSERT_THAT(belay_network_create(stream, &shape, &source, 1, &network), Succeeds());
      const Matrix input = random.uniform(10, 1);
      EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), tolerance_after(1)));
      expect_parts_equal(network, expected, tolerance_after(1));
    }
  }
}

TEST_P(NetworkTest, WritesAndReadsEachPartInEitherLayoutBetweenSteps) {
  for (const Cell cell : kCells) {
    for (const belay_layout layout : {BELAY_ROW_MAJOR, BELAY_COLUMN_MAJOR}) {
      GatedNetwork expected = random_network(random, 11, 18, 5, cell);
      const belay_network network = upload(stream, expected);
      size_t steps = 0;
      for (const NetworkPart& part : parts_of(cell)) {
        SCOPED_TRACE(testing::Message() << part.name << " in layout " << layout << ", " << describe(expected));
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
        EXPECT_THAT(step_once(stream, network, input), IsNear(expected.step(input), tolerance_after(++steps)));
      }
      expect_parts_equal(network, expected, tolerance_after(steps));
    }
  }
}

TEST_P(NetworkTest, AllWeightsAreOneVectorInTheStatedOrder) {
  for (const Cell cell : kCells) {
    GatedNetwork expected = random_network(random, 5, 7, 3, cell);
    const belay_network network = upload(stream, expected, BELAY_COLUMN_MAJOR);
    EXPECT_THAT(download(network, BELAY_PART_WEIGHTS), Equals(expected.weights()));

    expected.set_weights(random.uniform(1, expected.weights().columns()).values());
    write_part(network, BELAY_PART_WEIGHTS, expected.weights());
    expect_parts_equal(network, expected);

    const Matrix hidden = expected.hidden;
    expected.reset();
    expected.hidden = hidden;
    const HostArray weights(BELAY_F32, expected.weights().values());
    const HostArray state(BELAY_F32, hidden.values());
    const belay_part_source parts[] = {{BELAY_PART_HIDDEN_STATE, state.source()},
                                       {BELAY_PART_WEIGHTS, weights.source()}};
    const belay_network_shape shape = shape_of(expected);
    belay_network created{};
    ASSERT_THAT(belay_network_create(stream, &shape, parts, 2, &created), Succeeds());
    expect_parts_equal(created, expected);
  }
}

TEST_P(NetworkTest, TakesPartsInAnyOrderAndAnyDataThroughCallbacks) {
  // U_in alone is several pieces of a transfer long.
  constexpr size_t kNeurons = 301;
  constexpr size_t kInputs = 4003;
  GatedNetwork expected(kNeurons, kInputs, 9);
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
  ASSERT_THAT(belay_network_step_into(threaded, y_drain.serve(y.sink()), network, x_fill.serve(x.source())),
              Succeeds());

  EXPECT_THAT(Matrix(9, 1, y.values()), IsNear(expected.step(input), tolerance_after(1)));
  EXPECT_TRUE(v_fill.moved_each_element_once());
  for (const CallbackTransfer* transfer : {&u_fill, &x_fill, &y_drain}) {
    EXPECT_TRUE(transfer->moved_each_element_once());
    EXPECT_TRUE(transfer->stayed_on_the_calling_thread());
  }
}

TEST_P(NetworkTest, AnInputThatFailsToArriveLeavesTheStateAlone) {
  const GatedNetwork expected = random_network(random, 6, 4, 2);
  const belay_network network = upload(stream, expected);
  const HostArray input(BELAY_F32, {1, 2, 3, 4});
  HostArray output(BELAY_F32, 2);
  CallbackTransfer fill;
  fill.fail_at(3);
  EXPECT_THAT(belay_network_step_into(stream, output.sink(), network, fill.serve(input.source())),
              FailsWith(BELAY_ERROR_CALLBACK));
  expect_parts_equal(network, expected);
}

TEST_P(NetworkTest, TheOutputMayOverwriteTheInput) {
  GatedNetwork expected = random_network(random, 9, 70, 70);
  const belay_network network = upload(stream, expected);
  const Matrix input = random.uniform(70, 1);
  HostArray host(BELAY_F32, input.values());
  ASSERT_THAT(belay_network_step_into(stream, host.sink(), network, host.source()), Succeeds());
  EXPECT_THAT(Matrix(70, 1, host.values()), IsNear(expected.step(input), tolerance_after(1)));
}

TEST_P(NetworkTest, RepeatsBitForBitOnAnyStreamAndThreadCount) {
  const std::vector<belay_stream> streams = varied_streams(*this);
  for (const Cell cell : kCells) {
    for (const size_t neurons : {30U, 260U}) {
      const GatedNetwork weights = random_network(random, neurons, 300, 10, cell);
      const Matrix input = random.uniform(300, 1);
      const auto second_output_on = [&](belay_stream on) {
        const belay_network network = upload(on, weights);
        step_once(on, network, input);
        return step_once(on, network, input);
      };
      const Matrix first = second_output_on(stream);
      for (const belay_stream other : streams) {
        EXPECT_THAT(second_output_on(other), Equals(first)) << describe(weights);
      }
    }
  }
}

TEST_P(NetworkTest, RefusesShapesThatAreEmptyOrOverflow) {
  for (const Cell cell : kCells) {
    EXPECT_THAT(create(network_shape(0, 1, 1, cell)), FailsWith(BELAY_ERROR_SHAPE, "neuron"));
    EXPECT_THAT(create(network_shape(1, 0, 1, cell)), FailsWith(BELAY_ERROR_SHAPE, "input"));
    EXPECT_THAT(create(network_shape(1, 1, 0, cell)), FailsWith(BELAY_ERROR_SHAPE, "output"));
    EXPECT_THAT(create(network_shape(size_t{1} << 32, 1, 1, cell)), FailsWith(BELAY_ERROR_LIMIT));
    EXPECT_THAT(create(network_shape(4, size_t{1} << 62, 1, cell)), FailsWith(BELAY_ERROR_LIMIT));
    EXPECT_THAT(create(network_shape(1, 1, SIZE_MAX, cell)), FailsWith(BELAY_ERROR_LIMIT));
    EXPECT_THAT(create(network_shape(1'000'000, 1, 1, cell)), FailsWith(BELAY_ERROR_OUT_OF_MEMORY));

    const belay_network_shape overflowing = network_shape(size_t{1} << 32, 1, 1, cell);
    uint64_t count = 0;
    EXPECT_THAT(belay_network_shape_get_weight_count(&overflowing, &count), FailsWith(BELAY_ERROR_LIMIT));
  }
}

TEST_P(NetworkTest, RefusesPartsThatOverlap) {
  const HostArray w(BELAY_F32, 4);
  const HostArray all(BELAY_F32, 20);
  const belay_network_shape shape = network_shape(2, 1, 1);
  const belay_part_source w_in{BELAY_PART_W_IN, w.source()};
  const belay_part_source weights{BELAY_PART_WEIGHTS, all.source()};
  EXPECT_THAT(create(shape, {w_in, {BELAY_PART_W_OUT, w.source()}, w_in}), FailsWith(BELAY_ERROR_ARGUMENT, "W_in"));
  EXPECT_THAT(create(shape, {w_in, weights}), FailsWith(BELAY_ERROR_ARGUMENT, "W_in"));
  EXPECT_THAT(create(shape, {weights, w_in}), FailsWith(BELAY_ERROR_ARGUMENT, "W_in"));
}

TEST_P(NetworkTest, RefusesPartsThatItsCellLacks) {
  HostArray host(BELAY_F32, 1);
  uint64_t count = 0;
  for (const Cell cell : kCells) {
    const GatedNetwork own(1, 1, 1, cell);
    const belay_network network = upload(stream, own);
    for (const NetworkPart& part : kNetworkParts) {
      if ((own.*part.values).values().empty()) {
        const ErrorMatcher refusal = FailsWith(BELAY_ERROR_ARGUMENT, part.name);
        EXPECT_THAT(belay_network_get_part_length(network, part.id, &count), refusal);
        EXPECT_THAT(belay_network_read(network, part.id, host.sink()), refusal);
        EXPECT_THAT(belay_network_write(stream, network, part.id, host.source()), refusal);
        EXPECT_THAT(create(shape_of(own), {{part.id, host.source()}}), refusal);
      }
    }
    for (const belay_network_part part : {BELAY_PART_HIDDEN_STATE - 1, BELAY_PART_WEIGHTS + 1}) {
      EXPECT_THAT(belay_network_get_part_length(network, part, &count), FailsWith(BELAY_ERROR_ARGUMENT));
    }
  }
}

TEST_P(NetworkTest, AWrongCountGivesTheExpectedAndTheActual) {
  const GatedNetwork expected = random_network(random, 5, 17, 13, Cell::kGru);
  const belay_network network = upload(stream, expected);
  HostArray input(BELAY_F32, 17);
  HostArray output(BELAY_F32, 13);
  HostArray wrong(BELAY_F32, 99);
  EXPECT_THAT(belay_network_write(stream, network, BELAY_PART_WEIGHTS, wrong.source()),
              FailsNaming(BELAY_ERROR_SHAPE, {"438", "99"}));
  EXPECT_THAT(belay_network_read(network, BELAY_PART_WEIGHT_IH, wrong.sink()),
              FailsNaming(BELAY_ERROR_SHAPE, {"W_ih", "15x17", "99"}));
  EXPECT_THAT(belay_network_step_into(stream, output.sink(), network, wrong.source()),
              FailsNaming(BELAY_ERROR_SHAPE, {"input", "17", "99"}));
  EXPECT_THAT(belay_network_step_into(stream, wrong.sink(), network, input.source()),
              FailsNaming(BELAY_ERROR_SHAPE, {"output", "13", "99"}));
  expect_parts_equal(network, expected);
}

}  // namespace
}  // namespace belay::test
