// What Belay takes from the driver, and how often it asks.
#include <array>

#include <thread>
#include "backends/cuda/driver_function.h"

#include "backends/cuda/fixture.h"
#include "backends/cuda/process.h"
#include "support/concurrency.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

using ResourceTest = FakeGpuTest;

// A context has up to this many streams for its callers' work, as many for reading, and one that joins them all.
constexpr uint64_t kWorkStreams = 16;

CUcontext current_context() {
  CUcontext current = nullptr;
  BELAY_DRIVER(cuCtxGetCurrent, 4000)(&current);
  return current;
}

TEST_F(ResourceTest, InASteadyStateCreatingAndDestroyingCallNoDriverFunction) {
  const auto churn = [&] {
    const belay_stream own = new_stream(context);
    const std::array buffers{new_buffer(own, BELAY_U8, 100), new_buffer(own, BELAY_F64, 100'000)};
    destroy(new_matrix(own, BELAY_F32, 30, 50));
    destroy(buffers[0]);
    destroy(buffers[1]);
    check(belay_stream_destroy(own));
  };
  churn();
  fake::take_calls();
  for (int turn = 0; turn < 100; ++turn) {
    churn();
  }
  EXPECT_THAT(fake::take_calls(), IsEmpty());
}

TEST_F(ResourceTest, InASteadyStateAProductCostsOnlyItsCopiesItsGemmAndOneWait) {
  const Matrix a = random.small_integers(8, 8);
  const auto square = [&] {
    const belay_view matrix = upload(stream, BELAY_F32, a);
    const belay_view product = multiply(stream, matrix, matrix);
    destroy(matrix);
    EXPECT_THAT(download(product), Equals(product_of(a, a)));
    destroy(product);
  };
  square();
  take_calls();
  square();
  EXPECT_THAT(take_calls(),
              ElementsAre(Pair("cuMemcpyAsync", 2), Pair("cuStreamSynchronize", 1), Pair("cublasSgemm", 1)));
}

TEST_F(ResourceTest, ANetworkIsOneCopyAndAStepIsOneLaunch) {
  const GatedNetwork largest = random_network(random, 100, 800, 30);
  take_calls();
  const belay_network network = upload(stream, largest);
  EXPECT_EQ(take_calls()["cuMemcpyAsync"], 1);

  step_once(stream, network, Matrix(800, 1));
  take_calls();
  step_once(stream, network, Matrix(800, 1));
  EXPECT_THAT(take_calls(), ElementsAre(Pair("cuLaunchKernel", 1), Pair("cuStreamSynchronize", 1)));
}

TEST_F(ResourceTest, AStepWithAWideInputIsStillOneLaunch) {
  const belay_network network = new_network(stream, 8, 100'000, 2);
  take_calls();
  step_once(stream, network, Matrix(100'000, 1));
  EXPECT_EQ(take_calls()["cuLaunchKernel"], 1);
}

TEST_F(ResourceTest, LeavesTheThreadsCurrentContextAsItWas) {
  const Matrix a = random.small_integers(8, 8);
  const auto work = [&] {
    CUcontext before = current_context();
    reopen();
    const belay_view matrix = upload(stream, BELAY_F32, a);
    EXPECT_THAT(download(transposed(multiply(new_stream(context), matrix, matrix))),
                Equals(product_of(a, a).transposed()));
    fake::fail({.function = "cuMemcpyAsync"});
    EXPECT_THAT(belay_buffer_write(stream, new_buffer(stream, BELAY_U32, 1), source_of(Words{1})),
                FailsWith(BELAY_ERROR_DRIVER));
    close();
    EXPECT_EQ(current_context(), before);
  };
  ASSERT_EQ(current_context(), nullptr);
  work();

  CUcontext primary = nullptr;
  BELAY_DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary, 0);
  for (CUcontext other : {fake::foreign_context(), primary}) {
    BELAY_DRIVER(cuCtxPushCurrent, 4000)(other);
    work();
    BELAY_DRIVER(cuCtxPopCurrent, 4000)(&other);
    EXPECT_EQ(current_context(), nullptr);
  }
}

TEST_F(ResourceTest, TenThousandShortLivedThreadsShareAFewStreamsAndHandles) {
  constexpr size_t kThreadsAtOnce = 50;
  const Matrix a = random.small_integers(3, 3);
  const Matrix expected = product_of(a, a);
  const belay_view matrix = upload(stream, BELAY_F32, a);
  for (size_t started = 0; started < 10'000; started += kThreadsAtOnce) {
    run_on_threads(kThreadsAtOnce, [&](size_t) {
      const belay_stream own = new_stream(context);
      const belay_view product = multiply(own, matrix, matrix);
      EXPECT_THAT(download(product), Equals(expected));
      destroy(product);
      check(belay_stream_destroy(own));
    });
  }
  fake::Counts live = fake::live_resources();
  EXPECT_LE(live["stream"], 2 * kWorkStreams + 1);
  EXPECT_EQ(live["event"], 0);
  EXPECT_LT(live["device memory"] + live["pinned memory"], 10 * kThreadsAtOnce);
  EXPECT_LE(fake::peak_resources()["cuBLAS handle"], kWorkStreams);
}

TEST_F(ResourceTest, TrimmingGivesBackAllIdleMemory) {
  destroy(upload_words(stream, counting(1, 5 * kWordsPerMiB)));
  check(belay_context_trim(context));
  EXPECT_THAT(fake::live_resources(), ElementsAre(Pair("stream", 1)));
}

TEST_F(ResourceTest, ClosingWaitsForQueuedWork) {
  clone(new_stream(context), upload_words(stream, counting(1, 1000)));
  check(belay_context_destroy(std::exchange(context, {})));
  EXPECT_EQ(fake::queued_work(), 0);
}

TEST_F(ResourceTest, AFullDeviceEmptiesThePoolAndTriesAgain) {
  fake::set_capacity(10 * fake::kMiB);
  const belay_span pooled = upload_words(stream, counting(1, 6 * kWordsPerMiB));
  const belay_span reader = clone(stream, sliced(pooled, 0, 10));
  destroy(pooled);

  EXPECT_EQ(download_words(new_buffer(stream, BELAY_U32, 8 * kWordsPerMiB)), Words(8 * kWordsPerMiB));
  EXPECT_EQ(download_words(reader), counting(1, 10));
}

TEST_F(ResourceTest, AFullDeviceEmptiesThePoolForCublasToo) {
  fake::set_capacity(fake::kBlasHandleBytes + 4 * fake::kMiB);
  const belay_view matrix = upload(stream, BELAY_F32, Matrix(1, 1, 3.0));
  destroy(new_buffer(stream, BELAY_U8, 8 * fake::kMiB));
  EXPECT_THAT(download(multiply(stream, matrix, matrix)), Equals(Matrix(1, 1, 9.0)));
}

TEST_F(ResourceTest, ADeviceThatStaysFullSaysWhatHoldsItsMemory) {
  fake::set_capacity(10 * fake::kMiB);
  const belay_span held = upload_words(stream, counting(1, 6 * kWordsPerMiB));
  belay_buffer refused{};
  EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, 8 * fake::kMiB, &refused),
              FailsWith(BELAY_ERROR_OUT_OF_MEMORY, AllOf(HasSubstr("cuda:0"), HasSubstr("1 buffer"))));
  EXPECT_EQ(refused.id, 0);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 6 * fake::kMiB);

  destroy(held);
  EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, 8 * fake::kMiB, &refused), Succeeds());
}

