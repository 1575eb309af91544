/* Contexts: one device, with the memory, streams and threads that Belay holds on it. */
#ifndef BELAY_CONTEXT_H
#define BELAY_CONTEXT_H

#include "belay/device.h"
#include "belay/error.h"

BELAY_BEGIN_DECLS

typedef struct belay_context {
  uint64_t id;
} belay_context;

/* Returns true if this thread's current call to Belay should stop. It must not call Belay. */
typedef bool (*belay_interrupt_check)(void* user);

/* Writes the call site of this thread's current call, such as "main.c:42", into `text` as snprintf would. It must not
 * call Belay. */
typedef void (*belay_call_site_fn)(void* user, char* text, uint64_t capacity);

typedef struct belay_context_options {
  uint64_t size;
  /* The most memory that live objects and temporaries may take. 0 means all of a GPU's memory, or three quarters of the
   * host's. */
  uint64_t memory_limit_bytes;
  /* The most threads that share one call's host work; 0 means as many as the process may use. */
  uint64_t cpu_threads;
  /* May be NULL. A long computation on the host polls this about every 50 ms, on the calling thread, and fails with
   * BELAY_ERROR_INTERRUPTED if it returns true. Transfers, saves and loads are never interrupted. Once a context on a
   * GPU has run a module with a time limit, every long wait polls it too, in order to stop that module's launches. */
  belay_interrupt_check interrupt_check;
  void* interrupt_user;
  /* May be NULL. Called at each allocation, so that an out-of-memory error can name the call sites that hold the
   * memory. */
  belay_call_site_fn allocation_site;
  void* allocation_site_user;
} belay_context_options;
#define BELAY_CONTEXT_OPTIONS_INIT {sizeof(belay_context_options), 0, 0, NULL, NULL, NULL, NULL}

typedef struct belay_memory_stats {
  uint64_t size;
  uint64_t used_bytes;      /* device memory of live objects and temporaries */
  uint64_t peak_used_bytes; /* the peak of used_bytes */
  uint64_t pooled_bytes;    /* device memory that was freed and is kept for reuse */
  uint64_t staging_bytes;   /* page-locked host memory for transfers */
  uint64_t limit_bytes;     /* the limit on used_bytes */
  uint64_t allocations;     /* how many allocations make up used_bytes */
} belay_memory_stats;
#define BELAY_MEMORY_STATS_INIT {sizeof(belay_memory_stats), 0, 0, 0, 0, 0, 0}

/* `device` is an id as for belay_device_find. `options` may be NULL. */
BELAY_FALLIBLE belay_error* belay_context_create(const char* device, const belay_context_options* options,
                                                 belay_context* context);

/* Also destroys every handle of the context. Waits for the work that it has queued so far. A long computation on the
 * host that is in progress fails with BELAY_ERROR_HANDLE. Succeeds on a lost device, and in a forked child. */
BELAY_API belay_error* belay_context_destroy(belay_context context);

BELAY_FALLIBLE belay_error* belay_context_get_device(belay_context context, belay_device_info* info);
BELAY_FALLIBLE belay_error* belay_context_get_memory_stats(belay_context context, belay_memory_stats* stats);

/* Asks the device whether it still works, without waiting for queued work: returns NULL if it does, or else an error
 * with the reason. */
BELAY_FALLIBLE belay_error* belay_context_check_health(belay_context context);

/* Waits for the work queued so far on all streams. Reports a kernel's fault as belay_stream_wait does. */
BELAY_FALLIBLE belay_error* belay_context_wait(belay_context context);

/* Gives pooled and idle staging memory back to the system, after the work that last used it. */
BELAY_FALLIBLE belay_error* belay_context_trim(belay_context context);

BELAY_END_DECLS

#endif
