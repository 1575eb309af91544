// Rewrites a module, and gathers each kernel's plan from the functions that it reaches.
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/function.h"
#include "user_kernels/checks/layout.h"
#include "user_kernels/checks/proofs/proof.h"
#include "user_kernels/checks/registers.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::checks {
namespace {

// Checked code takes the generic address of a kernel's parameter, which needs this.
constexpr std::pair kLeastVersion{7, 7};

void note_variables(const ptx::Module& module, const std::vector<ptx::Operand>& operands, KernelPlan& plan) {
  ptx::for_each_operand(operands, [&](const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::Kind::kModuleVariable) {
      plan.named_variables.emplace(module.variables[operand.index].name);
    }
    plan.syncs_grid |= is_workspace_half(operand);
  });
}

template <class Item>
void append(std::vector<Item>& all, const std::vector<Item>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

KernelPlan plan_for(const ModuleDraft& draft, uint32_t kernel, const Copy& copy,
                    FunctionRef<const Findings&(uint32_t)> findings_of) {
  const Program& program = draft.program;
  KernelPlan plan;
  plan.name = copy.name_of(program.module(), kernel);
  plan.bounds = findings_of(kernel).bounds;
  Helpers helpers;
  for (const uint32_t function : program.reachable_from(kernel)) {
    const Findings& own = findings_of(function);
    append(plan.sites, own.sites);
    append(plan.gaps, own.gaps);
    append(plan.lookups, own.lookups);
    plan.is_recursive |= program.facts(function).is_recursive;
    plan.statements += program.module().functions[function].statements.size();
    helpers.add(own.helpers);
    for (const ptx::Statement& statement : program.module().functions[function].statements) {
      note_variables(program.module(), statement.operands, plan);
    }
  }
  std::ranges::sort(plan.sites, {}, &Site::id);
  plan.checked_accesses =
      static_cast<uint32_t>(std::ranges::count_if(plan.sites, [](const Site& site) { return site.bytes != 0; }));
  plan.allocates = helpers.has(Helper::kMalloc) || helpers.has(Helper::kAlignedMalloc) || helpers.has(Helper::kFree);
  plan.looks_up = helpers.has(Helper::kLookup);
  plan.inline_entries = plan.looks_up && draft.can_address_parameters() ? kInlineEntries : 0;
  plan.parameter_bytes = static_cast<uint32_t>(sizeof(LaunchHeader) + plan.bounds.size() * sizeof(BoundValue) +
                                               plan.inline_entries * sizeof(TableEntry));
  if (!draft.has_room_for_launch(program.module().functions[kernel])) {
    plan.launch_variable = launch_variable_of(plan.name);
  }
  return plan;
}

void raise_header(const ModuleDraft& draft, Edits& edits) {
  const ptx::Module& module = draft.program.module();
  if (std::pair(module.version_major, module.version_minor) < kLeastVersion) {
    edits.replace(module.version_text, format_text("{}.{}", kLeastVersion.first, kLeastVersion.second));
  }
  if (draft.can_address_parameters() && module.architecture < kParameterAddressArchitecture) {
    edits.replace(module.target, format_text("sm_{}", kParameterAddressArchitecture));
  }
}

// Comments and files' names may hold anything, so only names count.
void refuse_reserved_names(std::string_view text) {
  if (text.find(kReservedPrefix) == std::string_view::npos) {
    return;
  }
  for (ptx::Tokenizer tokens(text); !tokens.at(ptx::Token::Kind::kEnd); tokens.take()) {
    if (tokens.at(ptx::Token::Kind::kName) && tokens.peek().text.find(kReservedPrefix) != std::string_view::npos) {
      tokens.refuse(format_text("names that contain '{}' are reserved for the bounds checks", kReservedPrefix));
    }
  }
}

// Kernels read shared arrays of floats as float4s, relying on how the assembler packs them. Declaring an alignment of
// 16, for an array whose size is a multiple of 16, lets a proof rely on it too. Empty if nothing changes.
std::string with_aligned_shared(std::string_view text, const ptx::Module& module) {
  constexpr uint32_t kVectorBytes = 16;
  constexpr uint64_t kMostStaticBytes = 48 * kKiB;
  std::vector<const ptx::Variable*> shared;
  uint64_t most_bytes = 0;
  bool may_pad = false;
  const auto collect = [&](const std::vector<ptx::Variable>& variables) {
    for (const ptx::Variable& variable : variables) {
      if (variable.space != ptx::Space::kShared) {
        continue;
      }
      most_bytes += variable.bytes + kVectorBytes;
      if (variable.bytes % kVectorBytes != 0) {
        may_pad = true;
      } else if (variable.alignment < kVectorBytes) {
        shared.push_back(&variable);
      }
    }
  };
  collect(module.variables);
  std::ranges::for_each(module.functions, collect, &ptx::Function::variables);
  if (shared.empty() || (may_pad && most_bytes > kMostStaticBytes)) {
    return {};
  }
  Edits edits;
  for (const ptx::Variable* const variable : shared) {
    const std::string head = format_text(".align {} .b8 ", variable->alignment);
    const auto end = static_cast<size_t>(variable->name.data() - text.data());
    if (end <= text.size() && text.substr(0, end).ends_with(head)) {
      edits.replace(text.substr(end - head.size(), head.size()), format_text(".align {} .b8 ", kVectorBytes));
    }
  }
  return edits.apply(text);
}

class ModuleRewriter {
 public:
  ModuleRewriter(const ptx::Module& module, const Options& options)
      : module_(module), draft_(module, options), caps_(draft_.program, draft_.options) {}

  Rewritten run(std::string_view text) {
    Edits edits;
    for (uint32_t index = 0; index < module_.functions.size(); ++index) {
      findings_.push_back(rewrite_body(draft_, {}, index, edits));
      helpers_.add(findings_.back().helpers);
    }
    Rewritten result;
    result.max_registers = caps_.for_functions();
    for (uint32_t index = 0; index < module_.functions.size(); ++index) {
      const ptx::Function& function = module_.functions[index];
      if (function.is_kernel && function.is_defined()) {
        KernelPlan plan = plan_for(draft_, index, {}, [&](uint32_t own) -> const Findings& { return findings_[own]; });
        extend_kernel(function, plan, edits);
        result.kernels.push_back({std::move(plan), proved_form_of(index)});
      } else if (module_.functions[draft_.program.resolve_alias(index)].is_defined()) {
        extend_parameters(function, parameters_of(index), edits);
      }
    }
    *draft_.shared_variables = std::move(draft_.variables);
    raise_header(draft_, edits);
    edits.insert_after(module_.header, declare_helpers(draft_.program, helpers_) + declarations_);
    result.ptx = edits.apply(text) + copies_ + define_helpers(draft_.program, helpers_);
    return result;
  }

 private:
  [[nodiscard]] std::string parameters_of(uint32_t function) const {
    return hidden_parameters(module_.functions[function], true, draft_.program.takes_hints(function));
  }

  static void extend_parameters(const ptx::Function& function, const std::string& hidden, Edits& edits) {
    edits.extend_list(function.parameter_list, !function.parameters.empty(), hidden);
    for (const std::string_view list : function.other_parameter_lists) {
      edits.extend_list(list, !function.parameters.empty(), hidden);
    }
  }

  void extend_kernel(const ptx::Function& kernel, KernelPlan& plan, Edits& edits) {
    plan.variables = draft_.shared_variables;
    caps_.apply(kernel, plan, edits);
    const auto declare = [&](std::string_view space, std::string_view name) {
      return format_text(".{} .align {} .b8 {}[{}]", space, alignof(LaunchHeader), name, plan.parameter_bytes);
    };
    if (plan.launch_variable.empty()) {
      extend_parameters(kernel, declare("param", kLaunchParameter), edits);
    } else {
      declarations_ += format_text(".visible {};\n", declare("global", plan.launch_variable));
    }
  }

  // Adds copies of the kernel and its functions, without the checks that a launch's proof stands in for.
  std::optional<ProvedForm> proved_form_of(uint32_t kernel) {
    proofs::Proof::Prepared prepared = draft_.options.proves && !module_.is_debug
                                           ? proofs::Proof::prepare(draft_.program, kernel, draft_.options)
                                           : proofs::Proof::Prepared{};
    if (!prepared.proof) {
      return std::nullopt;
    }
    Copy copy{kernel, std::move(prepared.functions), std::move(prepared.settled)};
    copy.functions.insert(kernel);
    std::map<uint32_t, Edits> edits;
    std::map<uint32_t, Findings> findings;
    for (const uint32_t function : copy.functions) {
      findings[function] = rewrite_body(draft_, copy, function, edits[function]);
    }
    if (findings[kernel].bounds.size() >= kMostBounds) {
      return std::nullopt;  // some traced accesses are only looked up, and a proof counts on their origins
    }
    const auto findings_of = [&](uint32_t function) -> const Findings& {
      return copy.functions.contains(function) ? findings.at(function) : findings_[function];
    };
    const auto needs_checks = [&](uint32_t function) {
      return copy.functions.contains(function) ? findings_of(function).can_fault
                                               : module_.functions[function].is_defined();
    };
    ProvedForm form{std::move(prepared.proof), copy.name_of(module_, kernel), std::nullopt};
    if (std::ranges::any_of(draft_.program.reachable_from(kernel), needs_checks)) {
      extend_kernel(module_.functions[kernel], form.plan.emplace(plan_for(draft_, kernel, copy, findings_of)),
                    edits[kernel]);
    } else {
      edits.clear();
    }
    for (const uint32_t function : callees_first(copy)) {
      if (form.plan && function != kernel) {
        extend_parameters(module_.functions[function], parameters_of(function), edits[function]);
      }
      helpers_.add(findings[function].helpers);
      copies_ += renamed(copy, function, edits[function]);
    }
    return form;
  }

  // None of them is recursive, so a caller reaches more functions than any of its callees.
  [[nodiscard]] std::vector<uint32_t> callees_first(const Copy& copy) const {
    std::multimap<size_t, uint32_t> by_reach;
    for (const uint32_t function : copy.functions) {
      by_reach.emplace(draft_.program.reachable_from(function).size(), function);
    }
    std::vector<uint32_t> order;
    std::ranges::for_each(by_reach, [&](const auto& entry) { order.push_back(entry.second); });
    return order;
  }

  [[nodiscard]] std::string renamed(const Copy& copy, uint32_t index, Edits& edits) const {
    const ptx::Function& function = module_.functions[index];
    edits.replace(function.name, copy.name_of(module_, index));
    for (const ptx::Statement& statement : function.statements) {
      if (const std::optional<Call> call = call_of(statement);
          call && call->target->kind == ptx::Operand::Kind::kFunction) {
        if (const uint32_t callee = draft_.program.resolve_alias(call->target->index);
            copy.functions.contains(callee)) {
          edits.replace(call->target->text, copy.name_of(module_, callee));
        }
      }
    }
    return format_text("\n{}{}\n", function.is_kernel ? ".visible " : "", edits.apply(function.text));
  }

  const ptx::Module& module_;
  ModuleDraft draft_;
  const RegisterCaps caps_;
  std::vector<Findings> findings_;  // by function
  Helpers helpers_;
  std::string declarations_;
  std::string copies_;
};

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
  const std::string aligned = with_aligned_shared(ptx, module);
  return aligned.empty() ? ModuleRewriter(module, options).run(ptx)
                         : ModuleRewriter(ptx::parse(aligned), options).run(aligned);
}

}  // namespace belay::checks
