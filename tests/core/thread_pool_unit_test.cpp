#include "core/thread_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/concurrency.h"

namespace belay::test {
namespace {

constexpr size_t kThreads = 4;

// Plain integers, so that a thread sanitizer also checks that the tasks happen before the loop returns.
using Visits = std::vector<int>;

void expect_each_index_once(ThreadPool& pool, size_t count) {
  Visits visits(count);
  pool.for_each(count, [&](size_t index) { ++visits.at(index); });
  EXPECT_EQ(visits, Visits(count, 1));
}

TEST(ThreadPoolTest, RunsEachTaskOnce) {
  for (const size_t threads : {size_t{1}, kThreads}) {
    ThreadPool pool(threads);
    for (const size_t count : {0U, 1U, 2U, 5U, 10'000U}) {
      expect_each_index_once(pool, count);
    }
  }
}

TEST(ThreadPoolTest, PiecesCoverTheRangeAndOnlyTheLastIsShort) {
  constexpr size_t kGrain = 8;
  ThreadPool pool(kThreads);
  for (const size_t count : {0U, 1U, 7U, 8U, 9U, 100U}) {
    Visits visits(count);
    pool.for_each_piece(count, kGrain, [&](size_t first, size_t size) {
      EXPECT_EQ(size, std::min(kGrain, count - first));
      for (size_t index = first; index < first + size; ++index) {
        ++visits.at(index);
      }
    });
    EXPECT_EQ(visits, Visits(count, 1));
  }
}

TEST(ThreadPoolTest, UsesAllItsThreadsAtOnceAndNoMore) {
  ThreadPool pool(kThreads);
  std::latch all_running(kThreads);
  std::vector<std::thread::id> runners(1000);
  pool.for_each(runners.size(), [&](size_t index) {
    runners[index] = std::this_thread::get_id();
    if (index < kThreads) {
      all_running.arrive_and_wait();
    }
  });
  const std::set distinct(runners.begin(), runners.end());
  EXPECT_EQ(distinct.size(), kThreads);
  EXPECT_TRUE(distinct.contains(std::this_thread::get_id()));
}

TEST(ThreadPoolTest, LoopsNest) {
  ThreadPool pool(kThreads);
  std::atomic<int> innermost = 0;
  pool.for_each(10,
                [&](size_t) { pool.for_each(10, [&](size_t) { pool.for_each(10, [&](size_t) { ++innermost; }); }); });
  EXPECT_EQ(innermost, 1000);
}

TEST(ThreadPoolTest, ManyThreadsRunLoopsAtOnce) {
  ThreadPool pool(kThreads);
  run_on_threads(16, [&](size_t thread) {
    for (size_t turn = 0; turn < 200; ++turn) {
      expect_each_index_once(pool, thread + turn);
    }
  });
}

TEST(ThreadPoolTest, ALoopFinishesWhileAnotherHoldsEveryHelper) {
  ThreadPool pool(kThreads);
  std::latch all_held(kThreads);
  std::latch released(1);
  const std::jthread hog([&] {
    pool.for_each(kThreads, [&](size_t) {
      all_held.count_down();
      released.wait();
    });
  });
  all_held.wait();
  expect_each_index_once(pool, 100);
  released.count_down();
}

TEST(ThreadPoolTest, AHelpersExceptionReachesTheCaller) {
  ThreadPool pool(2);
  const std::thread::id caller = std::this_thread::get_id();
  std::latch both_running(2);
  const auto task = [&](size_t) {
    both_running.arrive_and_wait();
    if (std::this_thread::get_id() != caller) {
      throw std::range_error("from the helper");
    }
  };
  EXPECT_THROW(pool.for_each(2, task), std::range_error);
  expect_each_index_once(pool, 100);
}

TEST(ThreadPoolTest, AnExceptionStopsTheLoopButWaitsForTheTasksThatAreRunning) {
  ThreadPool pool(kThreads);
  const std::thread::id caller = std::this_thread::get_id();
  std::latch all_running(kThreads);
  std::atomic<size_t> ended = 0;
  const auto task = [&](size_t index) {
    if (index < kThreads) {
      all_running.arrive_and_wait();
    }
    if (std::this_thread::get_id() != caller) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));  // so that a caller which did not wait would show
    }
    ++ended;
    throw std::range_error("from every task");
  };
  EXPECT_THROW(pool.for_each(1000, task), std::range_error);
  EXPECT_EQ(ended, kThreads);
}

// The loop is too long ever to end by itself.
TEST(ThreadPoolTest, OneExceptionStopsTheOtherThreadsToo) {
  ThreadPool pool(kThreads);
  const auto task = [](size_t index) {
    if (index == 1000) {
      throw std::range_error("from one task");
    }
  };
  EXPECT_THROW(pool.for_each(SIZE_MAX / 2, task), std::range_error);
}

}  // namespace
}  // namespace belay::test
