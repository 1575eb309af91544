#include "user_kernels/checks/program.h"

#include <algorithm>

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

void sort_distinct(std::vector<uint32_t>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// PTX does not mark system headers, so they are known by name.
bool is_toolkit_file(std::string_view path) {
  static constexpr std::string_view kMarks[] = {"__nv_nvrtc_builtin_header.h",
                                                "cooperative_groups",
                                                "/cccl/",
                                                "/crt/",
                                                "/cuda/std/",
                                                "/include/cuda/",
                                                "/include/cuda_",
                                                "/include/sm_",
                                                "/include/device_"};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) {
    const auto alike = [](char own, char marks) { return own == marks || (own == '\\' && marks == '/'); };
    return !std::ranges::search(path, mark, alike).empty();
  });
}

std::vector<ptx::Variable> variables_of(const ptx::Function& caller, const Operand* list) {
  std::vector<ptx::Variable> variables;
  for (size_t index = 0; list != nullptr && index < list->items.size(); ++index) {
    const Operand& item = list->items[index];
    const bool is_declared = item.kind == Operand::Kind::kVariable || item.kind == Operand::Kind::kRegister;
    variables.push_back(is_declared ? caller.variables[item.index] : ptx::Variable{});
  }
  return variables;
}

}  // namespace

const Statement& first_located(const ptx::Function& function) {
  const auto is_located = [](const Statement& statement) { return statement.location != ptx::kNone; };
  const auto located = std::ranges::find_if(function.statements, is_located);
  return located == function.statements.end() ? function.statements[0] : *located;
}

bool is_late_local(const ptx::Variable& variable) {
  return variable.space == ptx::Space::kLocal && variable.declared_at != 0;
}

Program::Program(const ptx::Module& module)
    : module_(module),
      facts_(module.functions.size()),
      address_taken_(module.functions_in_initializers),
      ends_function_(module.locations.size()) {
  for (const ptx::Function& function : module.functions) {
    shapes_.push_back(shape_of(function));
    survey(function);
  }
  sort_distinct(address_taken_);
  std::erase_if(address_taken_, [&](uint32_t function) { return module.functions[function].is_kernel; });

  for (uint32_t function = 0; function < facts_.size(); ++function) {
    connect(function);
  }
  for (uint32_t function = 0; function < facts_.size(); ++function) {
    Facts& own = facts_[function];
    for (const uint32_t reached : reachable_from(function)) {
      own.is_recursive |= std::ranges::binary_search(facts_[reached].callees, function);
      own.observes_other_threads |= facts_[reached].observes_other_threads;
    }
  }
}

void Program::survey(const ptx::Function& function) {
  if (!function.statements.empty() && function.statements.back().location != ptx::kNone) {
    ends_function_[function.statements.back().location] = true;
  }
  calls_malloc_ |= !function.is_defined() && function.name.ends_with("malloc");
  uint64_t frame_bytes = 0;
  for (const ptx::Variable& variable : function.variables) {
    has_unknown_local_ |= is_late_local(variable);
    frame_bytes += variable.space == ptx::Space::kLocal ? variable.bytes : 0;
  }
  largest_frame_bytes_ = std::max(largest_frame_bytes_, frame_bytes);

  for (const Statement& statement : function.statements) {
    has_unknown_local_ |= statement.name == "alloca";
    has_cluster_shared_ |= statement.name == "mapa";
    for (const Operand& operand : statement.operands) {
      if (operand.kind == Operand::Kind::kFunction && statement.name != "call") {
        address_taken_.push_back(operand.index);
      }
    }
  }
}

void Program::connect(uint32_t function) {
  Facts& own = facts_[function];
  const ptx::Function& caller = module_.functions[function];
  for (const Statement& statement : caller.statements) {
    own.observes_other_threads |= observes_other_threads(statement);
    if (const std::optional<Call> call = call_of(statement)) {
      const std::vector<uint32_t> targets = targets_of(caller, *call);
      own.callees.insert(own.callees.end(), targets.begin(), targets.end());
      sort_distinct(own.callees);
    }
  }
}

std::vector<uint32_t> Program::reachable_from(uint32_t function) const {
  std::vector<bool> is_reached(facts_.size());
  std::vector<uint32_t> reached{function};
  is_reached[function] = true;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const uint32_t callee : facts_[reached[next]].callees) {
      if (!is_reached[callee]) {
        is_reached[callee] = true;
        reached.push_back(callee);
      }
    }
  }
  return reached;
}

std::vector<uint32_t> Program::targets_of(const ptx::Function& caller, const Call& call) const {
  if (call.target->kind == Operand::Kind::kFunction) {
    return {resolve_alias(call.target->index)};
  }
  const uint64_t shape = shape_of(signature_of(caller, call));
  std::vector<uint32_t> targets;
  for (const uint32_t function : address_taken_) {
    if (shapes_[function] == shape) {
      targets.push_back(resolve_alias(function));
    }
  }
  return targets;
}

bool Program::takes_hints(uint32_t function) const {
  const uint32_t own = resolve_alias(function);
  return !facts_[own].is_recursive &&
         std::ranges::none_of(address_taken_, [&](uint32_t taken) { return resolve_alias(taken) == own; });
}

uint64_t Program::shape_of(const ptx::Signature& signature) {
  constexpr uint64_t kFnvPrime = 0x100000001B3;
  uint64_t hash = signature.results.size() + 1;
  for (const std::vector<ptx::Variable>* list : {&signature.results, &signature.parameters}) {
    for (const ptx::Variable& variable : *list) {
      hash = (hash * kFnvPrime) ^ (2 * variable.bytes + (variable.is_array ? 1 : 0));
    }
  }
  return hash;
}

ptx::Signature Program::signature_of(const ptx::Function& caller, const Call& call) {
  const ptx::Signature* latest = nullptr;  // blocks may declare prototypes of one name
  for (const ptx::Prototype& prototype : caller.prototypes) {
    if (call.prototype != nullptr && prototype.name == call.prototype->text &&
        prototype.name.data() < call.prototype->text.data()) {
      latest = &prototype.signature;
    }
  }
  return latest != nullptr
             ? *latest
             : ptx::Signature{variables_of(caller, call.results), variables_of(caller, call.arguments), {}};
}

uint32_t Program::resolve_alias(uint32_t function) const {
  const uint32_t aliased = module_.functions[function].alias_of;
  return aliased == ptx::kNone ? function : aliased;
}

Position Program::position_of(const Statement& statement) const {
  constexpr uint32_t kLongestSearch = 256;
  // In a module with line information, only the toolkit's built-in functions have none.
  Position position{{{}, statement.line}, !module_.files.empty()};
  uint32_t index = statement.location;
  for (uint32_t step = 0; index != ptx::kNone && step < kLongestSearch; ++step) {
    const ptx::Location& location = module_.locations[index];
    const auto file = module_.files.find(location.file);
    if (location.line == 0 || file == module_.files.end()) {  // code that was merged from several lines
      --index;
      continue;
    }
    position = {{file->second, location.line}, is_toolkit_file(file->second)};
    if (!position.is_in_toolkit) {
      break;
    }
    // A debug build does not say where code was inlined, so the function's last line of the user's stands in.
    const bool steps_back = location.inlined_at == ptx::kNone && index > 0 && !ends_function_[index - 1];
    index = steps_back ? index - 1 : location.inlined_at;
  }
  return position;
}

}  // namespace belay::checks
