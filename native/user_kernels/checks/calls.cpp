#include "user_kernels/checks/calls.h"

#include <algorithm>
#include <cstddef>
#include <map>

#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

struct Wrapper {
  std::string_view function;
  Helper helper;
  std::optional<Action> action;  // if it can fault
};

constexpr Wrapper kWrappers[] = {
    {"malloc", Helper::kMalloc, std::nullopt},
    {"__cuda_syscall_aligned_malloc", Helper::kAlignedMalloc, std::nullopt},
    {"free", Helper::kFree, Action::kFree},
    {"vprintf", Helper::kPrintf, Action::kRead},
};

class CallChecker {
 public:
  CallChecker(Draft& draft, Anchors& anchors) : draft_(draft), anchors_(anchors), program_(draft.module.program) {}

  void run() {
    for (const ptx::Prototype& prototype : draft_.function.prototypes) {
      const ptx::Signature& signature = prototype.signature;
      draft_.edits.extend_list(signature.parameter_list, !signature.parameters.empty(),
                               hidden_parameters(signature, false, false));
    }
    for (const Statement& statement : draft_.function.statements) {
      if (const std::optional<Call> call = call_of(statement)) {
        check(statement, *call);
      } else if (is_trap(statement)) {
        draft_.jump_to_fault(statement.guard, draft_.add_site(statement, Action::kTrap).id, kNowhere);
        replace_with_code(statement);
      } else if (statement.name == "mov" && statement.operands.size() == 2 &&
                 is_workspace_half(statement.operands[1])) {
        redirect_workspace(statement);
      } else if (statement.name == "st" && statement.operands.size() == 2 &&
                 statement.operands[0].kind == Operand::Kind::kAddress &&
                 statement.operands[0].items[0].kind == Operand::Kind::kVariable) {
        stored_[statement.operands[0].items[0].index] = &statement.operands[1];
      }
    }
  }

 private:
  void check(const Statement& statement, const Call& call) {
    if (call.target->kind == Operand::Kind::kRegister) {
      check_indirect(statement, call);
      return;
    }
    const ptx::Function& callee = program_.module().functions[program_.resolve_alias(call.target->index)];
    const auto* const wrapper = std::ranges::find(kWrappers, callee.name, &Wrapper::function);
    if (callee.is_defined()) {
      pass_hidden(statement, call, callee, caller_for(statement, callee), program_.takes_hints(call.target->index));
    } else if (wrapper != std::end(kWrappers)) {
      wrap(statement, call, *wrapper);
    } else if (callee.name == "__assertfail") {
      report_assert(statement, call);
    } else {
      draft_.add_gap(statement, format_text("a call of the external function {}", callee.name));
    }
  }

  void check_indirect(const Statement& statement, const Call& call) {
    for (const uint32_t target : program_.targets_of(draft_.function, call)) {
      if (const ptx::Function& callee = program_.module().functions[target]; !callee.is_defined()) {
        draft_.add_gap(statement, format_text("a call that may reach the external function {}", callee.name));
      }
    }
    const ptx::Signature signature = Program::signature_of(draft_.function, call);
    draft_.call(Helper::kCheckCallee, statement.guard, draft_.add_site(statement, Action::kCall).id,
                format_text("{}, {}", call.target->text, Program::shape_of(signature)));
    draft_.flush_before(statement);
    pass_hidden(statement, call, signature, "%belay$caller", false);
  }

  // Without inlining, a fault in atomicAdd would name a line of a header that the user has never seen.
  std::string caller_for(const Statement& statement, const ptx::Function& callee) {
    const bool enters_toolkit = !callee.statements.empty() &&
                                program_.position_of(callee.statements.back()).is_in_toolkit &&
                                !program_.position_of(statement).is_in_toolkit;
    return enters_toolkit ? std::to_string(draft_.add_site(statement, Action::kCall).id + 1) : "%belay$caller";
  }

