#include "user_kernels/interpreter/lowering/kernel_builder.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "user_kernels/checks/instructions.h"
#include "user_kernels/interpreter/address_space.h"
#include "user_kernels/interpreter/lowering/idle_loads.h"
#include "user_kernels/interpreter/lowering/lowering.h"
#include "user_kernels/interpreter/warp.h"

namespace belay::interpreter {
namespace {

// Many times what a GPU gives a thread or a block, and far from any overflow.
constexpr uint64_t kMaxPlacedBytes = kVariableSpacing - kStorageAlignment;
constexpr uint64_t kMaxPlacedVariables = 4000;

uint32_t outer_line_of(const ptx::Module& module, const ptx::Statement& statement) {
  uint32_t index = statement.location;
  if (index == ptx::kNone || module.locations[index].line == 0) {
    return 0;
  }
  while (module.locations[index].inlined_at != ptx::kNone) {
    index = module.locations[index].inlined_at;
  }
  return module.locations[index].line;
}

// Those that the functions name, in the order of their first use.
std::vector<const ptx::Variable*> shared_variables_of(const ptx::Module& module, std::span<const uint32_t> functions) {
  using Kind = ptx::Operand::Kind;
  std::vector<const ptx::Variable*> found;
  std::set<const ptx::Variable*> seen;
  for (const uint32_t index : functions) {
    const ptx::Function& function = module.functions[index];
    const auto note = [&](const ptx::Operand& operand) {
      if (operand.kind == Kind::kVariable || operand.kind == Kind::kModuleVariable) {
        const ptx::Variable& own =
            (operand.kind == Kind::kVariable ? function.variables : module.variables)[operand.index];
        if (own.space == ptx::Space::kShared && seen.insert(&own).second) {
          found.push_back(&own);
        }
      }
    };
    for (const ptx::Statement& statement : function.statements) {
      ptx::for_each_operand(statement.operands, note);
    }
  }
  return found;
}

Instruction frame_address_instruction() {
  return {.effect = [](Warp& warp, Mask lanes) {
    const uint64_t address = (kStackStart & kOffsetBits) + warp.path().frame().first_byte;
    for_each_lane(lanes, [&](uint32_t lane) { warp.write(Rows::kFrameAddress).at[lane] = address; });
  }};
}

}  // namespace

Kernel KernelBuilder::build(uint32_t function) && {
  const std::vector<ptx::Function>& functions = program_.module().functions;
  std::vector<uint32_t> reached = program_.call_graph().reachable_from(function);
  std::erase_if(reached, [&](uint32_t own) { return own != function && !functions[own].is_defined(); });
  kernel_.variables = program_.variables();
  kernel_.max_threads = functions[function].max_threads;
  kernel_.routines.resize(reached.size());
  constant(0);
  try {
    if (program_.module().address_bits != 64) {
      throw Unsupported{"32-bit addresses"};
    }
    place_parameters(functions[function]);
    place_shared(reached);
    for (uint32_t routine = 0; routine < reached.size(); ++routine) {
      routines_.emplace(reached[routine], routine);
      place_locals(functions[reached[routine]], kernel_.routines[routine]);
    }
  } catch (Unsupported& unsupported) {
    kernel_.gaps.push_back({{{}, 1}, std::move(unsupported.what)});
    return std::move(kernel_);
  }
  for (uint32_t routine = 0; routine < reached.size(); ++routine) {
    lower_function(functions[reached[routine]], kernel_.routines[routine]);
  }
  return std::move(kernel_);
}

void KernelBuilder::place_parameters(const ptx::Function& function) {
  uint64_t offset = 0;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const ptx::Variable& parameter =
        function.variables.size() > index ? function.variables[index] : function.parameters[index];
    if (index == kMaxPlacedVariables || offset + parameter.bytes > kMaxPlacedBytes) {
      throw Unsupported{"a kernel with so many or such large parameters"};
    }
    const uint64_t address = windows::kParameter + (index + 1) * kVariableSpacing;
    addresses_.emplace(&parameter, address);
    kernel_.parameters.push_back({parameter.name, address, parameter.bytes, offset, true});
    offset += round_up(parameter.bytes, kStorageAlignment);
  }
}

void KernelBuilder::place_locals(const ptx::Function& function, Routine& routine) {
  constexpr uint64_t kFrameAlignment = 64;
  uint64_t offset = 0;
  for (const ptx::Variable& variable : function.variables) {
    const bool is_parameter = variable.space == ptx::Space::kParam;
    if ((!is_parameter && variable.space != ptx::Space::kLocal) || addresses_.contains(&variable)) {
      continue;
    }
    offset = round_up(offset, std::clamp<uint64_t>(variable.alignment, kStorageAlignment, kFrameAlignment));
    locals_.emplace(&variable,
                    routine.locals.emplace_back(Placement{variable.name, offset, variable.bytes, 0, is_parameter}));
    offset += variable.bytes + (is_parameter ? 0 : kStorageAlignment);  // so that an overrun misses the next
    if (offset > kMaxPlacedBytes) {
      throw Unsupported{"a function with such a large stack frame"};
    }
  }
  routine.frame_bytes = round_up(offset, kFrameAlignment);
}

