// Gated recurrent networks. belay/network.h has their equations.
#ifndef BELAY_NETWORK_HPP
#define BELAY_NETWORK_HPP

#include <cstdint>
#include <filesystem>
#include <vector>

#include "belay/matrix.hpp"
#include "belay/mutation.hpp"
#include "belay/network.h"

namespace belay::inline v1 {

enum class Cell : belay_cell {
  kSummedGate = BELAY_CELL_SUMMED_GATE,
  kLstm = BELAY_CELL_LSTM,
  kGru = BELAY_CELL_GRU,
};

enum class NetworkPart : belay_network_part {
  kHiddenState = BELAY_PART_HIDDEN_STATE,
  kCellState = BELAY_PART_CELL_STATE,
  kReadout = BELAY_PART_READOUT,
  kWOut = BELAY_PART_W_OUT,
  kUOut = BELAY_PART_U_OUT,
  kWIn = BELAY_PART_W_IN,
  kUIn = BELAY_PART_U_IN,
  kWChange = BELAY_PART_W_CHANGE,
  kUChange = BELAY_PART_U_CHANGE,
  kWeightIh = BELAY_PART_WEIGHT_IH,
  kWeightHh = BELAY_PART_WEIGHT_HH,
  kBiasIh = BELAY_PART_BIAS_IH,
  kBiasHh = BELAY_PART_BIAS_HH,
  kReadoutBias = BELAY_PART_READOUT_BIAS,
  kWeights = BELAY_PART_WEIGHTS,
};

struct NetworkShape {
  Cell cell = Cell::kSummedGate;
  uint64_t neurons = 0;
  uint64_t inputs = 0;
  uint64_t outputs = 0;

  static NetworkShape of(const belay_network_shape& shape) {
    return {static_cast<Cell>(shape.cell), shape.neurons, shape.inputs, shape.outputs};
  }

  uint64_t weight_count() const {
    const belay_network_shape shape = raw();
    return detail::get<uint64_t>(belay_network_shape_get_weight_count, &shape);
  }

  belay_network_shape raw() const {
    belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
    shape.cell = detail::raw(cell);
    shape.neurons = neurons;
    shape.inputs = inputs;
    shape.outputs = outputs;
    return shape;
  }

  bool operator==(const NetworkShape&) const = default;
};

struct PartSource {
  NetworkPart part;
  Source values;
};

class Network : public Owner<belay_network, belay_network_destroy> {
 public:
  using Owner::Owner;

  Network share() const { return detail::make<Network>(belay_network_share, raw()); }

  NetworkShape shape() const {
    belay_network_shape result = BELAY_NETWORK_SHAPE_INIT;
    check(belay_network_get_shape(raw(), &result));
    return NetworkShape::of(result);
  }

  void read(NetworkPart part, Sink target) const { check(belay_network_read(raw(), detail::raw(part), target.raw())); }

  // Row by row.
  std::vector<float> to_vector(NetworkPart part) const {
    std::vector<float> values(detail::get<uint64_t>(belay_network_get_part_length, raw(), detail::raw(part)));
    read(part, values);
    return values;
  }

  void save(const std::filesystem::path& path) const {
    check(belay_network_save(raw(), detail::path_text(path).c_str()));
  }
};

// The parts that are not given start as zeros.
inline Network network(const Stream& stream, const NetworkShape& shape, List<PartSource> parts = {}) {
  std::vector<belay_part_source> sources;
  sources.reserve(parts.size());
  for (const auto& [part, values] : parts) {
    sources.push_back({detail::raw(part), values.raw()});
  }
  const belay_network_shape c_shape = shape.raw();
  return detail::make<Network>(belay_network_create, stream.raw(), &c_shape, sources.data(), sources.size());
}

inline Network load_network(const Stream& stream, const std::filesystem::path& path) {
  return detail::make<Network>(belay_network_load, stream.raw(), detail::path_text(path).c_str());
}

inline void write(const Stream& stream, const Network& target, NetworkPart part, Source values) {
  check(belay_network_write(stream.raw(), target.raw(), detail::raw(part), values.raw()));
}

inline void reset(const Stream& stream, const Network& network) {
  check(belay_network_reset(stream.raw(), network.raw()));
}

inline void step_into(const Stream& stream, Sink output, const Network& network, Source input) {
  check(belay_network_step_into(stream.raw(), output.raw(), network.raw(), input.raw()));
}

inline std::vector<float> step(const Stream& stream, const Network& network, Source input) {
  std::vector<float> output(network.shape().outputs);
  step_into(stream, output, network, input);
  return output;
}

inline Matrix run(const Stream& stream, const Network& network, MatrixView inputs) {
  return detail::make<Matrix>(belay_network_run, stream.raw(), network.raw(), inputs.raw());
}

inline Network mutate(const Stream& stream, const Network& parent, const Mutation& mutation, uint64_t seed) {
  return detail::make<Network>(belay_network_mutate, stream.raw(), parent.raw(), mutation.raw(), seed);
}

}  // namespace belay::inline v1

#endif
