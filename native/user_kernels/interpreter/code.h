// A kernel as the interpreter runs it: one list of instructions, for the kernel and every function that it can reach.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "user_kernels/checks/program.h"
#include "user_kernels/interpreter/lanes.h"

namespace belay::interpreter {

class Block;
class Warp;

inline constexpr uint32_t kNowhere = ~uint32_t{0};

template <class Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) {
    visit(static_cast<uint32_t>(std::countr_zero(lanes)));
  }
}

inline uint32_t first_lane(Mask lanes) { return static_cast<uint32_t>(std::countr_zero(lanes)); }
inline bool has_lane(Mask lanes, uint32_t lane) { return (lanes >> lane & 1) != 0; }

// Where an operand's Lanes are.
struct Row {
  enum Bank : uint32_t { kConstant, kFrame, kSpecial };

  Bank bank = kConstant;
  uint32_t index = 0;  // the first constant is 0
};

// The sum is in the instruction's own space.
struct Address {
  Row base;
  uint64_t offset = 0;
};

using Effect = std::function<void(Warp&, Mask)>;

struct Instruction {
  enum class Kind : uint8_t {
    kFast,    // `fast` computes `target` from `sources`
    kEffect,  // `effect` does it all
    kBranch,  // to the instruction `destination`
    kCall,    // of the routine `destination`
    kReturn,
    kExit,

    // These wait for other threads, and then have their `effect`.
    kCollective,  // for the lanes in the mask sources[0], each of which offers sources[1] to the others
    kWholeWarp,   // for all 32 lanes, at this very instruction
    kBarrier,     // at the block's barrier sources[0], for sources[1] threads or if that is 0 all; sources[2] is a vote
    kArrival,     // the same, but the warp goes on at once
  };
  enum class Guard : uint8_t { kNone, kIfTrue, kIfFalse };

  Kind kind = Kind::kEffect;
  Guard guard = Guard::kNone;
  bool is_store = false;
  bool is_aligned = false;          // a barrier that every thread must reach by this same instruction
  bool is_of_bounds_check = false;  // an exit that skips the barriers on purpose
  uint32_t destination = kNowhere;
  Row predicate{};  // of the guard
  Row target{};
  std::array<Row, 3> sources{};
  FastFormula fast = nullptr;
  Effect effect{};
};

// What reports need to know of an instruction.
struct Origin {
  std::string_view opcode;
  uint32_t position = 0;      // in Kernel::positions
  uint32_t outer_line = 0;    // in its function's own source, before inlining; 0 if that is not known
  uint32_t end_of_loops = 0;  // the last instruction of any loop around it, or else itself
  bool is_idle_load = false;  // it may read what nothing wrote; see lowering/idle_loads.h
};

// A variable or a kernel's parameter.
struct Placement {
  std::string_view symbol;
  uint64_t address = 0;  // generic; for a local, from the start of its frame
  uint64_t bytes = 0;
  uint64_t offset = 0;  // in the memory that holds it
  bool starts_defined = false;
};

struct Routine {
  uint32_t entry = 0;
  uint32_t rows = 0;
  uint64_t frame_bytes = 0;
  std::vector<Placement> locals;  // by address; parameters and results too
};

// The value of a register such as %tid.x in one of a block's threads.
struct SpecialRegister {
  std::string_view name;
  uint64_t (*value)(const Block& block, uint32_t thread);
  bool varies_by_block = false;
};

struct Kernel {
  std::vector<checks::Gap> gaps;  // what the interpreter lacks; it can run the kernel only if there are none

  std::vector<Instruction> code;
  std::vector<Origin> origins;  // of the code
  std::vector<checks::Position> positions;
  std::vector<Routine> routines;  // the kernel's own is first
  std::vector<Lanes> constants;
  std::vector<const SpecialRegister*> specials;

  std::vector<Placement> parameters;
  std::vector<Placement> variables;  // the module's global and constant ones
  std::vector<Placement> shared;     // the reserved part, the static variables, and last the dynamic part, of 0 bytes
  uint64_t static_shared_bytes = 0;  // as a GPU packs them

  uint64_t max_threads = 0;  // from its launch bounds; 0 if it has none
  bool allocates = false;

  // Whether it asks for a cooperative launch's workspace.
  [[nodiscard]] bool syncs_grid() const {
    return std::ranges::count(specials, "%envreg1", &SpecialRegister::name) != 0;
  }

  [[nodiscard]] const checks::Position& position_of(uint32_t instruction) const {
    return positions[origins[instruction].position];
  }
};

}  // namespace belay::interpreter
