// Branches and calls. Where the target is a value, each that it can be is tried in turn.
#include <algorithm>
#include <cstring>
#include <set>

#include "base/text.h"
#include "user_kernels/checks/instructions.h"
#include "user_kernels/interpreter/instructions/runtime.h"
#include "user_kernels/interpreter/lowering/lowering.h"

namespace belay::interpreter {
namespace {

// The instruction runs only in the lanes where the predicate holds, if there is one.
void emit_if(Lowering& in, std::optional<Row> predicate, Instruction instruction) {
  instruction.guard = predicate ? Instruction::Guard::kIfTrue : Instruction::Guard::kNone;
  instruction.predicate = predicate.value_or(Row{});
  in.emit(std::move(instruction));
}

void emit_trap(Lowering& in) {
  in.emit([](Warp& warp, Mask lanes) { warp.fail(first_lane(lanes), {.kind = checks::FaultKind::kTrap}); });
}

void lower_branch(Lowering& in) {
  in.accept(".uni");
  in.emit({.kind = Instruction::Kind::kBranch, .destination = in.label(in.operand(0).text)});
}

void lower_branch_table(Lowering& in) {
  in.accept(".uni");
  Lowering::require(in.accept(".idx"));
  const Row index = in.input(0, kU32);
  const std::string_view name = in.operand(1).text;
  const std::vector<ptx::BranchTable>& tables = in.function().branch_tables;
  const auto table = std::ranges::find(tables, name, &ptx::BranchTable::name);
  Lowering::require(table != tables.end() && std::ranges::count(tables, name, &ptx::BranchTable::name) == 1);
  const Row is_chosen = in.temporary();
  for (uint32_t entry = 0; const std::string_view label : table->labels) {
    in.compute(is_chosen, {index}, [own = entry++](uint64_t a) { return kU32.extend(a) == own; });
    emit_if(in, is_chosen, {.kind = Instruction::Kind::kBranch, .destination = in.label(label)});
  }
  emit_trap(in);
}

// Where the caller has one of a call's arguments or results: in a variable of its frame, or else in a row.
struct CallOperand {
  std::optional<uint64_t> address;
  Row row;
  uint64_t bytes;

  [[nodiscard]] const std::byte* to_read(Warp& warp, uint32_t lane) const {
    return address ? to_write(warp, lane) : reinterpret_cast<const std::byte*>(&warp.read(row).at[lane]);
  }
  [[nodiscard]] std::byte* to_write(Warp& warp, uint32_t lane) const {
    return address ? warp.stack().at(lane, warp.path().frame().first_byte + *address)
                   : reinterpret_cast<std::byte*>(&warp.write(row).at[lane]);
  }
};

const Placement& in_frame(const Lowering& in, const ptx::Variable& variable) {
  if (const Placement* const place = in.builder().local(variable)) {
    return *place;
  }
  throw Unsupported{};
}

std::vector<CallOperand> operands_of(Lowering& in, const ptx::Operand* list, bool are_results) {
  using Kind = ptx::Operand::Kind;
  std::vector<CallOperand> operands;
  for (size_t index = 0; list != nullptr && index < list->items.size(); ++index) {
    const ptx::Operand& item = list->items[index];
    if (item.kind == Kind::kRegister || item.kind == Kind::kInteger) {
      operands.push_back({std::nullopt, are_results ? in.output(item) : in.input(item, kU64), sizeof(uint64_t)});
      continue;
    }
    Lowering::require(item.kind == Kind::kVariable);
    const Placement& local = in_frame(in, in.function().variables[item.index]);
    operands.push_back({local.address, {}, local.bytes});
  }
  return operands;
}

// An operand, and where the callee has it in its frame.
struct Transfer {
  CallOperand operand;
  uint64_t address;
  uint64_t bytes;
};

class CallLowering {
 public:
  CallLowering(Lowering& in, const checks::Call& call)
      : in_(in), arguments_(operands_of(in, call.arguments, false)), results_(operands_of(in, call.results, true)) {}

  void emit(uint32_t function, std::optional<Row> predicate) {
    const ptx::Function& callee = in_.builder().program().module().functions[function];
    if (callee.is_defined() && !callee.is_kernel) {
      emit_call(callee, in_.builder().routine_of(function), predicate);
    } else if (const RuntimeFunction* const runtime = runtime_function_named(callee.name)) {
      emit_runtime_call(*runtime, predicate);
    } else {
      throw Unsupported{format_text("a call of the external function {}", callee.name)};
    }
  }

