#include "user_kernels/checks/function.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "user_kernels/checks/accesses.h"
#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/calls.h"
#include "user_kernels/checks/layout.h"
#include "user_kernels/checks/polls.h"
#include "user_kernels/checks/warps.h"

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

// The depth is tested after a function has made its frame, and only the assembler knows a frame's size. So the stack
// must keep room for the kernel's frame, for one more, and for the helpers': their variables, and this much besides.
constexpr uint64_t kStackReserveBytes = 1024;

// The variables that only this function can name, yet a lookup may meet.
std::vector<const ptx::Variable*> frame_variables(const Draft& draft) {
  const ptx::Function& function = draft.function;
  std::vector<bool> has_address(function.variables.size());
  bool converts_parameters = false;
  for (const Statement& statement : function.statements) {
    converts_parameters |= statement.name == "cvta" && space_of(statement) == ptx::Space::kParam;
    if (is_among(statement.name, "mov cvta") && statement.operands.size() == 2 &&
        statement.operands[1].kind == Operand::Kind::kVariable) {
      has_address[statement.operands[1].index] = true;
    }
  }
  std::vector<const ptx::Variable*> variables;
  for (size_t index = 0; index < function.variables.size(); ++index) {
    const ptx::Variable& variable = function.variables[index];
    if (has_address[index] && variable.declared_at == 0 && variable.space != ptx::Space::kShared &&
        (draft.space_of(variable) != ptx::Space::kParam || converts_parameters)) {
      variables.push_back(&variable);
    }
  }
  return variables;
}

// From sm_80 the system reserves some shared memory, which cooperative groups use: after the block's own there, and
// before it from sm_90. Code for older targets cannot ask about that, and takes the end of the dynamic part.
void find_shared_end(Code& code, int architecture) {
  const auto special = [&](std::string_view name) { return code.compute(32, "mov.u32", name); };
  if (architecture < 80) {
    const std::string start = special(kDynamicShared);
    code.add("add.u32 %belay$shared_end, {}, {}", start, special("%dynamic_smem_size"));
    return;
  }
  code.add("mov.u32 %belay$shared_end, %total_smem_size");
  code.add("add.u32 %belay$shared_end, %belay$shared_end, {}", special("%reserved_smem_offset_cap"));
  code.add("sub.u32 %belay$shared_end, %belay$shared_end, {}", special("%reserved_smem_offset_begin"));
  if (architecture >= 90) {
    code.add("mad.lo.u32 %belay$shared_end, {}, {}, %belay$shared_end", special("%cluster_ctarank"),
             kSharedOffsetMask + 1);
  }
}

bool copies_header(const Draft& draft) {
  return draft.has_launch_parameter && draft.passes_scope && !draft.module.can_address_parameters();
}

void copy_header(Code& code) {
  for (size_t offset = 0; offset < sizeof(LaunchHeader); offset += sizeof(uint64_t)) {
    code.add("st.local.b64 [belay$header+{}], {}", offset,
             code.compute(64, "ld.param.b64", format_text("[{}+{}]", kLaunchParameter, offset)));
  }
  code.add("cvta.local.u64 %belay$context, {}", code.compute(64, "mov.u64", "belay$header"));
}

void make_scope(Draft& draft, bool has_recursion) {
  Code& code = draft.code;
  code.add("mov.b32 %belay$frames, {}", kNoFrame);
  code.add("mov.b32 %belay$caller, 0");
  code.add("mov.b32 %belay$stack_floor, 0");
  // Taking either address can change how the kernel is assembled, so that is done only at need.
  if (!draft.has_launch_parameter) {
    const std::string variable = launch_variable_of(draft.copy.name_of(draft.module.program.module(), draft.index));
    code.add("cvta.global.u64 %belay$context, {}", code.compute(64, "mov.u64", variable));
  } else if (copies_header(draft)) {
    copy_header(code);
  } else if (draft.passes_scope) {
    code.add("cvta.param.u64 %belay$context, {}", code.compute(64, "mov.u64", kLaunchParameter));
  }
  if (draft.passes_scope || draft.uses_shared_end) {
    find_shared_end(code, draft.module.program.module().architecture);
  }
  if (has_recursion) {
    const uint64_t reserve =
        std::min<uint64_t>(kStackReserveBytes + 2 * draft.module.program.largest_frame_bytes(), kMiB);
    const std::string bytes = code.resize(draft.load_from_launch(offsetof(LaunchHeader, stack_bytes)), 64, 32);
    const std::string bottom = code.compute(32, "sub.s32", code.compute(32, "mov.u32", "belay$frame"), bytes);
    code.add("add.s32 %belay$stack_floor, {}, {}", bottom, reserve);
  }
}

