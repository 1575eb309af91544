/* The version, the element types, and the macros that the other headers share. On Windows, paths are UTF-8. */
#ifndef BELAY_BASE_H
#define BELAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BELAY_VERSION_MAJOR 1
#define BELAY_VERSION_MINOR 1
#define BELAY_VERSION_PATCH 0

#ifdef __cplusplus
#define BELAY_BEGIN_DECLS extern "C" {
#define BELAY_END_DECLS }
#else
#define BELAY_BEGIN_DECLS
#define BELAY_END_DECLS
#endif

/* BELAY_INSIDE is defined only for code that is linked into the library itself. */
#if defined(_WIN32) && !defined(BELAY_INSIDE)
#define BELAY_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BELAY_API __attribute__((visibility("default")))
#else
#define BELAY_API
#endif

#ifdef __GNUC__
#define BELAY_FALLIBLE BELAY_API __attribute__((warn_unused_result))
#else
#define BELAY_FALLIBLE BELAY_API
#endif

BELAY_BEGIN_DECLS

/* The type of an element. Like every enumeration here it is 32 bits wide, and unknown values are refused. */
typedef int32_t belay_type;
enum {
  BELAY_I8 = 1,
  BELAY_U8 = 2,
  BELAY_I16 = 3,
  BELAY_U16 = 4,
  BELAY_I32 = 5,
  BELAY_U32 = 6,
  BELAY_I64 = 7,
  BELAY_U64 = 8,
  BELAY_F32 = 9,
  BELAY_F64 = 10,
  BELAY_F16 = 11, /* IEEE 754's binary16. A storage type: arithmetic on it is done in f32 and rounded once */
  BELAY_BF16 = 12 /* bfloat16, the upper half of an f32. A storage type, as f16 is */
};

/* The version of the library that is loaded, as "major.minor.patch". The string is never freed. */
BELAY_API const char* belay_version(void);

BELAY_END_DECLS

#endif
