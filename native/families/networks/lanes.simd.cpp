#include "families/networks/lanes.h"

#include <hwy/highway.h>

#include "kernels/networks/cells.h"

// NOLINTBEGIN(*-avoid-c-arrays): std::array would drop the vector type's attributes
namespace belay::networks::BELAY_ISA {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using kernels::Cell;

using Tag = hn::ScalableTag<float>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// A vector with the operators of a float, so that cells and activations use the same code as on the GPU.
struct Floats {
  hn::Vec<Tag> vector;

  Floats() = default;
  Floats(hn::Vec<Tag> lanes) : vector(lanes) {}           // NOLINT(google-explicit-constructor)
  Floats(float value) : vector(hn::Set(Tag(), value)) {}  // NOLINT(google-explicit-constructor)

  static Floats load(const float* values) { return hn::LoadU(Tag(), values); }
  void store(float* values) const { hn::StoreU(vector, Tag(), values); }

  void add_product(Floats a, Floats b) { vector = hn::MulAdd(a.vector, b.vector, vector); }
  [[nodiscard]] float total() const { return hn::GetLane(hn::SumOfLanes(Tag(), vector)); }

  Floats operator+(Floats other) const { return hn::Add(vector, other.vector); }
  Floats operator-(Floats other) const { return hn::Sub(vector, other.vector); }
  Floats operator*(Floats other) const { return hn::Mul(vector, other.vector); }
};

// 2^power, with a relative error of 2e-7 for results in the normal range. It takes a third of the instructions of a
// general exp().
HWY_INLINE Floats two_to_the(Floats power) {
  // Adding this rounds to an integer, and leaves that integer's biased exponent in the low bits.
  constexpr float kRounder = 0x1.8p23F + 127;
  constexpr int kFractionBits = 23;
  // A least-squares fit at Chebyshev nodes from -1/2 to 1/2, highest power first.
  constexpr float kCoefficients[]{0.00132669706F, 0.00967545994F, 0.0555074252F,
                                  0.240221217F,   0.693146944F,   1.00000012F};

  const Floats rounded = power + kRounder;
  const Floats rest = power - (rounded - kRounder);
  Floats value = kCoefficients[0];
  for (size_t index = 1; index < sizeof kCoefficients / sizeof(float); ++index) {
    value = hn::MulAdd(value.vector, rest.vector, Floats(kCoefficients[index]).vector);
  }
  return value *
         hn::BitCast(Tag(), hn::ShiftLeft<kFractionBits>(hn::BitCast(hn::RebindToUnsigned<Tag>(), rounded.vector)));
}

HWY_INLINE Floats logistic(Floats x) {
  // The curve is flat by here, and neither it nor a product of a few is yet subnormal, which would be slow.
  const auto flat = Floats(32).vector;
  const auto power = (x * -kernels::kLog2OfE).vector;
  const auto bounded =
      hn::IfThenElse(hn::Gt(hn::Abs(power), flat), hn::CopySignToAbs(flat, power), power);  // keeps a NaN
  return hn::Div(Floats(1).vector, (two_to_the(bounded) + 1).vector);
}

HWY_INLINE Floats rectified(Floats x) { return hn::IfThenZeroElse(hn::Lt(x.vector, hn::Zero(Tag())), x.vector); }

float dot(const float* a, const float* b, size_t count) {
  // Two sums, so that each multiply-add need not wait for the one before.
  Floats even = 0;
  Floats odd = 0;
  size_t at = 0;
  for (; at + 2 * kLanes <= count; at += 2 * kLanes) {
    even.add_product(Floats::load(a + at), Floats::load(b + at));
    odd.add_product(Floats::load(a + at + kLanes), Floats::load(b + at + kLanes));
  }
  if (at + kLanes <= count) {
    even.add_product(Floats::load(a + at), Floats::load(b + at));
    at += kLanes;
  }
  float sum = (even + odd).total();
  for (; at < count; ++at) {
    sum += a[at] * b[at];
  }
  return sum;
}

// Sums a bias and `count` columns of a panel into each gate, and returns the column after them.
template <size_t Gates>
HWY_INLINE const float* sum_columns(Floats (&sums)[Gates], const float* column, const float* values, size_t count) {
  constexpr size_t kColumn = Gates * kPanelNeurons;
  Floats odd[Gates];
  for (size_t gate = 0; gate < Gates; ++gate) {
    sums[gate] = Floats::load(column + gate * kPanelNeurons);
    odd[gate] = 0;
  }
  const auto add = [&](Floats(&to)[Gates], size_t index) {
    for (size_t gate = 0; gate < Gates; ++gate) {
      to[gate].add_product(Floats::load(column + (index + 1) * kColumn + gate * kPanelNeurons), values[index]);
    }
  };
  for (size_t index = 0; index + 1 < count; index += 2) {
    add(sums, index);
    add(odd, index + 1);
  }
  if (count % 2 == 1) {
    add(sums, count - 1);
  }
  for (size_t gate = 0; gate < Gates; ++gate) {
    sums[gate] = sums[gate] + odd[gate];
  }
  return column + (count + 1) * kColumn;
}

template <Cell Kind>
void step_cell(const PackedStep& step) {
  constexpr size_t kGates = kernels::gates_of(Kind);
  const kernels::NetworkLayout& layout = step.layout;
  const size_t panel_floats = (size_t{layout.inputs} + layout.neurons + 2) * kGates * kPanelNeurons;
  for (size_t neuron = 0; neuron < layout.neurons; neuron += kLanes) {
    const float* const panel = step.panels + neuron / kPanelNeurons * panel_floats + neuron % kPanelNeurons;
    Floats input[kGates];
    Floats recurrent[kGates];
    sum_columns(recurrent, sum_columns(input, panel, step.input, layout.inputs), step.hidden, layout.neurons);
    for (Floats& sum : input) {
      sum = kernels::input_term<Kind>(sum);
    }
    Floats memory = Floats::load(step.memory + neuron);
    kernels::advance_neuron<Kind>(input, recurrent, memory).store(step.next_hidden + neuron);
    memory.store(step.memory + neuron);
  }
}

void step_packed(const PackedStep& step) {
  switch (step.layout.cell) {
    case Cell::kSummedGate:
      return step_cell<Cell::kSummedGate>(step);
    case Cell::kLstm:
      return step_cell<Cell::kLstm>(step);
    case Cell::kGru:
      return step_cell<Cell::kGru>(step);
  }
}

// Adds the terms of the inputs from `first` to `end` to the neurons' sums. Several neurons at once share their loads.
template <size_t Neurons>
HWY_INLINE void sum_neurons(const kernels::DenseLayer& layer, const float* weights, const float* inputs, size_t first,
                            size_t end, float* outputs) {
  constexpr size_t kVectors = 4;
  const size_t stride = layer.weights_per_neuron();
  for (size_t row = 0; row < kBlockRows; row += kVectors * kLanes) {
    const auto sum_at = [&](size_t index) {
      return outputs + index / kVectors * kBlockRows + row + index % kVectors * kLanes;
    };
    Floats sums[Neurons * kVectors];
#pragma GCC unroll 8
    for (size_t index = 0; index < Neurons * kVectors; ++index) {
      const float bias = layer.is_biased ? weights[index / kVectors * stride + layer.inputs] : 0;
      sums[index] = first == 0 ? bias : Floats::load(sum_at(index));
    }
    for (size_t input = first; input < end; ++input) {
#pragma GCC unroll 8
      for (size_t index = 0; index < Neurons * kVectors; ++index) {
        sums[index].add_product(weights[index / kVectors * stride + input],
                                Floats::load(inputs + input * kBlockRows + row + index % kVectors * kLanes));
      }
    }
#pragma GCC unroll 8
    for (size_t index = 0; index < Neurons * kVectors; ++index) {
      sums[index].store(sum_at(index));
    }
  }
}

template <kernels::Activation Kind>
void activate_all(float slope, float* values, size_t count) {
#pragma GCC unroll 4
  for (size_t at = 0; at < count; at += kLanes) {
    kernels::activate(Kind, slope, Floats::load(values + at)).store(values + at);
  }
}

// A tile of inputs and one of sums fit the first-level cache together. Tiles do not change the order of additions.
void apply_layer(const kernels::DenseLayer& layer, const float* weights, const float* inputs, float* outputs) {
  constexpr size_t kTileInputs = 64;
  constexpr size_t kTileNeurons = 32;
  using enum kernels::Activation;
  constexpr void (*kActivate[])(float, float*, size_t){activate_all<kLinear>, activate_all<kRelu>,
                                                       activate_all<kSigmoid>, activate_all<kBipolar>};

  for (size_t tile = 0; tile < layer.neurons; tile += kTileNeurons) {
    const size_t tile_end = kernels::lesser<size_t>(tile + kTileNeurons, layer.neurons);
    for (size_t first = 0; first < layer.inputs; first += kTileInputs) {
      const size_t end = kernels::lesser<size_t>(first + kTileInputs, layer.inputs);
      size_t neuron = tile;
      for (; neuron + 2 <= tile_end; neuron += 2) {
        sum_neurons<2>(layer, weights + layer.weight(neuron, 0), inputs, first, end, outputs + neuron * kBlockRows);
      }
      if (neuron < tile_end) {
        sum_neurons<1>(layer, weights + layer.weight(neuron, 0), inputs, first, end, outputs + neuron * kBlockRows);
      }
    }
    kActivate[static_cast<size_t>(layer.activation)](layer.slope, outputs + tile * kBlockRows,
                                                     (tile_end - tile) * kBlockRows);
  }
}

float squared_differences(const float* a, const float* b, size_t neurons, size_t rows) {
  Floats sum = 0;
  for (size_t row = 0; row < rows; row += kLanes) {
    const auto exists = hn::FirstN(Tag(), rows - row);
    for (size_t at = row; at < neurons * kBlockRows; at += kBlockRows) {
      const Floats difference = hn::IfThenElseZero(exists, (Floats::load(a + at) - Floats::load(b + at)).vector);
      sum.add_product(difference, difference);
    }
  }
  return sum.total();
}

}  // namespace

const LaneFunctions lane_functions{dot, step_packed, apply_layer, squared_differences};

}  // namespace belay::networks::BELAY_ISA
// NOLINTEND(*-avoid-c-arrays)
