// Closing things while queued work, another thread or the process's exit still has a use for them.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <latch>
#include <thread>
#include <vector>

#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/networks.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(LifetimeTest, DeviceTest);
BELAY_DEVICE_SUITE(ExitTest, DeviceTest);

// Reads a matrix, with another thread running `close` while the call is certain to be in progress.
Matrix download_while_closing(belay_view view, const std::function<void()>& close) {
  struct Rendezvous {
    std::vector<double> values;
    std::atomic<bool> first_piece = true;
    std::latch in_call{1};
    std::latch closed{1};
  } rendezvous;
  const belay_view_info info = info_of(view);
  rendezvous.values.resize(info.rows * info.columns);

  belay_sink sink = belay_sink_of(BELAY_F64, nullptr, rendezvous.values.size());
  sink.user = &rendezvous;
  sink.drain = [](void* user, uint64_t first, uint64_t count, const void* staging) {
    auto& state = *static_cast<Rendezvous*>(user);
    if (state.first_piece.exchange(false)) {
      state.in_call.count_down();
      state.closed.wait();
    }
    std::copy_n(static_cast<const double*>(staging), count, &state.values[first]);
    return true;
  };

  std::thread closer([&] {
    rendezvous.in_call.wait();
    close();
    rendezvous.closed.count_down();
  });
  EXPECT_THAT(belay_matrix_read(view, sink), Succeeds());
  if (rendezvous.first_piece) {
    rendezvous.in_call.count_down();
  }
  closer.join();
  return {info.rows, info.columns, rendezvous.values};
}

TEST_P(LifetimeTest, ACallInProgressOutlivesItsHandle) {
  const Matrix values = random.uniform(1000, 1000);
  const belay_view view = upload(stream, BELAY_F64, values);
  const auto close = [&] {
    EXPECT_THAT(belay_matrix_destroy(view.matrix), Succeeds());
    belay_view_info info = BELAY_VIEW_INFO_INIT;
    EXPECT_THAT(belay_view_get_info(view, &info), FailsWith(BELAY_ERROR_HANDLE, "closed"));
  };
  EXPECT_THAT(download_while_closing(view, close), Equals(values));
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(LifetimeTest, ACallInProgressOutlivesItsContext) {
  const Matrix values = random.uniform(1000, 1000);
  const OpenContext doomed = open_context();
  const belay_view view = upload(doomed.stream, BELAY_F64, values);
  const auto close = [&] { EXPECT_THAT(belay_context_destroy(doomed.context), Succeeds()); };
  EXPECT_THAT(download_while_closing(view, close), Equals(values));
}

TEST_P(LifetimeTest, QueuedWorkAndItsResultOutliveTheirStream) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream doomed = new_stream(context);
  const belay_view target = slow.new_target(doomed);
  slow.add_one(doomed, target);
  ASSERT_THAT(belay_stream_destroy(doomed), Succeeds());
  EXPECT_THAT(download(target), Equals(slow.filled(1)));
}

TEST_P(LifetimeTest, AQueuedProductOutlivesItsOperands) {
  const Matrix values = random.small_integers(64, 64);
  const belay_stream other = new_stream(context);
  const SlowWork slow(stream, on_gpu());
  const belay_view operand = upload(stream, BELAY_F32, values);
  const Matrix nans(64, 64, kNaN);

  slow.occupy(stream);
  const belay_view product = multiply(stream, operand, operand);
  destroy(operand);
  upload(other, BELAY_F32, nans);

  EXPECT_THAT(download(product), Equals(product_of(values, values)));
}

TEST_P(LifetimeTest, AQueuedComparisonOutlivesItsSets) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream other = new_stream(context);
  // The second round finds the device code compiled, and so is queued in time.
  for (int round = 0; round < 2; ++round) {
    const belay_string_set left = new_set(stream, {U"upper lip"});
    const belay_string_set right = new_set(stream, {U"lip upper", U"zzz"});
    slow.occupy(stream);
    belay_matrix scores{};
    check(belay_similarities(stream, left, right, BELAY_SIMILARITY_MONGE_ELKAN, &scores));
    check(belay_string_set_destroy(left));
    check(belay_string_set_destroy(right));
    similarity_matrix(other, new_set(other, {U"aaaaa bbb"}), new_set(other, {U"ccc ddddd", U"aaa"}),
                      BELAY_SIMILARITY_MONGE_ELKAN);

    EXPECT_THAT(download(belay_view_of(scores)), Equals(row_of({1, 0})));
  }
}

