// Streams: queues of work. Context::new_stream makes one.
#ifndef BELAY_STREAM_HPP
#define BELAY_STREAM_HPP

#include <exception>
#include <future>
#include <memory>

#include "belay/owner.hpp"
#include "belay/stream.h"

namespace belay::inline v1 {

class Stream : public Owner<belay_stream, belay_stream_destroy> {
 public:
  using Owner::Owner;

  Stream share() const { return detail::make<Stream>(belay_stream_share, raw()); }

  void wait() const { check(belay_stream_wait(raw())); }

  // As wait(), but returns at once, and reports to the future instead.
  std::future<void> when_done() const {
    auto promise = std::make_unique<std::promise<void>>();
    std::future<void> future = promise->get_future();
    check(belay_stream_when_done(raw(), fulfil, promise.get()));
    static_cast<void>(promise.release());  // NOLINT(bugprone-unused-return-value): the callback has it now
    return future;
  }

 private:
  static void fulfil(void* user, belay_error* error) {
    const std::unique_ptr<std::promise<void>> promise(static_cast<std::promise<void>*>(user));
    try {
      check(error);
      promise->set_value();
    } catch (...) {
      promise->set_exception(std::current_exception());
    }
  }
};

}  // namespace belay::inline v1

#endif
