/* Launching your own kernels, with every argument checked against the signature.
 *
 * A checked kernel that makes a bad access is stopped before the access happens, and the context stays usable. All that
 * the launch could write, and all that is computed from that, is then poisoned until it is overwritten: reading it
 * fails with BELAY_ERROR_KERNEL_FAULT, and so does the next wait for the stream.
 */
#ifndef BELAY_LAUNCH_H
#define BELAY_LAUNCH_H

#include "belay/buffer.h"
#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/module.h"
#include "belay/stream.h"
#include "belay/string_set.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_argument_kind;
enum {
  BELAY_ARGUMENT_NULL = 1,    /* a null pointer */
  BELAY_ARGUMENT_INTEGER = 2, /* for an integer, bool or enum of any width that can hold it */
  BELAY_ARGUMENT_F32 = 3,
  BELAY_ARGUMENT_F64 = 4,
  BELAY_ARGUMENT_SPAN = 5,    /* for a pointer to elements of the same kind and width, to void or to a struct */
  BELAY_ARGUMENT_VIEW = 6,    /* likewise; it must be contiguous row by row */
  BELAY_ARGUMENT_STRINGS = 7, /* for a belay_strings, from the header <belay/strings.cuh> that every module has */
  BELAY_ARGUMENT_SCRATCH = 8, /* for any pointer: zeroed memory that lives for the launch */
  BELAY_ARGUMENT_TABLE = 9,   /* for a T**: the members, which are spans, views, scratch or null */
  BELAY_ARGUMENT_STRUCT = 10  /* by value: exactly its bytes, with each member's address stored at its `offset` */
};

enum {
  BELAY_ARGUMENT_FLAG_READ_ONLY = 1, /* as for a const pointer: ordered as a read, and a write is a fault */
  BELAY_ARGUMENT_FLAG_UNSIGNED = 2   /* the integer's bits are those of a uint64_t */
};

/* Make one with the functions below; then set flags or an offset if need be. */
typedef struct belay_argument {
  belay_argument_kind kind;
  uint32_t flags;
  uint64_t offset; /* of a struct's member, in bytes; else 0 */
  union {
    int64_t integer;
    float f32;
    double f64;
    belay_span span;
    belay_view view;
    belay_string_set strings;
    uint64_t scratch_bytes;
    struct {
      const struct belay_argument* members;
      uint64_t member_count;
      const void* data;
      uint64_t bytes;
    } compound;
  } value;
} belay_argument;

BELAY_API belay_argument belay_argument_null(void);
BELAY_API belay_argument belay_argument_integer(int64_t value);
BELAY_API belay_argument belay_argument_f32(float value);
BELAY_API belay_argument belay_argument_f64(double value);
BELAY_API belay_argument belay_argument_span(belay_span span);
BELAY_API belay_argument belay_argument_view(belay_view view);
BELAY_API belay_argument belay_argument_strings(belay_string_set strings);
BELAY_API belay_argument belay_argument_scratch(uint64_t bytes);
BELAY_API belay_argument belay_argument_table(const belay_argument* members, uint64_t member_count);
BELAY_API belay_argument belay_argument_struct(const void* data, uint64_t bytes, const belay_argument* members,
                                               uint64_t member_count);

enum {
  BELAY_GRID_COVERING = 1,   /* `blocks` counts threads, which are rounded up to whole blocks; a `threads` of all 0 lets
                                Belay choose */
  BELAY_GRID_COOPERATIVE = 2 /* all blocks run at once, as a grid-wide sync needs */
};

/* Extents are x, y, z. A grid with no blocks launches nothing. */
typedef struct belay_grid {
  uint64_t size;
  uint64_t blocks[3];
  uint64_t threads[3];   /* in a block */
  uint64_t shared_bytes; /* dynamic shared memory for each block */
  uint64_t flags;
} belay_grid;
#define BELAY_GRID_INIT {sizeof(belay_grid), {1, 1, 1}, {1, 1, 1}, 0, 0}

/* At least `count` threads along x, in blocks of Belay's choosing. */
#define BELAY_GRID_INIT_COVERING(count) {sizeof(belay_grid), {(count), 1, 1}, {0, 0, 0}, 0, BELAY_GRID_COVERING}

/* The CPU interprets the kernel's PTX, and fails with BELAY_ERROR_UNAVAILABLE if the kernel uses something that only a
 * GPU can run. `arguments` may be NULL when `argument_count` is 0. */
BELAY_FALLIBLE belay_error* belay_launch(belay_stream stream, belay_kernel kernel, const belay_grid* grid,
                                         const belay_argument* arguments, uint64_t argument_count);

BELAY_END_DECLS

#endif