TEST_P(LifetimeTest, AContextClosesWithWorkQueuedOnSeveralStreams) {
  const OpenContext doomed = open_context();
  const SlowWork slow(doomed.stream, on_gpu());
  for (int i = 0; i < 3; ++i) {
    slow.occupy(new_stream(doomed.context));
  }
  EXPECT_THAT(belay_context_destroy(doomed.context), Succeeds());
}

TEST_P(LifetimeTest, ThreadsUsingAContextThatClosesGetRightResultsOrAHandleError) {
  constexpr size_t kUsers = 4;
  const Matrix values = random.small_integers(32, 32);
  const Matrix expected = product_of(values, values);

  for (int round = 0; round < 5; ++round) {
    const OpenContext doomed = open_context();
    const belay_view operand = upload(doomed.stream, BELAY_F32, values);
    const auto multiply_unless_closed = [&] {
      const auto still_open = [](belay_error* error) { return succeeds_unless(BELAY_ERROR_HANDLE, error); };
      belay_stream own{};
      belay_matrix product{};
      HostArray host(BELAY_F32, expected.values().size());
      if (!still_open(belay_stream_create(doomed.context, &own)) ||
          !still_open(belay_matmul(own, operand, operand, &product)) ||
          !still_open(belay_matrix_read(belay_view_of(product), host.sink()))) {
        return false;
      }
      EXPECT_EQ(host.values(), expected.values());
      return still_open(belay_matrix_destroy(product)) && still_open(belay_stream_destroy(own));
    };

    run_on_threads(kUsers, [&](size_t thread) {
      if (thread != 0) {
        while (multiply_unless_closed()) {
        }
        return;
      }
      EXPECT_NO_THROW(for (int i = 0; i < 10; ++i) { EXPECT_TRUE(multiply_unless_closed()); });
      EXPECT_THAT(belay_context_destroy(doomed.context), Succeeds());
    });
  }
}

constexpr int kExitStatus = 42;

belay_context context_for_exit_handler;

void multiply_once(belay_context context) {
  const belay_stream stream = new_stream(context);
  const belay_view twos = upload(stream, BELAY_F32, Matrix(64, 64, 2.0));
  const belay_view product = multiply(stream, twos, twos);
  if (download(product)(63, 63) != 256) {
    std::abort();
  }
  destroy(twos);
  destroy(product);
  check(belay_stream_destroy(stream));
}

// NVIDIA's libraries shut themselves down at exit, after which a GPU's calls may fail. They must not crash or hang.
[[noreturn]] void exit_in_the_midst_of_work(belay_context context, belay_stream stream) {
  const belay_span span = new_buffer(stream, BELAY_U8, 1 << 20);
  multiply_once(context);

  context_for_exit_handler = context;
  if (std::atexit([] { multiply_once(context_for_exit_handler); }) != 0) {
    std::abort();
  }

  static std::atomic<int> calls = 0;
  std::thread([=] {
    for (;; ++calls) {
      belay_error_destroy(belay_buffer_copy(stream, span, span));
      belay_error_destroy(belay_stream_wait(stream));
    }
  }).detach();
  while (calls < 3) {
    std::this_thread::yield();
  }
  std::exit(kExitStatus);  // NOLINT(concurrency-mt-unsafe): exiting under a running thread is the point
}

TEST_P(ExitTest, KeepsItsStatusWithOpenHandlesABusyThreadAndAHandlerThatComputes) {
  EXPECT_EXIT(exit_in_the_midst_of_work(context, stream), testing::ExitedWithCode(kExitStatus), "");
}

}  // namespace
}  // namespace belay::test
