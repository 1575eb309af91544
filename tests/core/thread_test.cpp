// Any object may be used from any thread.
#include <algorithm>
#include <vector>

#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/networks.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(ThreadTest, DeviceTest);

TEST_P(ThreadTest, AnObjectIsMadeUsedAndClosedOnThreeThreads) {
  const Matrix values = random.small_integers(9, 9);
  OpenContext own;
  belay_view view{};
  run_on_threads(1, [&](size_t) {
    own = open_context();
    view = upload(own.stream, BELAY_F32, values);
  });
  run_on_threads(
      1, [&](size_t) { EXPECT_THAT(download(multiply(own.stream, view, view)), Equals(product_of(values, values))); });
  run_on_threads(1, [&](size_t) {
    EXPECT_THAT(belay_matrix_destroy(view.matrix), Succeeds());
    EXPECT_THAT(belay_context_destroy(own.context), Succeeds());
  });
}

TEST_P(ThreadTest, FiftyThreadsUploadStepAndFreeNetworksOfAnyShape) {
  run_on_threads(50, [&](size_t thread) {
    Random own_random(thread);
    const belay_stream own = new_stream(context);
    for (int task = 0; task < 4; ++task) {
      const size_t neurons = own_random.between(1, 100);
      const size_t inputs = own_random.between(1, 800);
      GatedNetwork expected(neurons, inputs, own_random.between(1, 30));
      for (const NetworkPart& part : parts_of(expected.kind)) {
        Matrix& values = expected.*part.values;
        values = own_random.uniform(values.rows(), values.columns());
      }
      const Matrix input = own_random.uniform(inputs, 1);
      const belay_network network = upload(own, expected, BELAY_COLUMN_MAJOR);
      EXPECT_THAT(step_once(own, network, input), IsNear(expected.step(input), 5e-4)) << neurons << "x" << inputs;
      check(belay_network_destroy(network));
    }
  });
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(ThreadTest, FiftyThreadsMultiplyByOneMatrixOnSharedAndOwnStreams) {
  const Matrix weights = random.small_integers(40, 40);
  const belay_view shared = upload(stream, BELAY_F32, weights);
  run_on_threads(50, [&](size_t thread) {
    Random own_random(thread);
    const belay_stream on = thread % 2 == 0 ? stream : new_stream(context);
    for (int task = 0; task < 4; ++task) {
      const Matrix values = own_random.small_integers(40, own_random.between(1, 40));
      const belay_view operand = upload(on, BELAY_F32, values);
      const belay_view product = multiply(on, shared, operand);
      destroy(operand);
      EXPECT_THAT(download(product), Equals(product_of(weights, values)));
      destroy(product);
    }
  });
}

TEST_P(ThreadTest, ThreadsWriteInterleavedColumnsOfOneNewMatrix) {
  constexpr size_t kThreads = 16;
  const Matrix values = random.values(BELAY_U8, 300, kThreads);
  leave_nans_in_the_pool(stream, values.values().size());
  const belay_view whole = new_matrix(stream, BELAY_U8, 300, kThreads);
  run_on_threads(kThreads, [&](size_t thread) {
    const Rectangle column{0, 300, thread, 1};
    write(new_stream(context), sliced(whole, column), values.sliced(column));
  });
  EXPECT_THAT(download(whole), Equals(values));
}

TEST_P(ThreadTest, ThreadsThatAddToOneMatrixLoseNoUpdate) {
  const belay_view ones = upload(stream, BELAY_F32, Matrix(64, 64, 1.0));
  const belay_view total = new_matrix(stream, BELAY_F32, 64, 64);
  belay_matmul_options accumulate = BELAY_MATMUL_OPTIONS_INIT;
  accumulate.beta = 1;
  run_on_threads(8, [&](size_t) {
    const belay_stream own = new_stream(context);
    for (int i = 0; i < 25; ++i) {
      check(belay_matmul_into(own, total, ones, ones, &accumulate));
    }
  });
  EXPECT_THAT(download(total), Equals(Matrix(64, 64, 8.0 * 25 * 64)));
}

TEST_P(ThreadTest, ThreadsThatCopyInOppositeDirectionsDoNotDeadlock) {
  const belay_span a = upload_buffer(stream, BELAY_I32, Matrix(1, 1000, 1.0));
  const belay_span b = upload_buffer(stream, BELAY_I32, Matrix(1, 1000, 2.0));
  run_on_threads(4, [&](size_t thread) {
    const belay_stream own = new_stream(context);
    for (int i = 0; i < 100; ++i) {
      check(thread % 2 == 0 ? belay_buffer_copy(own, a, b) : belay_buffer_copy(own, b, a));
    }
  });
  // Whichever copy came first made the two equal for good.
  const Matrix result = download(a);
  EXPECT_THAT(result, Equals(Matrix(1, 1000, result(0, 0))));
  EXPECT_THAT(download(b), Equals(result));
}

TEST_P(ThreadTest, StepsOfOneNetworkFromSeveralThreadsEqualAsManySerialSteps) {
  constexpr size_t kThreads = 6;
  constexpr size_t kStepsEach = 10;
  for (const size_t neurons : {size_t{10}, size_t{300}}) {
    GatedNetwork weights = random_network(random, neurons, 40, 3);
    // From far below zero, the cell state takes most of the steps to saturate, so their outputs differ.
    weights.cell = Matrix(neurons, 1, -45.0);
    const Matrix input = random.uniform(40, 1);

    const belay_network serial = upload(stream, weights);
    std::vector<std::vector<double>> expected(kThreads * kStepsEach);
    for (std::vector<double>& output : expected) {
      output = step_once(stream, serial, input).values();
    }

    const belay_network shared = upload(stream, weights);
    std::vector<std::vector<double>> outputs(expected.size());
    run_on_threads(kThreads, [&](size_t thread) {
      const belay_stream on = thread < 2 ? stream : new_stream(context);
      for (size_t step = 0; step < kStepsEach; ++step) {
        outputs[thread * kStepsEach + step] = step_once(on, shared, input).values();
      }
    });

    std::sort(expected.begin(), expected.end());
    std::sort(outputs.begin(), outputs.end());
    EXPECT_EQ(outputs, expected) << neurons << " neurons";
    for (const belay_network_part part : {BELAY_PART_HIDDEN_STATE, BELAY_PART_CELL_STATE}) {
      EXPECT_THAT(download(shared, part), Equals(download(serial, part))) << neurons << " neurons";
    }
  }
}

TEST_P(ThreadTest, ThreadsQueryOneNewPairOfSets) {
  const Texts words = random_texts(random, kLetters, 60, 2, 9);
  const Texts left_labels = random_labels(random, words, 90, 4);
  const Texts right_labels = random_labels(random, words, 70, 4);
  std::vector<Matches> expected;
  for (const belay_similarity metric : kSimilarities) {
    expected.push_back(
        find_matches(stream, new_set(stream, left_labels), new_set(stream, right_labels), query_for(metric, 0.4)));
    ASSERT_FALSE(expected.back().empty());
  }

  // Whatever a set prepares on its first use, the threads race to prepare.
  const belay_string_set left = new_set(stream, left_labels);
  const belay_string_set right = new_set(stream, right_labels);
  run_on_threads(16, [&](size_t thread) {
    const size_t which = thread % expected.size();
    EXPECT_THAT(find_matches(new_stream(context), left, right, query_for(kSimilarities[which], 0.4)),
                AreMatches(expected[which]));
  });
}

TEST_P(ThreadTest, ShortLivedThreadsLeaveNothingBehind) {
  const Matrix values = random.small_integers(4, 4);
  const belay_view operand = upload(stream, BELAY_F32, values);
  for (int wave = 0; wave < 25; ++wave) {
    run_on_threads(8, [&](size_t) {
      const belay_stream own = new_stream(context);
      const belay_view product = multiply(own, operand, operand);
      EXPECT_THAT(download(product), Equals(product_of(values, values)));
      destroy(product);
      check(belay_stream_destroy(own));
    });
  }
  EXPECT_EQ(settled_memory_stats(context).allocations, 1U);
}

}  // namespace
}  // namespace belay::test