void KernelBuilder::place_shared(std::span<const uint32_t> functions) {
  const uint64_t spacing = program_.shared_layout() == SharedLayout::kApart ? kVariableSpacing : 0;
  uint64_t end = 0;
  const auto place = [&](std::string_view symbol, uint64_t bytes, uint64_t alignment) {
    const uint64_t offset = round_up(end, std::max(alignment, kStorageAlignment));
    if (kernel_.shared.size() == kMaxPlacedVariables || std::max(offset, bytes) > kMaxPlacedBytes) {
      throw Unsupported{"a kernel with so much shared memory"};
    }
    // A compiler may widen the load of an array's last elements, and drop what it gets from the padding.
    bytes = spacing == 0 ? round_up(bytes, kStorageAlignment) : bytes;
    end = offset + bytes;
    const uint64_t address = windows::kShared + (kernel_.shared.size() + 1) * spacing + offset;
    return kernel_.shared.emplace_back(Placement{symbol, address, bytes, offset, false}).address;
  };
  place("the reserved shared memory", kReservedSharedBytes, 1);

  std::vector<const ptx::Variable*> dynamic;
  uint64_t dynamic_alignment = 1;
  for (const ptx::Variable* variable : shared_variables_of(program_.module(), functions)) {
    if (variable->is_external || variable->bytes == 0) {
      dynamic.push_back(variable);
      dynamic_alignment = std::max<uint64_t>(dynamic_alignment, variable->alignment);
    } else {
      addresses_.emplace(variable, place(variable->name, variable->bytes, variable->alignment));
      kernel_.static_shared_bytes = round_up(kernel_.static_shared_bytes, variable->alignment) + variable->bytes;
    }
  }
  const uint64_t address = place(dynamic.empty() ? "" : dynamic.back()->name, 0, dynamic_alignment);
  for (const ptx::Variable* variable : dynamic) {
    addresses_.emplace(variable, address);
  }
}

uint64_t KernelBuilder::address_of(const ptx::Variable& variable) const {
  if (const Placement* const placement = program_.placement_of(variable)) {
    return placement->address;
  }
  const auto known = addresses_.find(&variable);
  if (known == addresses_.end()) {
    throw Unsupported{format_text("the variable {}", variable.name)};
  }
  return known->second;
}

const Placement* KernelBuilder::local(const ptx::Variable& variable) const {
  const auto found = locals_.find(&variable);
  return found == locals_.end() ? nullptr : &found->second;
}

Row KernelBuilder::constant(uint64_t value) {
  const auto [entry, is_new] = constants_.emplace(value, static_cast<uint32_t>(kernel_.constants.size()));
  if (is_new) {
    std::ranges::fill(kernel_.constants.emplace_back().at, value);
  }
  return {Row::kConstant, entry->second};
}

std::optional<Row> KernelBuilder::special(std::string_view name) {
  const SpecialRegister* const special = special_register_named(name);
  if (special == nullptr) {
    return std::nullopt;
  }
  const auto index = static_cast<uint32_t>(std::ranges::find(kernel_.specials, special) - kernel_.specials.begin());
  if (index == kernel_.specials.size()) {
    kernel_.specials.push_back(special);
  }
  return Row{Row::kSpecial, index};
}

void KernelBuilder::lower_function(const ptx::Function& function, Routine& routine) {
  const auto count = static_cast<uint32_t>(function.statements.size());
  const ptx::Statement nothing;
  Rows rows(function);
  const ptx::Labels labels(function);
  const std::vector<bool> is_idle = find_idle_loads(program_.module(), function);
  routine.entry = static_cast<uint32_t>(kernel_.code.size());
  if (routine.frame_bytes > 0) {
    const auto first =
        std::ranges::find(function.statements, ptx::Statement::Kind::kInstruction, &ptx::Statement::kind);
    append({frame_address_instruction()}, first == function.statements.end() ? nothing : *first);
  }

  std::vector<uint32_t> starts;  // of each statement's instructions
  for (uint32_t index = 0; index < count; ++index) {
    starts.push_back(static_cast<uint32_t>(kernel_.code.size()));
    const ptx::Statement& statement = function.statements[index];
    try {
      if (statement.kind == ptx::Statement::Kind::kInstruction) {
        append(Lowering(*this, function, rows, labels, index).run(), statement, is_idle[index]);
      }
    } catch (const Unsupported& unsupported) {
      kernel_.gaps.push_back(
          {program_.call_graph().position_of(statement).source,
           unsupported.what.empty() ? "the instruction " + checks::spelling_of(statement) : unsupported.what});
    }
    rows.end_statement(index);
  }
  starts.push_back(static_cast<uint32_t>(kernel_.code.size()));
  append({{.kind = Instruction::Kind::kReturn}}, count == 0 ? nothing : function.statements.back());
  routine.rows = rows.count();
  link(routine.entry, starts);
}

void KernelBuilder::append(std::vector<Instruction> instructions, const ptx::Statement& statement, bool is_idle_load) {
  checks::Position position = program_.call_graph().position_of(statement);
  const auto [entry, is_new] = positions_.emplace(std::pair(position.source.file, position.source.line),
                                                  static_cast<uint32_t>(kernel_.positions.size()));
  if (is_new) {
    kernel_.positions.push_back(std::move(position));
  }
  for (Instruction& instruction : instructions) {
    kernel_.origins.push_back({statement.name, entry->second, outer_line_of(program_.module(), statement),
                               static_cast<uint32_t>(kernel_.code.size()), is_idle_load});
    kernel_.code.push_back(std::move(instruction));
  }
}

// Turns the statements that branches name into instructions, and notes where loops end.
void KernelBuilder::link(uint32_t entry, const std::vector<uint32_t>& starts) {
  for (uint32_t index = entry; index < kernel_.code.size(); ++index) {
    if (Instruction& instruction = kernel_.code[index]; instruction.kind == Instruction::Kind::kBranch) {
      instruction.destination = starts[instruction.destination];
      uint32_t& end = kernel_.origins[instruction.destination].end_of_loops;
      end = std::max(end, index);
    }
  }
  for (uint32_t index = entry + 1; index < kernel_.code.size(); ++index) {
    uint32_t& end = kernel_.origins[index].end_of_loops;
    end = std::max(end, kernel_.origins[index - 1].end_of_loops);
  }
}

}  // namespace belay::interpreter
