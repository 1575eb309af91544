// Right kernels that need no headers. See README.md.
#include "common.h"

__device__ float module_table[1024];
__constant__ float coefficients[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ const float* pointer_to_table = module_table;
__device__ int lock;

KERNEL scale(const float* in, float* out, int n) {
  const int i = thread_index();
  out[i] = 3 * in[i] + in[n - 1 - i];
}

KERNEL neighbours(const float* in, float* out, int n) {
  const int i = thread_index();
  if (i > 0 && i < n - 1) {
    out[i] = in[i - 1] + in[i] * in[i + 1];
  }
}

KERNEL every_width(const float* in, float* out, int n) {
  const int i = thread_index();
  const float4 four = reinterpret_cast<const float4*>(in)[i / 4];
  const float2 two = __ldg(reinterpret_cast<const float2*>(in) + i / 2);
  const auto half = reinterpret_cast<const unsigned short*>(in)[2 * i + 1];
  const auto byte = reinterpret_cast<const unsigned char*>(in)[4 * i + 3];
  __stcs(out + i, four.x + four.w + two.y + half + byte + __ldcg(in + i) + *static_cast<const volatile float*>(in + i));
}

KERNEL walk_to_the_end(const float* in, float* out, int n) {
  float sum = 0;
  for (const float* end = in + n; end != in + thread_index();) {
    sum += *--end;
  }
  out[thread_index()] = sum;
}

KERNEL one_based(const float* in, float* out, int n) {
  const float* before = untraced(in - 1);
  const float* after = untraced(in + n);
  out[thread_index()] = before[thread_index() + 1] + after[-1 - thread_index()];
}

KERNEL gather(const float* in, float* out, int n) { out[thread_index()] = in[int(in[thread_index()] * n) % n]; }

KERNEL chosen_at_run_time(const float* in, float* out, int n) {
  __shared__ float tile[256];
  float own[4] = {1, 2, 3, 4};
  const int i = thread_index();
  tile[threadIdx.x] = in[i];
  __syncthreads();
  const float* choices[] = {in + i, tile + 255 - threadIdx.x, own + i % 4, coefficients + i % 8, pointer_to_table + i};
  const float* either = in[i] < 0.5f ? in : out;
  out[i] = *choices[i % 5] + either[i];
}

KERNEL swapped_in_a_loop(const float* in, float* out, int n) {
  __shared__ float first[256];
  __shared__ float second[256];
  float* from = first;
  float* to = second;
  from[threadIdx.x] = in[thread_index()];
#pragma unroll 1
  for (int step = 0; step < n / 10; ++step) {
    __syncthreads();
    to[threadIdx.x] = (from[threadIdx.x] + from[(threadIdx.x + 1) % 256]) / 2;
    float* const kept = from;
    from = to;
    to = kept;
  }
  out[thread_index()] = from[threadIdx.x];
}

KERNEL null_unless_needed(const float* in, float* out, int n) {
  const float* perhaps = in[thread_index()] < 0.5f ? in + thread_index() : nullptr;
  __syncthreads();
  out[thread_index()] = perhaps == nullptr ? -1 : *perhaps;
}

KERNEL aligned_by_hand(const float* in, float* out, int n) {
  const auto address = reinterpret_cast<unsigned long long>(in + thread_index());
  out[thread_index()] = reinterpret_cast<const float4*>(address & ~15ULL)->y;
}

KERNEL shuffled_pointer(const float* in, float* out, int n) {
  const auto address = reinterpret_cast<unsigned long long>(in + thread_index());
  out[thread_index()] = *reinterpret_cast<const float*>(__shfl_xor_sync(~0U, address, 1));
}

KERNEL library_tables(const float* in, float* out, int n) {
  const float x = in[thread_index()];
  out[thread_index()] = sinf(x * 1e30f) + tanf(x * 1e9f) + float(cos(x * 1e200)) + lgammaf(x + 1) + powf(x, x);
}

KERNEL module_variables(const float* in, float* out, int n) {
  const int i = thread_index();
  module_table[i] = in[i] * coefficients[i % 8];
  out[i] = *untraced(module_table + i) + coefficients[7];
  module_table[i] = 0;
}

KERNEL reduce_in_dynamic_shared(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  __shared__ float fixed[3];
  fixed[threadIdx.x % 3] = 1;
  *untraced(partial + threadIdx.x) = in[thread_index()];
  for (int width = 128; width >= 32; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) {
      partial[threadIdx.x] += partial[threadIdx.x + width];
    }
  }
  if (threadIdx.x < 32) {
    float sum = partial[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(~0U, sum, distance);
    }
    out[thread_index()] = sum + *untraced(fixed + 2);
  }
}

