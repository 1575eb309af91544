// Computes, at the head of a run of straight-line code, values that the run itself computes only later.
//
// A branch before each load would keep the assembler from issuing loads together, so that each would wait for the one
// before. With their addresses known at the head, one branch there serves them all. Nothing is moved: the arithmetic is
// copied into new registers, and the assembler merges the copies.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "user_kernels/checks/draft.h"

namespace belay::checks {

class Lookahead {
 public:
  explicit Lookahead(Draft& draft) : draft_(draft) {}

  // Takes in the run's next statement.
  void pass(const ptx::Statement& statement);

  // Whether the operand's value at this point of the run can be had at its head.
  [[nodiscard]] bool knows(const ptx::Operand& operand) const;
  [[nodiscard]] bool knows(const Access& access) const {
    return knows(access.address->items[0]) && (access.stride == nullptr || knows(*access.stride));
  }

  // For an operand that it knows: adds the copies that are needed to the draft's code, and returns its name.
  std::string fetch(const ptx::Operand& operand);

  // For an operand that it knows: the operand that, at the head, has the same anchor and hint. Null if there is none.
  [[nodiscard]] const ptx::Operand* pointer_behind(const ptx::Operand& operand) const;

  // Whether what follows this statement may not run, or may depend on other threads.
  static bool ends_run(const ptx::Statement& statement);

 private:
  struct Copy {
    std::string result;
    std::string text;  // empty once it has been added
    std::vector<size_t> inputs;
    const ptx::Operand* pointer;
  };

  [[nodiscard]] bool can_copy(const ptx::Statement& statement) const;
  [[nodiscard]] const size_t* copy_of(const ptx::Operand& operand) const;  // null if it has none
  void add_copy(size_t index);

  Draft& draft_;
  std::vector<Copy> copies_;
  std::map<uint32_t, std::optional<size_t>> written_;  // by register: its copy, if it could be made
};

}  // namespace belay::checks
