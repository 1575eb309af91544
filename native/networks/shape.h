#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "belay/network.h"
#include "core/history.h"
#include "core/host_array.h"
#include "kernels/summed_gate.h"

namespace belay::networks {

// One weight matrix or state vector, and where it lies, row-major, in its network's memory.
struct Part {
  belay_network_part id;
  std::string_view name;
  uint64_t rows;
  uint64_t columns;
  uint64_t offset;  // in floats

  [[nodiscard]] uint64_t count() const { return rows * columns; }
  [[nodiscard]] ByteRange bytes() const { return {offset * sizeof(float), (offset + count()) * sizeof(float)}; }
  void require_fit(const HostArray& host) const;
};

// A cell and sizes that are known to be valid.
class Shape {
 public:
  Shape(belay_cell cell, uint64_t neurons, uint64_t inputs, uint64_t outputs);

  [[nodiscard]] belay_cell cell() const { return cell_; }
  [[nodiscard]] const kernels::SummedGateLayout& layout() const { return layout_; }

  // Refuses a part that the cell does not have.
  [[nodiscard]] Part part(belay_network_part id) const;

 private:
  belay_cell cell_;
  kernels::SummedGateLayout layout_;
};

}  // namespace belay::networks
