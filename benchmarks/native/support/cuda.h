// Checked calls and owning types for the CUDA runtime and cuBLAS.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "support/cublas.h"

namespace baselines {

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
  }
}

inline void check(Cublas::Status status, const char* call) {
  if (status != Cublas::Status::kSuccess) {
    throw std::runtime_error(std::string(call) + ": " + cublas().describe(status));
  }
}

template <auto destroy>
struct Destroy {
  void operator()(auto* object) const { destroy(object); }
};

template <class Pointer, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroy<destroy>>;

class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "cudaStreamSynchronize"); }

  void copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind direction) const {
    check(cudaMemcpyAsync(target, source, bytes, direction, get()), "cudaMemcpyAsync");
  }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

class Blas {
 public:
  explicit Blas(const Stream& stream) {
    cublasContext* handle = nullptr;
    check(cublas().create(&handle), "cublasCreate");
    handle_.reset(handle);
    check(cublas().set_stream(handle, stream.get()), "cublasSetStream");
  }

  // c (m x n) = a (m x k) times b (k x n), all column-major.
  template <class T>
  void gemm(T* c, const T* a, const T* b, int m, int n, int k) const {
    const T one = 1;
    const T zero = 0;
    constexpr auto kAsItIs = Cublas::Operation::kAsItIs;
    if constexpr (std::is_same_v<T, float>) {
      check(cublas().sgemm(handle_.get(), kAsItIs, kAsItIs, m, n, k, &one, a, m, b, k, &zero, c, m), "cublasSgemm");
    } else {
      check(cublas().dgemm(handle_.get(), kAsItIs, kAsItIs, m, n, k, &one, a, m, b, k, &zero, c, m), "cublasDgemm");
    }
  }

 private:
  static void destroy(cublasContext* handle) { cublas().destroy(handle); }

  Owned<cublasContext*, destroy> handle_;
};

// One cudaMalloc. Host ranges have the array's own length.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count) : count_(count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes()), "cudaMalloc");
    memory_.reset(static_cast<T*>(memory));
  }

  DeviceArray(const Stream& stream, const std::vector<T>& values) : DeviceArray(values.size()) {
    upload(stream, values);
  }

  T* get() const { return memory_.get(); }
  std::size_t bytes() const { return count_ * sizeof(T); }

  void upload(const Stream& stream, std::span<const T> source) {
    stream.copy(get(), source.data(), bytes(), cudaMemcpyHostToDevice);
  }

  // Waits for the elements.
  void download(const Stream& stream, std::span<T> target) const {
    stream.copy(target.data(), get(), bytes(), cudaMemcpyDeviceToHost);
    stream.wait();
  }

  std::vector<T> to_vector(const Stream& stream) const {
    std::vector<T> values(count_);
    download(stream, values);
    return values;
  }

 private:
  std::size_t count_;
  Owned<T*, cudaFree> memory_;
};

template <class T>
class PinnedArray {
 public:
  explicit PinnedArray(std::size_t count) : count_(count) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, count * sizeof(T)), "cudaMallocHost");
    memory_.reset(static_cast<T*>(memory));
  }

  std::span<T> span() const { return {memory_.get(), count_}; }

 private:
  std::size_t count_;
  Owned<T*, cudaFreeHost> memory_;
};

}  // namespace baselines
