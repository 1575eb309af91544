// Events: points in the queued work, for waiting and timing.
#ifndef BELAY_EVENT_HPP
#define BELAY_EVENT_HPP

#include <chrono>
#include <cstdint>

#include "belay/context.hpp"
#include "belay/event.h"
#include "belay/owner.hpp"
#include "belay/stream.hpp"

namespace belay::inline v1 {

class Event : public Owner<belay_event, belay_event_destroy> {
 public:
  using Owner::Owner;

  bool is_done() const { return detail::get<bool>(belay_event_is_done, raw()); }
  void wait() const { check(belay_event_wait(raw())); }

  // Waits for both events.
  std::chrono::nanoseconds since(const Event& start) const {
    return std::chrono::nanoseconds(detail::get<int64_t>(belay_event_get_elapsed, start.raw(), raw()));
  }
};

// An event that is done when the work queued so far has finished: on one stream, or on all streams of a context.
inline Event mark(const Stream& stream) { return detail::make<Event>(belay_event_record, stream.raw()); }
inline Event mark(const Context& context) { return detail::make<Event>(belay_event_record_all, context.raw()); }

inline void run_after(const Stream& stream, const Event& event) {
  check(belay_stream_run_after(stream.raw(), event.raw()));
}

}  // namespace belay::inline v1

#endif
