/* Transfers: how the host's data is described to any function that reads or writes it.
 *
 * A source or sink names its element type and count, and both must equal the other side's. The one exception is that a
 * matrix or buffer of f16 or bf16 can also be written from f32, with rounding to nearest, and read as f32. Belay is
 * done with the host's memory when the call returns.
 *
 * If the data is not contiguous at a fixed address, as in a garbage-collected array, give a callback in place of the
 * pointer. The callback then fills or drains staging memory one chunk at a time, while other chunks cross the bus. It
 * is called for each element once. The callback must not call Belay or keep the pointer. Returning false fails the call
 * with BELAY_ERROR_CALLBACK; other chunks may have been transferred by then.
 */
#ifndef BELAY_TRANSFER_H
#define BELAY_TRANSFER_H

#include "belay/base.h"

BELAY_BEGIN_DECLS

/* The order in which a host array holds a matrix. */
typedef int32_t belay_layout;
enum { BELAY_ROW_MAJOR = 0, BELAY_COLUMN_MAJOR = 1 };

/* Both move the elements [first, first + count) of the host's array, to or from the start of `staging`. */
typedef bool (*belay_fill_fn)(void* user, uint64_t first, uint64_t count, void* staging);
typedef bool (*belay_drain_fn)(void* user, uint64_t first, uint64_t count, const void* staging);

/* Lets the callback run on several of Belay's threads at once, as it must to keep up with the bus. Without this flag
 * it runs on the calling thread alone. */
enum { BELAY_TRANSFER_CONCURRENT = 1 };

/* Host data to read. Exactly one of `data` and `fill` is set, unless `count` is 0. */
typedef struct belay_source {
  belay_type type;
  belay_layout layout;
  uint64_t count;
  uint64_t line_length; /* if not 0, checked against the length of a row (of a column, when column-major) */
  const void* data;
  belay_fill_fn fill;
  void* user;
  uint64_t flags;
} belay_source;

/* Host memory to write, described in the same way. */
typedef struct belay_sink {
  belay_type type;
  belay_layout layout;
  uint64_t count;
  uint64_t line_length;
  void* data;
  belay_drain_fn drain;
  void* user;
  uint64_t flags;
} belay_sink;

/* Describe a plain, row-major array. */
BELAY_API belay_source belay_source_of(belay_type type, const void* data, uint64_t count);
BELAY_API belay_sink belay_sink_of(belay_type type, void* data, uint64_t count);

BELAY_END_DECLS

#endif
