// Two kernels that are bound by memory bandwidth, and one that is bound by the rate of its loads.
#include "common.h"

KERNEL saxpy(float a, const float* x, float* y, int n) {
  const int i = thread_index();
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

KERNEL stencil(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    const int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}

KERNEL naive_product(const float* left, const float* right, float* product, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) {
      sum += left[row * n + k] * right[k * n + column];
    }
    product[row * n + column] = sum;
  }
}
