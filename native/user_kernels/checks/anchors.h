// Tracks at run time where each untraced pointer came from. The checked code keeps three extra registers beside such a
// pointer: its anchor, and the start and extent of its Hint.
//
// The anchor is the start of the argument that the pointer was derived from, so that an overrun into another argument
// is caught too. It is computed by repeating the pointer's arithmetic with each argument's pointer kept and every
// integer replaced by 0. So a + 4 * i has the anchor a, and a + (b - a) has the anchor b. A pointer that is loaded from
// memory has the anchor 0, meaning none, unless it is an entry of a T** table.
//
// The Hint is a range of memory that the launch may use, which starts at the anchor if there is one. An access within
// it needs no lookup. A loaded pointer's hint is at first the largest argument, and then whatever its last lookup
// found.
//
// Calls pass anchors and hints as hidden parameters. Only those that some check needs are computed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "user_kernels/checks/draft.h"

namespace belay::checks {

// Registers, or "0".
struct Provenance {
  std::string anchor = "0";
  std::string start = "0";
  std::string extent = "0";
};

class Anchors {
 public:
  using Loads = std::map<uint32_t, const ptx::Statement*>;  // by the register that each loads

  explicit Anchors(Draft& draft) : draft_(draft) {}

  Provenance of(const ptx::Operand& operand);

  // The loads, and other instructions that are not arithmetic, that a register may be derived from.
  [[nodiscard]] Loads loads_behind(uint32_t reg) const;

  // The parameter that points to the memory from which a load reads its pointer. A launch may pass a table there.
  [[nodiscard]] std::optional<ParameterField> table_of(const ptx::Statement& load) const;

  // Inserts the code that computes all that were asked for.
  void finish();

  // Adds what must run first, after finish() and once the scope is set.
  void add_prologue();

 private:
  void follow(uint32_t reg, const ptx::Statement& definition);
  Provenance of_table_entry(uint32_t reg, const ptx::Statement& load, ParameterField table, size_t lane);
  Provenance of_parameter(ParameterField field);
  Provenance of_variable(const ptx::Operand& name);
  Provenance of_arithmetic(const ptx::Statement& statement);
  Provenance of_sum(const ptx::Statement& statement);
  Provenance either(const std::string& condition, const Provenance& first, const Provenance& second);
  Provenance consistent(Provenance provenance);
  Provenance largest_region(const std::string& anchor);

  Draft& draft_;
  std::map<uint32_t, Provenance> registers_;
  std::vector<uint32_t> pending_;
  std::set<uint32_t> loaded_;  // their hints outlast their loads
};

// Whether a call passes an anchor for this parameter.
bool is_anchored(const ptx::Variable& parameter);

// All that a device function of this signature takes after its own parameters: the scope, and then the anchors.
std::string hidden_parameters(const ptx::Signature& signature, bool with_names, bool with_hints);

}  // namespace belay::checks
