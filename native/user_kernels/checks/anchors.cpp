#include "user_kernels/checks/anchors.h"

#include <algorithm>
#include <cstddef>

#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

std::string hidden_name(std::string_view part, size_t parameter) { return format_text("belay${}{}", part, parameter); }

}  // namespace

bool is_anchored(const ptx::Variable& parameter) {
  return !parameter.is_array && parameter.bytes == sizeof(uint64_t) && parameter.type.kind != ptx::Type::Kind::kFloat;
}

std::string hidden_parameters(const ptx::Signature& signature, bool with_names, bool with_hints) {
  static constexpr std::string_view kParts[] = {"anchor", "start", "extent"};
  std::string list = scope_parameters(with_names);
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const size_t count = with_hints ? std::size(kParts) : 1;
    for (const std::string_view part : std::span(kParts).first(is_anchored(signature.parameters[index]) ? count : 0)) {
      list += format_text(", .param .b64 {}", with_names ? hidden_name(part, index) : "_");
    }
  }
  return list;
}

Provenance Anchors::of(const Operand& operand) {
  if (operand.kind != Operand::Kind::kRegister) {
    return of_variable(operand);
  }
  if (operand.index < draft_.function.parameters.size() || !is_anchored(draft_.function.variables[operand.index]) ||
      draft_.origins.definitions(operand.index).empty() || draft_.origins.is_offset(operand)) {
    return {};
  }
  const auto [own, is_new] = registers_.try_emplace(operand.index);
  if (is_new) {
    own->second = {draft_.code.new_register(64), draft_.code.new_register(64), draft_.code.new_register(64)};
    pending_.push_back(operand.index);
  }
  return own->second;
}

Anchors::Loads Anchors::loads_behind(uint32_t reg) const {
  constexpr size_t kMostRegisters = 64;
  Loads loads;
  std::vector<uint32_t> met{reg};
  for (size_t next = 0; next < std::min(met.size(), kMostRegisters); ++next) {
    for (const Statement* const definition : draft_.origins.definitions(met[next])) {
      if (!is_among(definition->name, "mov cvta add sub mad selp and or")) {
        loads.emplace(met[next], definition);
        continue;
      }
      for (const Operand& operand : std::span(definition->operands).subspan(1)) {
        if (operand.kind == Operand::Kind::kRegister && is_anchored(draft_.function.variables[operand.index]) &&
            !draft_.origins.is_offset(operand) && std::ranges::count(met, operand.index) == 0) {
          met.push_back(operand.index);
        }
      }
    }
  }
  return loads;
}

std::optional<ParameterField> Anchors::table_of(const Statement& load) const {
  if (load.name != "ld" || load.operands.size() < 2 || load.operands[1].kind != Operand::Kind::kAddress ||
      address_bits(space_of(load)) != 64 || type_of(load).value_or(ptx::Type{}).bytes != sizeof(uint64_t)) {
    return std::nullopt;
  }
  const Operand& base = load.operands[1].items[0];
  const std::vector<Origin> origins = draft_.origins.of(base);
  const bool is_from_field = origins.size() == 1 && origins[0].kind == Origin::Kind::kField;
  return is_from_field && draft_.function.variables[base.index].bytes == sizeof(uint64_t)
             ? std::optional(origins[0].field())
             : std::nullopt;
}

void Anchors::finish() {
  while (!pending_.empty()) {
    const uint32_t reg = pending_.back();
    pending_.pop_back();
    for (const Statement* const definition : draft_.origins.definitions(reg)) {
      follow(reg, *definition);
      draft_.flush_after(*definition);
    }
  }
}

void Anchors::add_prologue() {
  const Provenance largest = loaded_.empty() ? Provenance{} : largest_region("0");
  for (const uint32_t reg : loaded_) {
    draft_.code.add("mov.b64 {}, {}", registers_[reg].start, largest.start);
    draft_.code.add("mov.b64 {}, {}", registers_[reg].extent, largest.extent);
  }
}

void Anchors::follow(uint32_t reg, const Statement& definition) {
  const std::vector<uint32_t> results = results_of(definition);
  const auto lane = static_cast<size_t>(std::ranges::find(results, reg) - results.begin());
  const Provenance own = registers_[reg];
  Provenance given;
  if (const std::optional<ParameterField> field = draft_.origins.loaded_field(definition, lane)) {
    given = of_parameter(*field);
  } else if (const std::optional<ParameterField> table = table_of(definition); table && draft_.has_room_for_bounds()) {
    given = of_table_entry(reg, definition, *table, lane);
  } else if (is_among(definition.name, "mov cvta neg not add sub and or selp mad")) {
    given = of_arithmetic(definition);
  } else {
    loaded_.insert(reg);
    given = {"0", own.start, own.extent};
  }
  const std::string guard = guarded_by(definition.guard);
  draft_.code.add("{}mov.b64 {}, {}", guard, own.anchor, given.anchor);
  draft_.code.add("{}mov.b64 {}, {}", guard, own.start, given.start);
  draft_.code.add("{}mov.b64 {}, {}", guard, own.extent, given.extent);
}

