// The few functions of cuBLAS that the baselines call. The library is opened at first need, so that a machine with no
// GPU can build them without it.
#pragma once

#include <cuda_runtime_api.h>

struct cublasContext;

namespace baselines {

struct Cublas {
  enum class Status : int { kSuccess = 0 };
  enum class Operation : int { kAsItIs = 0 };

  template <class T>
  using Gemm = Status(cublasContext*, Operation for_a, Operation for_b, int m, int n, int k, const T* alpha, const T* a,
                      int a_stride, const T* b, int b_stride, const T* beta, T* c, int c_stride);

  Status (*create)(cublasContext**);
  Status (*destroy)(cublasContext*);
  Status (*set_stream)(cublasContext*, cudaStream_t);
  const char* (*describe)(Status);
  Gemm<float>* sgemm;
  Gemm<double>* dgemm;
};

const Cublas& cublas();

}  // namespace baselines
