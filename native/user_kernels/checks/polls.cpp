#include "user_kernels/checks/polls.h"

#include <algorithm>
#include <cstddef>
#include <unordered_map>

#include "user_kernels/checks/layout.h"
#include "user_kernels/ptx/labels.h"

namespace belay::checks {
namespace {

using ptx::Statement;

// A poll is a round trip to L2, so only one iteration in this many polls.
constexpr uint32_t kPollPeriod = 64;
constexpr uint32_t kClockPeriod = 256;

// Every statement of a cycle lies between some backward branch and its label.
std::vector<bool> find_loops(const std::vector<Statement>& statements) {
  std::unordered_map<std::string_view, size_t> labels;
  std::vector<size_t> last_branch_to(statements.size());  // plus 1
  for (size_t index = 0; index < statements.size(); ++index) {
    const Statement& statement = statements[index];
    if (statement.kind == Statement::Kind::kLabel) {
      labels.emplace(statement.name, index);  // the first of a name, since blocks may reuse it
    } else if (statement.name == "brx") {
      last_branch_to[0] = index + 1;
    } else if (statement.name == "bra" && !statement.operands.empty()) {
      if (const auto label = labels.find(statement.operands[0].text); label != labels.end()) {
        last_branch_to[label->second] = index + 1;
      }
    }
  }
  std::vector<bool> is_in_loop(statements.size());
  size_t end = 0;
  for (size_t index = 0; index < statements.size(); ++index) {
    end = std::max(end, last_branch_to[index]);
    is_in_loop[index] = index < end;
  }
  return is_in_loop;
}

bool may_wait(const Draft& draft, const Statement& statement, const std::vector<uint32_t>& mentions) {
  if (const std::optional<Call> call = call_of(statement)) {
    const Program& program = draft.module.program;
    return std::ranges::any_of(program.targets_of(draft.function, *call),
                               [&](uint32_t target) { return program.facts(target).observes_other_threads; });
  }
  if (statement.name == "atom") {  // compilers write it for a reduction too
    return std::ranges::any_of(results_of(statement),
                               [&](uint32_t reg) { return reg != ptx::kNone && mentions[reg] > 1; });
  }
  return observes_other_threads(statement);
}

// bar.sync a, count or bar.red d, a, count, p
bool waits_for_a_count(const Statement& statement) {
  return is_among(statement.name, "bar barrier") && !statement.has(".arrive") &&
         statement.operands.size() == (statement.has(".red") ? 4 : 2);
}

// A predicate.
std::string count_turn(Code& code, uint32_t period) {
  code.add("add.u32 {0}, {0}, 1", kPollCounter);
  return code.compute(1, "setp.eq.u32", code.compute(32, "and.b32", kPollCounter, period - 1), 0);
}

void add_poll(Draft& draft) {
  Code& code = draft.code;
  const std::string is_due = count_turn(code, kPollPeriod);
  const std::string address = draft.load_from_launch(offsetof(LaunchHeader, stop_word));
  const std::string word = code.compute(32, "mov.b32", 0);
  code.add("@{} ld.volatile.global.u32 {}, [{}]", is_due, word, address);
  code.add("@{} exit", code.compute(1, "setp.ne.u32", word, 0));
}

// If the guard holds.
void look_at_clock(Draft& draft, std::string_view guard, const Statement& next, const Statement& reported) {
  Code& code = draft.code;
  draft.add_detour(guard, next, [&] {
    std::string arguments;
    for (const size_t offset : {offsetof(LaunchHeader, stop_word), offsetof(LaunchHeader, record),
                                offsetof(LaunchHeader, clock), offsetof(LaunchHeader, time_limit)}) {
      arguments += (arguments.empty() ? "" : ", ") + draft.load_from_launch(offset);
    }
    const std::string is_late = code.new_register(32);
    code.add("call ({}), {}, ({})", is_late, draft.findings.helpers.use(Helper::kIsLate), arguments);
    draft.jump_to_fault(code.compute(1, "setp.ne.u32", is_late, 0), draft.add_site(reported, Action::kPoll).id,
                        kNowhere);
  });
  draft.flush_before(next);
}

// Every cycle has a branch that goes backwards in the text.
void add_clocks(Draft& draft) {
  const std::vector<Statement>& statements = draft.function.statements;
  if (draft.function.is_kernel || !draft.module.program.facts(draft.index).callees.empty()) {  // each call counts anew
    look_at_clock(draft, "", statements[0], first_located(draft.function));
  }
  const ptx::Labels labels(draft.function);
  for (uint32_t index = 0; index < statements.size(); ++index) {
    const Statement& statement = statements[index];
    if (statement.name == "brx" || (statement.name == "bra" && !statement.operands.empty() &&
                                    labels.find(statement.operands[0].text, index) < index)) {
      look_at_clock(draft, count_turn(draft.code, kClockPeriod), statement, statement);
    }
  }
}

}  // namespace

void add_polls(Draft& draft) {
  const std::vector<Statement>& statements = draft.function.statements;
  const std::vector<bool> is_in_loop = find_loops(statements);
  std::vector<uint32_t> mentions(draft.function.variables.size());
  for (const Statement& statement : statements) {
    for (const uint32_t mentioned : ptx::registers_in(statement.operands)) {
      ++mentions[mentioned];
    }
  }
  const bool is_timed = draft.module.options.has_time_limit;  // looking at the clock reads the stop word too
  if (is_timed) {
    add_clocks(draft);
  }
  bool has_polled = false;  // on every way here from the last label
  for (size_t index = 0; index < statements.size(); ++index) {
    const Statement& statement = statements[index];
    if (waits_for_a_count(statement)) {
      draft.add_gap(statement, "a barrier with a thread count, where a fault could leave threads waiting");
    }
    if (statement.kind == Statement::Kind::kLabel) {
      has_polled = false;
    } else if (!is_timed && !has_polled && is_in_loop[index] && may_wait(draft, statement, mentions)) {
      add_poll(draft);
      draft.flush_before(statement);
      has_polled = true;
    }
  }
}

}  // namespace belay::checks
