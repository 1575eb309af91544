// The fake libcublas.so.
#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "backends/cuda/cublas_api.h"
#include "backends/cuda/fake/machine.h"
#include "backends/cuda/fake/misuse.h"

namespace belay::fake {
namespace {

// Like the real one, it does not tell a lost device from other failures.
cublas::Status blas_call(const char* function, Role role, const std::function<CUresult()>& body) {
  switch (call(function, role, body)) {
    case CUDA_SUCCESS:
      return cublas::Status::kSuccess;
    case CUDA_ERROR_OUT_OF_MEMORY:
      return cublas::Status::kAllocFailed;
    default:
      return cublas::Status::kExecutionFailed;
  }
}

// A column-major matrix, with the shape that it has after its operation.
template <class T>
struct Operand {
  const T* data;
  int64_t rows;
  int64_t columns;
  int64_t stride;
  cublas::Operation operation;

  [[nodiscard]] Region region() const {
    const int64_t length = operation == cublas::Operation::kPlain ? rows : columns;
    const int64_t lines = operation == cublas::Operation::kPlain ? columns : rows;
    require(length >= 0 && lines >= 0 && stride >= std::max<int64_t>(length, 1), "a bad extent or leading dimension");
    return {id_of(data), static_cast<uint64_t>(length) * sizeof(T), static_cast<uint64_t>(lines),
            static_cast<uint64_t>(stride) * sizeof(T)};
  }

  T& at(std::byte* first, int64_t row, int64_t column) const {
    return reinterpret_cast<T*>(
        first)[operation == cublas::Operation::kPlain ? column * stride + row : row * stride + column];
  }
};

template <class T>
cublas::Status gemm(const char* function, cublas::Handle handle, T alpha, Operand<T> a, Operand<T> b, T beta,
                    Operand<T> c) {
  const auto multiply = [=](const std::vector<std::byte*>& bytes) {
    std::vector<T> rows(static_cast<size_t>(c.rows * a.columns));  // of a, each contiguous
    for (int64_t index = 0; index < c.rows * a.columns; ++index) {
      rows[static_cast<size_t>(index)] = a.at(bytes[0], index / a.columns, index % a.columns);
    }
    std::vector<T> factors(static_cast<size_t>(a.columns));
    for (int64_t column = 0; column < c.columns; ++column) {
      for (int64_t inner = 0; inner < a.columns; ++inner) {
        factors[static_cast<size_t>(inner)] = b.at(bytes[1], inner, column);
      }
      for (int64_t row = 0; row < c.rows; ++row) {
        const T sum = std::transform_reduce(factors.begin(), factors.end(), rows.begin() + row * a.columns, T{0});
        T& target = c.at(bytes[2], row, column);
        target = alpha * sum + (beta == 0 ? 0 : beta * target);
      }
    }
  };
  return blas_call(function, Role::kWork, [&] {
    require(sizeof(T) != sizeof(float) || machine().blas_handle(handle).is_pedantic,
            "an f32 product in a mode that NVIDIA_TF32_OVERRIDE can change");
    require(!c.region().overlaps(a.region()) && !c.region().overlaps(b.region()), "the target overlaps an operand");
    machine().enqueue(machine().blas_handle(handle).stream, "a product",
                      {{a.region(), Mode::kRead}, {b.region(), Mode::kRead}, {c.region(), Mode::kWrite}}, multiply);
    return CUDA_SUCCESS;
  });
}

}  // namespace
}  // namespace belay::fake

namespace belay::cublas {

Status cublasCreate_v2(Handle* handle) {
  const Status status = fake::blas_call("cublasCreate", fake::Role::kWork, [&] {
    *handle = fake::handle_for<Handle>(fake::machine().create_blas_handle());
    return *handle == nullptr ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
  });
  // The real one is slow, so other threads get to the same point meanwhile.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  // That is how the real one reports a full card.
  return status == Status::kAllocFailed ? Status::kNotInitialized : status;
}

Status cublasDestroy_v2(Handle handle) {
  return fake::blas_call("cublasDestroy", fake::Role::kRelease, [&] {
    fake::machine().destroy_blas_handle(handle);
    return CUDA_SUCCESS;
  });
}

Status cublasSetStream_v2(Handle handle, CUstream stream) {
  return fake::blas_call("cublasSetStream", fake::Role::kWork, [&] {
    fake::machine().blas_handle(handle).stream = stream;
    return CUDA_SUCCESS;
  });
}

Status cublasSetMathMode(Handle handle, MathMode mode) {
  return fake::blas_call("cublasSetMathMode", fake::Role::kWork, [&] {
    fake::machine().blas_handle(handle).is_pedantic = mode == MathMode::kPedantic;
    return CUDA_SUCCESS;
  });
}

const char* cublasGetStatusName(Status status) {
  return status == Status::kAllocFailed ? "CUBLAS_STATUS_ALLOC_FAILED" : "CUBLAS_STATUS_EXECUTION_FAILED";
}

Status cublasSgemm_v2_64(Handle handle, Operation op_a, Operation op_b, int64_t m, int64_t n, int64_t k,
                         const float* alpha, const float* a, int64_t lda, const float* b, int64_t ldb,
                         const float* beta, float* c, int64_t ldc) {
  return fake::gemm<float>("cublasSgemm", handle, *alpha, {a, m, k, lda, op_a}, {b, k, n, ldb, op_b}, *beta,
                           {c, m, n, ldc, Operation::kPlain});
}

Status cublasDgemm_v2_64(Handle handle, Operation op_a, Operation op_b, int64_t m, int64_t n, int64_t k,
                         const double* alpha, const double* a, int64_t lda, const double* b, int64_t ldb,
                         const double* beta, double* c, int64_t ldc) {
  return fake::gemm<double>("cublasDgemm", handle, *alpha, {a, m, k, lda, op_a}, {b, k, n, ldb, op_b}, *beta,
                            {c, m, n, ldc, Operation::kPlain});
}

}  // namespace belay::cublas
