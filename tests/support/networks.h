// Moves reference networks to and from the device. A helper throws if its call fails.
#pragma once

#include <belay.h>

#include <cstddef>

#include "reference/summed_gate.h"
#include "support/arrays.h"
#include "support/random.h"

namespace belay::test {

using reference::SummedGateNetwork;

struct NetworkPart {
  belay_network_part id;
  const char* name;
  Matrix SummedGateNetwork::* values;
};

inline constexpr NetworkPart kNetworkParts[] = {
    {BELAY_PART_HIDDEN_STATE, "h", &SummedGateNetwork::hidden},
    {BELAY_PART_CELL_STATE, "c", &SummedGateNetwork::cell},
    {BELAY_PART_READOUT, "V", &SummedGateNetwork::readout},
    {BELAY_PART_W_OUT, "W_out", &SummedGateNetwork::w_out},
    {BELAY_PART_U_OUT, "U_out", &SummedGateNetwork::u_out},
    {BELAY_PART_W_IN, "W_in", &SummedGateNetwork::w_in},
    {BELAY_PART_U_IN, "U_in", &SummedGateNetwork::u_in},
    {BELAY_PART_W_CHANGE, "W_change", &SummedGateNetwork::w_change},
    {BELAY_PART_U_CHANGE, "U_change", &SummedGateNetwork::u_change},
};

belay_network_shape network_shape(size_t neurons, size_t inputs, size_t outputs);

// Weights shrink with the root of their row's length. No sigmoid saturates, so each weight shows in the output.
SummedGateNetwork random_network(Random& random, size_t neurons, size_t inputs, size_t outputs);

belay_network new_network(belay_stream stream, size_t neurons, size_t inputs, size_t outputs);
belay_network upload(belay_stream stream, const SummedGateNetwork& network, belay_layout layout = BELAY_ROW_MAJOR);
Matrix download(belay_network network, belay_network_part part);

// Input and output are columns.
Matrix step_once(belay_stream stream, belay_network network, const Matrix& input);

// Compares every part: the weights exactly, and the state to within the tolerance.
void expect_parts_equal(belay_network network, const SummedGateNetwork& expected, double state_tolerance = 0);

}  // namespace belay::test
