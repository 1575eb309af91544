// One block of threads works on a square matrix: thread t fills row t with t + 1, and then adds up column t.

__device__ int fill_row_and_sum_column(int* matrix, size_t size) {
  for (size_t column = 0; column < size; ++column) {
    matrix[threadIdx.x * size + column] = threadIdx.x + 1;
  }
  __syncthreads();
  int sum = 0;
  for (size_t row = 0; row < size; ++row) {
    sum += matrix[row * size + threadIdx.x];
  }
  return sum;
}

// Every thread calls malloc, so every thread has a matrix of its own.
__global__ void with_malloc(int* sums, size_t size) {
  int* const matrix = static_cast<int*>(malloc(size * size * sizeof(int)));
  for (size_t i = 0; i < size * size; ++i) {
    matrix[i] = 0;
  }
  sums[threadIdx.x] = fill_row_and_sum_column(matrix, size);
  free(matrix);
}

__global__ void with_scratch(int* sums, int* matrix, size_t size) {
  sums[threadIdx.x] = fill_row_and_sum_column(matrix, size);
}
