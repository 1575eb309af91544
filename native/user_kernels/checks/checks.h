// Bounds checks for users' kernels, by rewriting their PTX. Nothing here calls the driver.
//
//   once per module   rewrite(), then assemble the result as the unchecked PTX would be, with --fmad=false
//   per launch        choose the kernel's ProvedForm if its proof holds (proofs/proof.h); then, if there is a plan,
//                     bind(), and pass Binding::parameter as one more parameter after the kernel's own
//   after it ends     decode(), if FaultRecord::is_set()
//
// A bad access is not performed, and its thread exits. The first such thread sets the stop word and writes the record;
// loops that may be waiting for another thread poll that word. Launches may overlap, since nothing about one is kept in
// the module, unless its plan has a launch_variable. The checked code finds module variables and the size of dynamic
// shared memory by itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace belay::proofs {
class Proof;
}

namespace belay::checks {

// ---- Rewriting

enum class Action : uint8_t { kRead, kWrite, kAtomic, kCall, kFree, kAssert, kTrap, kWarpSync, kPoll };
enum class Space : uint8_t { kGeneric, kGlobal, kShared, kLocal, kConstant, kParameter };

struct SourceLine {
  std::string file;  // empty if the PTX has no line information; `line` is then a line of the PTX
  uint32_t line = 0;

  bool operator==(const SourceLine&) const = default;
};

// Where a pointer lies among a kernel's parameters.
struct ParameterField {
  uint32_t parameter = 0;  // from 0
  uint32_t offset = 0;     // in bytes, within a struct that is passed by value

  auto operator<=>(const ParameterField&) const = default;
};

// Stands for the driver's register that holds the address of a cooperative launch's workspace.
inline constexpr ParameterField kWorkspaceField{~uint32_t{0}, 0};

// Accesses in straight-line code are checked as a group, whose check says only that one of them is bad. This says where
// one access's address and bounds are in FaultRecord::values, so that the host can find which.
struct GroupMember {
  // A variable that it may be in, or the block's shared memory.
  struct Memory {
    uint32_t place;                 // as in a FaultRecord
    uint32_t start;                 // an index into FaultRecord::values
    std::optional<uint32_t> bytes;  // likewise, unless it has a fixed size
  };

  uint32_t group = 0;  // its first site
  uint32_t base = 0;   // an index into FaultRecord::values
  int64_t offset = 0;
  std::vector<Memory> memories;
};

// A place in the code that can fault.
struct Site {
  uint32_t id = 0;             // unique in the module
  SourceLine source;           // for code inlined from CUDA's own headers, the line that called it
  bool is_in_toolkit = false;  // `source` is in those headers even so; decode() then gives the caller's line
  Action action = Action::kRead;
  Space space = Space::kGeneric;
  uint32_t bytes = 0;  // the access's width; 0 for the actions that have none
  uint32_t alignment = 1;
  uint32_t element_bytes = 1;  // the width of one of a vector's elements
  bool needs_global = false;   // even through a generic address

  // What the address was traced to. With neither, it is looked up as the kernel runs.
  std::vector<ParameterField> fields;
  std::vector<uint32_t> variables;  // in KernelPlan::variables

  // A function's local arrays share one frame. If the address was traced to one of them, this is that array's offset.
  std::optional<int64_t> array_start;

  std::optional<GroupMember> member;  // if it was traced, and is checked
};

// Something that a kernel can reach and that is not checked.
struct Gap {
  SourceLine source;
  std::string what;  // such as "the instruction tex.2d.v4.f32.s32" or "a call of the external function f"
};

// An untraced access. It needs a lookup, a search of the launch's memory, whenever its address leaves the array that
// its last lookup found.
struct Lookup {
  SourceLine source;
  std::vector<ParameterField> tables;  // if there are any, and all are T** tables, it needs no lookup after all
};

struct Variable {
  std::string symbol;  // as in the PTX, so often mangled; a function's stack frame is "__local_depot" and a number
  Space space = Space::kGlobal;
  uint64_t bytes = 0;  // 0 for dynamic shared memory
  std::string text;    // if it is a string literal
};

// One pair of bounds in the hidden parameter. Only bind() needs to understand it.
struct Bound {
  enum class Use : uint8_t { kRead, kWrite, kHint, kTable };

  ParameterField field;
  Use use = Use::kRead;
  uint32_t span = 1;  // the bytes that must fit from the address that is compared

