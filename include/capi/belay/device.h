/* Devices: the GPUs and the CPU of this host, and the reason why any is unusable. */
#ifndef BELAY_DEVICE_H
#define BELAY_DEVICE_H

#include "belay/error.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_device_kind;
enum { BELAY_DEVICE_CPU = 1, BELAY_DEVICE_CUDA = 2 };

/* The strings are UTF-8, never NULL and never freed. */
typedef struct belay_device_info {
  uint64_t size;
  const char* id;      /* "cuda:N" or "cpu" */
  const char* name;    /* the make and model */
  const char* details; /* the versions, or the instruction set, that it runs with */
  const char* reason;  /* why it is unusable and what to do, or why "best" chose it; else "" */
  uint64_t memory_bytes;
  uint64_t processors; /* a GPU's multiprocessors, or the CPU's hardware threads that this process may use */
  belay_device_kind kind;
  bool usable;
} belay_device_info;
#define BELAY_DEVICE_INFO_INIT {sizeof(belay_device_info), "", "", "", "", 0, 0, 0, false}

/* The list holds the GPUs, then the CPU, and is fixed at its first use. When no GPU is found it starts with an
 * unusable "cuda:0" whose reason says what is missing. */
BELAY_FALLIBLE belay_error* belay_device_get_count(uint64_t* count);
BELAY_FALLIBLE belay_error* belay_device_get(uint64_t index, belay_device_info* info);

/* Looks up "cpu", "cuda:N", "cuda" (the same as "cuda:0") or "best": the usable GPU with the most multiprocessors,
 * else the CPU. Finding "cpu" does not load the GPU's driver. */
BELAY_FALLIBLE belay_error* belay_device_find(const char* id, belay_device_info* info);

BELAY_END_DECLS

#endif