  // What was put in the call's argument, if that is known.
  [[nodiscard]] const Operand* argument(const Call& call, size_t index) const {
    if (call.arguments == nullptr || index >= call.arguments->items.size()) {
      return nullptr;
    }
    const Operand& passed = call.arguments->items[index];
    if (passed.kind != Operand::Kind::kVariable) {
      return &passed;
    }
    const auto stored = stored_.find(passed.index);
    return stored == stored_.end() ? nullptr : stored->second;
  }

  void add_arguments(const Call& call, const std::string& arguments) {
    if (call.arguments == nullptr) {
      draft_.edits.insert_after(call.target->text, format_text(", ({})", arguments));
    } else {
      draft_.edits.extend_list(call.arguments->text, !call.arguments->items.empty(), arguments);
    }
  }

  void pass_hidden(const Statement& statement, const Call& call, const ptx::Signature& signature,
                   std::string_view caller, bool with_hints) {
    std::string arguments = draft_.scope(caller);
    for (size_t index = 0; index < signature.parameters.size(); ++index) {
      if (is_anchored(signature.parameters[index])) {
        const Operand* const value = argument(call, index);
        const Provenance own = value == nullptr ? Provenance{} : anchors_.of(*value);
        arguments += with_hints ? format_text(", {}, {}, {}", own.anchor, own.start, own.extent) : ", " + own.anchor;
      }
    }
    draft_.flush_before(statement);
    add_arguments(call, arguments);
  }

  void wrap(const Statement& statement, const Call& call, const Wrapper& wrapper) {
    uint32_t id = 0;
    if (wrapper.action) {
      Site& site = draft_.add_site(statement, *wrapper.action);
      site.bytes = wrapper.action == Action::kRead ? 1 : 0;
      id = site.id;
    }
    draft_.edits.replace(call.target->text, std::string(draft_.findings.helpers.use(wrapper.helper)));
    add_arguments(call, format_text("{}, {}", draft_.scope(), id));
  }

  // The fault's place is the variable that holds the expression's text.
  void report_assert(const Statement& statement, const Call& call) {
    const uint32_t site = draft_.add_site(statement, Action::kAssert).id;
    const Operand* const message = argument(call, 0);
    const std::optional<FixedAddress> fixed =
        message == nullptr ? std::nullopt : draft_.origins.fixed_address(*message);
    if (fixed) {
      draft_.jump_to_fault(statement.guard, site, kFirstVariable + draft_.variable_index(fixed->variable));
    } else {  // a lookup that allows nothing finds it
      const std::string passed = draft_.code.new_label();
      if (!statement.guard.empty()) {
        draft_.code.add("@{} bra {}",
                        statement.guard.starts_with('!') ? std::string(statement.guard.substr(1))
                                                         : format_text("!{}", statement.guard),
                        passed);
      }
      draft_.findings.helpers.use(Helper::kLookup);
      draft_.code.add_text(call_look_up(format_text("{}, {}, {}, 0, {}", draft_.scope(), site,
                                                    message == nullptr ? "0" : message->text, 1U << kQueryBytesShift)));
      draft_.code.add_text(passed + ":\n");
    }
    replace_with_code(statement);
  }

  void redirect_workspace(const Statement& statement) {
    Code& code = draft_.code;
    draft_.findings.can_fault = true;
    const std::string address = draft_.load_from_launch(offsetof(LaunchHeader, grid_workspace));
    const std::string half = code.compute(64, "shr.u64", address, statement.operands[1].text == "%envreg1" ? 32 : 0);
    code.add("{}cvt.u32.u64 {}, {}", guarded_by(statement.guard), statement.operands[0].text, half);
    replace_with_code(statement);
  }

  void replace_with_code(const Statement& statement) { draft_.edits.replace(statement.text, draft_.code.take()); }

  Draft& draft_;
  Anchors& anchors_;
  const Program& program_;
  std::map<uint32_t, const Operand*> stored_;  // the latest value of each .param variable
};

}  // namespace

void check_calls(Draft& draft, Anchors& anchors) { CallChecker(draft, anchors).run(); }

}  // namespace belay::checks
