// Scores weight vectors of a small perceptron whose shape is a template argument, so that every loop unrolls.
//
// A block takes a weight vector and a chunk of rows, and a thread takes a row at a time through all the layers. The
// weights stay in registers if they fit, else in shared memory. The special-function unit is the bottleneck, so each
// activation's constant factor is folded into its weights, and two neurons share one reciprocal.
#include "kernels/networks/perceptron.h"

namespace belay::kernels {

constexpr u32 kMaxRegisterWeights = 160;

template <u32 Count>
struct Values {
  float at[Count];
};

// The lesser, or NaN if `x` is.
__device__ inline float at_most(float x, float most) {
#if __CUDA_ARCH__ >= 800
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(most));
  return x;
#else
  return x > most ? most : x;
#endif
}

// Good to 2^-11.
__device__ inline float coarse_tanh(float x) {
#if __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return hyperbolic_tangent(x);
#endif
}

// An activation, of a sum whose weights were multiplied by gain().
template <Activation Kind, bool Coarse>
struct Folded {
  static constexpr bool kIsCurve = Kind == Activation::kSigmoid || Kind == Activation::kBipolar;
  static constexpr bool kCanPair = kIsCurve && !Coarse;

  // Both curves are 1 / (kScale (1 + 2^sum)) + kOffset.
  static constexpr float kScale = Kind == Activation::kBipolar ? 0.5F : 1.0F;
  static constexpr float kOffset = Kind == Activation::kBipolar ? -1.0F : 0.0F;

  __device__ static float gain(float slope) { return kIsCurve ? slope * (Coarse ? 0.5F : -kLog2OfE) : 1.0F; }

  __device__ static float of(float sum) {
    if constexpr (!kIsCurve) {
      return activate(Kind, 1, sum);
    } else if constexpr (Coarse) {
      return Kind == Activation::kBipolar ? coarse_tanh(sum) : fmaf(coarse_tanh(sum), 0.5F, 0.5F);
    } else {
      return quick_reciprocal(denominator(sum)) + kOffset;
    }
  }

  // 1 / a = b / (a b). The curve is flat long before the product could overflow.
  __device__ static void apply_to_pair(float& first, float& second) {
    constexpr float kFlat = 60;
    const float a = denominator(at_most(first, kFlat));
    const float b = denominator(at_most(second, kFlat));
    const float shared = quick_reciprocal(a * b);
    first = fmaf(shared, b, kOffset);
    second = fmaf(shared, a, kOffset);
  }

  __device__ static float denominator(float sum) { return fmaf(quick_exp2(sum), kScale, kScale); }
};

template <u32 Inputs, u32 Neurons, Activation Kind, bool Biased, bool Coarse>
struct Layer {
  using Function = Folded<Kind, Coarse>;
  static constexpr u32 kInputs = Inputs;
  static constexpr u32 kWeights = Neurons * (Inputs + Biased);

  // The whole block calls this.
  __device__ static void stage(float* staged, const SmallPass& pass, u32 vector, const DenseLayer& layer) {
    for (u32 index = layer.first_weight + threadIdx.x; index < layer.first_weight + kWeights; index += kSmallThreads) {
      staged[index] = pass.weights(vector, index) * Function::gain(layer.slope);
    }
  }

  // A NaN would spread to its partner. That is harmless in a hidden layer, since the next layer mixes them anyway.
  template <bool IsHidden>
  __device__ static Values<Neurons> apply(const float* weights, const Values<Inputs>& inputs) {
    Values<Neurons> outputs;
#pragma unroll
    for (u32 neuron = 0; neuron < Neurons; ++neuron) {
      const float* row = weights + neuron * (Inputs + Biased);
      float sum = Biased ? fmaf(row[0], inputs.at[0], row[Inputs]) : row[0] * inputs.at[0];
#pragma unroll
      for (u32 input = 1; input < Inputs; ++input) {
        sum = fmaf(row[input], inputs.at[input], sum);
      }
      outputs.at[neuron] = sum;
    }
    constexpr int kPaired = IsHidden && Function::kCanPair ? Neurons / 2 * 2 : 0;
#pragma unroll
    for (int neuron = 0; neuron < kPaired; neuron += 2) {
      Function::apply_to_pair(outputs.at[neuron], outputs.at[neuron + 1]);
    }
#pragma unroll
    for (u32 neuron = kPaired; neuron < Neurons; ++neuron) {
      outputs.at[neuron] = Function::of(outputs.at[neuron]);
    }
    return outputs;
  }
};