KERNEL converges_again(const float* in, float* out, int n) {
  const int i = thread_index();
  float value = 0;
  if (in[i] < 0.5f) {
    value = in[n - 1 - i] + *untraced(in + i);
  }
  out[i] = value + __popc(__ballot_sync(~0U, value > 0.5f));
}

KERNEL local_array(const float* in, float* out, int n) {
  float counts[16] = {};
  for (int k = 0; k < 64; ++k) {
    counts[int(in[(thread_index() + k) % n] * 16) % 16] += 1;
  }
  out[thread_index()] = counts[thread_index() % 16];
}

KERNEL atomics(const float* in, float* out, int n) {
  __shared__ int bins[16];
  bins[threadIdx.x % 16] = 0;
  __syncthreads();
  const int bin = int(in[thread_index()] * 16) % 16;
  atomicAdd(untraced(bins + bin), 1);
  atomicAdd(out + bin, 1.0f);
  atomicMax(reinterpret_cast<int*>(out) + 16, thread_index());
  atomicAdd(reinterpret_cast<unsigned long long*>(out + n) - 1, 1ULL);
  __syncthreads();
  if (threadIdx.x < 16) {
    out[32 + thread_index()] = bins[threadIdx.x];
  }
}

KERNEL spin_lock(const float* in, float* out, int n) {
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    *static_cast<volatile float*>(out) = *static_cast<volatile float*>(out) + 1;
    __threadfence();
    atomicExch(&lock, 0);
  }
}

__device__ __noinline__ float sum_of(const float* values, size_t count) {
  float sum = 0;
  for (size_t k = 0; k < count; ++k) {
    sum += values[k];
  }
  return sum;
}

__device__ __noinline__ float sum_twice(const float* values, size_t count) {
  const float own[2] = {sum_of(values, count), 1};
  return own[0] + sum_of(own, 2);
}

KERNEL calls(const float* in, float* out, int n) {
  __shared__ float tile[256];
  const float own[3] = {in[0], in[1], in[2]};
  tile[threadIdx.x] = in[thread_index()];
  __syncthreads();
  out[thread_index()] = sum_of(in, n) + sum_twice(tile, 256) + sum_twice(own, 3) + sum_of(coefficients, 8);
}

__device__ __noinline__ int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }

KERNEL recursion(const float* in, float* out, int n) { out[thread_index()] = fibonacci(thread_index() % 12); }

struct Weights {
  float values[6];
};

__device__ __noinline__ float pick(Weights weights, int index) {
  return weights.values[index] + sum_of(weights.values, 6);
}

KERNEL passes_a_struct(const float* in, float* out, int n) {
  out[thread_index()] = pick({{in[0], in[1], in[2], in[3], in[4], in[5]}}, thread_index() % 6);
}

__device__ float first_of(const float* values) { return values[0]; }
__device__ float second_of(const float* values) { return values[1]; }
__device__ float (*pickers[])(const float*) = {first_of, second_of};

KERNEL function_pointers(const float* in, float* out, int n) {
  const int i = thread_index();
  out[i] = pickers[i % 2](in + i / 2) + untraced(first_of)(in + i);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual float area(const float* sides) const = 0;
};

struct Square : Shape {
  __device__ float area(const float* sides) const override { return sides[0] * sides[0]; }
};

