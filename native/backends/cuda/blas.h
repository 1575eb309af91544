#pragma once

#include <cuda.h>

#include <cstdint>

#include "base/basics.h"

struct cublasContext;

namespace belay::cuda {

class Gpu;

// A cuBLAS handle tied to one stream for life, so that its workspace is never shared. Add work only inside a
// submission.
class Blas : Immovable {
 public:
  // As BLAS has it: column-major, with `stride` between columns.
  template <class T>
  struct Operand {
    const T* data;
    int64_t stride;
    bool transposed;
  };

  // c (m x n) = alpha a (m x k) b (k x n) + beta c
  template <class T>
  struct Gemm {
    int64_t m;
    int64_t n;
    int64_t k;
    T alpha;
    Operand<T> a;
    Operand<T> b;
    T beta;
    T* c;
    int64_t c_stride;
  };

  Blas(Gpu& gpu, CUstream stream);
  ~Blas();

  void run(const Gemm<float>& gemm);
  void run(const Gemm<double>& gemm);

 private:
  struct Library;

  template <class T, class Function>
  void run_gemm(const char* name, Function function, const Gemm<T>& gemm);
  void check(int status, const char* action);

  Gpu& gpu_;
  CUstream stream_;
  const Library& library_;
  cublasContext* handle_ = nullptr;
};

}  // namespace belay::cuda
