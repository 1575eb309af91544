#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/allocation.h"
#include "families/networks/network.h"
#include "families/networks/shape.h"
#include "kernels/networks/sequence.h"

namespace belay::networks {

// Networks of any shapes, one after another in one allocation, with the table that kernels find them by. Like a
// Network, the object itself never changes.
class Population {
 public:
  // Networks of like size, which one launch can take through a sequence.
  struct Group {
    kernels::Cell cell;
    uint32_t neuron_class;  // one of kernels::kResidentClasses, or beyond those a power of two
    uint32_t most_neurons;
    uint32_t most_inputs;
    const uint32_t* networks;  // their indices, in device memory; the next group's follow
    uint32_t count;
    uint64_t weights;  // of all its networks
    uint64_t most_weights;

    [[nodiscard]] bool is_resident() const { return neuron_class <= kernels::max_resident_neurons(cell); }
  };

  // The most that any network has.
  struct Widths {
    uint64_t inputs = 0;
    uint64_t outputs = 0;
    uint64_t weights = 0;
  };

  // Weights and state start as zeros. Refuses no shapes, or too many.
  Population(Stream& stream, std::vector<Shape> shapes);

  // A population of one, which shares the network's memory.
  Population(Stream& stream, const Network& network);

  [[nodiscard]] size_t size() const { return shapes_.size(); }
  [[nodiscard]] const Widths& widths() const { return widths_; }
  [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }

  // The first network whose shape is not that of network 0, or size() if there is none.
  [[nodiscard]] size_t first_of_another_shape() const { return first_of_another_shape_; }

  // Of all the networks, including the padding between them.
  [[nodiscard]] uint64_t floats() const { return range_.size() / sizeof(float); }
  [[nodiscard]] uint64_t most_floats() const { return most_floats_; }  // of one network

  // Shares the population's memory. Refuses an index outside the population.
  [[nodiscard]] Network network(uint64_t index) const;

  // By cell, and within a cell largest first, so that a launch ends evenly.
  [[nodiscard]] std::span<const Group> groups() const { return groups_; }

  [[nodiscard]] kernels::Members members() const { return {memory_->as<float>(), table_->as<const kernels::Member>()}; }

  // Work on members() needs both. The first covers all the networks, and the unused floats between them.
  [[nodiscard]] Access access(Access::Mode mode) const { return {memory_.get(), range_, mode}; }
  [[nodiscard]] Access read_table() const { return table_->whole(Access::kRead); }

 private:
  void upload_table(Stream& stream);

  std::vector<Shape> shapes_;
  std::vector<uint64_t> offsets_;  // in floats
  Widths widths_;
  uint64_t most_floats_ = 0;
  size_t first_of_another_shape_ = 0;
  std::shared_ptr<Allocation> memory_;
  ByteRange range_{};
  std::shared_ptr<Allocation> table_;  // a kernels::Member for each network, and then the groups' indices
  std::vector<Group> groups_;
};

// Refuses a count of networks that no population can have.
void require_population_size(uint64_t count);

}  // namespace belay::networks
