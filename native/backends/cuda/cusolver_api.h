// The part of cuSOLVER's interface that Belay uses. As with cuBLAS, NVIDIA's own header comes only with the library.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "backends/cuda/cublas_api.h"

namespace belay::cusolver {

using Handle = struct SolverState*;
using cublas::Operation;

enum class Status : int32_t { kSuccess = 0, kNotInitialized = 1, kAllocFailed = 2, kInvalidValue = 3 };
enum class Triangle : int32_t { kLower = 0 };
enum class Side : int32_t { kLeft = 0 };
enum class EigenJob : int32_t { kVectors = 1 };
enum class SvdJob : int8_t { kAll = 'A' };

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {
Status cusolverDnCreate(Handle* handle);
Status cusolverDnDestroy(Handle handle);
Status cusolverDnSetStream(Handle handle, CUstream stream);

Status cusolverDnDgetrf_bufferSize(Handle handle, int m, int n, double* a, int lda, int* lwork);
Status cusolverDnDgetrf(Handle handle, int m, int n, double* a, int lda, double* work, int* pivots, int* info);
Status cusolverDnDgetrs(Handle handle, Operation op, int n, int nrhs, const double* a, int lda, const int* pivots,
                        double* b, int ldb, int* info);

Status cusolverDnDpotrf_bufferSize(Handle handle, Triangle uplo, int n, double* a, int lda, int* lwork);
Status cusolverDnDpotrf(Handle handle, Triangle uplo, int n, double* a, int lda, double* work, int lwork, int* info);
Status cusolverDnDpotrs(Handle handle, Triangle uplo, int n, int nrhs, const double* a, int lda, double* b, int ldb,
                        int* info);

Status cusolverDnDgeqrf_bufferSize(Handle handle, int m, int n, double* a, int lda, int* lwork);
Status cusolverDnDgeqrf(Handle handle, int m, int n, double* a, int lda, double* tau, double* work, int lwork,
                        int* info);
Status cusolverDnDormqr_bufferSize(Handle handle, Side side, Operation op, int m, int n, int k, const double* a,
                                   int lda, const double* tau, const double* c, int ldc, int* lwork);
Status cusolverDnDormqr(Handle handle, Side side, Operation op, int m, int n, int k, const double* a, int lda,
                        const double* tau, double* c, int ldc, double* work, int lwork, int* info);

Status cusolverDnDsyevd_bufferSize(Handle handle, EigenJob job, Triangle uplo, int n, const double* a, int lda,
                                   const double* w, int* lwork);
Status cusolverDnDsyevd(Handle handle, EigenJob job, Triangle uplo, int n, double* a, int lda, double* w, double* work,
                        int lwork, int* info);

Status cusolverDnDgesvd_bufferSize(Handle handle, int m, int n, int* lwork);
Status cusolverDnDgesvd(Handle handle, SvdJob job_u, SvdJob job_vt, int m, int n, double* a, int lda, double* s,
                        double* u, int ldu, double* vt, int ldvt, double* work, int lwork, double* rwork, int* info);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace belay::cusolver
