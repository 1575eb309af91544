#include "user_kernels/checks/anchors.h"

#include <algorithm>

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

constexpr const char* kNoAnchor = "0";

std::string anchor_parameter(size_t parameter) { return format_text("belay$anchor{}", parameter); }

}  // namespace

bool is_anchored(const ptx::Variable& parameter) { return !parameter.is_array && parameter.bytes == sizeof(uint64_t); }

std::string hidden_parameters(const ptx::Signature& signature, bool with_names) {
  std::string list = scope_parameters(with_names);
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    if (is_anchored(signature.parameters[index])) {
      list += format_text(", .param .b64 {}", with_names ? anchor_parameter(index) : "_");
    }
  }
  return list;
}

std::string Anchors::of(const Operand& operand) {
  if (operand.kind != Operand::Kind::kRegister || operand.index < draft_.function.parameters.size() ||
      !is_anchored(draft_.function.variables[operand.index]) || draft_.origins.definitions(operand.index).empty()) {
    return kNoAnchor;
  }
  std::string& anchor = anchors_[operand.index];
  if (anchor.empty()) {
    anchor = draft_.code.new_register(64);
    pending_.push_back(operand.index);
  }
  return anchor;
}

void Anchors::finish() {
  while (!pending_.empty()) {
    const uint32_t reg = pending_.back();
    pending_.pop_back();
    for (const Statement* const definition : draft_.origins.definitions(reg)) {
      follow(reg, *definition);
    }
  }
}

void Anchors::follow(uint32_t reg, const Statement& definition) {
  const std::string anchor = definition.name == "ld" ? of_load(reg, definition) : of_arithmetic(definition);
  draft_.code.add("{}mov.b64 {}, {}", guarded_by(definition.guard), anchors_[reg], anchor);
  draft_.flush_after(definition);
}

std::string Anchors::of_load(uint32_t reg, const Statement& load) {
  const ptx::Function& function = draft_.function;
  const std::vector<uint32_t> results = results_of(load);
  const auto lane = static_cast<size_t>(std::ranges::find(results, reg) - results.begin());
  const std::optional<ParameterField> field = draft_.origins.loaded_field(load, lane);
  if (!function.is_kernel) {
    return field && is_anchored(function.parameters[field->parameter])
               ? draft_.code.compute(64, "ld.param.b64", format_text("[{}]", anchor_parameter(field->parameter)))
               : kNoAnchor;
  }
  if (!draft_.has_room_for_bounds() || load.operands.size() < 2 || load.operands[1].kind != Operand::Kind::kAddress) {
    return kNoAnchor;
  }
  if (field) {
    return draft_.load_base({*field, Bound::Use::kRead, 1});
  }
  const std::vector<Origin> origins = draft_.origins.of(load.operands[1].items[0]);
  if (origins.size() != 1 || origins[0].kind != Origin::Kind::kField ||
      function.variables[reg].type.kind == ptx::Type::Kind::kFloat) {
    return kNoAnchor;
  }
  // Any other buffer may hold a pointer just past one region, which is not an anchor in the next.
  return draft_.code.compute(64, "and.b64", function.variables[reg].name,
                             draft_.load_base({origins[0].field(), Bound::Use::kTableMask, 1}));
}

std::string Anchors::of_arithmetic(const Statement& statement) {
  const std::vector<Operand>& operands = statement.operands;
  const std::string_view name = statement.name;
  if (operands[0].kind != Operand::Kind::kRegister) {
    return kNoAnchor;
  }
  if (operands.size() == 2 && is_among(name, "mov cvta")) {
    return of(operands[1]);
  }
  if (operands.size() == 2 && is_among(name, "neg not")) {
    return draft_.code.compute(64, "neg.s64", of(operands[1]));
  }
  if (operands.size() == 3 && is_among(name, "add sub")) {
    const std::string left = of(operands[1]);
    return draft_.code.compute(64, format_text("{}.s64", name), left, of(operands[2]));
  }
  if (operands.size() == 3 && operands[2].kind == Operand::Kind::kInteger &&
      (name == "or" || (name == "and" && operands[2].value < 0))) {
    return of(operands[1]);
  }
  if (operands.size() == 4 && name == "selp") {
    const std::string chosen = of(operands[1]);
    return draft_.code.compute(64, "selp.b64", chosen, of(operands[2]), operands[3].text);
  }
  return operands.size() == 4 && name == "mad" ? of(operands[3]) : kNoAnchor;
}

}  // namespace belay::checks
