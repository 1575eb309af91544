#include <algorithm>

#include "core/text.h"
#include "cuda/queue.h"
#include "kernels/copy.h"
#include "matrix/engine.h"

namespace belay::matrix {
namespace {

using cuda::Blas;
using cuda::CudaQueue;

constexpr uint64_t kMaxCopyBlocks = uint64_t{1} << 20;

cuda::KernelName copy_kernel(size_t element_bytes, bool transposing) {
  return {"copy.cu", format_text("{}<{}>", transposing ? "copy_transposing" : "copy_elements",
                                 cuda::unsigned_type_name(element_bytes))};
}

template <class T>
Blas::Operand<T> as_column_major_transpose(const View& view) {
  return {view.data<const T>(), leading_stride(view), !view.has_contiguous_rows()};
}

// cuBLAS is column-major, and sees a row-major matrix as its transpose. So it computes target' = right' left'.
template <class T>
Blas::Gemm<T> gemm_for(const Product& product) {
  return {.m = static_cast<int64_t>(product.target.columns()),
          .n = static_cast<int64_t>(product.target.rows()),
          .k = static_cast<int64_t>(product.left.columns()),
          .alpha = static_cast<T>(product.alpha),
          .a = as_column_major_transpose<T>(product.right),
          .b = as_column_major_transpose<T>(product.left),
          .beta = static_cast<T>(product.beta),
          .c = product.target.data<T>(),
          .c_stride = leading_stride(product.target)};
}

class CudaEngine final : public Engine {
 public:
  void copy(Stream& stream, const View& target, const View& source) const override {
    using kernels::kCopyTileEdge;
    const bool transposing =
        !source.has_contiguous_rows() && std::min(target.rows(), target.columns()) >= kCopyTileEdge / 4;
    const uint64_t blocks = transposing
                                ? divide_up(target.rows(), kCopyTileEdge) * divide_up(target.columns(), kCopyTileEdge)
                                : divide_up(target.count(), kernels::kCopyThreads);
    CudaQueue& queue = CudaQueue::of(stream);
    const cuda::Kernel kernel = cuda::kernel_for(stream, copy_kernel(target.type().bytes(), transposing));
    stream.submit({source.read(), target.overwrite()}, [&](Queue&) {
      with_unsigned_of_width(target.type().bytes(), [&]<class T>(T) {
        queue.launch(
            kernel, {std::min(blocks, kMaxCopyBlocks), kernels::kCopyThreads},
            kernels::CopyArguments<T>{target.strided<T>(), source.strided<const T>(), target.rows(), target.columns()});
      });
    });
  }

  void multiply(Stream& stream, const Product& product) const override {
    Blas& blas = cuda::blas_for(stream);
    stream.submit(product.accesses(), [&](Queue&) {
      if (product.target.type().code() == BELAY_F32) {
        blas.run(gemm_for<float>(product));
      } else {
        blas.run(gemm_for<double>(product));
      }
    });
  }
};

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  std::vector<cuda::KernelName> names;
  for (size_t bytes = 1; bytes <= sizeof(uint64_t); bytes *= 2) {
    names.insert(names.end(), {copy_kernel(bytes, false), copy_kernel(bytes, true)});
  }
  return names;
}

}  // namespace belay::matrix
