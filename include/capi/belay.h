/* Belay: safe GPU computing, with a CPU back end for hosts that have no GPU.
 *
 * These rules hold for every function; the other headers state only what is particular to their own functions.
 *
 * Errors     A fallible function returns NULL, or an error that the caller destroys. On failure it has not written
 *            its outputs, and the context stays usable unless the code is BELAY_ERROR_DEVICE_LOST.
 * Handles    Objects are named by 64-bit handles, checked on every use. Destroying one invalidates it at once;
 *            calls in progress and queued work still finish. Destroying the all-zero handle does nothing.
 * Pointers   Pointers are borrowed for the duration of the call and may not be NULL unless their comment says so.
 * Arguments  The stream comes first, then the target, the inputs, the options, and last any new result.
 * Structs    A struct with a `size` member may gain members at its end. Start it from its BELAY_..._INIT macro.
 *            An older library accepts a newer struct as long as the members that it lacks are 0.
 * Threads    Any function may be called on any object from any thread.
 * Ordering   A function that takes a stream may return before its work is done, yet every result is as if the calls
 *            had run in the order they were made, on whichever streams.
 */
#ifndef BELAY_H
#define BELAY_H

#include "belay/base.h"
#include "belay/buffer.h"
#include "belay/context.h"
#include "belay/device.h"
#include "belay/error.h"
#include "belay/event.h"
#include "belay/evolution.h"
#include "belay/exchange.h"
#include "belay/expression.h"
#include "belay/fill.h"
#include "belay/indexing.h"
#include "belay/join.h"
#include "belay/launch.h"
#include "belay/match.h"
#include "belay/matmul.h"
#include "belay/matrix.h"
#include "belay/matrix_file.h"
#include "belay/mlp.h"
#include "belay/module.h"
#include "belay/mutation.h"
#include "belay/network.h"
#include "belay/ordering.h"
#include "belay/population.h"
#include "belay/profile.h"
#include "belay/rearrange.h"
#include "belay/recording.h"
#include "belay/records.h"
#include "belay/reduction.h"
#include "belay/search_index.h"
#include "belay/similarity.h"
#include "belay/solvers.h"
#include "belay/sparse.h"
#include "belay/stream.h"
#include "belay/string_set.h"
#include "belay/transfer.h"
#include "belay/vectors.h"

#endif
