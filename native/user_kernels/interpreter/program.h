#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/basics.h"
#include "user_kernels/checks/program.h"
#include "user_kernels/interpreter/code.h"
#include "user_kernels/ptx/module.h"

namespace belay::interpreter {

enum class SharedLayout : uint8_t {
  kApart,   // an overrun of one variable misses the next
  kPacked,  // as on a GPU, which PTX with bounds checks relies on
};

// A module's PTX, which must outlive it. Thread-safe.
class Program : Immovable {
 public:
  // Throws as ptx::parse does.
  explicit Program(std::string_view ptx, SharedLayout shared_layout = SharedLayout::kApart);

  // Lowered at first need.
  [[nodiscard]] const Kernel& kernel(std::string_view symbol) const;

  // The global and constant variables lie in one block of memory, which is the caller's.
  [[nodiscard]] uint64_t variable_bytes() const { return variable_bytes_; }
  [[nodiscard]] uint64_t offset_of(std::string_view symbol) const;
  void initialize(std::byte* zeroed_variables) const;

  // ---- For lowering

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] const checks::Program& call_graph() const { return call_graph_; }
  [[nodiscard]] SharedLayout shared_layout() const { return shared_layout_; }
  [[nodiscard]] const std::vector<Placement>& variables() const { return variables_; }

  // Null for one that is external, or whose initial value is not understood.
  [[nodiscard]] const Placement* placement_of(const ptx::Variable& variable) const;

  [[nodiscard]] uint64_t address_of_function(uint32_t function) const;

 private:
  void place(const ptx::Variable& variable);

  // False if it is not understood. With no target it only finds that out.
  bool evaluate_initializer(const ptx::Variable& variable, std::byte* target) const;

  const ptx::Module module_;
  const checks::Program call_graph_;
  const SharedLayout shared_layout_;

  std::vector<Placement> variables_;
  std::map<const ptx::Variable*, size_t> indices_;  // in variables_
  std::map<std::string_view, uint64_t> addresses_;  // generic, of what an initialiser may name
  uint64_t variable_bytes_ = 0;
  uint64_t next_global_;
  uint64_t next_constant_;

  mutable std::mutex mutex_;
  mutable std::map<std::string_view, std::unique_ptr<const Kernel>> kernels_;
};

}  // namespace belay::interpreter
