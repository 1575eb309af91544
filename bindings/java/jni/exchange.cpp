// The adapters that lend and borrow.
#include <array>
#include <cstdint>
#include <memory>

#include "adapters.h"
#include "core/exchange/dlpack.h"

namespace belay::jni::adapters {
namespace {

template <class T>
T* pointer_to(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// The memory stays its owner's, so the deleter frees only this.
struct BorrowedTensor {
  dlpack::Managed managed;
  std::array<int64_t, 2> shape{};
};

}  // namespace

belay_error* matrix_lend(belay_stream stream, belay_view view, uint64_t their_stream, belay_loan* loan) {
  DLManagedTensorVersioned* lent = nullptr;
  belay_error* const error = belay_matrix_lend(stream, view, pointer_to<void>(their_stream), &lent);
  if (error == nullptr) {
    const dlpack::Tensor& tensor = reinterpret_cast<dlpack::Managed*>(lent)->tensor;
    *loan = {reinterpret_cast<uint64_t>(lent), reinterpret_cast<uint64_t>(tensor.data),
             static_cast<uint64_t>(tensor.strides[0]), static_cast<uint64_t>(tensor.strides[1])};
  }
  return error;
}

belay_error* loan_end(uint64_t tensor) {
  auto* const managed = pointer_to<dlpack::Managed>(tensor);
  managed->deleter(managed);
  return nullptr;
}

belay_error* matrix_borrow(belay_stream stream, int32_t ordinal, uint64_t address, belay_type type, uint64_t rows,
                           uint64_t columns, uint64_t their_stream, belay_matrix* matrix) {
  auto own = std::make_unique<BorrowedTensor>();
  own->shape = {static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
  own->managed.manager = own.get();
  own->managed.deleter = [](dlpack::Managed* managed) { delete static_cast<BorrowedTensor*>(managed->manager); };
  own->managed.tensor = {.data = pointer_to<void>(address),
                         .device_kind = dlpack::kCuda,
                         .device_ordinal = ordinal,
                         .dimensions = 2,
                         .type = dlpack::type_of(ElementType(type)),
                         .shape = own->shape.data(),
                         .strides = nullptr,
                         .byte_offset = 0};
  belay_error* const error = belay_matrix_borrow(stream, reinterpret_cast<DLManagedTensorVersioned*>(&own->managed),
                                                 pointer_to<void>(their_stream), matrix);
  if (error == nullptr) {
    static_cast<void>(own.release());  // NOLINT(bugprone-unused-return-value): the deleter has it now
  }
  return error;
}

}  // namespace belay::jni::adapters
