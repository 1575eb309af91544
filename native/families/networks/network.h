#pragma once

#include <memory>
#include <span>

#include "core/allocation.h"
#include "core/host_array.h"
#include "core/work.h"
#include "families/networks/shape.h"

namespace belay::purposes {
inline constexpr Purpose kNetwork{"network", "networks"};
}

namespace belay::networks {

// A gated network's weights and state, in one range of an allocation, which may be a population's. The object itself
// never changes, so it needs no lock: the ordering of that range is what makes concurrent steps take turns.
class Network {
 public:
  // Parts that are not given are zeros.
  Network(Stream& stream, const Shape& shape, std::span<const belay_part_source> parts);

  // One that is already there, `offset` floats into the memory.
  Network(const Shape& shape, std::shared_ptr<Allocation> memory, uint64_t offset)
      : shape_(shape), memory_(std::move(memory)), offset_(offset) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const std::shared_ptr<Allocation>& memory() const { return memory_; }
  [[nodiscard]] uint64_t offset() const { return offset_; }
  [[nodiscard]] float* floats() const { return memory_->as<float>() + offset_; }

  // From a range of the network to one of its memory.
  [[nodiscard]] ByteRange in_memory(ByteRange own) const {
    return {own.begin + offset_ * sizeof(float), own.end + offset_ * sizeof(float)};
  }

  // All of it, scratch included.
  [[nodiscard]] Access access(Access::Mode mode) const {
    return {memory_.get(), in_memory({0, shape_.layout().size() * sizeof(float)}), mode};
  }

  void write(Stream& stream, belay_network_part id, const Source& source) const;
  void read(belay_network_part id, const Sink& sink) const;
  void reset(Work& work) const;

  // Waits for the output.
  void step(Stream& stream, const Source& input, const Sink& output) const;

 private:
  Shape shape_;
  std::shared_ptr<Allocation> memory_;
  uint64_t offset_ = 0;
};

}  // namespace belay::networks