  bool operator==(const Bound&) const = default;
};

// It covers the kernel and every function that it can reach.
struct KernelPlan {
  std::string name;               // of the .entry
  std::vector<Site> sites;        // by id
  uint32_t checked_accesses = 0;  // the sites that read or write memory
  uint64_t statements = 0;
  std::vector<Gap> gaps;  // the kernel is fully checked only if there are none
  std::vector<Lookup> lookups;

  bool allocates = false;     // it calls malloc or free, so Launch::heap_state is required
  bool is_recursive = false;  // so Launch::stack_bytes is required
  bool looks_up = false;      // some address is looked up as it runs
  bool syncs_grid = false;    // it may, which needs a cooperative launch

  // The symbols of the module's variables that it names. With no lookup and no gap, it can reach no others.
  std::set<std::string> named_variables;

  uint32_t parameter_bytes = 0;  // of the hidden parameter, which is aligned to 8
  uint32_t inline_entries = 0;   // of the table of regions, for which that parameter has room
  std::vector<Bound> bounds;

  // If the kernel's own parameters leave no room for the hidden one, its bytes go in this variable of the module.
  std::string launch_variable;

  std::shared_ptr<const std::vector<Variable>> variables;  // the module's
};

// A second entry point for the kernel, without the checks that its proof replaces.
struct ProvedForm {
  std::shared_ptr<const proofs::Proof> proof;
  std::string name;
  std::optional<KernelPlan> plan;  // empty if no check is left: it is then the kernel as it was written
};

struct CheckedKernel {
  KernelPlan plan;
  std::optional<ProvedForm> proved;
};

// Before sm_70 a kernel's parameter has no generic address. Checked functions then get a copy of the LaunchHeader in
// local memory, and the table of regions is always in global memory.
inline constexpr int kParameterAddressArchitecture = 70;

struct Options {
  // Checks need registers. If the checked kernel cannot run a block that the unchecked one can, rewrite with that
  // block's size here: every kernel then keeps to the registers that it allows.
  uint32_t max_threads = 0;

  // A cap per thread, for a cooperative launch that needs the unchecked kernel's occupancy. 0 is none, as above.
  uint32_t max_registers = 0;

  std::set<std::string> capped{};  // the symbols of the kernels that need those caps; if none, all do

  int architecture = kParameterAddressArchitecture;  // of the card
  bool has_time_limit = false;                       // so Launch::time_limit is required
  bool proves = true;                                // else no kernel has a ProvedForm

  // The parameters that are declared as T**, by their kernels' symbols.
  std::set<std::pair<std::string, uint32_t>> tables{};

  auto operator<=>(const Options&) const = default;
};

struct Rewritten {
  std::string ptx;
  std::vector<CheckedKernel> kernels;  // in the module's order

  // If it is not 0, which it may be without any options, assemble with -maxrregcount of this: PTX can cap a kernel, but
  // not a function that is recursive or called through a pointer.
  uint32_t max_registers = 0;
};

// The same text and options give the same result, and the caps on registers do not change the plans. Throws as
// ptx::parse does.
Rewritten rewrite(std::string_view ptx, const Options& options = {});

// ---- Launching

// Memory that one launch may touch. Regions may overlap, and may be empty.
struct Region {
  uint64_t address = 0;
  uint64_t bytes = 0;
  bool writable = false;
  ParameterField field;           // holds `address`; for an entry of a table, the table's address
  std::optional<uint32_t> entry;  // its index in a T** table, which is a region too, with the same field
};

inline constexpr uint32_t kReportedValues = 12;

// What the first faulting thread writes, in pinned and mapped host memory. All zero before the launch.
struct alignas(8) FaultRecord {
  uint32_t site = 0;   // its id, plus 1
  uint32_t place = 0;  // the rest is for decode()
  std::array<uint64_t, kReportedValues> values{};
  std::array<uint32_t, 3> thread{};
  std::array<uint32_t, 3> block{};
  uint32_t caller = 0;
  uint32_t is_interrupted = 0;  // the host sets this one, to stop a launch that has a time limit

  [[nodiscard]] bool is_set() const { return site != 0; }
};

// The size of the zeroed device block, one per GPU, in which checked kernels note what malloc has handed out.
// `heap_bytes` is CU_LIMIT_MALLOC_HEAP_SIZE. The block takes between an eighth and a quarter of that.
uint64_t heap_state_bytes(uint64_t heap_bytes);

// All addresses are the device's.
struct Launch {
  std::span<const Region> regions;  // a null pointer has none
  uint64_t record = 0;              // a FaultRecord

