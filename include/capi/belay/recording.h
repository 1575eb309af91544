/* Recording calls once, and replaying them: on a GPU, at far less cost to the host than the calls themselves.
 *
 * A replay gives the same bits as the calls, on the contents that their operands have at the time of the replay. Values
 * that were passed from the host, such as a scalar or a grid, stay as they were recorded. A recording keeps all that it
 * uses alive.
 */
#ifndef BELAY_RECORDING_H
#define BELAY_RECORDING_H

#include "belay/context.h"
#include "belay/error.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef struct belay_recording {
  uint64_t id;
} belay_recording;

/* After n replays of a recording, a call in it that was given `seed` draws the random numbers of
 * `seed + n * BELAY_REPLAY_SEED_STEP`, modulo 2^64. */
#define BELAY_REPLAY_SEED_STEP UINT64_C(0x9E3779B97F4A7C15)

/* Gives a recorder: a stream that checks the calls made on it and keeps them, but runs nothing. A call that fails is
 * not kept. An object that a call makes holds zeros until the first replay, and each replay recomputes its contents.
 *
 * A call that needs the host, such as a write, is refused on a recorder. Until the recording ends, or the recorder is
 * destroyed, this thread's reads and waits are refused too. Both fail with BELAY_ERROR_ARGUMENT.
 *
 * Destroy the recorder with belay_stream_destroy, whether it has ended or not. */
BELAY_FALLIBLE belay_error* belay_recording_begin(belay_context context, belay_stream* recorder);

/* Gives the kept calls as a recording. The recorder then accepts no more calls. */
BELAY_FALLIBLE belay_error* belay_recording_end(belay_stream recorder, belay_recording* recording);

/* A second handle to the same recording, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_recording_share(belay_recording recording, belay_recording* shared);

/* Queued replays still run. */
BELAY_API belay_error* belay_recording_destroy(belay_recording recording);

/* Runs the recorded calls `times` times over, as one call: it is ordered by all that they read and write, and after the
 * recording's earlier replays. A kernel's fault poisons all that they write, and the stream's next wait reports it.
 * On a recorder, the replays are themselves recorded. */
BELAY_FALLIBLE belay_error* belay_replay(belay_stream stream, belay_recording recording, uint64_t times);

BELAY_END_DECLS

#endif
