/* Modules: your own CUDA kernels, compiled or loaded. They need NVRTC and nvJitLink, but no GPU: the CPU interprets
 * their PTX. All strings are UTF-8 and end in NUL.
 */
#ifndef BELAY_MODULE_H
#define BELAY_MODULE_H

#include "belay/context.h"
#include "belay/error.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_module {
  uint64_t id;
} belay_module;

typedef int32_t belay_code_format;
enum {
  BELAY_CODE_CUDA = 1,    /* CUDA C++ source */
  BELAY_CODE_COMPILED = 2 /* PTX, a cubin or a fatbin, detected from the bytes */
};

typedef int32_t belay_checks;
enum {
  BELAY_CHECKS_REQUIRED = 0,       /* a kernel that cannot be checked in full is not launched */
  BELAY_CHECKS_WHERE_POSSIBLE = 1, /* such a kernel is launched, with whatever checks are possible */
  BELAY_CHECKS_OFF = 2             /* full speed; a bad access can then corrupt memory or lose the device */
};

enum {
  /* Data races and reads of uninitialised memory are faults too. Only for the CPU. */
  BELAY_MODULE_FLAG_RACE_CHECKS = 1
};

/* The text that `#include "name"` gives. */
typedef struct belay_header {
  const char* name;
  const char* text;
} belay_header;

/* The lists are for CUDA source only. Each may be NULL when its count is 0. */
typedef struct belay_module_options {
  uint64_t size;
  const char* name;                    /* for messages; may be NULL */
  const char* const* compiler_options; /* NVRTC's, such as "--use_fast_math" */
  uint64_t compiler_option_count;
  const char* const* defines; /* "NAME" or "NAME=VALUE" */
  uint64_t define_count;
  const belay_header* headers;
  uint64_t header_count;
  const char* const* include_folders;
  uint64_t include_folder_count;
  const char* const* instances; /* of kernel templates, such as "reduce<float, 256>" */
  uint64_t instance_count;
  belay_checks checks;
  uint32_t reserved; /* 0 */
  uint64_t flags;    /* BELAY_MODULE_FLAG_... */
  /* If not 0, a launch that has run for this long stops with a fault that says where it was. So does a launch whose
   * waiting thread is interrupted. A time limit needs bounds checks, and makes loops a little slower. */
  uint64_t time_limit_nanoseconds;
} belay_module_options;
#define BELAY_MODULE_OPTIONS_INIT \
  {sizeof(belay_module_options), NULL, NULL, 0, NULL, 0, NULL, 0, NULL, 0, NULL, 0, BELAY_CHECKS_REQUIRED, 0, 0, 0}

/* `code` need not end in NUL. `options` may be NULL. See belay_error_get_diagnostic for code that does not compile. */
BELAY_FALLIBLE belay_error* belay_module_create(belay_stream stream, belay_code_format format, const void* code,
                                                uint64_t bytes, const belay_module_options* options,
                                                belay_module* module);

/* A second handle to the same kernels and variables, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_module_share(belay_module module, belay_module* shared);

/* Destroying the last handle waits for the module's queued launches. */
BELAY_API belay_error* belay_module_destroy(belay_module module);

/* The compiler's warnings. Like snprintf, this writes at most `capacity` bytes with a NUL at their end, and gives the
 * length of the whole text. `text` may be NULL when `capacity` is 0. */
BELAY_FALLIBLE belay_error* belay_module_get_log(belay_module module, char* text, uint64_t capacity, uint64_t* length);

/* A __constant__ or __device__ variable, by its source name. The host array must have exactly the variable's size and,
 * unless the variable is a struct, elements of the same kind and width. Writes and reads are ordered with the module's
 * launches like any other memory. */
BELAY_FALLIBLE belay_error* belay_module_write(belay_stream stream, belay_module module, const char* variable,
                                               belay_source source);
BELAY_FALLIBLE belay_error* belay_module_read(belay_module module, const char* variable, belay_sink sink);

/* A plain value with nothing to destroy. A module's kernels are numbered from 0, in the order of their names. */
typedef struct belay_kernel {
  belay_module module;
  uint64_t index;
} belay_kernel;

BELAY_FALLIBLE belay_error* belay_module_get_kernel_count(belay_module module, uint64_t* count);

/* `name` is as in the source, with as many namespaces as make it unique: "physics::step<float, 4>", or for an overload
 * "scale(float*, int)". If none matches, the error lists the kernels that exist. */
BELAY_FALLIBLE belay_error* belay_module_find_kernel(belay_module module, const char* name, belay_kernel* kernel);

/* How much is known of a kernel's parameters, and so how well its arguments are checked. */
typedef int32_t belay_signature_origin;
enum {
  BELAY_SIGNATURE_FROM_COMPILER = 1,     /* everything */
  BELAY_SIGNATURE_FROM_MANGLED_NAME = 2, /* types, but no names */
  BELAY_SIGNATURE_FROM_SIZES = 3         /* sizes, and from PTX whether a parameter is floating-point */
};

typedef struct belay_kernel_info {
  uint64_t size;
  uint64_t parameters;
  uint64_t checked_accesses; /* the number of accesses in its code that are checked */
  uint64_t gaps;             /* the number of reasons why it is not checked in full, or the CPU cannot run it */
  belay_signature_origin signature_origin;
  uint32_t reserved;
  uint64_t lookups;         /* of the checked accesses, those that may need the slow lookup on a GPU */
  uint64_t proved_launches; /* GPU launches so far whose regular accesses were proved in bounds and ran unchecked */
} belay_kernel_info;
#define BELAY_KERNEL_INFO_INIT {sizeof(belay_kernel_info), 0, 0, 0, 0, 0, 0, 0}

BELAY_FALLIBLE belay_error* belay_kernel_get_info(belay_kernel kernel, belay_kernel_info* info);

typedef int32_t belay_kernel_text;
enum {
  BELAY_KERNEL_NAME = 1,      /* "scale" */
  BELAY_KERNEL_SIGNATURE = 2, /* "scale(float* v, float k, int n)" */
  BELAY_KERNEL_GAPS = 3,      /* one per line */
  BELAY_KERNEL_LOOKUPS = 4    /* the location of each, one per line */
};

/* As belay_module_get_log. */
BELAY_FALLIBLE belay_error* belay_kernel_get_text(belay_kernel kernel, belay_kernel_text which, char* text,
                                                  uint64_t capacity, uint64_t* length);

/* The size of the heap for malloc in kernels. It belongs to the whole process, and is fixed from the device's first
 * launch of a kernel that allocates. */
BELAY_FALLIBLE belay_error* belay_context_set_kernel_heap_bytes(belay_context context, uint64_t bytes);

/* Gives each thread of a GPU at least this much stack, for deep recursion. It belongs to the whole process, and never
 * shrinks. Every thread that the GPU can hold at once takes that much memory. The CPU's stacks grow by themselves. */
BELAY_FALLIBLE belay_error* belay_context_reserve_kernel_stack_bytes(belay_context context, uint64_t bytes);

BELAY_END_DECLS

#endif