template <class First, class... Rest>
__device__ __forceinline__ auto forward(const float* weights, const Values<First::kInputs>& inputs) {
  if constexpr (sizeof...(Rest) == 0) {
    return First::template apply<false>(weights, inputs);
  } else {
    return forward<Rest...>(weights + First::kWeights, First::template apply<true>(weights, inputs));
  }
}

template <u32 Count>
__device__ Values<Count> load_row(const float* row) {
  Values<Count> values;
#pragma unroll
  for (u32 index = 0; index < Count; ++index) {
    values.at[index] = __ldg(row + index);
  }
  return values;
}

// Calls visit(row, outputs, targets) for this thread's rows of the chunk, counted from its first.
template <bool WithTargets, u32 Inputs, u32 Outputs, class... Layers, class Visitor>
__device__ __forceinline__ void walk_rows(const SmallPass& pass, const float* weights, u64 first, Visitor visit) {
  const u32 rows = lesser(kSmallChunkRows, pass.rows - first);
  if (threadIdx.x >= rows) {
    return;
  }
  const float* input = &pass.inputs(first + threadIdx.x, 0);
  const float* target = WithTargets ? &pass.targets(first + threadIdx.x, 0) : nullptr;
  Values<Inputs> next = load_row<Inputs>(input);
#pragma unroll 1
  for (u32 row = threadIdx.x; row < rows; row += kSmallThreads) {
    asm volatile("" ::: "memory");  // or weights in shared memory would be hoisted into too many registers
    const Values<Inputs> inputs = next;
    input += kSmallThreads * pass.inputs.row_stride;
    if (row + kSmallThreads < rows) {
      next = load_row<Inputs>(input);
    }
    Values<Outputs> targets{};
    if constexpr (WithTargets) {
      targets = load_row<Outputs>(target);
      target += kSmallThreads * pass.targets.row_stride;
    }
    visit(row, forward<Layers...>(weights, inputs), targets);
  }
}

template <bool Predicts, u32 Inputs, u32 Outputs, class... Layers>
__global__ void __launch_bounds__(kSmallThreads) small_perceptron(const SmallPass pass) {
  constexpr u32 kWeights = (Layers::kWeights + ...);
  constexpr bool kInRegisters = kWeights <= kMaxRegisterWeights;
  __shared__ __align__(16) float staged[kWeights];

  const u64 first = blockIdx.x % pass.chunks * kSmallChunkRows;
  u32 layer = 0;
  (Layers::stage(staged, pass, blockIdx.x / pass.chunks, pass.layers[layer++]), ...);
  __syncthreads();

  float own[kInRegisters ? kWeights : 1];
  if constexpr (kInRegisters) {
#pragma unroll
    for (u32 index = 0; index < kWeights; ++index) {
      own[index] = staged[index];
    }
  }

  float sum = 0;
  const auto take = [&](u32 row, const Values<Outputs>& outputs, const Values<Outputs>& targets) {
    float squares = 0;
#pragma unroll
    for (u32 output = 0; output < Outputs; ++output) {
      const float difference = outputs.at[output] - targets.at[output];
      squares = fmaf(difference, difference, squares);
      if constexpr (Predicts) {
        pass.outputs[(first + row) * Outputs + output] = outputs.at[output];
      }
    }
    sum += squares;
  };
  walk_rows<!Predicts, Inputs, Outputs, Layers...>(pass, kInRegisters ? own : staged, first, take);

  if constexpr (!Predicts) {
    const double total = block_sum<kSmallThreads>(double(sum));
    if (threadIdx.x == 0) {
      pass.sums[blockIdx.x] = total;
    }
  }
}

}  // namespace belay::kernels
