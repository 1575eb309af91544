// One operation a kernel and one element a thread, as in a vector library such as JCuda's. At the sizes used here each
// is bound by the cost of its launch. All may work in place.

__device__ int element() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class Operation>
__device__ void map(int count, float* out, Operation operation) {
  if (const int i = element(); i < count) {
    out[i] = operation(i);
  }
}

extern "C" __global__ void negate(int count, float* out, const float* x) {
  map(count, out, [=](int i) { return -x[i]; });
}

extern "C" __global__ void exponential(int count, float* out, const float* x) {
  map(count, out, [=](int i) { return expf(x[i]); });
}

extern "C" __global__ void add_one(int count, float* out, const float* x) {
  map(count, out, [=](int i) { return x[i] + 1.0f; });
}

extern "C" __global__ void reciprocal(int count, float* out, const float* x) {
  map(count, out, [=](int i) { return 1.0f / x[i]; });
}

extern "C" __global__ void add(int count, float* out, const float* x, const float* y) {
  map(count, out, [=](int i) { return x[i] + y[i]; });
}

extern "C" __global__ void multiply(int count, float* out, const float* x, const float* y) {
  map(count, out, [=](int i) { return x[i] * y[i]; });
}

// The least that a launch can do and still prove that it ran. For one thread.
extern "C" __global__ void tally(unsigned long long* launches) { atomicAdd(launches, 1ULL); }
