#pragma once

#include <cuda.h>

#include <memory>

#include "backends/cuda/cusolver_api.h"
#include "base/basics.h"
#include "core/command.h"

#define BELAY_CUSOLVER_FUNCTIONS(X)          \
  X(create, cusolverDnCreate)                \
  X(destroy, cusolverDnDestroy)              \
  X(set_stream, cusolverDnSetStream)         \
  X(getrf_size, cusolverDnDgetrf_bufferSize) \
  X(getrf, cusolverDnDgetrf)                 \
  X(getrs, cusolverDnDgetrs)                 \
  X(potrf_size, cusolverDnDpotrf_bufferSize) \
  X(potrf, cusolverDnDpotrf)                 \
  X(potrs, cusolverDnDpotrs)                 \
  X(geqrf_size, cusolverDnDgeqrf_bufferSize) \
  X(geqrf, cusolverDnDgeqrf)                 \
  X(ormqr_size, cusolverDnDormqr_bufferSize) \
  X(ormqr, cusolverDnDormqr)                 \
  X(syevd_size, cusolverDnDsyevd_bufferSize) \
  X(syevd, cusolverDnDsyevd)                 \
  X(gesvd_size, cusolverDnDgesvd_bufferSize) \
  X(gesvd, cusolverDnDgesvd)

namespace belay::cuda {

class Gpu;

// A cuSOLVER handle tied to one stream for life. Only its f64 routines are used: it has no pedantic mode, which is what
// keeps NVIDIA_TF32_OVERRIDE away from cuBLAS's f32.
class Solver : Immovable {
 public:
  struct Library {
    explicit Library(int major_version);

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define BELAY_MEMBER(member, name) decltype(&cusolver::name) member = nullptr;
    BELAY_CUSOLVER_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
  };

  Solver(Gpu& gpu, CUstream stream);
  ~Solver();

  // How many numbers of workspace a routine needs. The arguments are those between the handle and the result.
  template <class Function, class... Arguments>
  int workspace_size(Function Library::* function, Arguments... arguments) {
    int size = 0;
    ask([&] { return (library_.*function)(handle_, arguments..., &size); }, size);
    return size;
  }

  // Only inside a submission.
  template <class Function, class... Arguments>
  void run(Function Library::* function, Arguments... arguments) {
    launch([&] { return (library_.*function)(handle_, arguments...); });
  }

 private:
  void ask(FunctionRef<cusolver::Status()> call, const int& size);
  void launch(FunctionRef<cusolver::Status()> call);
  void check(cusolver::Status status, const char* action);

  Gpu& gpu_;
  CUstream stream_;
  const Library& library_;
  cusolver::Handle handle_ = nullptr;
  const std::shared_ptr<const Kernel> kernel_ = std::make_shared<Kernel>("cuSOLVER");  // for the launch log
};

}  // namespace belay::cuda
