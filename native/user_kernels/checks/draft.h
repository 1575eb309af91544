// One function while it is being rewritten: the state that the parts of the rewriter share.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/basics.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/code.h"
#include "user_kernels/checks/origins.h"
#include "user_kernels/checks/program.h"
#include "user_kernels/checks/runtime.h"

namespace belay::checks {

// What all functions add to.
struct ModuleDraft {
  ModuleDraft(const ptx::Module& module, Options given);

  Program program;
  Options options;
  std::vector<Variable> variables;  // the module's, in its order, and then functions' own as sites need them
  std::shared_ptr<std::vector<Variable>> shared_variables = std::make_shared<std::vector<Variable>>();  // at the end
  uint32_t sites = 0;

  [[nodiscard]] bool can_address_parameters() const { return options.architecture >= kParameterAddressArchitecture; }

  // Whether the kernel's parameters surely leave room for the hidden one.
  [[nodiscard]] bool has_room_for_launch(const ptx::Function& kernel) const;
};

// The functions that are copied for one kernel's ProvedForm. The original functions are rewritten with an empty Copy.
struct Copy {
  uint32_t kernel = ptx::kNone;
  std::set<uint32_t> functions{};
  std::set<std::pair<const ptx::Statement*, uint32_t>> proved{};  // accesses, by their statements and places there

  [[nodiscard]] std::string name_of(const ptx::Module& module, uint32_t function) const;
};

// KernelPlan::launch_variable, for the entry of that name.
std::string launch_variable_of(std::string_view entry);

// What one function contributes to the plans of the kernels that reach it.
struct Findings {
  std::vector<Site> sites;
  std::vector<Gap> gaps;
  std::vector<Lookup> lookups;
  std::vector<Bound> bounds;
  Helpers helpers;
  bool can_fault = false;  // or needs the hidden parameter for another reason
};

class Draft : Immovable {
 public:
  Draft(ModuleDraft& whole, const Copy& of_copy, uint32_t own, Edits& own_edits);

  Site& add_site(const ptx::Statement& statement, Action action);
  Site& site(uint32_t id) { return findings.sites.at(id - findings.sites.front().id); }
  void add_gap(const ptx::Statement& statement, std::string what);

  [[nodiscard]] bool is_proved(const ptx::Statement& statement, uint32_t access) const {
    return copy.proved.contains({&statement, access});
  }

  // Whether its pointer parameters come with hints.
  [[nodiscard]] bool takes_hints() const { return function.is_kernel || module.program.takes_hints(index); }

  // A register with the 64 bits at that offset of the hidden parameter.
  std::string load_from_launch(size_t offset);

  // Registers that hold the two halves of a BoundValue.
  std::string load_base(const Bound& bound) { return load_bound(bound, 0); }
  std::string load_limit(const Bound& bound) { return load_bound(bound, sizeof(uint64_t)); }

  // Whether the hidden parameter is still small enough to take more bounds.
  [[nodiscard]] bool has_room_for_bounds() const;

  // Its index in ModuleDraft::variables.
  uint32_t variable_index(const Origin& origin);

  // The space that its address is in. That of a device function's parameter is local, since taking it makes a copy.
  [[nodiscard]] ptx::Space space_of(const ptx::Variable& variable) const;

  // A register with its generic address, of 64 bits.
  std::string generic_address(const ptx::Variable& variable);

  // The scope, as a call passes it.
  std::string scope(std::string_view caller = "%belay$caller");

  // Adds a call of a helper that takes the scope and a site first.
  void call(Helper helper, std::string_view guard, uint32_t site, std::string_view arguments);

  // Adds a jump to the fault block, for a fault that has no address. `word` is one of the rewriter's own registers of
  // 32 bits, or a number, and is reported in its place.
  void jump_to_fault(std::string_view guard, uint32_t site, uint32_t place, std::string_view word = "0");

  // Adds code that runs only if the guard holds, and then goes on from here. It is for before that statement.
  void add_detour(std::string_view guard, const ptx::Statement& statement, FunctionRef<void()> add_code);

  // Moves what was added to `code` to that place.
  void flush_before(const ptx::Statement& statement) { edits.insert_before(statement.text, '\n' + code.take() + '\t'); }
  void flush_after(const ptx::Statement& statement) { edits.insert_after(statement.text, '\n' + code.take()); }

  ModuleDraft& module;
  const Copy& copy;
  const uint32_t index;
  const ptx::Function& function;
  const bool has_launch_parameter;  // else it finds the launch through %belay$context
  Edits& edits;
  const Origins origins;
  Code code;
  Findings findings;
  std::string cold;                 // blocks that seldom run; they go at the function's end
  bool passes_scope = false;        // so its frames must be in the list
  std::set<uint32_t> fault_blocks;  // that it jumps to, by their numbers of values
  bool uses_shared_end = false;

 private:
  std::string load_bound(const Bound& bound, size_t offset);

  std::map<uint32_t, uint32_t> variable_indices_;
  std::vector<bool> is_nested_;  // by statement
};

// Such as "global", or empty for the generic space.
std::string_view space_name(ptx::Space space);

}  // namespace belay::checks
