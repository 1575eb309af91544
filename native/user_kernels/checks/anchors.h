// Tells a look-up which region an address was derived from, so that it catches an overrun into another region too.
//
// A register's anchor is a second register, which is computed alongside it from the same instructions with each
// argument's pointer kept and every integer taken as 0. So a + 4 * i has the anchor a, and a + (b - a) has b. Calls
// pass the anchors of their arguments. A pointer that is loaded from memory has the anchor 0, which is none, unless it
// is an entry of a T** table. Only the anchors that are asked for are computed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "user_kernels/checks/draft.h"

namespace belay::checks {

class Anchors {
 public:
  explicit Anchors(Draft& draft) : draft_(draft) {}

  // A register, or "0".
  std::string of(const ptx::Operand& operand);

  // Inserts the code that computes all that were asked for.
  void finish();

 private:
  void follow(uint32_t reg, const ptx::Statement& definition);
  std::string of_load(uint32_t reg, const ptx::Statement& load);
  std::string of_arithmetic(const ptx::Statement& statement);

  Draft& draft_;
  std::map<uint32_t, std::string> anchors_;
  std::vector<uint32_t> pending_;
};

// Whether a call passes an anchor for this parameter.
bool is_anchored(const ptx::Variable& parameter);

// All that a device function of this signature takes after its own parameters: the scope, and then the anchors.
std::string hidden_parameters(const ptx::Signature& signature, bool with_names);

}  // namespace belay::checks
