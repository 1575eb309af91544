// Small kernels for the tests of arguments, grids, ordering and poisoning. There are no variables here, so launches
// depend on each other through their arguments alone.
#include <belay/strings.cuh>

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void scale(float* values, float factor, int count) {
  if (thread_index() < count) {
    values[thread_index()] *= factor;
  }
}

__global__ void copy(const float* from, float* to, int count) {
  if (thread_index() < count) {
    to[thread_index()] = from[thread_index()];
  }
}

__global__ void add(int* values, int amount, int count) {
  if (thread_index() < count) {
    values[thread_index()] += amount;
  }
}

// As add, but late enough for the host to get ahead of it.
__global__ void add_slowly(int* values, int amount) {
  for (const long long start = clock64(); clock64() - start < 20000000;) {
  }
  values[thread_index()] += amount;
}

__global__ void copy_ints(const int* from, int* to) { to[thread_index()] = from[thread_index()]; }

enum class Mode : short { kOff, kOn };

__global__ void integers(long long* out, signed char tiny, unsigned short small, int medium, unsigned natural,
                         long long large, unsigned long long huge, bool truth, Mode mode) {
  const long long all[] = {tiny, small, medium, natural, large, (long long)huge, truth, (short)mode};
  for (int i = 0; i < 8; ++i) {
    out[i] = all[i];
  }
}

__global__ void reals(double* out, float narrow, double wide) {
  out[0] = narrow;
  out[1] = wide;
}

__global__ void first_byte(int* out, const void* anything) {
  *out = anything == nullptr ? -1 : *static_cast<const unsigned char*>(anything);
}

// Each thread notes what its element held, and leaves something else there.
__global__ void use_scratch(int* out, int* scratch) {
  out[thread_index()] = scratch[thread_index()];
  scratch[thread_index()] = 7;
}

__global__ void sum_rows(float* sums, const float* const* rows, int count) {
  for (int row = 0; row < count; ++row) {
    sums[thread_index()] += rows[row] == nullptr ? 0 : rows[row][thread_index()];
  }
}

// 40 bytes, of which 17 are padding.
struct Padded {
  char tag;
  double weight;
  short count;
  double* out;
  float offset;
};

__global__ void unpack(Padded padded) {
  padded.out[0] = padded.tag;
  padded.out[1] = padded.weight;
  padded.out[2] = padded.count;
  padded.out[3] = padded.offset;
}

__global__ void geometry(int* out) {
  const unsigned all[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
  for (int i = 0; i < 6; ++i) {
    out[i] = all[i];
  }
}

__global__ void visit(int* visits, int width, int height, int depth) {
  const int x = thread_index();
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < width && y < height && z < depth) {
    atomicAdd(visits + (z * height + y) * width + x, 1);
  }
}

// One block counts to 4,096 in 16 KiB of static shared memory, and on through `words` words of dynamic.
__global__ void count_in_shared(int* total, int words) {
  __shared__ int fixed[4096];
  extern __shared__ int dynamic[];
  for (int i = threadIdx.x; i < 4096 + words; i += blockDim.x) {
    (i < 4096 ? fixed[i] : dynamic[i - 4096]) = 1;
  }
  __syncthreads();
  for (int i = blockDim.x - 1 - threadIdx.x; i < 4096 + words; i += blockDim.x) {
    atomicAdd(total, i < 4096 ? fixed[i] : dynamic[i - 4096]);
  }
}

// Gives each string's length and last code point.
__global__ void measure(int* out, belay_strings strings) {
  for (unsigned i = 0; i < strings.size(); ++i) {
    const belay_code_points string = strings[i];
    out[2 * i] = string.length;
    out[2 * i + 1] = string.length == 0 ? 0 : string[string.length - 1];
  }
}

__global__ void greet(int* out) { *out = printf("a kernel prints %d and %s\n", 42, "text"); }
