// Each thread takes its own state through many steps of a linear congruential generator. Every step needs the one
// before, so a launch is long however few blocks it has, and leaves the rest of the GPU free for other streams.
__global__ void advance(unsigned* states, int count, unsigned multiplier, unsigned increment, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    unsigned state = states[i];
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      state = state * multiplier + increment;
    }
    states[i] = state;
  }
}
