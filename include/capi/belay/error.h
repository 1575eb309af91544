/* Errors: a code for programs and a complete message for people. */
#ifndef BELAY_ERROR_H
#define BELAY_ERROR_H

#include "belay/base.h"

BELAY_BEGIN_DECLS

typedef struct belay_error belay_error;

/* Later versions may add codes. */
typedef int32_t belay_error_code;
enum {
  BELAY_ERROR_ARGUMENT = 1,      /* NULL, an unknown enumerator, a malformed string or option */
  BELAY_ERROR_SHAPE = 2,         /* shapes or element counts that do not fit each other */
  BELAY_ERROR_TYPE = 3,          /* element types that do not fit each other or the operation */
  BELAY_ERROR_INDEX = 4,         /* an index or a range outside its object */
  BELAY_ERROR_HANDLE = 5,        /* a handle that is closed, invalid or of another kind */
  BELAY_ERROR_WRONG_CONTEXT = 6, /* objects of different contexts in one call */
  BELAY_ERROR_OUT_OF_MEMORY = 7, /* the context's limit, the device's memory or the host's */
  BELAY_ERROR_LIMIT = 8,         /* a size beyond a documented limit, or one that overflows */
  BELAY_ERROR_UNAVAILABLE = 9,   /* a device, or a library that it needs, is missing or unusable */
  BELAY_ERROR_COMPILE = 10,      /* device code did not compile */
  BELAY_ERROR_CALLBACK = 11,     /* a callback of the caller's reported failure */
  BELAY_ERROR_DRIVER = 12,       /* a call to NVIDIA's libraries failed, and the device still works */
  BELAY_ERROR_DEVICE_LOST = 13,  /* the device faulted; only a new process can use it again */
  BELAY_ERROR_INTERNAL = 14,     /* a bug in Belay */
  BELAY_ERROR_KERNEL_FAULT = 15, /* a checked kernel was stopped before a bad access; see belay/launch.h */
  BELAY_ERROR_IO = 16,           /* a file could not be read or written */
  BELAY_ERROR_FORMAT = 17,       /* a file is truncated, damaged, unsupported, unrecognised or of a newer version */
  BELAY_ERROR_INTERRUPTED = 18,  /* the context's interrupt_check stopped the call */
  BELAY_ERROR_UNSOLVABLE = 19    /* a matrix is singular, indefinite or not finite; see belay/solvers.h */
};

/* 0 for NULL. */
BELAY_API belay_error_code belay_error_get_code(const belay_error* error);

/* UTF-8, valid until the error is destroyed; "" for NULL. The wording may change between versions. */
BELAY_API const char* belay_error_get_message(const belay_error* error);

/* The first error that a compiler reported. The strings are UTF-8, and valid until the error is destroyed. */
typedef struct belay_diagnostic {
  const char* file;        /* "" if the compiler named none */
  uint64_t line;           /* from 1; 0 with no file */
  const char* source_line; /* "" if it is not available */
  const char* log;         /* the compiler's whole log */
} belay_diagnostic;

/* All empty unless the code is BELAY_ERROR_COMPILE. */
BELAY_API belay_diagnostic belay_error_get_diagnostic(const belay_error* error);

/* Does nothing for NULL. */
BELAY_API void belay_error_destroy(belay_error* error);

BELAY_END_DECLS

#endif
