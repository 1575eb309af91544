#include "backends/cuda/solver.h"

#include <string>

#include "backends/cuda/gpu.h"
#include "base/error.h"
#include "compiler/libraries.h"

namespace belay::cuda {

Solver::Library::Library(int major_version) {
  using compiler::NvidiaLibrary;
  const std::string remedy = compiler::toolkit_remedy(major_version, "cuSOLVER and cuSPARSE", "cusolver,cusparse");
  const auto open = [&](NvidiaLibrary library) {
    return compiler::open_library(compiler::file_name(library, major_version), remedy);
  };
  // cuSOLVER would not find its dependencies off the loader path, so they are opened first.
  compiler::require_library(compiler::file_name(NvidiaLibrary::kCusolver, major_version), remedy);
  for (const NvidiaLibrary needed :
       {NvidiaLibrary::kNvJitLink, NvidiaLibrary::kCublasLt, NvidiaLibrary::kCublas, NvidiaLibrary::kCusparse}) {
    open(needed);
  }
  const system::SharedLibrary library = open(NvidiaLibrary::kCusolver);
#define BELAY_RESOLVE(member, name) compiler::resolve(library, #name, member);
  BELAY_CUSOLVER_FUNCTIONS(BELAY_RESOLVE)
#undef BELAY_RESOLVE
}

Solver::Solver(Gpu& gpu, CUstream stream)
    : gpu_(gpu), stream_(stream), library_(compiler::table_for<Library>(gpu.toolkit_version())) {
  const Gpu::Current current(gpu_);
  check(library_.create(&handle_), "starting cuSOLVER");
  const cusolver::Status status = library_.set_stream(handle_, stream);
  if (status != cusolver::Status::kSuccess) {
    library_.destroy(handle_);
  }
  check(status, "giving cuSOLVER its stream");
}

Solver::~Solver() {
  ignoring_failure([this] {
    const Gpu::Current current(gpu_);
    library_.destroy(handle_);
  });
}

void Solver::ask(FunctionRef<cusolver::Status()> call, const int& size) {
  const Gpu::Current current(gpu_);
  const cusolver::Status status = call();
  if (status == cusolver::Status::kInvalidValue || size < 0) {
    fail(BELAY_ERROR_LIMIT, "the matrix is too large for cuSOLVER, whose workspace has a limit of {} elements",
         INT32_MAX);
  }
  check(status, "sizing cuSOLVER's workspace");
}

void Solver::launch(FunctionRef<cusolver::Status()> call) {
  const Gpu::Current current(gpu_);
  const LaunchLog::Launching launching(gpu_.launches(), stream_, kernel_);
  check(call(), "cuSOLVER");
}

void Solver::check(cusolver::Status status, const char* action) {
  if (status == cusolver::Status::kSuccess) {
    return;
  }
  // As with cuBLAS, only the driver tells a lost device from other failures.
  gpu_.check_done(driver().stream_query(stream_), action);
  const bool is_full = status == cusolver::Status::kAllocFailed || status == cusolver::Status::kNotInitialized;
  fail(is_full ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_DRIVER, "{} failed on {} with status {}", action,
       gpu_.info().id, static_cast<int32_t>(status));
}

}  // namespace belay::cuda
