// Lending and borrowing, in both of DLPack's forms.
#include <functional>
#include <memory>
#include <utility>

#include "capi/handles.h"
#include "core/exchange/dlpack.h"
#include "core/exchange/sharing.h"

using namespace belay;
using namespace belay::capi;

namespace {

template <class Managed>
struct LentTensor : Immovable {
  LentTensor(Stream& stream, View view, void* their_stream) : loan(stream, std::move(view), their_stream) {
    managed.tensor = loan.tensor();
    managed.manager = this;
    managed.deleter = [](Managed* own) {
      auto* const lent = static_cast<LentTensor*>(own->manager);
      if (!lent->loan.context().is_inherited()) {
        delete lent;
      }
    };
  }

  exchange::Loan loan;
  Managed managed;
};

void* their_stream(const belay_exchange_options* options) {
  return read_optional<belay_exchange_options>(options, BELAY_EXCHANGE_OPTIONS_INIT, "options").their_stream;
}

template <class Managed, class Opaque>
belay_error* lend_as(const char* name, belay_stream stream, belay_view view, const belay_exchange_options* options,
                     Opaque** tensor) {
  return guarded(name, [&] {
    Opaque*& result = required(tensor, "tensor");
    const OnStream on(stream);
    auto* const lent = new LentTensor<Managed>(on.stream(), on.view(view, "the matrix"), their_stream(options));
    result = reinterpret_cast<Opaque*>(&lent->managed);
  });
}

const dlpack::Tensor& writable_tensor(const dlpack::Unversioned& managed) { return managed.tensor; }

const dlpack::Tensor& writable_tensor(const dlpack::Managed& managed) {
  if (managed.major_version != dlpack::kMajorVersion) {
    fail(BELAY_ERROR_ARGUMENT, "the tensor uses DLPack {}, but Belay reads version {}", managed.major_version,
         dlpack::kMajorVersion);
  }
  if ((managed.flags & dlpack::kReadOnly) != 0) {
    fail(BELAY_ERROR_ARGUMENT, "the tensor is read-only, but every matrix can be written; make a copy of it first");
  }
  return managed.tensor;
}

template <class Managed>
belay_error* borrow_as(const char* name, belay_stream stream, void* tensor, const belay_exchange_options* options,
                       belay_matrix* matrix) {
  return guarded(name, [&] {
    belay_matrix& result = required(matrix, "matrix");
    Managed& managed = required(static_cast<Managed*>(tensor), "tensor");
    const OnStream on(stream);
    const exchange::Borrowed borrowed = exchange::borrow(on.context(), writable_tensor(managed), their_stream(options));
    std::function<void()> give_back = [&managed] {
      if (managed.deleter != nullptr) {
        managed.deleter(&managed);
      }
    };
    result = on.publish_matrix(borrowed.view);
    borrowed.lender->give_back_by(give_back);  // only now, when nothing can fail
  });
}

}  // namespace

belay_error* belay_matrix_lend(belay_stream stream, belay_view view, const belay_exchange_options* options,
                               DLManagedTensorVersioned** tensor) {
  return lend_as<dlpack::Managed>("matrix_lend", stream, view, options, tensor);
}

belay_error* belay_matrix_lend_unversioned(belay_stream stream, belay_view view, const belay_exchange_options* options,
                                           DLManagedTensor** tensor) {
  return lend_as<dlpack::Unversioned>("matrix_lend_unversioned", stream, view, options, tensor);
}

belay_error* belay_matrix_borrow(belay_stream stream, DLManagedTensorVersioned* tensor,
                                 const belay_exchange_options* options, belay_matrix* matrix) {
  return borrow_as<dlpack::Managed>("matrix_borrow", stream, tensor, options, matrix);
}

belay_error* belay_matrix_borrow_unversioned(belay_stream stream, DLManagedTensor* tensor,
                                             const belay_exchange_options* options, belay_matrix* matrix) {
  return borrow_as<dlpack::Unversioned>("matrix_borrow_unversioned", stream, tensor, options, matrix);
}
