#include "user_kernels/ptx/module.h"

#include <algorithm>
#include <utility>

namespace belay::ptx {

std::vector<uint32_t> registers_in(std::span<const Operand> operands) {
  std::vector<uint32_t> registers;
  for_each_operand(operands, [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::kRegister) {
      registers.push_back(operand.index);
    }
  });
  return registers;
}

bool Statement::has(std::string_view modifier) const { return std::ranges::count(modifiers, modifier) != 0; }

std::optional<Type> type_named(std::string_view modifier) {
  using enum Type::Kind;
  static constexpr std::pair<std::string_view, Type> kTypes[] = {
      {".b8", {kBits, 1}},        {".b16", {kBits, 2}},      {".b32", {kBits, 4}},          {".b64", {kBits, 8}},
      {".b128", {kBits, 16}},     {".u8", {kUnsigned, 1}},   {".u16", {kUnsigned, 2}},      {".u32", {kUnsigned, 4}},
      {".u64", {kUnsigned, 8}},   {".s8", {kSigned, 1}},     {".s16", {kSigned, 2}},        {".s32", {kSigned, 4}},
      {".s64", {kSigned, 8}},     {".f16", {kFloat, 2}},     {".bf16", {kFloat, 2}},        {".f16x2", {kFloat, 4}},
      {".bf16x2", {kFloat, 4}},   {".tf32", {kFloat, 4}},    {".f32", {kFloat, 4}},         {".f64", {kFloat, 8}},
      {".pred", {kPredicate, 1}}, {".texref", {kOpaque, 8}}, {".samplerref", {kOpaque, 8}}, {".surfref", {kOpaque, 8}},
  };
  for (const auto& [name, type] : kTypes) {
    if (name == modifier) {
      return type;
    }
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view modifier) {
  static constexpr std::pair<std::string_view, Space> kSpaces[] = {
      {".global", Space::kGlobal}, {".shared", Space::kShared}, {".local", Space::kLocal}, {".const", Space::kConst},
      {".param", Space::kParam},   {".reg", Space::kRegister},  {".tex", Space::kTexture},
  };
  for (const auto& [name, space] : kSpaces) {
    if (name == modifier.substr(0, modifier.find(':'))) {
      return space;
    }
  }
  return std::nullopt;
}

}  // namespace belay::ptx
