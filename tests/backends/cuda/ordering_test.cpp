// Work that conflicts is ordered, and work that does not is left alone. The fixture reports any race.
#include <algorithm>
#include <array>

#include "backends/cuda/fixture.h"
#include "support/concurrency.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::Key;
using testing::Not;
using testing::StartsWith;

constexpr uint64_t kBufferCount = 1000;

// Several chunks for each lane of a transfer, and a short last one.
constexpr uint64_t kLongCount = 21 * kWordsPerMiB + 7;

// Enough to make any pool reuse its blocks.
constexpr uint32_t kManyTransfers = 200;

class OrderingTest : public FakeGpuTest {
 protected:
  void SetUp() override { open_three_streams({}); }

  void open_three_streams(ContextOptions options) {
    reopen(options);
    second_ = new_stream(context);
    third_ = new_stream(context);
  }

  static void expect_no_event_and_no_wait() {
    const fake::Counts calls = take_calls();
    EXPECT_THAT(calls, Not(Contains(Key(StartsWith("cuEvent")))));
    EXPECT_THAT(calls, Not(Contains(Key("cuStreamSynchronize"))));
  }

  belay_stream second_{};
  belay_stream third_{};
};

TEST_F(OrderingTest, AReadFollowsAWriteOnAnotherStream) {
  const belay_span written = upload_words(stream, counting(1, kBufferCount));
  const belay_span copy = clone(second_, written);
  EXPECT_EQ(fake::queued_work(), 2) << "the host did not have to wait";
  EXPECT_EQ(download_words(copy), counting(1, kBufferCount));
}

TEST_F(OrderingTest, AWriteFollowsReadsOnTwoOtherStreams) {
  const belay_span shared = upload_words(stream, counting(1, kBufferCount));
  const belay_span one = clone(second_, shared);
  const belay_span other = clone(third_, shared);
  check(belay_buffer_write(stream, shared, source_of(counting(5000, kBufferCount))));

  EXPECT_EQ(download_words(shared), counting(5000, kBufferCount));
  EXPECT_EQ(download_words(one), counting(1, kBufferCount));
  EXPECT_EQ(download_words(other), counting(1, kBufferCount));
}

TEST_F(OrderingTest, AWriteFollowsAWriteOnAnotherStream) {
  const belay_span buffer = upload_words(stream, counting(1, kBufferCount));
  check(belay_buffer_write(second_, buffer, source_of(counting(5000, kBufferCount))));
  check(belay_stream_wait(second_));
  EXPECT_EQ(download_words(buffer), counting(5000, kBufferCount));
}

TEST_F(OrderingTest, ProductsAndStridedCopiesFollowTheirOperandsAcrossStreams) {
  for (const belay_type type : kFloatTypes) {
    const Matrix a = random.small_integers(9, 20);
    const Matrix b = random.small_integers(11, 20);
    const belay_view product = multiply(third_, upload(stream, type, a), transposed(upload(second_, type, b)));
    const belay_view turned = new_matrix(stream, type, 11, 9);
    check(belay_matrix_copy(stream, turned, transposed(product)));
    write(second_, product, Matrix(9, 11));

    EXPECT_THAT(download(product), Equals(Matrix(9, 11)));
    EXPECT_THAT(download(turned), Equals(product_of(b, a.transposed())));
  }
}

TEST_F(OrderingTest, ANetworkStepFollowsAWriteOfItsWeightsOnAnotherStream) {
  const belay_network network = upload(stream, random_network(random, 5, 7, 3));
  step_once(second_, network, Matrix(7, 1));
  EXPECT_EQ(fake::queued_work(), 0);
}

TEST_F(OrderingTest, FreedMemoryIsReusedOnlyAfterItsReaders) {
  // With room for two buffers, the third has to take the first one's memory.
  open_three_streams({.memory_limit_bytes = 2 * kBufferCount * sizeof(uint32_t)});
  const belay_span freed = upload_words(stream, counting(1, kBufferCount));
  const belay_span copy = clone(second_, freed);
  destroy(freed);
  take_calls();
  const belay_span successor = upload_words(third_, counting(5000, kBufferCount));
  ASSERT_THAT(take_calls(), Not(Contains(Key("cuMemAlloc"))));

  EXPECT_EQ(download_words(successor), counting(5000, kBufferCount));
  EXPECT_EQ(download_words(copy), counting(1, kBufferCount));
}

TEST_F(OrderingTest, MemoryGoesBackToTheDriverOnlyAfterItsReaders) {
  const belay_span freed = upload_words(stream, counting(1, kBufferCount));
  const belay_span copy = clone(second_, freed);
  destroy(freed);
  check(belay_context_trim(context));
  EXPECT_EQ(fake::live_resources()["device memory"], 1);
  EXPECT_EQ(download_words(copy), counting(1, kBufferCount));
}

