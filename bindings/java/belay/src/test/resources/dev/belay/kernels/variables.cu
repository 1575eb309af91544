struct Range {
  float low;
  int steps;
};

namespace filter {
__constant__ float taps[4] = {1, 1, 1, 1};
}

__constant__ Range range;
__device__ int launches;

__global__ void apply(float* out) {
  out[threadIdx.x] = filter::taps[threadIdx.x] * range.steps + range.low;
  if (threadIdx.x == 0) {
    ++launches;
  }
}
