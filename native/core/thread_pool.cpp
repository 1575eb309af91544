#include "core/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <exception>

#include "base/error.h"
#include "core/interruption.h"
#include "core/profiling/spans.h"
#include "system/system.h"

namespace belay {

struct ThreadPool::Loop {
  size_t count;
  FunctionRef<void(size_t)> task;
  Interruption* call = Interruption::current();
  const char* call_name = profiling::CallSpan::current_name();
  std::atomic<size_t> next = 0;

  // Guarded by the pool's lock.
  size_t helpers = 0;
  std::exception_ptr failure = nullptr;
};

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  loop_added_.notify_all();
  for (std::thread& helper : helpers_) {
    helper.join();
  }
}

void ThreadPool::for_each(size_t count, FunctionRef<void(size_t)> task) {
  if (count <= 1 || threads_ == 1) {
    for (size_t index = 0; index < count; ++index) {
      Interruption::check();
      task(index);
    }
    return;
  }

  Loop loop{count, task};
  const size_t wanted = std::min(count, threads_) - 1;
  {
    const std::lock_guard lock(mutex_);
    start_helpers(wanted);
    ignoring_failure([&] { loops_.push_back(&loop); });  // else the caller works alone
  }
  for (size_t woken = 0; woken < wanted; ++woken) {
    loop_added_.notify_one();
  }
  run(loop);

  std::unique_lock lock(mutex_);
  std::erase(loops_, &loop);
  while (!helper_left_.wait_for(lock, Interruption::kPeriod, [&] { return loop.helpers == 0; })) {
    lock.unlock();
    Interruption::poll();
    lock.lock();
  }
  if (loop.failure) {
    std::rethrow_exception(loop.failure);
  }
}

void ThreadPool::for_each_piece(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> task) {
  for_each(divide_up(count, grain), [&](size_t piece) { task(piece * grain, std::min(grain, count - piece * grain)); });
}

// If the system refuses a thread, the loop runs on fewer.
void ThreadPool::start_helpers(size_t wanted) {
  ignoring_failure([&] {
    while (helpers_.size() < wanted) {
      helpers_.emplace_back([this] { help(); });
    }
  });
}

void ThreadPool::help() {
  system::name_this_thread("belay-worker");
  std::unique_lock lock(mutex_);
  while (true) {
    loop_added_.wait(lock, [&] { return stopping_ || !loops_.empty(); });
    if (stopping_) {
      return;
    }
    Loop& loop = **std::ranges::min_element(loops_, {}, &Loop::helpers);
    ++loop.helpers;
    lock.unlock();
    {
      const Interruption::Redirect for_caller(loop.call);
      const profiling::CallSpan::Helper helper(loop.call_name);
      run(loop);
    }
    lock.lock();
    std::erase(loops_, &loop);
    if (--loop.helpers == 0) {
      helper_left_.notify_all();
    }
  }
}

void ThreadPool::run(Loop& loop) {
  try {
    for (size_t index = loop.next++; index < loop.count; index = loop.next++) {
      Interruption::check();
      loop.task(index);
    }
  } catch (...) {
    loop.next = loop.count;
    const std::lock_guard lock(mutex_);
    if (!loop.failure) {
      loop.failure = std::current_exception();
    }
  }
}

}  // namespace belay
