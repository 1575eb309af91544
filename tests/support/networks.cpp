#include "support/networks.h"

#include <cmath>
#include <deque>
#include <stdexcept>

#include "support/errors.h"

namespace belay::test {
namespace {

struct CellNames {
  Cell cell;
  belay_cell id;
  const char* name;
};

constexpr CellNames kCellNames[] = {{Cell::kSummedGate, BELAY_CELL_SUMMED_GATE, "summed gate"},
                                    {Cell::kLstm, BELAY_CELL_LSTM, "LSTM"},
                                    {Cell::kGru, BELAY_CELL_GRU, "GRU"}};

const CellNames& names_of(belay_cell id) {
  for (const CellNames& names : kCellNames) {
    if (names.id == id) {
      return names;
    }
  }
  throw std::runtime_error(std::to_string(id) + " is not a cell");
}

}  // namespace

std::vector<NetworkPart> parts_of(Cell cell) {
  const GatedNetwork smallest(1, 1, 1, cell);
  std::vector<NetworkPart> parts;
  for (const NetworkPart& part : kNetworkParts) {
    if (!(smallest.*part.values).values().empty()) {
      parts.push_back(part);
    }
  }
  return parts;
}

belay_network_shape network_shape(size_t neurons, size_t inputs, size_t outputs, Cell cell) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.neurons = neurons;
  shape.inputs = inputs;
  shape.outputs = outputs;
  shape.cell = kCellNames[static_cast<size_t>(cell)].id;
  return shape;
}

belay_network_shape shape_of(const GatedNetwork& network) {
  return network_shape(network.neurons(), network.inputs(), network.outputs(), network.kind);
}

belay_network_shape shape_of(belay_network network) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.cell = 0;
  check(belay_network_get_shape(network, &shape));
  return shape;
}

std::string describe(const belay_network_shape& shape) {
  return std::string(names_of(shape.cell).name) + " with " + std::to_string(shape.neurons) + " neurons, " +
         std::to_string(shape.inputs) + " inputs and " + std::to_string(shape.outputs) + " outputs";
}

std::string describe(const GatedNetwork& network) { return describe(shape_of(network)); }

GatedNetwork random_network(Random& random, size_t neurons, size_t inputs, size_t outputs, Cell cell) {
  GatedNetwork network(neurons, inputs, outputs, cell);
  for (const NetworkPart& part : parts_of(cell)) {
    Matrix& values = network.*part.values;
    values = random.uniform(values.rows(), values.columns(), 1 / std::sqrt(static_cast<double>(values.columns())));
  }
  return network;
}

belay_network new_network(belay_stream stream, size_t neurons, size_t inputs, size_t outputs, Cell cell) {
  const belay_network_shape shape = network_shape(neurons, inputs, outputs, cell);
  belay_network network{};
  check(belay_network_create(stream, &shape, nullptr, 0, &network));
  return network;
}

belay_network upload(belay_stream stream, const GatedNetwork& network, belay_layout layout) {
  std::deque<HostArray> arrays;
  std::vector<belay_part_source> sources;
  for (const NetworkPart& part : parts_of(network.kind)) {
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
  const belay_network_shape shape = shape_of(network);
  belay_network uploaded{};
  check(belay_network_create(stream, &shape, sources.data(), sources.size(), &uploaded));
  return uploaded;
}

GatedNetwork download(belay_network network) {
  const belay_network_shape shape = shape_of(network);
  GatedNetwork copy(shape.neurons, shape.inputs, shape.outputs, names_of(shape.cell).cell);
  for (const NetworkPart& part : parts_of(copy.kind)) {
    Matrix& values = copy.*part.values;
    values = Matrix(values.rows(), values.columns(), download(network, part.id).values());
  }
  return copy;
}

Matrix download(belay_network network, belay_network_part part) {
  uint64_t count = 0;
  check(belay_network_get_part_length(network, part, &count));
  HostArray host(BELAY_F32, count);
  check(belay_network_read(network, part, host.sink()));
  return {1, count, host.values()};
}

Matrix step_once(belay_stream stream, belay_network network, const Matrix& input) {
  HostArray output(BELAY_F32, shape_of(network).outputs);
  check(belay_network_step_into(stream, output.sink(), network, HostArray(BELAY_F32, input.values()).source()));
  return {output.count(), 1, output.values()};
}

void expect_parts_equal(belay_network network, const GatedNetwork& expected, double state_tolerance) {
  const GatedNetwork actual = download(network);
  ASSERT_EQ(describe(actual), describe(expected));
  for (const NetworkPart& part : parts_of(expected.kind)) {
    EXPECT_THAT(actual.*part.values, IsNear(expected.*part.values, part.is_state() ? state_tolerance : 0))
        << "in " << part.name << " of the " << describe(expected);
  }
}

belay_population new_population(belay_stream stream, const std::vector<belay_network_shape>& shapes) {
  belay_population population{};
  check(belay_population_create(stream, shapes.data(), shapes.size(), &population));
  return population;
}

belay_population upload(belay_stream stream, const Networks& networks) {
  std::vector<belay_network> uploaded;
  for (const GatedNetwork& network : networks) {
    uploaded.push_back(upload(stream, network));
  }
  belay_population population{};
  check(belay_population_gather(stream, uploaded.data(), uploaded.size(), &population));
  for (const belay_network network : uploaded) {
    check(belay_network_destroy(network));
  }
  return population;
}

belay_population_info info_of(belay_population population) {
  belay_population_info info = BELAY_POPULATION_INFO_INIT;
  check(belay_population_get_info(population, &info));
  return info;
}

belay_network member_of(belay_population population, size_t index) {
  belay_network network{};
  check(belay_population_share_member(population, index, &network));
  return network;
}

Networks download(belay_population population) {
  Networks networks;
  for (size_t index = 0; index < info_of(population).networks; ++index) {
    const belay_network member = member_of(population, index);
    networks.push_back(download(member));
    check(belay_network_destroy(member));
  }
  return networks;
}

void expect_members_equal(belay_population population, const Networks& expected, double state_tolerance) {
  ASSERT_EQ(info_of(population).networks, expected.size());
  for (size_t index = 0; index < expected.size(); ++index) {
    SCOPED_TRACE("network " + std::to_string(index));
    const belay_network member = member_of(population, index);
    expect_parts_equal(member, expected[index], state_tolerance);
    check(belay_network_destroy(member));
  }
}

}  // namespace belay::test
