// What the rewriter knows about single instructions. It works from a list of those that it knows, so an instruction
// from a later PTX becomes a gap and is never taken for harmless.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "user_kernels/checks/checks.h"
#include "user_kernels/ptx/module.h"

namespace belay::checks {

// Registers that an Access::prelude sets.
inline constexpr std::string_view kShift = "%belay$shift";
inline constexpr std::string_view kWhen = "%belay$when";
inline constexpr std::string_view kPreludeDeclarations =
    "\t.reg .b64 %belay$shift;\n\t.reg .pred %belay$when;\n\t.reg .b32 %belay$lane;\n";

struct Access {
  const ptx::Operand* address = nullptr;  // of the kind kAddress
  Action action = Action::kRead;
  ptx::Space space = ptx::Space::kGeneric;
  uint32_t bytes = 0;
  uint32_t alignment = 1;
  bool needs_shared = false;  // even through a generic address

  // If there is one, it decides as the kernel runs whether the access happens (kWhen) and how far from `address`
  // (kShift). An access of a variable extent is checked as its first and its last part.
  std::string prelude;
};

// Empty if the instruction is not understood. Calls and traps have none; nor have parameters that are named directly.
std::optional<std::vector<Access>> accesses_of(const ptx::Function& function, const ptx::Statement& instruction);

struct Call {
  const ptx::Operand* results = nullptr;
  const ptx::Operand* target = nullptr;
  const ptx::Operand* arguments = nullptr;
  const ptx::Operand* prototype = nullptr;
};

// Empty unless it is a well-formed call.
std::optional<Call> call_of(const ptx::Statement& statement);

// The registers that it writes, in order. A sink ("_") is ptx::kNone.
std::vector<uint32_t> results_of(const ptx::Statement& statement);

// Its last type, which is the only one of most instructions.
std::optional<ptx::Type> type_of(const ptx::Statement& instruction);

// Its first state space.
ptx::Space space_of(const ptx::Statement& instruction);

// Whether it can show a thread what others do, so that a loop around it may be waiting for them.
bool observes_other_threads(const ptx::Statement& instruction);

bool is_trap(const ptx::Statement& statement);

// Such as "ld.global.f32".
std::string spelling_of(const ptx::Statement& instruction);

// Whether `word` is one of `words`, which are separated by single spaces.
bool is_among(std::string_view word, std::string_view words);

}  // namespace belay::checks
