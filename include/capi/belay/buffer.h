/* Buffers: typed, one-dimensional arrays on the device. */
#ifndef BELAY_BUFFER_H
#define BELAY_BUFFER_H

#include "belay/error.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_buffer {
  uint64_t id;
} belay_buffer;

enum { BELAY_SPAN_SLICED = 1 };

/* A buffer or a slice of one: a plain value with nothing to destroy, checked wherever it is used. */
typedef struct belay_span {
  belay_buffer buffer;
  uint64_t flags; /* without BELAY_SPAN_SLICED it is the whole buffer */
  uint64_t first;
  uint64_t count;
} belay_span;

typedef struct belay_span_info {
  uint64_t size;
  uint64_t count;
  belay_type type;
  uint32_t reserved;
} belay_span_info;
#define BELAY_SPAN_INFO_INIT {sizeof(belay_span_info), 0, 0, 0}

/* A buffer of zeros. */
BELAY_FALLIBLE belay_error* belay_buffer_create(belay_stream stream, belay_type type, uint64_t count,
                                                belay_buffer* buffer);

/* A second handle to the same elements, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_buffer_share(belay_buffer buffer, belay_buffer* shared);
BELAY_API belay_error* belay_buffer_destroy(belay_buffer buffer);

BELAY_API belay_span belay_span_of(belay_buffer buffer);
BELAY_FALLIBLE belay_error* belay_span_slice(belay_span span, uint64_t first, uint64_t count, belay_span* slice);
BELAY_FALLIBLE belay_error* belay_span_get_info(belay_span span, belay_span_info* info);

BELAY_FALLIBLE belay_error* belay_buffer_write(belay_stream stream, belay_span target, belay_source source);

/* Waits for the work that produces the elements. It may also wait for other work that is queued on the same streams,
 * but for no other stream. */
BELAY_FALLIBLE belay_error* belay_buffer_read(belay_span source, belay_sink sink);

/* The spans have the same type and count, and may overlap. */
BELAY_FALLIBLE belay_error* belay_buffer_copy(belay_stream stream, belay_span target, belay_span source);

BELAY_END_DECLS

#endif