TEST_F(OrderingTest, NewAndReusedMemoryReadAsZeros) {
  const belay_span fresh = new_buffer(stream, BELAY_U32, kBufferCount);
  EXPECT_THAT(download_words(clone(second_, fresh)), Each(0));

  destroy(upload_words(stream, counting(1, kBufferCount)));
  const belay_span reused = new_buffer(stream, BELAY_U32, kBufferCount);
  check(belay_buffer_write(second_, sliced(reused, 10, 1), source_of(Words{7})));
  Words expected(kBufferCount);
  expected[10] = 7;
  EXPECT_EQ(download_words(reused), expected);
}

TEST_F(OrderingTest, StagingMemoryIsReusedOnlyAfterItsCopy) {
  std::vector<belay_span> buffers;
  buffers.reserve(kManyTransfers);
  for (uint32_t index = 0; index < kManyTransfers; ++index) {
    buffers.push_back(upload_words(index % 2 == 0 ? stream : second_, counting(index, kBufferCount)));
  }
  ASSERT_LT(fake::peak_resources()["pinned memory"], kManyTransfers);
  for (uint32_t index = 0; index < kManyTransfers; ++index) {
    ASSERT_EQ(download_words(buffers[index]), counting(index, kBufferCount)) << index;
  }
}

TEST_F(OrderingTest, LongTransfersAreOrderedChunkByChunk) {
  for (const uint64_t lanes : {1U, 4U}) {
    open_three_streams({.cpu_threads = lanes});
    const belay_span buffer = upload_words(stream, counting(1, kLongCount));
    const belay_span copy = clone(second_, buffer);
    check(belay_buffer_write(third_, buffer, source_of(counting(9, kLongCount))));

    EXPECT_EQ(download_words(buffer), counting(9, kLongCount)) << lanes;
    EXPECT_EQ(download_words(copy), counting(1, kLongCount)) << lanes;
  }
}

TEST_F(OrderingTest, EventsCoverTheWorkQueuedBeforeThem) {
  upload_words(stream, counting(1, kBufferCount));
  upload_words(second_, counting(1, kBufferCount));
  belay_event one{};
  belay_event all{};
  check(belay_event_record(stream, &one));
  check(belay_event_record_all(context, &all));
  upload_words(stream, counting(1, kBufferCount));

  bool done = true;
  check(belay_event_is_done(one, &done));
  EXPECT_FALSE(done);
  check(belay_stream_run_after(third_, one));
  check(belay_stream_wait(third_));
  EXPECT_EQ(fake::queued_work(), 2);
  check(belay_event_wait(all));
  EXPECT_EQ(fake::queued_work(), 1);
}

TEST_F(OrderingTest, RandomWorkOnSlicesGivesWhatTheOrderOfTheCallsWould) {
  constexpr size_t kBuffers = 4;
  open_three_streams({.memory_limit_bytes = (kBuffers + 1) * kBufferCount * sizeof(uint32_t)});
  const std::array streams{stream, second_, third_};
  std::vector<Words> expected(kBuffers, Words(kBufferCount));
  std::array<belay_span, kBuffers> buffers{};
  std::ranges::generate(buffers, [&] { return new_buffer(stream, BELAY_U32, kBufferCount); });

  for (uint32_t turn = 0; turn < 20'000; ++turn) {
    const belay_stream on = streams[random.between(0, streams.size() - 1)];
    const size_t target = random.between(0, kBuffers - 1);
    const size_t source = random.between(0, kBuffers - 1);
    const size_t count = random.between(1, turn % 1000 < 500 ? 4 : kBufferCount);  // spells of many small ranges
    const size_t to = random.between(0, kBufferCount - count);
    const size_t from = random.between(0, kBufferCount - count);
    const Words moved(&expected[source][from], &expected[source][from] + count);

    if (const size_t dice = random.between(0, 199); dice == 0) {
      ASSERT_EQ(download_words(sliced(buffers[source], from, count)), moved) << "turn " << turn;
    } else if (dice == 1) {
      destroy(buffers[target]);
      buffers[target] = new_buffer(on, BELAY_U32, kBufferCount);
      expected[target] = Words(kBufferCount);
    } else if (dice < 40) {
      check(belay_buffer_write(on, sliced(buffers[target], to, count), source_of(counting(turn, count))));
      std::ranges::copy(counting(turn, count), &expected[target][to]);
    } else {
      check(belay_buffer_copy(on, sliced(buffers[target], to, count), sliced(buffers[source], from, count)));
      std::ranges::copy(moved, &expected[target][to]);
    }
  }
  for (size_t index = 0; index < kBuffers; ++index) {
    EXPECT_EQ(download_words(buffers[index]), expected[index]);
  }
}

