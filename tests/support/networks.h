// Moves reference networks to and from the device. A helper throws if its call fails.
#pragma once

#include <belay.h>

#include <cstddef>
#include <string>
#include <vector>

#include "reference/gated_network.h"
#include "support/arrays.h"
#include "support/random.h"

namespace belay::test {

using reference::Cell;
using reference::GatedNetwork;

inline constexpr Cell kCells[] = {Cell::kSummedGate, Cell::kLstm, Cell::kGru};

struct NetworkPart {
  belay_network_part id;
  const char* name;
  Matrix GatedNetwork::* values;

  bool is_state() const { return id == BELAY_PART_HIDDEN_STATE || id == BELAY_PART_CELL_STATE; }
};

// Those of every cell, but for BELAY_PART_WEIGHTS, which overlaps the others.
inline constexpr NetworkPart kNetworkParts[] = {
    {BELAY_PART_HIDDEN_STATE, "hidden state", &GatedNetwork::hidden},
    {BELAY_PART_CELL_STATE, "cell state", &GatedNetwork::cell},
    {BELAY_PART_READOUT, "V", &GatedNetwork::readout},
    {BELAY_PART_W_OUT, "W_out", &GatedNetwork::w_out},
    {BELAY_PART_U_OUT, "U_out", &GatedNetwork::u_out},
    {BELAY_PART_W_IN, "W_in", &GatedNetwork::w_in},
    {BELAY_PART_U_IN, "U_in", &GatedNetwork::u_in},
    {BELAY_PART_W_CHANGE, "W_change", &GatedNetwork::w_change},
    {BELAY_PART_U_CHANGE, "U_change", &GatedNetwork::u_change},
    {BELAY_PART_WEIGHT_IH, "W_ih", &GatedNetwork::weight_ih},
    {BELAY_PART_WEIGHT_HH, "W_hh", &GatedNetwork::weight_hh},
    {BELAY_PART_BIAS_IH, "b_ih", &GatedNetwork::bias_ih},
    {BELAY_PART_BIAS_HH, "b_hh", &GatedNetwork::bias_hh},
    {BELAY_PART_READOUT_BIAS, "read-out's bias", &GatedNetwork::readout_bias},
};

std::vector<NetworkPart> parts_of(Cell cell);

belay_network_shape network_shape(size_t neurons, size_t inputs, size_t outputs, Cell cell = Cell::kSummedGate);
belay_network_shape shape_of(const GatedNetwork& network);
belay_network_shape shape_of(belay_network network);

// Such as "LSTM with 5 neurons, 7 inputs and 3 outputs".
std::string describe(const belay_network_shape& shape);
std::string describe(const GatedNetwork& network);

// Weights shrink with the root of their row's length. No sigmoid saturates, so each weight shows in the output.
GatedNetwork random_network(Random& random, size_t neurons, size_t inputs, size_t outputs,
                            Cell cell = Cell::kSummedGate);

belay_network new_network(belay_stream stream, size_t neurons, size_t inputs, size_t outputs,
                          Cell cell = Cell::kSummedGate);
belay_network upload(belay_stream stream, const GatedNetwork& network, belay_layout layout = BELAY_ROW_MAJOR);
GatedNetwork download(belay_network network);

// As a row.
Matrix download(belay_network network, belay_network_part part);

// Input and output are columns.
Matrix step_once(belay_stream stream, belay_network network, const Matrix& input);

// Compares the shape and every part: the weights exactly, and the state to within the tolerance.
void expect_parts_equal(belay_network network, const GatedNetwork& expected, double state_tolerance = 0);

using Networks = std::vector<GatedNetwork>;

belay_population new_population(belay_stream stream, const std::vector<belay_network_shape>& shapes);
belay_population upload(belay_stream stream, const Networks& networks);
belay_population_info info_of(belay_population population);
belay_network member_of(belay_population population, size_t index);
Networks download(belay_population population);

// As expect_parts_equal, for each network.
void expect_members_equal(belay_population population, const Networks& expected, double state_tolerance = 0);

}  // namespace belay::test
