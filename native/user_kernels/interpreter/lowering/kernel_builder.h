// Lowers a kernel and the functions that it can reach, and keeps what their instructions share.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "user_kernels/interpreter/code.h"
#include "user_kernels/interpreter/program.h"

namespace belay::interpreter {

// Thrown for what the interpreter lacks, which becomes a gap.
struct Unsupported {
  std::string what;  // empty for the instruction itself
};

// Null if there is none of that name.
const SpecialRegister* special_register_named(std::string_view name);

class KernelBuilder {
 public:
  explicit KernelBuilder(const Program& program) : program_(program) {}

  Kernel build(uint32_t function) &&;

  // ---- For instructions

  [[nodiscard]] const Program& program() const { return program_; }

  Row constant(uint64_t value);
  std::optional<Row> special(std::string_view name);

  // The generic address of a variable that is not in a frame.
  [[nodiscard]] uint64_t address_of(const ptx::Variable& variable) const;

  // Null unless it is in a frame.
  [[nodiscard]] const Placement* local(const ptx::Variable& variable) const;

  [[nodiscard]] uint32_t routine_of(uint32_t function) const { return routines_.at(function); }

  void note_allocation() { kernel_.allocates = true; }

 private:
  void place_parameters(const ptx::Function& function);
  void place_locals(const ptx::Function& function, Routine& routine);
  void place_shared(std::span<const uint32_t> functions);
  void lower_function(const ptx::Function& function, Routine& routine);
  void append(std::vector<Instruction> instructions, const ptx::Statement& statement, bool is_idle_load = false);
  void link(uint32_t entry, const std::vector<uint32_t>& starts);

  const Program& program_;
  Kernel kernel_;
  std::map<uint32_t, uint32_t> routines_;  // by function
  std::map<uint64_t, uint32_t> constants_;
  std::map<const ptx::Variable*, uint64_t> addresses_;  // of parameters and shared variables
  std::map<const ptx::Variable*, Placement> locals_;
  std::map<std::pair<std::string, uint32_t>, uint32_t> positions_;
};

}  // namespace belay::interpreter
