// belay_stream_when_done as a future.
#pragma once

#include <belay.h>

#include <functional>
#include <future>
#include <utility>

#include "support/errors.h"

namespace belay::test {

// The future gives the callback's error, once `in_callback` has run there.
inline std::future<belay_error*> when_done(belay_stream stream, std::function<void()> in_callback = [] {}) {
  struct Waiter {
    std::function<void()> in_callback;
    std::promise<belay_error*> promise;
  };
  auto* const waiter = new Waiter{std::move(in_callback), {}};
  std::future<belay_error*> future = waiter->promise.get_future();
  const auto done = [](void* user, belay_error* error) {
    auto* const own = static_cast<Waiter*>(user);
    own->in_callback();
    own->promise.set_value(error);
    delete own;
  };
  check(belay_stream_when_done(stream, done, waiter));
  return future;
}

}  // namespace belay::test
