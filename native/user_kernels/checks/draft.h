// One function while it is being rewritten: the state that the parts of the rewriter share.
#pragma once

#include <cstdint>
#include <map>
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
  explicit ModuleDraft(const ptx::Module& module);

  Program program;
  Edits edits;
  std::vector<Variable> variables;  // the module's, in its order, and then functions' own as sites need them
  uint32_t sites = 0;
  int architecture = 0;  // of the card

  [[nodiscard]] bool can_address_parameters() const { return architecture >= kParameterAddressArchitecture; }
};

// What one function contributes to the plans of the kernels that reach it.
struct Findings {
  std::vector<Site> sites;
  std::vector<Gap> gaps;
  std::vector<Bound> bounds;
  Helpers helpers;
};

class Draft : Immovable {
 public:
  Draft(ModuleDraft& whole, const ptx::Function& own);

  Site& add_site(const ptx::Statement& statement, Action action);
  void add_gap(const ptx::Statement& statement, std::string what);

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

  // Adds a jump to the fault block, for a fault that has no address.
  void jump_to_fault(std::string_view guard, uint32_t site, uint32_t place);

  // Moves what was added to `code` to that place.
  void flush_before(const ptx::Statement& statement) {
    module.edits.insert_before(statement.text, '\n' + code.take() + '\t');
  }
  void flush_after(const ptx::Statement& statement) { module.edits.insert_after(statement.text, '\n' + code.take()); }
  void flush_to_cold() { cold += code.take(); }

  ModuleDraft& module;
  const ptx::Function& function;
  const Origins origins;
  Code code;
  Findings findings;
  std::string cold;           // blocks that only a fault reaches; they go at the function's end
  bool passes_scope = false;  // so its frames must be in the list
  bool uses_shared_end = false;

 private:
  std::string load_bound(const Bound& bound, size_t offset);

  std::map<uint32_t, uint32_t> variable_indices_;
};

Space public_space(ptx::Space space);

// Such as "global", or empty for the generic space.
std::string_view space_name(ptx::Space space);

}  // namespace belay::checks
