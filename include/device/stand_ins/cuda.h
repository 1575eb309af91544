// Kernels written for nvcc often include this out of habit. The real one declares host functions, which NVRTC refuses.
#ifndef __belay_cuda_h
#define __belay_cuda_h

#ifndef CUDA_VERSION
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif

#endif