 private:
  void emit_call(const ptx::Function& callee, uint32_t routine, std::optional<Row> predicate) {
    Lowering::require(callee.parameters.size() == arguments_.size() && callee.results.size() >= results_.size());
    size_t variable = 0;  // the callee's first are its parameters, and then its results
    const auto transfers_of = [&](const std::vector<CallOperand>& operands) {
      std::vector<Transfer> transfers;
      for (const CallOperand& operand : operands) {
        const Placement& place = in_frame(in_, callee.variables[variable++]);
        transfers.push_back({operand, place.address, std::min(operand.bytes, place.bytes)});
      }
      return transfers;
    };
    const auto pass = [routine, all = transfers_of(arguments_)](Warp& warp, Mask lanes) {
      const uint64_t frame = warp.open_frame(lanes, routine);
      for (const Transfer& own : all) {
        for_each_lane(lanes, [&](uint32_t lane) {
          std::copy_n(own.operand.to_read(warp, lane), own.bytes, warp.stack().at(lane, frame + own.address));
        });
      }
    };
    const auto take = [all = transfers_of(results_)](Warp& warp, Mask lanes) {
      for (const Transfer& own : all) {
        for_each_lane(lanes, [&](uint32_t lane) {
          std::copy_n(warp.stack().at(lane, warp.end_of_frame() + own.address), own.bytes,
                      own.operand.to_write(warp, lane));
        });
      }
    };
    emit_if(in_, predicate, {.effect = pass});
    emit_if(in_, predicate, {.kind = Instruction::Kind::kCall, .destination = routine});
    emit_if(in_, predicate, {.effect = take});
  }

  void emit_runtime_call(const RuntimeFunction& function, std::optional<Row> predicate) {
    if (function.allocates) {
      in_.builder().note_allocation();
    }
    const auto effect = [&function, arguments = arguments_, results = results_](Warp& warp, Mask lanes) {
      for_each_lane(lanes, [&](uint32_t lane) {
        RuntimeFunction::Arguments values{};
        for (size_t index = 0; index < std::min(values.size(), arguments.size()); ++index) {
          std::memcpy(&values.at(index), arguments[index].to_read(warp, lane),
                      std::min(arguments[index].bytes, sizeof(uint64_t)));
        }
        const uint64_t value = function.call(warp, lane, values);
        for (const CallOperand& result : results) {
          std::memcpy(result.to_write(warp, lane), &value, std::min(result.bytes, sizeof value));
        }
      });
    };
    emit_if(in_, predicate, {.effect = effect});
  }

  Lowering& in_;
  std::vector<CallOperand> arguments_;
  std::vector<CallOperand> results_;
};

void lower_call(Lowering& in) {
  in.accept(".uni");
  const std::optional<checks::Call> parsed = checks::call_of(in.statement());
  Lowering::require(parsed.has_value());
  const checks::Call call = parsed.value_or(checks::Call{});
  for (size_t index = 0; index < in.operand_count(); ++index) {
    in.operand(index);
  }
  const Program& program = in.builder().program();
  const std::vector<uint32_t> targets = program.call_graph().targets_of(in.function(), call);
  CallLowering lowering(in, call);
  if (call.target->kind == ptx::Operand::Kind::kFunction) {
    lowering.emit(targets.front(), std::nullopt);
    return;
  }

  const Row pointer = in.input(call.results == nullptr ? 0 : 1, kU64);
  std::vector<uint64_t> addresses;
  std::ranges::transform(targets, std::back_inserter(addresses),
                         [&](uint32_t target) { return program.address_of_function(target); });
  in.emit([=](Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](uint32_t lane) {
      if (const uint64_t address = warp.read(pointer).at[lane]; std::ranges::count(addresses, address) == 0) {
        warp.fail(lane, {.kind = checks::FaultKind::kBadCall, .address = address});
      }
    });
  });
  const Row is_chosen = in.temporary();
  for (const uint32_t target : std::set(targets.begin(), targets.end())) {  // an alias is listed again
    in.compute(is_chosen, {pointer},
               [address = program.address_of_function(target)](uint64_t a) { return a == address; });
    lowering.emit(target, is_chosen);
  }
}

void lower_return(Lowering& in) {
  in.accept(".uni");
  in.emit({.kind = in.name() == "ret" ? Instruction::Kind::kReturn : Instruction::Kind::kExit,
           .is_of_bounds_check = in.builder().program().shared_layout() == SharedLayout::kPacked});
}

constexpr Opcode kControlOpcodes[] = {{"bra", lower_branch},
                                      {"brx", lower_branch_table},
                                      {"call", lower_call},
                                      {"ret exit", lower_return},
                                      {"trap brkpt", emit_trap}};

}  // namespace

std::span<const Opcode> control_opcodes() { return kControlOpcodes; }

}  // namespace belay::interpreter
