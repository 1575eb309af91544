/* Profiles: where a context's time goes, on all its streams and threads. */
#ifndef BELAY_PROFILE_H
#define BELAY_PROFILE_H

#include "belay/context.h"
#include "belay/error.h"

BELAY_BEGIN_DECLS

typedef struct belay_profile {
  uint64_t id;
} belay_profile;

/* Waits for the work queued so far, which is not counted. A context can have only one profile running at a time. */
BELAY_FALLIBLE belay_error* belay_profile_begin(belay_context context, belay_profile* profile);

/* Waits for the work queued since. Only then can the profile be read. Ending it again does nothing. */
BELAY_FALLIBLE belay_error* belay_profile_end(belay_profile profile);

BELAY_API belay_error* belay_profile_destroy(belay_profile profile);

/* Later versions may add activities. */
typedef int32_t belay_activity;
enum {
  BELAY_ACTIVITY_CALL = 1,   /* a function of this API; its times and bytes include those of all that it did */
  BELAY_ACTIVITY_LAUNCH = 2, /* a kernel, a call to one of NVIDIA's libraries, a replay, or a loop on the CPU device */
  BELAY_ACTIVITY_COMPILE = 3,
  BELAY_ACTIVITY_UPLOAD = 4,
  BELAY_ACTIVITY_DOWNLOAD = 5,
  BELAY_ACTIVITY_COPY = 6, /* within the device */
  BELAY_ACTIVITY_ZERO = 7
};

/* The totals for one activity and name. Rows are sorted by activity, and within an activity the slowest comes first. */
typedef struct belay_profile_row {
  uint64_t size;
  uint64_t count;
  uint64_t host_nanoseconds;
  uint64_t device_nanoseconds;
  uint64_t bytes; /* that were transferred, copied or zeroed */
  belay_activity activity;
  uint32_t reserved;
} belay_profile_row;
#define BELAY_PROFILE_ROW_INIT {sizeof(belay_profile_row), 0, 0, 0, 0, 0, 0}

BELAY_FALLIBLE belay_error* belay_profile_get_row_count(belay_profile profile, uint64_t* count);
BELAY_FALLIBLE belay_error* belay_profile_get_row(belay_profile profile, uint64_t index, belay_profile_row* row);

/* The name of the kernel or the module, or else that of the API function without "belay_". Text is given as by
 * belay_module_get_log. */
BELAY_FALLIBLE belay_error* belay_profile_get_row_name(belay_profile profile, uint64_t index, char* text,
                                                       uint64_t capacity, uint64_t* length);

typedef int32_t belay_profile_text;
enum {
  BELAY_PROFILE_TABLE = 1, /* the rows, for people; the layout may change between versions */
  BELAY_PROFILE_TRACE = 2  /* a timeline in the Trace Event Format, a kind of JSON that Perfetto opens */
};

BELAY_FALLIBLE belay_error* belay_profile_get_text(belay_profile profile, belay_profile_text which, char* text,
                                                   uint64_t capacity, uint64_t* length);

BELAY_END_DECLS

#endif
