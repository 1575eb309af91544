// The part of a kernel that decides where its accesses go: integer arithmetic and control flow, with the functions that
// it calls inlined. All else, such as a load or a float comparison, is a step that gives any value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "user_kernels/checks/instructions.h"
#include "user_kernels/checks/program.h"
#include "user_kernels/ptx/module.h"

namespace belay::proofs {

using ptx::kNone;

// How a register is read. A predicate has 1 bit.
struct Format {
  uint32_t bits = 64;
  bool is_signed = true;
};

enum class Operation : uint8_t {
  kAny,
  kInput,  // Outline::inputs[index]
  kRow,    // likewise, if the first source is derived from the second
  kMove,

  kAdd,
  kSubtract,
  kMultiply,
  kExtend,  // from the step's format to 64 bits
  kShiftLeft,
  kShiftRight,
  kDivide,
  kRemainder,
  kAnd,
  kOr,
  kXor,

  kToGeneric,    // from the ptx::Space in `index`
  kFromGeneric,  // to it
  kSelect,       // the first source if the third holds, else the second

  kLess,
  kEqual,
  kNot,
  kBoth,

  kAccess,  // Outline::goals[index], at the first source, if the second holds
};

// A slot, which stands for a register, or else a number. As a predicate, a number other than 0 holds.
struct Source {
  uint32_t slot = kNone;
  int64_t number = 0;
};

struct Step {
  Operation operation = Operation::kAny;
  Format format;
  uint32_t result = kNone;
  std::array<Source, 3> sources{};
  uint32_t index = 0;
  bool steers = false;  // its result can decide a branch
};

// A value that the launch gives. A row is any entry of a parameter that is a T** table.
struct Input {
  enum class Kind : uint8_t { kThread, kBlock, kThreads, kBlocks, kLane, kVariable, kParameter, kRow };

  Kind kind = Kind::kThread;
  uint32_t index = 0;   // of the dimension or the parameter; it tells variables apart
  uint32_t offset = 0;  // in the parameter
  uint64_t bytes = 0;   // of the parameter's field, or of the variable, where 0 is the dynamic shared memory
  ptx::Space space = ptx::Space::kGeneric;
  uint32_t alignment = 1;

  bool operator==(const Input&) const = default;
};

// One of the accesses of a statement.
using AccessId = std::pair<const ptx::Statement*, uint32_t>;

// An access to be proved. An inlined function has one for each call.
struct Goal {
  AccessId id;  // its pointer, and the access's, dangle once the module has gone
  checks::Access access;
  bool may_write_table;
};

struct Block {
  std::vector<Step> steps;
  Source condition{kNone, 1};
  std::array<uint32_t, 2> next{kNone, kNone};  // if the condition holds, and if not; kNone ends the thread

  uint32_t loop = kNone;       // the one that starts here
  std::vector<uint32_t> live;  // at its start: the slots that may yet be read
};

struct Loop {
  std::vector<uint32_t> blocks;   // in order, from its head; of a loop within it, only the head
  std::vector<uint32_t> exits;    // the blocks outside that it may go to
  std::vector<uint32_t> carried;  // the slots that one iteration writes and the next reads
};

struct Outline {
  int architecture = 0;       // of the card
  std::set<uint32_t> tables;  // the parameters whose entries are taken to be as the launch gave them
  std::vector<Block> blocks;
  std::vector<Loop> loops;     // the first is the whole kernel
  std::vector<uint32_t> bits;  // by slot
  std::vector<Input> inputs;
  std::vector<Goal> goals;
  std::set<uint32_t> inlined;  // the module's functions
};

// Empty if the kernel is too large, jumps through a table, or has a grid of clusters. It has no loops and no live slots
// yet.
std::optional<Outline> outline_of(const checks::Program& program, uint32_t kernel, int architecture,
                                  std::set<uint32_t> tables);

// Keeps only what the wanted goals and the branches depend on, and finds the loops and the live slots. Empty if some
// loop has two entries, or loops nest too deeply.
std::optional<Outline> sliced(Outline outline, const std::vector<bool>& is_wanted);

}  // namespace belay::proofs