void link_frames(Draft& draft, const std::vector<const ptx::Variable*>& variables) {
  Code& code = draft.code;
  size_t node = 0;
  for (const ptx::Variable* const variable : variables) {
    const ptx::Space space = draft.space_of(*variable);
    code.add("st.local.u64 [belay$frame+{}], {}", node + offsetof(FrameNode, start), draft.generic_address(*variable));
    code.add("st.local.u64 [belay$frame+{}], {}", node + offsetof(FrameNode, bytes), variable->bytes);
    code.add("st.local.u32 [belay$frame+{}], %belay$frames", node + offsetof(FrameNode, next));
    code.add("st.local.u32 [belay$frame+{}], {}", node + offsetof(FrameNode, is_writable),
             space == ptx::Space::kLocal || space == ptx::Space::kGlobal ? 1 : 0);
    code.add("add.u32 %belay$frames, {}, {}", code.compute(32, "mov.u32", "belay$frame"), node);
    node += sizeof(FrameNode);
  }
}

// For sm_120, the assembler of CUDA 13.0 crashes if a constant of over 32 bits is added to make an address that is then
// both compared and used. So each such constant gets a zero added that the assembler cannot see through.
void hide_wide_constants(Draft& draft) {
  for (const Statement& statement : draft.function.statements) {
    if (draft.module.options.architecture < 120 || !is_among(statement.name, "add sub mad") ||
        statement.operands.empty()) {
      continue;
    }
    if (const Operand& last = statement.operands.back();
        last.kind == Operand::Kind::kInteger &&
        (statement.has(".s64") || statement.has(".u64") || statement.has(".wide")) &&
        !std::in_range<int32_t>(last.value)) {
      Code& code = draft.code;
      const std::string zero = code.compute(64, "shr.u64", code.compute(64, "mov.u64", "%gridid"), 63);
      draft.edits.replace(last.text, code.compute(64, "xor.b64", zero, last.value));
      draft.flush_before(statement);
    }
  }
}

// Returns the declarations that it needs, and leaves its instructions in the draft's code.
std::string write_prologue(Draft& draft) {
  const uint32_t index = draft.index;
  const Program& program = draft.module.program;
  const ptx::Function& function = draft.function;
  const bool measures_stack =
      function.is_kernel ? std::ranges::any_of(program.reachable_from(index),
                                               [&](uint32_t reached) { return program.facts(reached).is_recursive; })
                         : program.facts(index).is_recursive;
  draft.code.add("mov.b32 {}, 0", kPollCounter);
  if (function.is_kernel) {
    make_scope(draft, measures_stack);
  } else {
    draft.code.add_text(load_scope());
  }
  if (measures_stack && !function.is_kernel) {
    const Site& site = draft.add_site(first_located(function), Action::kCall);
    const std::string frame = draft.code.compute(32, "mov.u32", "belay$frame");
    draft.jump_to_fault(draft.code.compute(1, "setp.lt.s32", frame, "%belay$stack_floor"), site.id, kBelowStack);
  }
  const std::vector<const ptx::Variable*> variables =
      draft.passes_scope ? frame_variables(draft) : std::vector<const ptx::Variable*>{};
  link_frames(draft, variables);
  const size_t bytes = std::max(variables.size() * sizeof(FrameNode), measures_stack ? alignof(FrameNode) : 0);
  const auto declare = [](std::string_view name, size_t size) {
    return size == 0 ? "" : format_text("\t.local .align 8 .b8 belay${}[{}];\n", name, size);
  };
  return declare("frame", bytes) + declare("header", copies_header(draft) ? sizeof(LaunchHeader) : 0);
}

}  // namespace

Findings rewrite_body(ModuleDraft& module, const Copy& copy, uint32_t index, Edits& edits) {
  const ptx::Function& function = module.program.module().functions[index];
  if (function.statements.empty()) {
    return {};
  }
  Draft draft(module, copy, index, edits);
  Anchors anchors(draft);
  check_accesses(draft, anchors);
  check_warp_masks(draft);
  add_polls(draft);
  check_calls(draft, anchors);
  anchors.finish();
  hide_wide_constants(draft);
  for (const ptx::Variable& variable : function.variables) {
    if (is_late_local(variable)) {
      draft.add_gap(function.statements[variable.declared_at - 1],
                    format_text("the local variable {}, which is declared after the first statement", variable.name));
    }
  }

  const std::string frame = write_prologue(draft);
  anchors.add_prologue();
  edits.insert_after(function.body.substr(0, 1),
                     format_text("\n{}{}{}\t.reg .b32 {};\n{}", draft.code.declarations(), scope_declarations(),
                                 kConditionDeclarations, kPollCounter, frame));
  // After the empty view, so that it precedes the checks of the first statement.
  edits.insert_after(function.statements[0].text.substr(0, 0), '\n' + draft.code.take());
  for (const uint32_t values : draft.fault_blocks) {
    draft.cold += fault_block(draft.has_launch_parameter, values);
  }
  if (!draft.cold.empty()) {
    edits.insert_before(function.body.substr(function.body.size() - 1),
                        format_text("\tbra belay$end;\n{}belay$end:\n", draft.cold));
  }
  draft.findings.can_fault |= !draft.cold.empty() || !draft.findings.helpers.is_empty();
  return std::move(draft.findings);
}

}  // namespace belay::checks