Provenance Anchors::of_parameter(ParameterField field) {
  if (draft_.function.is_kernel) {
    if (!draft_.has_room_for_bounds()) {
      return {};
    }
    const std::string start = draft_.load_base({field, Bound::Use::kHint});
    return {start, start, draft_.load_limit({field, Bound::Use::kHint})};
  }
  if (!is_anchored(draft_.function.parameters[field.parameter])) {
    return largest_region("0");
  }
  const auto load = [&](std::string_view part) {
    return draft_.code.compute(64, "ld.param.b64", format_text("[{}]", hidden_name(part, field.parameter)));
  };
  return draft_.takes_hints() ? Provenance{load("anchor"), load("start"), load("extent")}
                              : largest_region(load("anchor"));
}

Provenance Anchors::largest_region(const std::string& anchor) {
  const std::string start = draft_.load_from_launch(offsetof(LaunchHeader, largest) + offsetof(Hint, start));
  return consistent({anchor, start, draft_.load_from_launch(offsetof(LaunchHeader, largest) + offsetof(Hint, extent))});
}

// The loaded pointer is its own anchor only if the argument is a table. Any other buffer may hold a pointer just past
// the end of one region, which must not be taken for the anchor of the next.
Provenance Anchors::of_table_entry(uint32_t reg, const Statement& load, ParameterField table, size_t lane) {
  Code& code = draft_.code;
  const Provenance own = registers_[reg];
  const Operand& address = load.operands[1];
  const Bound bound{table, Bound::Use::kTable};
  loaded_.insert(reg);

  // Before the load, which may overwrite its own address.
  const std::string mask = draft_.load_base(bound);
  const std::string hint = code.compute(64, "mad.lo.s64", address.items[0].text, 2, draft_.load_limit(bound));
  const std::string is_table = code.compute(1, "mov.pred", 0);
  code.add("{}setp.ne.u64 {}, {}, 0", guarded_by(load.guard), is_table, mask);
  code.add("@{} ld.global.nc.v2.u64 {{{}, {}}}, [{}+{}]", is_table, own.start, own.extent, hint,
           2 * (address.value + static_cast<int64_t>(lane * sizeof(uint64_t))));
  draft_.flush_before(load);
  return consistent({code.compute(64, "and.b64", draft_.function.variables[reg].name, mask), own.start, own.extent});
}

Provenance Anchors::of_variable(const Operand& name) {
  const std::vector<Origin> origins = draft_.origins.of(name);
  if (origins.size() != 1) {
    return {};
  }
  const ptx::Variable& variable = draft_.origins.variable(origins[0]);
  const uint64_t flags = hint_flags(public_space(variable.space));
  if (flags == 0) {
    return {};
  }
  Code& code = draft_.code;
  const std::string bytes = variable.bytes != 0
                                ? std::to_string(variable.bytes)
                                : code.resize(code.compute(32, "mov.u32", "%dynamic_smem_size"), 32, 64);
  return {"0", draft_.generic_address(variable), code.compute(64, "or.b64", bytes, flags)};
}

Provenance Anchors::of_arithmetic(const Statement& statement) {
  const std::vector<Operand>& operands = statement.operands;
  const std::string_view name = statement.name;
  if (operands[0].kind != Operand::Kind::kRegister) {
    return {};
  }
  if (const Operand* const pointer = draft_.origins.pointer_in(statement)) {
    return of(*pointer);
  }
  if (operands.size() == 2 && is_among(name, "neg not")) {
    return {draft_.code.compute(64, "neg.s64", of(operands[1]).anchor)};
  }
  if (operands.size() == 3 && is_among(name, "add sub")) {
    return of_sum(statement);
  }
  if (operands.size() == 4 && name == "selp") {
    const Provenance chosen = of(operands[1]);
    return either(std::string(operands[3].text), chosen, of(operands[2]));
  }
  return {};
}

// Of two operands that may each be the pointer.
Provenance Anchors::of_sum(const Statement& statement) {
  Code& code = draft_.code;
  const Provenance left = of(statement.operands[1]);
  const Provenance right = of(statement.operands[2]);
  Provenance sum = left;
  if (statement.name == "add") {
    const bool is_traced =
        !draft_.origins.of(statement.operands[2]).empty() && draft_.origins.of(statement.operands[1]).empty();
    sum = is_traced ? right : either(code.compute(1, "setp.ne.u64", right.anchor, 0), right, left);
  }
  sum.anchor = code.compute(64, format_text("{}.s64", statement.name), left.anchor, right.anchor);
  return consistent(std::move(sum));
}

Provenance Anchors::either(const std::string& condition, const Provenance& first, const Provenance& second) {
  const auto select = [&](std::string Provenance::* part) {
    return draft_.code.compute(64, "selp.b64", first.*part, second.*part, condition);
  };
  return {select(&Provenance::anchor), select(&Provenance::start), select(&Provenance::extent)};
}

// Drops a hint that starts elsewhere than the anchor.
Provenance Anchors::consistent(Provenance provenance) {
  if (provenance.anchor != "0") {
    Code& code = draft_.code;
    const std::string is_free = code.compute(1, "setp.eq.u64", provenance.anchor, 0);
    const std::string agrees = code.compute(1, "setp.eq.or.u64", provenance.anchor, provenance.start, is_free);
    provenance.extent = code.compute(64, "selp.b64", provenance.extent, 0, agrees);
  }
  return provenance;
}

}  // namespace belay::checks