TEST_F(OrderingTest, ThreadsThatShareABufferNeverSeeHalfAWrite) {
  const belay_span shared = new_buffer(stream, BELAY_U32, kBufferCount);
  run_on_threads(24, [&](size_t thread) {
    const belay_stream own = new_stream(context);
    const Words mine(kBufferCount, static_cast<uint32_t>(thread));
    for (int turn = 0; turn < 50; ++turn) {
      check(belay_buffer_write(own, shared, source_of(mine)));
      const belay_span copy = clone(own, shared);
      const Words seen = download_words(turn % 2 == 0 ? copy : shared);
      destroy(copy);
      ASSERT_LT(seen[0], 24);
      ASSERT_EQ(seen, Words(kBufferCount, seen[0]));
    }
  });
}

TEST_F(OrderingTest, WorkOnOneStreamNeedsNoEvent) {
  take_calls();
  const belay_view matrix = upload(stream, BELAY_F32, random.small_integers(4, 4));
  for (int turn = 0; turn < 10; ++turn) {
    const belay_view square = multiply(stream, matrix, matrix);
    check(belay_matrix_copy(stream, matrix, transposed(square)));
    destroy(square);
  }
  expect_no_event_and_no_wait();
}

TEST_F(OrderingTest, ReadsOnSeveralStreamsNeedNoEvent) {
  const belay_span shared = upload_words(stream, counting(1, kBufferCount));
  check(belay_stream_wait(stream));
  take_calls();
  for (const belay_stream on : {stream, second_, third_, stream}) {
    clone(on, shared);
  }
  expect_no_event_and_no_wait();
}

TEST_F(OrderingTest, DisjointSlicesNeedNoEvent) {
  const belay_span buffer = upload_words(stream, counting(1, 2 * kBufferCount));
  check(belay_stream_wait(stream));
  take_calls();
  for (int turn = 0; turn < 3; ++turn) {
    check(belay_buffer_write(second_, sliced(buffer, kBufferCount, kBufferCount),
                             source_of(counting(7 + kBufferCount, kBufferCount))));
    check(belay_buffer_write(third_, sliced(buffer, 0, kBufferCount), source_of(counting(7, kBufferCount))));
  }
  expect_no_event_and_no_wait();
  EXPECT_EQ(download_words(buffer), counting(7, 2 * kBufferCount));
}

TEST_F(OrderingTest, DisjointSlicesOfANewBufferNeedNoEventInAnyOrder) {
  const belay_span buffer = new_buffer(stream, BELAY_U32, 3 * kBufferCount);
  take_calls();
  check(belay_buffer_write(stream, sliced(buffer, 2 * kBufferCount, kBufferCount),
                           source_of(counting(2 * kBufferCount, kBufferCount))));
  check(belay_buffer_write(second_, sliced(buffer, 0, kBufferCount), source_of(counting(0, kBufferCount))));
  check(belay_buffer_write(third_, sliced(buffer, kBufferCount, kBufferCount),
                           source_of(counting(kBufferCount, kBufferCount))));
  expect_no_event_and_no_wait();
  EXPECT_EQ(download_words(buffer), counting(0, 3 * kBufferCount));
}

TEST_F(OrderingTest, OneEventServesEveryLaterReadOfAWrite) {
  const belay_span written = upload_words(stream, counting(1, kBufferCount));
  take_calls();
  for (int turn = 0; turn < 10; ++turn) {
    clone(second_, written);
  }
  EXPECT_EQ(take_calls()["cuEventRecord"], 1);
}

TEST_F(OrderingTest, ADownloadDoesNotWaitForOtherStreams) {
  const belay_span ready = upload_words(stream, counting(1, kBufferCount));
  check(belay_stream_wait(stream));
  clone(stream, ready);  // a reader, on the stream that once produced it
  const belay_span pending = upload_words(second_, counting(2, kBufferCount));

  EXPECT_EQ(download_words(ready), counting(1, kBufferCount));
  EXPECT_EQ(fake::queued_work(), 2);
  EXPECT_EQ(download_words(pending), counting(2, kBufferCount));
  EXPECT_EQ(fake::queued_work(), 1);
}

TEST_F(OrderingTest, ADownloadDoesNotWaitForAnotherStreamsStagingMemory) {
  const belay_span ready = upload_words(stream, counting(1, kBufferCount));
  const belay_span busy = new_buffer(second_, BELAY_U32, kBufferCount);
  check(belay_stream_wait(stream));
  for (uint32_t turn = 0; turn < kManyTransfers; ++turn) {
    // The first takes the staging memory that the last download left idle, and the second takes more.
    check(belay_buffer_write(second_, busy, source_of(counting(turn, kBufferCount))));
    check(belay_buffer_write(second_, busy, source_of(counting(turn, kBufferCount))));
    const uint64_t queued = fake::queued_work();
    ASSERT_EQ(download_words(ready), counting(1, kBufferCount));
    ASSERT_EQ(fake::queued_work(), queued) << "turn " << turn;
  }
}

TEST_F(OrderingTest, TheHealthQueryDoesNotWait) {
  upload_words(stream, counting(1, kBufferCount));
  EXPECT_THAT(belay_context_check_health(context), Succeeds());
  EXPECT_EQ(fake::queued_work(), 1);
}

}  // namespace
}  // namespace belay::test