  // Four bytes of device memory, zero before the launch and changed only by a fault. A launch that finds it set records
  // nothing, and may stop early.
  uint64_t stop_word = 0;

  // May be 0 until the GPU's first launch of a plan that allocates. From then on pass it to every launch, since any
  // kernel may be handed a pointer into the heap.
  uint64_t heap_state = 0;
  uint64_t heap_bytes = 0;  // as given to heap_state_bytes()

  // CU_LIMIT_STACK_SIZE. Recursion that would exceed it is a fault. Checked frames are larger than unchecked ones, so
  // raise the limit to at least kRecursiveStackBytes for a plan that is recursive.
  uint64_t stack_bytes = 0;

  // For a cooperative launch, kGridWorkspaceBytes of device memory, aligned to 4, that no launch in flight shares. Zero
  // them at first and after a fault. For any other launch 0, which makes a grid sync a trap. It replaces the driver's
  // workspace, which a fault would leave in the middle of a barrier for every later launch.
  uint64_t grid_workspace = 0;

  // Under a time limit: kClockBytes of device memory, aligned to 16 and zero before the launch, and the nanoseconds.
  uint64_t clock = 0;
  uint64_t time_limit = 0;
};

inline constexpr uint64_t kGridWorkspaceBytes = 8;
inline constexpr uint64_t kClockBytes = 16;
inline constexpr uint64_t kRecursiveStackBytes = 4096;

struct Binding {
  std::vector<std::byte> parameter;  // KernelPlan::parameter_bytes of them

  // Empty unless the kernel looks addresses up among many regions, or in a T** table. Else upload it, aligned to 16,
  // keep it until the launch ends, and call set_table_address().
  std::vector<std::byte> table;
  std::vector<size_t> relative;  // where the parameter has addresses that are relative to the table's

  void set_table_address(uint64_t address);
};

Binding bind(const KernelPlan& plan, const Launch& launch);

// ---- Reporting

enum class FaultKind : uint8_t {
  kOutOfBounds,  // of `region`, or of the global or constant `variable`
  kReadOnly,     // a write to `region`, or to the constant `variable`
  kNull,         // a failed malloc that is then used, too
  kWild,         // near nothing that the launch was given
  kMisaligned,
  kShared,  // outside the shared `variable`, or without one the block's shared memory
  kLocal,   // outside the stack frame, or an atomic operation on it
  kHeap,    // in the device heap, but in no live allocation: an overrun, or a use after free
  kBadFree,
  kBadCall,  // through a pointer to no function of that signature
  kStackOverflow,
  kAssert,
  kTrap,
  kNotGlobal,  // a vector atomic on shared or local memory
  kTimeLimit,
  kInterrupted,
  kWrongMask,  // the thread's own lane is not in `mask`; on the CPU also if the warp is not whole, or `other` is
               // elsewhere

  // Only the interpreter finds these.
  kMissedBarrier,  // `other`, if there is one, went elsewhere
  kDeadlock,
  kRace,       // with the access of `other`
  kUndefined,  // a read of memory that nothing wrote
};

// A thread that is involved in a fault, and its place in the source.
struct Party {
  SourceLine source{};
  std::array<uint32_t, 3> thread{};
  std::array<uint32_t, 3> block{};
  Action action = Action::kRead;
  bool has_ended = false;  // and `source` is its last store
};

struct Fault {
  FaultKind kind = FaultKind::kWild;
  Site site{};
  std::array<uint32_t, 3> thread{};
  std::array<uint32_t, 3> block{};
  uint64_t address = 0;

  std::optional<size_t> region{};  // in the launch's regions
  std::string variable{};          // else a Variable::symbol, or empty
  int64_t offset = 0;              // of the access in that region or variable, in bytes
  uint64_t extent = 0;             // the bytes of that region or variable
  uint32_t element_bytes = 1;      // of the access, for a variable whose type is not known

  std::string expression{};  // of a failed assert
  uint32_t mask = 0;
  std::optional<Party> other{};
};

// `regions` are those that were bound. Empty if the launch had no fault.
std::optional<Fault> decode(const FaultRecord& record, const KernelPlan& plan, std::span<const Region> regions);

}  // namespace belay::checks
