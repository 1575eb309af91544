#include "user_kernels/interpreter/lowering/idle_loads.h"

#include <algorithm>
#include <map>
#include <set>

#include "user_kernels/checks/instructions.h"

namespace belay::interpreter {
namespace {

enum class Use : uint8_t { kOnlyIfChosen, kStored, kNeeded };

bool only_computes(const ptx::Statement& statement) {
  return checks::is_among(statement.name,
                          "add sub mul mad fma min max abs neg and or xor not shl shr cvt mov setp selp");
}

// How each register is used. A computation needs its sources only if something needs its result.
class Uses {
 public:
  explicit Uses(const ptx::Function& function) : uses_(function.variables.size()) {
    for (const ptx::Statement& statement : function.statements) {
      add(statement);
    }
    while (!pending_.empty()) {
      const auto [first, end] = sources_.equal_range(pending_.back());
      pending_.pop_back();
      std::for_each(first, end, [this](const auto& source) { note(ptx::registers_in(source.second), Use::kNeeded); });
    }
  }

  // The greatest of any of its results.
  [[nodiscard]] Use of(const ptx::Statement& load) const {
    Use use = Use::kOnlyIfChosen;
    for (const uint32_t result : ptx::registers_in(std::span(load.operands).first(1))) {
      use = std::max(use, uses_[result]);
    }
    return use;
  }

 private:
  void add(const ptx::Statement& statement) {
    const std::span operands(statement.operands);
    if (statement.guard_register != ptx::kNone) {
      note({statement.guard_register}, Use::kNeeded);
    }
    if (only_computes(statement) && operands.size() > 1) {
      for (const uint32_t result : checks::results_of(statement)) {
        sources_.emplace(result, statement.name == "selp" ? operands.last(1) : operands.subspan(1));
      }
    } else if (statement.name == "ld" && operands.size() > 1) {
      note(ptx::registers_in(operands.subspan(1)), Use::kNeeded);
    } else if (statement.name == "st" && operands.size() > 1) {
      note(ptx::registers_in(operands.first(1)), Use::kNeeded);
      note(ptx::registers_in(operands.subspan(1)), Use::kStored);
    } else {
      note(ptx::registers_in(operands), Use::kNeeded);
    }
  }

  void note(const std::vector<uint32_t>& registers, Use use) {
    for (const uint32_t own : registers) {
      if (uses_[own] == Use::kOnlyIfChosen) {
        pending_.push_back(own);
      }
      uses_[own] = std::max(uses_[own], use);
    }
  }

  std::vector<Use> uses_;
  std::multimap<uint32_t, std::span<const ptx::Operand>> sources_;  // by result
  std::vector<uint32_t> pending_;                                   // registers whose sources are yet to be noted
};

bool is_toolkit_algorithm(const ptx::Module& module, const ptx::Statement& statement) {
  const auto file = statement.location == ptx::kNone ? module.files.end()
                                                     : module.files.find(module.locations[statement.location].file);
  return file != module.files.end() &&
         (file->second.find("/cub/") != std::string::npos || file->second.find("\\cub/") != std::string::npos ||
          file->second.find("cooperative_groups") != std::string::npos);
}

}  // namespace

std::vector<bool> find_idle_loads(const ptx::Module& module, const ptx::Function& function) {
  const Uses uses(function);
  std::vector<bool> is_idle(function.statements.size());

  struct Copy {
    std::vector<size_t> loads;
    std::set<uint32_t> widths;
  };
  std::map<std::pair<uint32_t, std::string_view>, Copy> copies;  // by location and base address
  for (size_t index = 0; index < is_idle.size(); ++index) {
    const ptx::Statement& load = function.statements[index];
    is_idle[index] = is_toolkit_algorithm(module, load);
    if (load.name != "ld" || load.operands.size() < 2 || load.operands[1].items.empty()) {
      continue;
    }
    const Use use = uses.of(load);
    is_idle[index] = is_idle[index] || use == Use::kOnlyIfChosen;
    if (use == Use::kStored) {
      Copy& copy = copies[{load.location, load.operands[1].items[0].text}];
      copy.loads.push_back(index);
      copy.widths.insert(checks::type_of(load).value_or(ptx::Type{}).bytes);
    }
  }
  for (const auto& [key, copy] : copies) {
    for (const size_t index : copy.loads) {
      is_idle[index] = is_idle[index] || copy.widths.size() > 1;
    }
  }
  return is_idle;
}

}  // namespace belay::interpreter