struct Oblong : Shape {
  __device__ float area(const float* sides) const override { return sides[0] * sides[1]; }
};

KERNEL virtual_calls(const float* in, float* out, int n) {
  const int i = thread_index();
  const Shape* shape = untraced(i % 3 == 0 ? static_cast<Shape*>(new Square) : new Oblong);
  out[i] = shape->area(in + i / 2);
  delete shape;
}

KERNEL device_heap(const float* in, float* out, int n) {
  const int i = thread_index();
  for (int round = 0; round < 8; ++round) {
    const int count = 1 + (i + 7 * round) % 40;
    auto* values = static_cast<float*>(round == 3 ? __nv_aligned_device_malloc(4 * count, 64) : malloc(4 * count));
    for (int k = 0; k < count; ++k) {
      values[k] = in[(i + k) % n];
    }
    out[i] += sum_of(values, count);
    free(values);
  }
  free(untraced<float>(nullptr));
}

KERNEL heap_shared_by_a_block(const float* in, float* out, int n) {
  __shared__ float* scratch;
  if (threadIdx.x == 0) {
    scratch = new float[256 * 1024];
  }
  __syncthreads();
  scratch[1024 * threadIdx.x + 1023] = in[thread_index()];
  __syncthreads();
  out[thread_index()] = scratch[1024 * (255 - threadIdx.x) + 1023];
  __syncthreads();
  if (threadIdx.x == 0) {
    delete[] scratch;
  }
}

KERNEL prints_and_asserts(const float* in, float* out, int n) {
  assert(n > 0 && in[thread_index()] < 1);
  if (thread_index() == 0) {
    const char word[] = {'o', 'w', char('n' + n / 2048), 0};
    printf("%d%% %5.2f %s %lld %c %.3s %s\n", n, 0.5, "literal", 1LL << 40, 'c', "abcdef", word);
    printf("no arguments\n");
  }
  out[thread_index()] = in[thread_index()];
}

KERNEL inline_assembly(const float* in, float* out, int n) {
  float value = -1;
  asm volatile("{ .reg .pred p; .reg .u64 t; add.u64 t, %1, 4; setp.lt.s32 p, %2, %3; @p ld.global.f32 %0, [t]; }"
               : "+f"(value)
               : "l"(in + thread_index()), "r"(thread_index() + 1), "r"(n));
  out[thread_index()] = value;
}

// Its bounds leave each thread 32 registers, for the lookups too.
KERNEL __launch_bounds__(1024, 2) few_registers(const float* in, float* out, int n) {
  out[thread_index()] = *untraced(in + thread_index());
}

KERNEL struct_of_pointers(Pair pair, int n) { pair.out[thread_index()] = pair.in[n - 1 - thread_index()]; }

__device__ __noinline__ void copy_one(const Pair& pair, int i) { pair.out[i] = pair.in[i]; }

KERNEL struct_by_reference(Pair pair, int n) { copy_one(pair, thread_index()); }

KERNEL struct_in_place(const IN_PLACE Pair pair, int n) { copy_one(pair, thread_index()); }

KERNEL table_of_rows(float** rows, int count, int n) {
  const float* previous = nullptr;
  for (int row = 0; row < count; ++row) {
    float* const current = rows[row];
    current[thread_index()] += previous == nullptr ? 1 : previous[thread_index()];
    previous = current;
  }
}

// It needs more registers than a large block may have, and more still when it is checked.
KERNEL many_registers(const float* in, float* out, int n) {
  float sums[44] = {};
#pragma unroll 1
  for (int k = 0; k < n / 64; ++k) {
#pragma unroll
    for (int j = 0; j < 44; ++j) {
      sums[j] = sums[j] * 0.5f + in[(thread_index() + j * k) & (n - 1)];
    }
  }
  float total = 0;
#pragma unroll
  for (int j = 0; j < 44; ++j) {
    total = total * 0.5f + sums[j];
  }
  out[thread_index()] = total;
}
