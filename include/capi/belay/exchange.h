/* Sharing memory with other libraries, with no copy, as DLPack tensors.
 *
 * This is the only unsafe part of the API. Belay checks what the driver can verify, but has to trust a tensor's own
 * pointers, host memory, and the stream that it is given.
 *
 * For as long as memory is shared, each call that uses it runs after the work queued on the other library's stream and
 * before the work queued there later. So results are as if both libraries' calls had run in the order they were made.
 *
 * The structs are defined in DLPack's own header. A program needs that header only if it accesses their members. */
#ifndef BELAY_EXCHANGE_H
#define BELAY_EXCHANGE_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* Each function takes NULL for the default options. */
typedef struct belay_exchange_options {
  uint64_t size;
  /* The CUstream or cudaStream_t on which the other library uses the memory; NULL for the default stream, and on the
   * CPU. It must belong to the device's primary context, and must live until the tensor's deleter has been called. */
  void* their_stream;
} belay_exchange_options;
#define BELAY_EXCHANGE_OPTIONS_INIT {sizeof(belay_exchange_options), NULL}

/* A writable, two-dimensional tensor over the view's elements. It keeps them alive, even after their context is
 * destroyed, until its deleter is called, which any thread may do. This call waits for the checked kernels that produce
 * the elements, and refuses them if they are poisoned. */
BELAY_FALLIBLE belay_error* belay_matrix_lend(belay_stream stream, belay_view view,
                                              const belay_exchange_options* options,
                                              struct DLManagedTensorVersioned** tensor);

/* A matrix over the tensor's elements. On success Belay owns the tensor: when the last handle, recording and call that
 * use the elements have gone, it waits for its work on them and calls the deleter. On failure the tensor is the
 * caller's.
 *
 * A one-dimensional tensor becomes a column. With more than two dimensions, all but the last are flattened into the
 * rows, as in a belay_batch. Either the rows or the columns must each be contiguous, and may have gaps between them.
 * The tensor must be writable and on the context's device. A GPU's memory is checked against the driver's records, now
 * and at each use. Borrowed memory does not count toward the context's memory limit. */
BELAY_FALLIBLE belay_error* belay_matrix_borrow(belay_stream stream, struct DLManagedTensorVersioned* tensor,
                                                const belay_exchange_options* options, belay_matrix* matrix);

/* The same two functions, for libraries whose DLPack is older than 1.0. */
BELAY_FALLIBLE belay_error* belay_matrix_lend_unversioned(belay_stream stream, belay_view view,
                                                          const belay_exchange_options* options,
                                                          struct DLManagedTensor** tensor);
BELAY_FALLIBLE belay_error* belay_matrix_borrow_unversioned(belay_stream stream, struct DLManagedTensor* tensor,
                                                            const belay_exchange_options* options,
                                                            belay_matrix* matrix);

BELAY_END_DECLS

#endif
