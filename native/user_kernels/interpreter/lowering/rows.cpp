#include "user_kernels/interpreter/lowering/rows.h"

#include <algorithm>

#include "user_kernels/checks/instructions.h"

namespace belay::interpreter {

Rows::Rows(const ptx::Function& function)
    : rows_(function.variables.size(), kNowhere),
      is_short_lived_(function.variables.size()),
      endings_(function.statements.size()) {
  std::vector<uint32_t> last_uses(rows_.size(), kNowhere);
  uint32_t last_label = 0;
  for (uint32_t index = 0; index < function.statements.size(); ++index) {
    const ptx::Statement& statement = function.statements[index];
    last_label = statement.kind == ptx::Statement::Kind::kLabel ? index : last_label;
    std::vector<uint32_t> used = ptx::registers_in(statement.operands);
    if (statement.guard_register != ptx::kNone) {
      used.push_back(statement.guard_register);
    }
    const std::vector<uint32_t> results = checks::results_of(statement);
    for (const uint32_t variable : used) {
      if (last_uses[variable] == kNowhere) {
        is_short_lived_[variable] = statement.guard.empty() && std::ranges::count(results, variable) == 1 &&
                                    std::ranges::count(used, variable) == 1;
      } else if (last_uses[variable] < last_label) {
        is_short_lived_[variable] = false;
      }
      last_uses[variable] = index;
    }
  }
  for (uint32_t variable = 0; variable < rows_.size(); ++variable) {
    if (is_short_lived_[variable]) {
      endings_[last_uses[variable]].push_back(variable);
    }
  }
}

uint32_t Rows::take() {
  if (free_.empty()) {
    return count_++;
  }
  const uint32_t row = free_.back();
  free_.pop_back();
  return row;
}

Row Rows::of_register(uint32_t variable) {
  if (rows_[variable] == kNowhere) {
    // A loop may come back to the earlier users of a free row while a long-lived register holds its value.
    rows_[variable] = is_short_lived_[variable] ? take() : count_++;
  }
  return {Row::kFrame, rows_[variable]};
}

Row Rows::temporary() { return {Row::kFrame, temporaries_.emplace_back(take())}; }

void Rows::end_statement(uint32_t statement) {
  for (const uint32_t variable : endings_[statement]) {
    if (rows_[variable] != kNowhere) {
      free_.push_back(rows_[variable]);
    }
  }
  free_.insert(free_.end(), temporaries_.begin(), temporaries_.end());
  temporaries_.clear();
}

}  // namespace belay::interpreter
