// Kernels as a user would first write them. Two are bound by memory bandwidth, and the products by their loads.

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

__global__ void stencil(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < side - 1 && y > 0 && y < side - 1) {
    const int i = y * side + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
  }
}

__global__ void naive_product(const float* left, const float* right, float* product, int n) {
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

// For blocks of 16 x 16 threads, and a size that they divide.
__global__ void tiled_product(const float* left, const float* right, float* product, int n) {
  constexpr int kTile = 16;
  __shared__ float left_tile[kTile][kTile];
  __shared__ float right_tile[kTile][kTile];
  const int column = blockIdx.x * kTile + threadIdx.x;
  const int row = blockIdx.y * kTile + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    left_tile[threadIdx.y][threadIdx.x] = left[row * n + first + threadIdx.x];
    right_tile[threadIdx.y][threadIdx.x] = right[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) {
      sum += left_tile[threadIdx.y][k] * right_tile[k][threadIdx.x];
    }
    __syncthreads();
  }
  product[row * n + column] = sum;
}
