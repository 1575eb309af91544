/* Events: points in the queued work, for waiting and timing. Correct results never need one. */
#ifndef BELAY_EVENT_H
#define BELAY_EVENT_H

#include "belay/context.h"
#include "belay/error.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef struct belay_event {
  uint64_t id;
} belay_event;

/* An event that is done when the work queued so far on the stream has finished. */
BELAY_FALLIBLE belay_error* belay_event_record(belay_stream stream, belay_event* event);

/* An event that is done when the work queued so far on all streams has finished. To time work that spans streams,
 * record one, wait for it, queue the work and record another. */
BELAY_FALLIBLE belay_error* belay_event_record_all(belay_context context, belay_event* event);

BELAY_API belay_error* belay_event_destroy(belay_event event);

BELAY_FALLIBLE belay_error* belay_event_is_done(belay_event event, bool* done);
BELAY_FALLIBLE belay_error* belay_event_wait(belay_event event);

/* Work that is queued on the stream after this call does not start until the event is done. */
BELAY_FALLIBLE belay_error* belay_stream_run_after(belay_stream stream, belay_event event);

/* Waits for both events. The result is negative if `end` came first. */
BELAY_FALLIBLE belay_error* belay_event_get_elapsed(belay_event start, belay_event end, int64_t* nanoseconds);

BELAY_END_DECLS

#endif
