// Rewrites a module, and gathers each kernel's plan from the functions that it reaches.
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/function.h"
#include "user_kernels/checks/layout.h"
#include "user_kernels/checks/registers.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::checks {
namespace {

using Version = std::pair<int, int>;

// Checked code takes the generic address of a kernel's parameter, which needs this.
constexpr Version kLeastVersion{7, 7};

// Parameters of more than this need a later version still.
constexpr uint64_t kSmallParameterBytes = 4096;
constexpr Version kLargeParameterVersion{8, 1};

void note_variables(const ptx::Module& module, const std::vector<ptx::Operand>& operands, KernelPlan& plan) {
  ptx::for_each_operand(operands, [&](const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::Kind::kModuleVariable) {
      plan.named_variables.emplace(module.variables[operand.index].name);
    }
  });
}

KernelPlan plan_for(const ModuleDraft& draft, uint32_t kernel, const std::vector<Findings>& findings) {
  const Program& program = draft.program;
  KernelPlan plan;
  plan.name = program.module().functions[kernel].name;
  plan.bounds = findings[kernel].bounds;
  std::vector<uint32_t> reached = program.reachable_from(kernel);
  std::ranges::sort(reached);  // which sorts the sites
  Helpers helpers;
  for (const uint32_t function : reached) {
    const Findings& own = findings[function];
    plan.sites.insert(plan.sites.end(), own.sites.begin(), own.sites.end());
    plan.gaps.insert(plan.gaps.end(), own.gaps.begin(), own.gaps.end());
    plan.is_recursive |= program.facts(function).is_recursive;
    helpers.add(own.helpers);
    for (const ptx::Statement& statement : program.module().functions[function].statements) {
      note_variables(program.module(), statement.operands, plan);
    }
  }
  plan.checked_accesses =
      static_cast<uint32_t>(std::ranges::count_if(plan.sites, [](const Site& site) { return site.bytes != 0; }));
  plan.allocates = helpers.has(Helper::kMalloc) || helpers.has(Helper::kAlignedMalloc) || helpers.has(Helper::kFree);
  plan.looks_up = helpers.has(Helper::kLookUp);
  plan.inline_entries = plan.looks_up && draft.can_address_parameters() ? kInlineEntries : 0;
  plan.parameter_bytes = static_cast<uint32_t>(sizeof(LaunchHeader) + plan.bounds.size() * sizeof(BoundValue) +
                                               plan.inline_entries * sizeof(TableEntry));
  return plan;
}

void extend_parameters(Edits& edits, const ptx::Function& function, const std::string& hidden) {
  edits.extend_list(function.parameter_list, !function.parameters.empty(), hidden);
  for (const std::string_view list : function.other_parameter_lists) {
    edits.extend_list(list, !function.parameters.empty(), hidden);
  }
}

uint64_t parameter_bytes(const ptx::Function& kernel, const KernelPlan& plan) {
  uint64_t bytes = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    bytes = round_up(bytes, parameter.alignment) + parameter.bytes;
  }
  return round_up(bytes, alignof(LaunchHeader)) + plan.parameter_bytes;
}

void raise_header(ModuleDraft& draft, Version version) {
  const ptx::Module& module = draft.program.module();
  if (Version(module.version_major, module.version_minor) < version) {
    draft.edits.replace(module.version_text, format_text("{}.{}", version.first, version.second));
  }
  if (draft.can_address_parameters() && module.architecture < kParameterAddressArchitecture) {
    draft.edits.replace(module.target, format_text("sm_{}", kParameterAddressArchitecture));
  }
}

// Comments and files' names may hold anything, so only names count.
void refuse_reserved_names(std::string_view text) {
  if (text.find(kReservedPrefix) == std::string_view::npos) {
    return;
  }
  for (ptx::Tokenizer tokens(text); !tokens.at(ptx::Token::Kind::kEnd); tokens.take()) {
    if (tokens.at(ptx::Token::Kind::kName) && tokens.peek().text.find(kReservedPrefix) != std::string_view::npos) {
      tokens.refuse(format_text("names that hold '{}' are reserved for the bounds checks", kReservedPrefix));
    }
  }
}

}  // namespace

Rewritten rewrite(std::string_view ptx, const Options& options) {
  while (ptx.ends_with('\0')) {
    ptx.remove_suffix(1);
  }
  const ptx::Module module = ptx::parse(ptx);
  if (module.address_bits != 64) {
    fail(BELAY_ERROR_COMPILE, "the PTX has addresses of {} bits; it needs .address_size 64", module.address_bits);
  }
  refuse_reserved_names(ptx);

  ModuleDraft draft(module);
  draft.architecture = options.architecture;
  std::vector<Findings> findings(module.functions.size());
  Helpers helpers;
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    findings[index] = rewrite_body(draft, index);
    helpers.add(findings[index].helpers);
  }

  Rewritten result;
  result.max_registers = cap_registers(draft.program, options, draft.edits);
  Version version = kLeastVersion;
  const auto variables = std::make_shared<const std::vector<Variable>>(std::move(draft.variables));
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    const ptx::Function& function = module.functions[index];
    if (function.is_kernel && function.is_defined()) {
      KernelPlan& plan = result.kernels.emplace_back(plan_for(draft, index, findings));
      plan.variables = variables;
      extend_parameters(
          draft.edits, function,
          format_text(".param .align {} .b8 {}[{}]", alignof(LaunchHeader), kLaunchParameter, plan.parameter_bytes));
      version = parameter_bytes(function, plan) > kSmallParameterBytes ? kLargeParameterVersion : version;
    } else if (module.functions[draft.program.resolve_alias(index)].is_defined()) {
      extend_parameters(draft.edits, function, hidden_parameters(function, true));
    }
  }
  raise_header(draft, version);
  draft.edits.insert_after(module.header, declare_helpers(draft.program, helpers));
  result.ptx = draft.edits.apply(ptx) + define_helpers(draft.program, helpers);
  return result;
}

}  // namespace belay::checks
