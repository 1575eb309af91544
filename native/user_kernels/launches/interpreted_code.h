#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "core/allocation.h"
#include "user_kernels/images/image.h"
#include "user_kernels/interpreter/program.h"

namespace belay::launches {

// An image on the CPU, with its own copy of the variables. The image must outlive it.
class InterpretedCode : Immovable {
 public:
  InterpretedCode(const images::Image& image, bool checks_races);

  [[nodiscard]] bool checks_races() const { return checks_races_; }

  // In the image's order. Null if there is no PTX.
  [[nodiscard]] const interpreter::Kernel* kernel(size_t index) const;

  // These refuse if there is no PTX.
  [[nodiscard]] const interpreter::Program& program() const;

  // Made at first need, since a module may only be inspected.
  [[nodiscard]] std::byte* variables(Stream& stream) const;

 private:
  const images::Image& image_;
  bool checks_races_;
  std::optional<interpreter::Program> program_;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<Allocation> variables_;
};

}  // namespace belay::launches
