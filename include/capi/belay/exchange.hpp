// Sharing memory with other libraries, as DLPack tensors. It is the API's only unsafe part: read belay/exchange.h.
#ifndef BELAY_EXCHANGE_HPP
#define BELAY_EXCHANGE_HPP

#include "belay/exchange.h"
#include "belay/matrix.hpp"
#include "belay/owner.hpp"
#include "belay/stream.hpp"

namespace belay::inline v1 {

struct ExchangeOptions {
  void* their_stream = nullptr;

  belay_exchange_options raw() const {
    belay_exchange_options options = BELAY_EXCHANGE_OPTIONS_INIT;
    options.their_stream = their_stream;
    return options;
  }
};

// Whoever takes the tensor calls its deleter.
[[nodiscard]] inline DLManagedTensorVersioned* lend(const Stream& stream, const MatrixView& view,
                                                    const ExchangeOptions& options = {}) {
  const belay_exchange_options raw = options.raw();
  return detail::get<DLManagedTensorVersioned*>(belay_matrix_lend, stream.raw(), view.raw(), &raw);
}
[[nodiscard]] inline DLManagedTensor* lend_unversioned(const Stream& stream, const MatrixView& view,
                                                       const ExchangeOptions& options = {}) {
  const belay_exchange_options raw = options.raw();
  return detail::get<DLManagedTensor*>(belay_matrix_lend_unversioned, stream.raw(), view.raw(), &raw);
}

// Takes ownership of the tensor, unless it throws.
inline Matrix borrow(const Stream& stream, DLManagedTensorVersioned* tensor, const ExchangeOptions& options = {}) {
  const belay_exchange_options raw = options.raw();
  return detail::make<Matrix>(belay_matrix_borrow, stream.raw(), tensor, &raw);
}
inline Matrix borrow(const Stream& stream, DLManagedTensor* tensor, const ExchangeOptions& options = {}) {
  const belay_exchange_options raw = options.raw();
  return detail::make<Matrix>(belay_matrix_borrow_unversioned, stream.raw(), tensor, &raw);
}

}  // namespace belay::inline v1

#endif
