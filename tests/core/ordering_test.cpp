// Results are as if calls ran in the order they were made, on whichever streams.
#include <algorithm>
#include <array>
#include <vector>

#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/networks.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(OrderingTest, DeviceTest);

TEST_P(OrderingTest, ReadersFollowASlowWriteAndPrecedeAnOverwrite) {
  const SlowWork slow(stream, on_gpu());
  const belay_view shared = slow.new_target(stream);
  const belay_view sevens = slow.new_target(stream, 7);
  const belay_view first_copy = slow.new_target(stream);
  const belay_view second_copy = slow.new_target(stream);
  const belay_stream first_reader = new_stream(context);
  const belay_stream second_reader = new_stream(context);

  slow.add_one(stream, shared);
  // The reader that was queued first runs last, so waiting for the latest reader alone is not enough.
  for (int i = 0; i < 3; ++i) {
    slow.occupy(first_reader);
  }
  check(belay_matrix_copy(first_reader, first_copy, shared));
  check(belay_matrix_copy(second_reader, second_copy, shared));
  check(belay_matrix_copy(stream, shared, sevens));

  EXPECT_THAT(download(shared), Equals(slow.filled(7)));
  EXPECT_THAT(download(first_copy), Equals(slow.filled(1)));
  EXPECT_THAT(download(second_copy), Equals(slow.filled(1)));
}

TEST_P(OrderingTest, TheLaterOfTwoWritesWins) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream other = new_stream(context);
  const belay_span span = new_buffer(stream, BELAY_I32, 4);
  slow.occupy(stream);
  write(stream, span, row_of({1, 1, 1, 1}));
  write(other, sliced(span, 1, 2), row_of({2, 2}));
  EXPECT_THAT(download(span), Equals(row_of({1, 2, 2, 1})));
}

TEST_P(OrderingTest, UpdatesPassFromStreamToStream) {
  const SlowWork slow(stream, on_gpu());
  const belay_view total = slow.new_target(stream);
  for (int i = 0; i < 5; ++i) {
    slow.add_one(new_stream(context), total);
  }
  EXPECT_THAT(download(total), Equals(slow.filled(5)));
}

TEST_P(OrderingTest, ADownloadWaitsForTheWritersOfAllItsParts) {
  const SlowWork slow(stream, on_gpu());
  const Matrix values = random.small_integers(4, 50);
  const belay_view whole = new_matrix(stream, BELAY_F32, 4, 50);
  for (size_t row = 0; row < 4; ++row) {
    const belay_stream own = new_stream(context);
    // Earlier writers finish later.
    for (size_t delay = row; delay < 3; ++delay) {
      slow.occupy(own);
    }
    write(own, sliced(whole, {row, 1, 0, 50}), values.sliced({row, 1, 0, 50}));
  }
  EXPECT_THAT(download(whole), Equals(values));
}

TEST_P(OrderingTest, ZeroingANewBufferDoesNotOvertakeAWriteOnAnotherStream) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream other = new_stream(context);
  slow.occupy(stream);
  const belay_span span = new_buffer(stream, BELAY_I32, 4);
  write(stream, sliced(span, 0, 1), row_of({1}));
  write(other, sliced(span, 2, 1), row_of({3}));
  EXPECT_THAT(download(span), Equals(row_of({1, 0, 3, 0})));
}

TEST_P(OrderingTest, FreedMemoryIsNotReusedUnderItsReaders) {
  const SlowWork slow(stream, on_gpu());
  const Matrix values = random.uniform(1, 5000);
  const Matrix nans(1, 5000, kNaN);
  const belay_span doomed = upload_buffer(stream, BELAY_F32, values);
  const std::array copies{new_buffer(stream, BELAY_F32, 5000), new_buffer(stream, BELAY_F32, 5000)};

  for (const belay_span copy : copies) {
    const belay_stream reader = new_stream(context);
    slow.occupy(reader);
    check(belay_buffer_copy(reader, copy, doomed));
  }
  destroy(doomed);
  for (int i = 0; i < 8; ++i) {
    upload_buffer(stream, BELAY_F32, nans);
  }

  for (const belay_span copy : copies) {
    EXPECT_THAT(download(copy), Equals(values));
  }
}

TEST_P(OrderingTest, ALateWriteToFreedMemoryDoesNotReachItsNextOwner) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream other = new_stream(context);
  const belay_view doomed = slow.new_target(stream);
  const belay_view_info shape = info_of(doomed);
  slow.add_one(stream, doomed);
  destroy(doomed);

  const belay_view successor = new_matrix(other, BELAY_F32, shape.rows, shape.columns);
  write(other, sliced(successor, {0, 1, 0, 1}), row_of({0}));
  check(belay_context_wait(context));
  EXPECT_THAT(download(successor), Equals(slow.filled(0)));
}

