#include "user_kernels/interpreter/lowering/idle_loads.h"

#include <algorithm>
#include <map>
#include <set>

#include "user_kernels/checks/instructions.h"
#include "user_kernels/interpreter/lowering/rows.h"

namespace belay::interpreter {
namespace {

enum class Use : uint8_t { kOnlyIfChosen, kStored, kNeeded };

bool only_computes(const ptx::Statement& statement) {
  return checks::is_among(statement.name,
                          "add sub mul mad fma min max abs neg and or xor not shl shr cvt mov setp selp");
}

// Of each register. A computation needs its sources only if something needs its result.
std::vector<Use> uses_in(const ptx::Function& function) {
  std::vector<Use> uses(function.variables.size());
  std::vector<uint32_t> pending;
  const auto note = [&](std::span<const ptx::Operand> operands, Use use) {
    for (const uint32_t own : registers_in(operands)) {
      if (std::exchange(uses[own], std::max(uses[own], use)) == Use::kOnlyIfChosen) {
        pending.push_back(own);
      }
    }
  };
  std::multimap<uint32_t, std::span<const ptx::Operand>> sources;  // by result
  for (const ptx::Statement& statement : function.statements) {
    const std::span operands(statement.operands);
    if (statement.guard_register != ptx::kNone) {
      note(std::array{ptx::Operand{ptx::Operand::Kind::kRegister, statement.guard_register, 0, {}, {}}}, Use::kNeeded);
    }
    if (only_computes(statement) && operands.size() > 1) {
      for (const uint32_t result : checks::results_of(statement)) {
        sources.emplace(result, statement.name == "selp" ? operands.last(1) : operands.subspan(1));
      }
    } else if (checks::is_among(statement.name, "ld st") && operands.size() > 1) {
      const bool stores = statement.name == "st";
      note(operands.subspan(1), stores ? Use::kStored : Use::kNeeded);
      note(operands.first(stores ? 1 : 0), Use::kNeeded);
    } else {
      note(operands, Use::kNeeded);
    }
  }
  while (!pending.empty()) {
    const auto [first, end] = sources.equal_range(pending.back());
    pending.pop_back();
    std::for_each(first, end, [&](const auto& source) { note(source.second, Use::kNeeded); });
  }
  return uses;
}

bool is_toolkit_algorithm(const ptx::Module& module, const ptx::Statement& statement) {
  const auto file = statement.location == ptx::kNone ? module.files.end()
                                                     : module.files.find(module.locations[statement.location].file);
  return file != module.files.end() && (file->second.find("/cub/") != std::string::npos ||
                                        file->second.find("cooperative_groups") != std::string::npos);
}

}  // namespace

std::vector<bool> find_idle_loads(const ptx::Module& module, const ptx::Function& function) {
  const std::vector<Use> uses = uses_in(function);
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
    Use use = Use::kOnlyIfChosen;
    for (const uint32_t result : registers_in(std::span(load.operands).first(1))) {
      use = std::max(use, uses[result]);
    }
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
