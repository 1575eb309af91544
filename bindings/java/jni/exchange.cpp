// The adapters that lend and borrow.
#include <array>
#include <cstdint>
#include <memory>

#include "adapters.h"
#include "core/exchange/dlpack.h"
#include "jvm.h"

namespace belay::jni::adapters {
namespace {

template <class T>
T* pointer_to(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

belay_exchange_options options_for(uint64_t their_stream) {
  belay_exchange_options options = BELAY_EXCHANGE_OPTIONS_INIT;
  options.their_stream = pointer_to<void>(their_stream);
  return options;
}

struct BorrowedTensor {
  dlpack::Managed managed;
  std::array<int64_t, 2> shape{};
  std::array<int64_t, 2> strides{};
  jobject release = nullptr;
};

void delete_tensor(dlpack::Managed* managed) {
  const std::unique_ptr<BorrowedTensor> own(static_cast<BorrowedTensor*>(managed->manager));
  call_and_release(own->release, nullptr);
}

}  // namespace

belay_error* matrix_lend(belay_stream stream, belay_view view, uint64_t their_stream, belay_loan* loan) {
  DLManagedTensorVersioned* lent = nullptr;
  const belay_exchange_options options = options_for(their_stream);
  belay_error* const error = belay_matrix_lend(stream, view, &options, &lent);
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

belay_error* matrix_borrow(JNIEnv* env, belay_stream stream, int32_t ordinal, uint64_t address, belay_type type,
                           uint64_t rows, uint64_t columns, uint64_t row_stride, uint64_t their_stream, jobject release,
                           belay_matrix* matrix) {
  auto own = std::make_unique<BorrowedTensor>();
  own->shape = {static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
  own->strides = {static_cast<int64_t>(row_stride), 1};
  own->managed.manager = own.get();
  own->managed.deleter = delete_tensor;
  own->managed.tensor = {.data = pointer_to<void>(address),
                         .device_kind = dlpack::kCuda,
                         .device_ordinal = ordinal,
                         .dimensions = 2,
                         .type = dlpack::type_of(ElementType(type)),
                         .shape = own->shape.data(),
                         .strides = own->strides.data(),
                         .byte_offset = 0};
  own->release = keep_callback(env, release);
  const belay_exchange_options options = options_for(their_stream);
  belay_error* const error =
      belay_matrix_borrow(stream, reinterpret_cast<DLManagedTensorVersioned*>(&own->managed), &options, matrix);
  if (error == nullptr) {
    static_cast<void>(own.release());  // NOLINT(bugprone-unused-return-value): the deleter has it now
  } else {
    env->DeleteGlobalRef(own->release);
  }
  return error;
}

}  // namespace belay::jni::adapters
