#include "user_kernels/checks/registers.h"

#include <algorithm>

#include "base/basics.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::checks {
namespace {

// The same on every architecture so far. Warps are spread over four partitions, each with its own registers.
constexpr uint64_t kRegisterFile = 65'536;
constexpr uint64_t kMostResidentThreads = 2048;
constexpr uint64_t kWarpThreads = 32;
constexpr uint64_t kPartitions = 4;
constexpr uint64_t kRegisterStep = 8;
constexpr uint64_t kMostRegisters = 255;
constexpr uint64_t kLargestBlock = 1024;

constexpr size_t kShortKernelStatements = 300;

// 0 threads is no bound.
uint64_t registers_for(uint64_t threads, uint64_t blocks) {
  if (threads == 0) {
    return kMostRegisters;
  }
  const uint64_t resident = round_up(std::min(threads, kMostResidentThreads), kWarpThreads) * blocks;
  const uint64_t share = kRegisterFile / round_up(std::min(resident, kMostResidentThreads), kPartitions * kWarpThreads);
  return std::min(share / kRegisterStep * kRegisterStep, kMostRegisters);
}

uint64_t own_cap(const ptx::Function& kernel) {
  const ptx::Token stated{ptx::Token::Kind::kNumber, kernel.max_registers};
  return std::min(stated.integer().value_or(kMostRegisters), registers_for(kernel.max_threads, kernel.min_blocks));
}

// The assembler compiles a separate copy of a function for each kernel, unless the function is recursive or reachable
// through a pointer. That one copy must then keep to the lowest register cap of any kernel, or the module is refused.
bool shares_functions(const Program& program) {
  bool is_recursive = false;
  for (uint32_t index = 0; index < program.module().functions.size(); ++index) {
    is_recursive |= program.facts(index).is_recursive;
  }
  return is_recursive || !program.address_taken().empty();
}

}  // namespace

RegisterCaps::RegisterCaps(const Program& program, const Options& options)
    : capped_(options.capped),
      shares_functions_(shares_functions(program)),
      asked_(std::min<uint64_t>(options.max_registers == 0 ? kMostRegisters : options.max_registers,
                                registers_for(options.max_threads, 1))),
      for_functions_(kMostRegisters) {
  if (shares_functions_) {
    for (const ptx::Function& kernel : program.module().functions) {
      for_functions_ = std::min({for_functions_, asked_, own_cap(kernel)});
    }
  }
}

uint32_t RegisterCaps::for_functions() const {
  return for_functions_ == kMostRegisters ? 0 : static_cast<uint32_t>(for_functions_);
}

void RegisterCaps::apply(const ptx::Function& kernel, const KernelPlan& plan, Edits& edits) const {
  uint64_t cap =
      shares_functions_ || capped_.empty() || capped_.contains(std::string(kernel.name)) ? asked_ : kMostRegisters;

  // A lookup's registers come on top of the kernel's. For a short kernel, a cap now spares assembling it twice.
  if (plan.looks_up && !shares_functions_ && plan.statements <= kShortKernelStatements) {
    cap = std::min(cap, registers_for(kLargestBlock, 1));
  }

  // A directive overrides the assembler's option, which is meant for the shared functions alone.
  const bool has_bounds = kernel.max_threads != 0 || !kernel.max_registers.empty();
  if (cap >= own_cap(kernel) && (has_bounds || for_functions_ == kMostRegisters)) {
    return;
  }
  if (kernel.max_registers.empty()) {
    edits.insert_before(kernel.body, format_text(".maxnreg {}\n", cap));
  } else {
    edits.replace(kernel.max_registers, std::to_string(cap));
  }
}

}  // namespace belay::checks
