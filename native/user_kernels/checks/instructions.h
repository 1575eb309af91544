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

// The register that an Access::condition sets, and what that needs.
inline constexpr std::string_view kWhen = "%belay$when";
inline constexpr std::string_view kConditionDeclarations = "\t.reg .pred %belay$when;\n\t.reg .b32 %belay$lane;\n";

// The address is base + offset + scale * stride. An access of variable length is checked as two: its first and its last
// part.
struct Access {
  const ptx::Operand* address = nullptr;  // of the kind kAddress; its item is the base
  int64_t offset = 0;
  const ptx::Operand* stride = nullptr;  // a signed register of 32 bits, or null
  int64_t scale = 0;

  Action action = Action::kRead;
  ptx::Space space = ptx::Space::kGeneric;
  ptx::Space only = ptx::Space::kGeneric;  // the one space that even a generic address may lead to, if there is one
  uint32_t bytes = 0;
  uint32_t alignment = 1;

  std::string condition{};  // if there is one, it decides as the kernel runs whether the access happens

  [[nodiscard]] bool accepts(ptx::Space memory) const { return only == ptx::Space::kGeneric || only == memory; }
};

// The hardware ignores the upper half of an address in any space but these two.
inline uint32_t address_bits(ptx::Space space) {
  return space == ptx::Space::kGeneric || space == ptx::Space::kGlobal ? 64 : 32;
}

// Whether the hardware can do that to a variable in that space.
bool permits(Space space, Action action);

Space public_space(ptx::Space space);

// Empty if the instruction is not understood. Calls and traps have none; nor have parameters that are named directly.
// `architecture` is the card's.
std::optional<std::vector<Access>> accesses_of(const ptx::Function& function, const ptx::Statement& instruction,
                                               int architecture);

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

// Whether the instruction lets a thread see what other threads do, so that a loop around it may be waiting for them.
bool observes_other_threads(const ptx::Statement& instruction);

// Cooperative groups read the high and the low half of the address of the grid's workspace from two such registers.
bool is_workspace_half(const ptx::Operand& operand);

bool is_trap(const ptx::Statement& statement);

inline int64_t wrapping_sum(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
}

// Such as "ld.global.f32".
std::string spelling_of(const ptx::Statement& instruction);

// Whether `word` is one of `words`, which are separated by single spaces.
bool is_among(std::string_view word, std::string_view words);

}  // namespace belay::checks
