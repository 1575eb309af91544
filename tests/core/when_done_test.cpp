#include <chrono>
#include <future>
#include <set>
#include <string_view>
#include <thread>
#include <vector>

#include "support/arrays.h"
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/dlpack.h"
#include "support/done.h"

namespace belay::test {
namespace {

class WhenDoneFixture : public DeviceTest {
 public:
  // Faults if the index is not 0.
  void poke(belay_stream on, int32_t index) {
    constexpr std::string_view kSource = "__global__ void poke(float* values, int index) { values[index] = 1; }";
    if (kernel.module.id == 0) {
      belay_module module{};
      check(belay_module_create(on, BELAY_CODE_CUDA, kSource.data(), kSource.size(), nullptr, &module));
      check(belay_module_find_kernel(module, "poke", &kernel));
    }
    const belay_grid grid = BELAY_GRID_INIT;
    const belay_argument arguments[] = {belay_argument_view(new_matrix(on, BELAY_F32, 1, 1)),
                                        belay_argument_integer(index)};
    check(belay_launch(on, kernel, &grid, arguments, std::size(arguments)));
  }

  belay_kernel kernel{};
};

BELAY_DEVICE_SUITE(WhenDoneThreadTest, WhenDoneFixture);

TEST_P(WhenDoneThreadTest, ComesAfterTheWorkSoFarAndMayCallBelay) {
  const belay_view matrix = new_matrix(stream, BELAY_F32, 1, 2);
  check(belay_matrix_fill(stream, matrix, 3));
  belay_event event{};
  check(belay_event_record(stream, &event));
  bool is_done = false;
  Matrix seen(0, 0, 0);
  const auto look = [&] {
    check(belay_event_is_done(event, &is_done));
    seen = download(matrix);
  };
  EXPECT_THAT(when_done(stream, look).get(), Succeeds());
  EXPECT_TRUE(is_done);
  EXPECT_THAT(seen, Equals(row_of({3, 3})));
}

TEST_P(WhenDoneThreadTest, OneThreadServesEveryWait) {
  std::set<std::thread::id> threads;
  run_on_threads(4, [&](size_t) {
    const belay_stream own = new_stream(context);
    std::vector<std::future<belay_error*>> futures(200);
    for (std::future<belay_error*>& future : futures) {
      future = when_done(own, [&] { threads.insert(std::this_thread::get_id()); });
    }
    for (std::future<belay_error*>& future : futures) {
      EXPECT_THAT(future.get(), Succeeds());
    }
  });
  EXPECT_EQ(threads.size(), 1U);
}

TEST_P(WhenDoneThreadTest, EachFaultGoesToTheFirstWaitThatIsMadeAfterItsLaunch) {
  // All the work has finished, and other waits have come and gone, before any of the callbacks looks for a fault.
  std::promise<void> go;
  auto held = when_done(stream, [&] { go.get_future().wait(); });
  std::vector<std::future<belay_error*>> futures;
  for (const int32_t index : {0, 11, 0, 22}) {
    poke(stream, index);
    futures.push_back(when_done(stream));
  }
  poke(stream, 33);
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, "33"));
  EXPECT_THAT(belay_context_wait(context), Succeeds());
  check(belay_stream_destroy(stream));
  go.set_value();
  EXPECT_THAT(held.get(), Succeeds());
  EXPECT_THAT(futures[0].get(), Succeeds());
  EXPECT_THAT(futures[1].get(), FailsWith(BELAY_ERROR_KERNEL_FAULT, "11"));
  EXPECT_THAT(futures[2].get(), Succeeds());
  EXPECT_THAT(futures[3].get(), FailsWith(BELAY_ERROR_KERNEL_FAULT, "22"));
}

TEST_P(WhenDoneThreadTest, NoFaultIsLostHoweverManyCallbacksAreWaiting) {
  std::promise<void> go;
  auto held = when_done(stream, [&] { go.get_future().wait(); });
  std::vector<std::future<belay_error*>> futures(2500);
  for (std::future<belay_error*>& future : futures) {
    poke(stream, 1);
    future = when_done(stream);
  }
  go.set_value();
  EXPECT_THAT(held.get(), Succeeds());
  for (std::future<belay_error*>& future : futures) {
    ASSERT_THAT(future.get(), FailsWith(BELAY_ERROR_KERNEL_FAULT));
  }
}

TEST_P(WhenDoneThreadTest, ClosingTheContextMakesTheCallsThatRemainThoughALoanKeepsIt) {
  const OpenContext own = open_context();
  DLManagedTensorVersioned* loan = nullptr;
  check(belay_matrix_lend(own.stream, new_matrix(own.stream, BELAY_F32, 1, 1), nullptr, &loan));
  poke(own.stream, 5);
  auto future = when_done(own.stream, [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  check(belay_context_destroy(own.context));
  ASSERT_EQ(future.wait_for(std::chrono::seconds(0)), std::future_status::ready);
  EXPECT_THAT(future.get(), FailsWith(BELAY_ERROR_KERNEL_FAULT, "poke"));
  loan->deleter(loan);
}

TEST_P(WhenDoneThreadTest, ACallbackMayCloseTheContext) {
  const OpenContext own = open_context();
  std::promise<void> go;
  bool has_closed = false;
  auto closing = when_done(own.stream, [&] {
    go.get_future().wait();
    check(belay_context_destroy(own.context));
    has_closed = true;
  });
  auto later = when_done(own.stream, [&] { EXPECT_TRUE(has_closed) << "it was called within the first"; });
  go.set_value();
  EXPECT_THAT(closing.get(), Succeeds());
  EXPECT_THAT(later.get(), Succeeds());
}

}  // namespace
}  // namespace belay::test
