// Streams: queues of work. Context::new_stream makes one.
#ifndef BELAY_STREAM_HPP
#define BELAY_STREAM_HPP

#include "belay/owner.hpp"
#include "belay/stream.h"

namespace belay::inline v1 {

class Stream : public Owner<belay_stream, belay_stream_destroy> {
 public:
  using Owner::Owner;

  Stream share() const { return detail::make<Stream>(belay_stream_share, raw()); }

  void wait() const { check(belay_stream_wait(raw())); }
};

}  // namespace belay::inline v1

#endif
