// The PTX functions that checked code calls, and the conventions for calling them.
//
// A kernel makes a scope, and passes it to every function after that function's own parameters:
//
//   context      the generic address of the kernel's LaunchHeader
//   frames       the list of FrameNode for the calls in progress
//   shared_end   the end of the block's shared memory
//   stack_floor  the local address below which a recursive function must not start
//   caller       the site, plus 1, that called into CUDA's own headers, or 0
//
// Each function keeps these in the registers %belay$context and so on.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "user_kernels/checks/program.h"

namespace belay::checks {

// Each takes the scope and then what is listed. One that finds a fault reports it and does not return.
enum class Helper : uint8_t {
  kLookup,       // site, address, anchor, query; it returns a Hint, whose extent may be 0
  kCheckCallee,  // site, pointer, shape
  kMalloc,       // these four take the parameters of what they stand for first, then the scope, then the site
  kAlignedMalloc,
  kFree,
  kPrintf,
  kIsLate,  // takes no scope, and reports nothing: see helpers/is_late.ptx
};

// A set of them.
class Helpers {
 public:
  // Returns its name.
  std::string_view use(Helper helper);

  [[nodiscard]] bool has(Helper helper) const { return (bits_ >> static_cast<uint32_t>(helper) & 1) != 0; }
  [[nodiscard]] bool is_empty() const { return bits_ == 0; }
  void add(const Helpers& others) { bits_ |= others.bits_; }

 private:
  uint32_t bits_ = 0;
};

inline constexpr std::string_view kLaunchParameter = "belay$launch";
inline constexpr std::string_view kDynamicShared = "belay$dynamic_shared";

// As a function declares it; a prototype has no names.
std::string scope_parameters(bool with_names);
std::string scope_arguments(std::string_view caller);

// A block that calls the lookup, and leaves its Hint in %belay$base and %belay$extent.
std::string call_look_up(std::string_view arguments);

// See helpers/in_heap.ptx. `heap` and `mask` are registers with the LaunchHeader's fields, and the access is of a power
// of two bytes, at most a granule, to which it must be aligned.
std::string jump_if_in_heap(const std::string& address, uint32_t bytes, const std::string& heap,
                            const std::string& mask, const std::string& label);

// Declares the registers of the scope and of a fault.
std::string scope_declarations();
std::string load_scope();

// An instruction that reads the LaunchHeader's field at `offset`.
std::string load_from_launch(bool has_parameter, std::string_view target, size_t offset);

// The register for one of the FaultRecord's values. The first are %belay$address, $base and $extent.
std::string value_register(uint32_t index);

// The block that reports %belay$site, $place and `values` values, and exits. It is repeated in every function that
// needs it, since calling a shared function would cost a kernel registers and a stack.
inline constexpr uint32_t kUsualValues = 3;
std::string fault_label(uint32_t values = kUsualValues);
std::string fault_block(bool has_launch_parameter, uint32_t values = kUsualValues);

// For the start of the module, and for its end, where everything that they name is declared.
std::string declare_helpers(const Program& program, const Helpers& helpers);
std::string define_helpers(const Program& program, const Helpers& helpers);

}  // namespace belay::checks
