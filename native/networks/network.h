#pragma once

#include <memory>
#include <span>

#include "core/allocation.h"
#include "core/host_array.h"
#include "networks/shape.h"

namespace belay::networks {

// A gated network's weights and state, in one allocation. The object itself never changes, so it needs no lock: the
// ordering of that allocation is what makes concurrent steps take turns.
class Network {
 public:
  // Parts that are not given are zeros.
  Network(Stream& stream, const Shape& shape, std::span<const belay_part_source> parts);

  [[nodiscard]] const Shape& shape() const { return shape_; }

  void write(Stream& stream, belay_network_part id, const Source& source) const;
  void read(belay_network_part id, const Sink& sink) const;

  // Waits for the output.
  void step(Stream& stream, const Source& input, const Sink& output) const;

 private:
  Shape shape_;
  std::shared_ptr<Allocation> memory_;
};

}  // namespace belay::networks
