/* String sets: immutable lists of strings, normalised and laid out on the device once for any number of queries. */
#ifndef BELAY_STRING_SET_H
#define BELAY_STRING_SET_H

#include "belay/error.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_string_set {
  uint64_t id;
} belay_string_set;

typedef int32_t belay_encoding;
enum {
  BELAY_UTF8 = 1, /* must be well formed */
  BELAY_UTF16 = 2 /* in the host's byte order; an unpaired surrogate counts as a code point of its own */
};

/* NUL is an ordinary character. `data` is never NULL, even when `length` is 0. */
typedef struct belay_string {
  const void* data;
  uint64_t length; /* in code units: bytes for UTF-8, 16-bit units for UTF-16 */
} belay_string;

/* BELAY_NORMALIZE_NONE, or any of the others combined with |. The steps apply in the order in which they are listed
 * below. Tokens are then the runs between Unicode white space. */
typedef int32_t belay_normalization;
enum {
  BELAY_NORMALIZE_NONE = 0,
  /* A space goes before an upper-case letter that follows a lower-case letter or a digit, or that follows an upper-case
   * letter and precedes a lower-case one: "parseHTMLPage" becomes "parse HTML Page". A combining mark counts as part of
   * its letter. */
  BELAY_NORMALIZE_SPLIT_CAMEL_CASE = 2,
  /* Drops the diacritics of Latin, Greek and Cyrillic letters, composed or not. Other scripts keep their marks. */
  BELAY_NORMALIZE_DROP_ACCENTS = 4,
  /* Unicode's NFKC_Casefold, which also drops default-ignorable code points such as the soft hyphen; then it keeps only
   * the runs of letters, marks and numbers, joined by one space. Canonically equivalent strings become equal. */
  BELAY_NORMALIZE_WORDS = 1,

  /* Puts the tokens in the order of their code points, joined by one space, so that word order does not matter. */
  BELAY_NORMALIZE_SORT_TOKENS = 8
};

typedef struct belay_string_set_options {
  uint64_t size;
  const uint64_t* groups; /* NULL, or a key for each string: matching then compares only strings with equal keys */
  belay_normalization normalization;
  uint32_t reserved; /* 0 */
} belay_string_set_options;
#define BELAY_STRING_SET_OPTIONS_INIT {sizeof(belay_string_set_options), NULL, BELAY_NORMALIZE_NONE, 0}

/* `strings` may be NULL when `count` is 0. `options` may be NULL. */
BELAY_FALLIBLE belay_error* belay_string_set_create(belay_stream stream, belay_encoding encoding,
                                                    const belay_string* strings, uint64_t count,
                                                    const belay_string_set_options* options, belay_string_set* set);

/* A second handle to the same set, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_string_set_share(belay_string_set set, belay_string_set* shared);
BELAY_API belay_error* belay_string_set_destroy(belay_string_set set);

BELAY_FALLIBLE belay_error* belay_string_set_get_count(belay_string_set set, uint64_t* count);

/* One string as it is compared, after normalisation: its length in code points, and those code points as u32. */
BELAY_FALLIBLE belay_error* belay_string_set_get_length(belay_string_set set, uint64_t index, uint64_t* length);
BELAY_FALLIBLE belay_error* belay_string_set_read(belay_string_set set, uint64_t index, belay_sink sink);

BELAY_END_DECLS

#endif
