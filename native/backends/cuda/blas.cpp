#include "backends/cuda/blas.h"

#include "backends/cuda/gpu.h"
#include "base/error.h"
#include "compiler/libraries.h"
#include "system/system.h"

#define BELAY_CUBLAS_FUNCTIONS(X)         \
  X(create, cublasCreate_v2)              \
  X(destroy, cublasDestroy_v2)            \
  X(set_stream, cublasSetStream_v2)       \
  X(set_math_mode, cublasSetMathMode)     \
  X(get_status_name, cublasGetStatusName) \
  X(sgemm, cublasSgemm_v2_64)             \
  X(dgemm, cublasDgemm_v2_64)             \
  X(gemm_ex, cublasGemmEx_64)

namespace belay::cuda {
namespace {

template <class T>
cublas::Operation operation_on(const Blas::Operand<T>& operand) {
  return operand.transposed ? cublas::Operation::kTransposed : cublas::Operation::kPlain;
}

cublas::DataType data_type_of(ElementType type) {
  if (!type.is_short_float()) {
    return cublas::DataType::kF32;
  }
  return type.code() == BELAY_F16 ? cublas::DataType::kF16 : cublas::DataType::kBf16;
}

}  // namespace

struct Blas::Library {
  explicit Library(int major_version) {
    // cuBLAS needs this one, and would not find it off the loader path.
    const std::string remedy = compiler::toolkit_remedy(major_version);
    compiler::open_library(compiler::file_name(compiler::NvidiaLibrary::kCublasLt, major_version), remedy);
    const system::SharedLibrary library =
        compiler::open_library(compiler::file_name(compiler::NvidiaLibrary::kCublas, major_version), remedy);
#define BELAY_RESOLVE(member, name) compiler::resolve(library, #name, member);
    BELAY_CUBLAS_FUNCTIONS(BELAY_RESOLVE)
#undef BELAY_RESOLVE
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define BELAY_MEMBER(member, name) decltype(&cublas::name) member = nullptr;
  BELAY_CUBLAS_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
};

Blas::Blas(Gpu& gpu, CUstream stream)
    : gpu_(gpu), stream_(stream), library_(compiler::table_for<Library>(gpu.toolkit_version())) {
  const Gpu::Current current(gpu_);
  check(library_.create(&handle_), "starting cuBLAS");
  const cublas::Status status = library_.set_stream(handle_, stream);
  if (status != cublas::Status::kSuccess) {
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

// In its default mode cuBLAS obeys NVIDIA_TF32_OVERRIDE and its emulation settings. The pedantic mode ignores them. It
// costs f32 nothing, but f64 about a quarter of its speed on an H100, so there it is used only when it has to be.
void Blas::run(const Gemm<float>& gemm) { run_gemm(sgemm_, library_.sgemm, cublas::MathMode::kPedantic, gemm); }

void Blas::run(const Gemm<double>& gemm) {
  static const bool may_emulate = system::environment("CUBLAS_EMULATE_DOUBLE_PRECISION").value_or("0") != "0";
  run_gemm(dgemm_, library_.dgemm, may_emulate ? cublas::MathMode::kPedantic : cublas::MathMode::kDefault, gemm);
}

void Blas::run_on_tensor_cores(const Gemm<float, void>& gemm, ElementType operands, ElementType target) {
  launch(gemm_ex_, cublas::MathMode::kNoReducedPrecisionSums, [&] {
    return library_.gemm_ex(handle_, operation_on(gemm.a), operation_on(gemm.b), gemm.m, gemm.n, gemm.k, &gemm.alpha,
                            gemm.a.data, data_type_of(operands), gemm.a.stride, gemm.b.data, data_type_of(operands),
                            gemm.b.stride, &gemm.beta, gemm.c, data_type_of(target), gemm.c_stride,
                            operands.is_short_float() ? cublas::ComputeType::kF32 : cublas::ComputeType::kTf32,
                            cublas::Algorithm::kDefault);
  });
}

template <class T>
void Blas::run_gemm(const std::shared_ptr<const Kernel>& kernel, cublas::Gemm<T>* function, cublas::MathMode mode,
                    const Gemm<T>& gemm) {
  launch(kernel, mode, [&] {
    return function(handle_, operation_on(gemm.a), operation_on(gemm.b), gemm.m, gemm.n, gemm.k, &gemm.alpha,
                    gemm.a.data, gemm.a.stride, gemm.b.data, gemm.b.stride, &gemm.beta, gemm.c, gemm.c_stride);
  });
}

void Blas::launch(const std::shared_ptr<const Kernel>& kernel, cublas::MathMode mode,
                  FunctionRef<cublas::Status()> call) {
  const Gpu::Current current(gpu_);
  if (mode != mode_) {
    check(library_.set_math_mode(handle_, mode), "setting cuBLAS's math mode");
    mode_ = mode;
  }
  const LaunchLog::Launching launching(gpu_.launches(), stream_, kernel);
  check(call(), kernel->name().c_str());
}

void Blas::check(cublas::Status status, const char* action) {
  if (status == cublas::Status::kSuccess) {
    return;
  }
  // cuBLAS does not tell a lost device from other failures, but the driver does.
  gpu_.check_done(driver().stream_query(stream_), action);
  // It says that it is not initialised when there is no room for its code or its workspace.
  const bool is_full = status == cublas::Status::kAllocFailed || status == cublas::Status::kNotInitialized;
  fail(is_full ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_DRIVER, "{} failed on {}: {}", action, gpu_.info().id,
       library_.get_status_name(status));
}

}  // namespace belay::cuda
