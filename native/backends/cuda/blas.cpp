#include "backends/cuda/blas.h"

#include <cublas_v2.h>

#include "backends/cuda/gpu.h"
#include "base/error.h"
#include "compiler/libraries.h"

#define BELAY_CUBLAS_FUNCTIONS(X)         \
  X(create, cublasCreate_v2)              \
  X(destroy, cublasDestroy_v2)            \
  X(set_stream, cublasSetStream_v2)       \
  X(get_status_name, cublasGetStatusName) \
  X(sgemm, cublasSgemm_v2_64)             \
  X(dgemm, cublasDgemm_v2_64)

namespace belay::cuda {

struct Blas::Library {
  explicit Library(int major_version) {
    // cuBLAS needs this one, and would not find it off the loader path.
    const std::string remedy = compiler::toolkit_remedy(major_version);
    compiler::open_library(format_text("libcublasLt.so.{}", major_version), remedy);
    const system::SharedLibrary library = compiler::open_library(format_text("libcublas.so.{}", major_version), remedy);
#define BELAY_RESOLVE(member, name) compiler::resolve(library, #name, member);
    BELAY_CUBLAS_FUNCTIONS(BELAY_RESOLVE)
#undef BELAY_RESOLVE
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define BELAY_MEMBER(member, name) decltype(&::name) member = nullptr;
  BELAY_CUBLAS_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
};

// A new handle's math mode keeps float IEEE: it uses no TF32.
Blas::Blas(Gpu& gpu, CUstream stream)
    : gpu_(gpu), stream_(stream), library_(compiler::table_for<Library>(gpu.toolkit_version())) {
  const Gpu::Current current(gpu_);
  check(library_.create(&handle_), "starting cuBLAS");
  const cublasStatus_t status = library_.set_stream(handle_, stream);
  if (status != CUBLAS_STATUS_SUCCESS) {
    library_.destroy(handle_);
  }
  check(status, "giving cuBLAS its stream");
}

Blas::~Blas() {
  ignoring_failure([this] {
    const Gpu::Current current(gpu_);
    library_.destroy(handle_);
  });
}

void Blas::run(const Gemm<float>& gemm) { run_gemm("cuBLAS SGEMM", library_.sgemm, gemm); }
void Blas::run(const Gemm<double>& gemm) { run_gemm("cuBLAS DGEMM", library_.dgemm, gemm); }

template <class T, class Function>
void Blas::run_gemm(const char* name, Function function, const Gemm<T>& gemm) {
  const auto operation = [](const Operand<T>& operand) { return operand.transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
  const Gpu::Current current(gpu_);
  const LaunchLog::Launching launching(gpu_.launches(), stream_, name);
  check(function(handle_, operation(gemm.a), operation(gemm.b), gemm.m, gemm.n, gemm.k, &gemm.alpha, gemm.a.data,
                 gemm.a.stride, gemm.b.data, gemm.b.stride, &gemm.beta, gemm.c, gemm.c_stride),
        name);
}

void Blas::check(int status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) {
    return;
  }
  // cuBLAS does not tell a lost device from other failures, but the driver does.
  gpu_.check_done(driver().stream_query(stream_), action);
  fail(status == CUBLAS_STATUS_ALLOC_FAILED ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_DRIVER, "{} failed on {}: {}",
       action, gpu_.info().id, library_.get_status_name(static_cast<cublasStatus_t>(status)));
}

}  // namespace belay::cuda
