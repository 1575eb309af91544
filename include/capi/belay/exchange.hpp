// Sharing memory with other libraries, as DLPack tensors. Read belay/exchange.h first: this is the one unsafe corner.
#ifndef BELAY_EXCHANGE_HPP
#define BELAY_EXCHANGE_HPP

#include "belay/exchange.h"
#include "belay/matrix.hpp"
#include "belay/owner.hpp"
#include "belay/stream.hpp"

namespace belay::inline v1 {

// Whoever takes the tensor calls its deleter.
[[nodiscard]] inline DLManagedTensorVersioned* lend(const Stream& stream, const MatrixView& view,
                                                    void* their_stream = nullptr) {
  return detail::get<DLManagedTensorVersioned*>(belay_matrix_lend, stream.raw(), view.raw(), their_stream);
}
[[nodiscard]] inline DLManagedTensor* lend_unversioned(const Stream& stream, const MatrixView& view,
                                                       void* their_stream = nullptr) {
  return detail::get<DLManagedTensor*>(belay_matrix_lend_unversioned, stream.raw(), view.raw(), their_stream);
}

// Takes the tensor over, unless it throws.
inline Matrix borrow(const Stream& stream, DLManagedTensorVersioned* tensor, void* their_stream = nullptr) {
  return detail::make<Matrix>(belay_matrix_borrow, stream.raw(), tensor, their_stream);
}
inline Matrix borrow(const Stream& stream, DLManagedTensor* tensor, void* their_stream = nullptr) {
  return detail::make<Matrix>(belay_matrix_borrow_unversioned, stream.raw(), tensor, their_stream);
}

}  // namespace belay::inline v1

#endif