TEST_P(OrderingTest, TheCallersArrayMayChangeAsSoonAsAWriteReturns) {
  const SlowWork slow(stream, on_gpu());
  for (const size_t count : {size_t{3}, size_t{100'000}, size_t{3'000'000}}) {
    std::vector<float> host(count);
    const belay_view rows = new_matrix(stream, BELAY_F32, 3, count);
    slow.occupy(stream);
    for (size_t row = 0; row < 3; ++row) {
      std::fill(host.begin(), host.end(), static_cast<float>(row + 1));
      check(
          belay_matrix_write(stream, sliced(rows, {row, 1, 0, count}), belay_source_of(BELAY_F32, host.data(), count)));
    }
    std::fill(host.begin(), host.end(), -1.0F);

    for (size_t row = 0; row < 3; ++row) {
      check(belay_matrix_read(sliced(rows, {row, 1, 0, count}), belay_sink_of(BELAY_F32, host.data(), count)));
      EXPECT_EQ(std::count(host.begin(), host.end(), static_cast<float>(row + 1)), std::ssize(host));
    }
  }
}

TEST_P(OrderingTest, AStepFollowsAnUploadAndAWriteOfWeightsOnOtherStreams) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream writer = new_stream(context);
  const belay_stream stepper = new_stream(context);
  const Matrix input = random.uniform(9, 1);
  // The second round finds the device code compiled, and so is queued in time.
  for (int round = 0; round < 2; ++round) {
    GatedNetwork expected = random_network(random, 12, 9, 3);
    slow.occupy(stream);
    const belay_network network = upload(stream, expected);

    expected.readout = random.uniform(3, 12);
    slow.occupy(writer);
    slow.occupy(writer);
    check(belay_network_write(writer, network, BELAY_PART_READOUT,
                              HostArray(BELAY_F32, expected.readout.values()).source()));

    EXPECT_THAT(step_once(stepper, network, input), IsNear(expected.step(input), 1e-4));
  }
}

TEST_P(OrderingTest, AComparisonFollowsItsSetsAndPrecedesItsReaders) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream comparer = new_stream(context);
  const belay_stream reader = new_stream(context);
  for (size_t round = 0; round < 2; ++round) {
    const belay_view distances = new_matrix(stream, BELAY_I32, 1, 2);
    const belay_view copy = new_matrix(stream, BELAY_I32, 1, 2);
    slow.occupy(stream);
    const belay_string_set left = new_set(stream, {round == 0 ? U"tibia" : U"fibula"});
    const belay_string_set right = new_set(stream, {U"fibula", U"tibia"});
    check(belay_distances_into(comparer, distances, left, right, BELAY_DISTANCE_LEVENSHTEIN));
    check(belay_matrix_copy(reader, copy, distances));
    EXPECT_THAT(download(copy), Equals(round == 0 ? row_of({3, 0}) : row_of({0, 3})));
  }
}

TEST_P(OrderingTest, RandomCopiesOnRandomStreamsEqualTheSameCopiesInOrder) {
  constexpr size_t kCount = 256;
  const SlowWork slow(stream, on_gpu());
  const std::array streams{stream, new_stream(context), new_stream(context), new_stream(context)};
  std::vector<Matrix> expected;
  std::vector<belay_span> buffers;
  for (int i = 0; i < 3; ++i) {
    expected.push_back(random.values(BELAY_I32, 1, kCount));
    buffers.push_back(upload_buffer(stream, BELAY_I32, expected.back()));
  }

  for (int call = 1; call <= 600; ++call) {
    const belay_stream on = streams[random.between(0, streams.size() - 1)];
    if (call % 100 == 1) {
      slow.occupy(on);
    }
    const size_t count = random.between(1, 24);
    const size_t target = random.between(0, buffers.size() - 1);
    const size_t to = random.between(0, kCount - count);
    if (random.bits() % 4 == 0) {
      const Matrix values = random.values(BELAY_I32, 1, count);
      write(on, sliced(buffers[target], to, count), values);
      expected[target].paste(0, to, values);
    } else {
      const size_t source = random.between(0, buffers.size() - 1);
      const size_t from = random.between(0, kCount - count);
      check(belay_buffer_copy(on, sliced(buffers[target], to, count), sliced(buffers[source], from, count)));
      expected[target].paste(0, to, expected[source].sliced({0, 1, from, count}));
    }
    for (size_t i = 0; call % 100 == 0 && i < buffers.size(); ++i) {
      ASSERT_THAT(download(buffers[i]), Equals(expected[i])) << "buffer " << i << " after " << call << " calls";
    }
  }
}

}  // namespace
}  // namespace belay::test
