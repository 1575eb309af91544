#include "support/networks.h"

#include <cmath>
#include <deque>
#include <vector>

#include "support/errors.h"

namespace belay::test {
namespace {

bool is_state(belay_network_part part) { return part == BELAY_PART_HIDDEN_STATE || part == BELAY_PART_CELL_STATE; }

belay_network_shape shape_of(belay_network network) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  check(belay_network_get_shape(network, &shape));
  return shape;
}

}  // namespace

belay_network_shape network_shape(size_t neurons, size_t inputs, size_t outputs) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.neurons = neurons;
  shape.inputs = inputs;
  shape.outputs = outputs;
  return shape;
}

SummedGateNetwork random_network(Random& random, size_t neurons, size_t inputs, size_t outputs) {
  SummedGateNetwork network(neurons, inputs, outputs);
  for (const NetworkPart& part : kNetworkParts) {
    Matrix& values = network.*part.values;
    values = random.uniform(values.rows(), values.columns(), 1 / std::sqrt(static_cast<double>(values.columns())));
  }
  return network;
}

belay_network new_network(belay_stream stream, size_t neurons, size_t inputs, size_t outputs) {
  const belay_network_shape shape = network_shape(neurons, inputs, outputs);
  belay_network network{};
  check(belay_network_create(stream, &shape, nullptr, 0, &network));
  return network;
}

belay_network upload(belay_stream stream, const SummedGateNetwork& network, belay_layout layout) {
  std::deque<HostArray> arrays;
  std::vector<belay_part_source> sources;
  for (const NetworkPart& part : kNetworkParts) {
    const Matrix& values = network.*part.values;
    const bool row_major = layout == BELAY_ROW_MAJOR;
    if (row_major) {
      arrays.emplace_back(BELAY_F32, values.values());
    } else {
      arrays.emplace_back(BELAY_F32, values.transposed().values());
    }
    belay_source source = arrays.back().source();
    source.layout = layout;
    source.line_length = row_major ? values.columns() : values.rows();
    sources.push_back({part.id, source});
  }
  const belay_network_shape shape = network_shape(network.neurons(), network.inputs(), network.outputs());
  belay_network uploaded{};
  check(belay_network_create(stream, &shape, sources.data(), sources.size(), &uploaded));
  return uploaded;
}

Matrix download(belay_network network, belay_network_part part) {
  const belay_network_shape shape = shape_of(network);
  uint64_t count = 0;
  check(belay_network_get_part_size(network, part, &count));
  HostArray host(BELAY_F32, count);
  check(belay_network_read(network, part, host.sink()));
  const size_t rows = part == BELAY_PART_READOUT ? shape.outputs : shape.neurons;
  return {rows, count / rows, host.values()};
}

Matrix step_once(belay_stream stream, belay_network network, const Matrix& input) {
  HostArray output(BELAY_F32, shape_of(network).outputs);
  check(belay_network_step(stream, network, HostArray(BELAY_F32, input.values()).source(), output.sink()));
  return {output.count(), 1, output.values()};
}

void expect_parts_equal(belay_network network, const SummedGateNetwork& expected, double state_tolerance) {
  for (const NetworkPart& part : kNetworkParts) {
    EXPECT_THAT(download(network, part.id), IsNear(expected.*part.values, is_state(part.id) ? state_tolerance : 0))
        << "in " << part.name;
  }
}

}  // namespace belay::test