TEST_F(ResourceTest, AnotherContextsIdlePoolGivesWay) {
  fake::set_capacity(100 * fake::kMiB);
  belay_context other{};
  check(belay_context_create("cuda:0", nullptr, &other));
  const auto leave_a_block_in_its_pool = [&] { destroy(new_buffer(new_stream(other), BELAY_U8, 60 * fake::kMiB)); };

  leave_a_block_in_its_pool();
  destroy(new_buffer(stream, BELAY_U8, 60 * fake::kMiB));

  // cuBLAS allocates from the driver, and not from a pool.
  leave_a_block_in_its_pool();
  const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2, 3));
  EXPECT_THAT(download(multiply(stream, matrix, matrix)), Equals(Matrix(2, 2, 18)));
  check(belay_context_destroy(other));
}

// The checks' record of the heap is made for the size that the launch has read.
TEST_F(ResourceTest, TheHeapCannotBeResizedOnceAnotherThreadsFirstLaunchHasReadItsSize) {
  in_new_process([&] {
    constexpr std::string_view kSource = "__global__ void k(int n) { *(volatile char*) malloc(n) = 1; }";
    belay_module module{};
    check(belay_module_create(stream, BELAY_CODE_CUDA, kSource.data(), kSource.size(), nullptr, &module));
    EXPECT_THAT(belay_context_set_kernel_heap_bytes(context, 512 * fake::kMiB), Succeeds());
    take_calls();

    const std::jthread launcher([&] {
      const belay_grid grid = BELAY_GRID_INIT;
      const belay_argument bytes = belay_argument_integer(1);
      EXPECT_THAT(belay_launch(stream, {module, 0}, &grid, &bytes, 1), Succeeds());
    });
    while (fake::take_calls()["cuCtxGetLimit"] == 0) {
    }
    EXPECT_THAT(belay_context_set_kernel_heap_bytes(context, 16 * fake::kMiB),
                FailsWith(BELAY_ERROR_ARGUMENT, "has already run"));
  });
}

}  // namespace
}  // namespace belay::test
