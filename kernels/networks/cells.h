// What one neuron of each cell computes. belay/network.h has the equations.
#pragma once

#include "kernels/common/common.h"
#include "kernels/networks/activations.h"

namespace belay::kernels {

// In the order of belay_cell, from 1.
enum class Cell : u8 { kSummedGate = 1, kLstm, kGru };

BELAY_SHARED constexpr u32 gates_of(Cell cell) { return cell == Cell::kLstm ? 4 : 3; }
BELAY_SHARED constexpr bool has_biases(Cell cell) { return cell != Cell::kSummedGate; }

// The state that a neuron updates is h for a GRU, and c for the other cells.
BELAY_SHARED constexpr bool has_cell_state(Cell cell) { return cell != Cell::kGru; }

// The part of a gate that depends only on the input, given the gate's sum over the input.
template <Cell Kind, class Value>
BELAY_SHARED Value input_term(Value sum) {
  if constexpr (Kind == Cell::kSummedGate) {
    return logistic(sum);
  } else {
    return sum;
  }
}

// Takes each gate's input term and its sum over h, biases included. Updates the neuron's state, and returns h.
template <Cell Kind, class Value>
BELAY_SHARED Value advance_neuron(const Value* input, const Value* recurrent, Value& memory) {
  if constexpr (Kind == Cell::kSummedGate) {
    const Value out = logistic(recurrent[0]) + input[0];
    const Value in = logistic(recurrent[1]) + input[1];
    const Value change = logistic(recurrent[2]) + input[2];
    memory = memory + in * change;
    return out * logistic(memory);
  } else if constexpr (Kind == Cell::kLstm) {
    const Value in = logistic(input[0] + recurrent[0]);
    const Value forget = logistic(input[1] + recurrent[1]);
    const Value candidate = hyperbolic_tangent(input[2] + recurrent[2]);
    const Value out = logistic(input[3] + recurrent[3]);
    memory = forget * memory + in * candidate;
    return out * hyperbolic_tangent(memory);
  } else {
    const Value reset = logistic(input[0] + recurrent[0]);
    const Value update = logistic(input[1] + recurrent[1]);
    const Value candidate = hyperbolic_tangent(input[2] + reset * recurrent[2]);
    memory = candidate + update * (memory - candidate);
    return memory;
  }
}

}  // namespace belay::kernels
