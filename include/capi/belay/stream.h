/* Streams: queues of work. Work on different streams may overlap wherever it does not conflict. */
#ifndef BELAY_STREAM_H
#define BELAY_STREAM_H

#include "belay/context.h"
#include "belay/error.h"

BELAY_BEGIN_DECLS

typedef struct belay_stream {
  uint64_t id;
} belay_stream;

/* This is cheap: the handle refers to the least used queue in the context's bounded pool. */
BELAY_FALLIBLE belay_error* belay_stream_create(belay_context context, belay_stream* stream);

/* A second handle to the same stream, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_stream_share(belay_stream stream, belay_stream* shared);

/* Queued work still runs, and objects made through the stream stay valid. */
BELAY_API belay_error* belay_stream_destroy(belay_stream stream);

/* Waits for the work queued so far. Reading a result needs no such call. Reports, once, the first fault of a
 * kernel launched through this stream since the last such wait. */
BELAY_FALLIBLE belay_error* belay_stream_wait(belay_stream stream);

/* `error` is NULL, or what belay_stream_wait would have returned; the callback destroys it. */
typedef void (*belay_done_fn)(void* user, belay_error* error);

/* As belay_stream_wait, but returns at once, and reports to `done` instead. Unless this call fails, `done` is called
 * exactly once. All of a context's callbacks run on one thread, so `done` should be quick. It may call Belay.
 * belay_context_destroy waits for the callbacks that remain, unless it is called from one. */
BELAY_FALLIBLE belay_error* belay_stream_when_done(belay_stream stream, belay_done_fn done, void* user);

BELAY_END_DECLS

#endif
