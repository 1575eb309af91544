#include "user_kernels/images/inventory.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/basics.h"
#include "base/error.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/types.h"

namespace belay::images {
namespace {

// A name that is still mangled is of something like a virtual table.
constexpr std::array<std::string_view, 8> kHiddenPrefixes{
    "$", "__", "_Z", "cuda::", "nv::target::", "cub::", "thrust::", "cooperative_groups::"};

char letter_of(ptx::Type::Kind kind) {
  switch (kind) {
    case ptx::Type::Kind::kUnsigned:
      return 'u';
    case ptx::Type::Kind::kSigned:
      return 's';
    case ptx::Type::Kind::kFloat:
      return 'f';
    default:
      return 'b';
  }
}

Type declared_type(const ptx::Variable& variable) {
  using Kind = ptx::Type::Kind;
  const ptx::Type& declared = variable.type;
  Type type;
  type.text = format_text(".{}{}", letter_of(declared.kind), declared.bytes * 8);
  type.innermost_bytes = variable.bytes;
  if (variable.is_array) {
    type.text += format_text("[{}]", variable.bytes / std::max(declared.bytes, 1U));
    type.kind = TypeKind::kStruct;
  } else if (variable.bytes != declared.bytes || declared.bytes > sizeof(uint64_t)) {
    type.kind = TypeKind::kUnknown;
  } else if (declared.kind == Kind::kFloat && declared.bytes >= sizeof(float)) {
    type.kind = TypeKind::kNumber;
    type.element = ElementType(declared.bytes == sizeof(float) ? BELAY_F32 : BELAY_F64);
  } else if (declared.kind == Kind::kUnsigned || declared.kind == Kind::kSigned) {
    type.kind = TypeKind::kInteger;
    type.element = unsigned_of_width(declared.bytes);
  }  // Bits stay unknown: some compilers declare floats that way.
  return type;
}

std::vector<Parameter> declared_parameters(const ptx::Function& kernel) {
  std::vector<Parameter> parameters;
  uint64_t end = 0;
  for (const ptx::Variable& variable : kernel.parameters) {
    const uint64_t offset = round_up(end, std::max(variable.alignment, 1U));
    end = offset + variable.bytes;
    if (end > limits::kParameterBytes) {
      fail(BELAY_ERROR_LIMIT, "the parameters of {} take more than the {} bytes that CUDA allows",
           Symbol(kernel.name).name(), limits::kParameterBytes);
    }
    parameters.push_back({{},
                          declared_type(variable),
                          static_cast<uint32_t>(variable.bytes),
                          variable.alignment,
                          static_cast<uint32_t>(offset)});
  }
  return parameters;
}

}  // namespace

void Inventory::add_variable(std::string_view symbol, MemorySpace space, uint64_t bytes) {
  const std::string name = Symbol(symbol).name();
  if (std::ranges::none_of(kHiddenPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); })) {
    Type type;
    type.text = format_text("{} bytes", bytes);
    variables.push_back({name, std::string(symbol), space, bytes, std::move(type)});
  }
}

void Inventory::sort_by_name() {
  const auto key = [](const auto& item) { return std::tie(item.name, item.symbol); };
  std::ranges::sort(kernels, {}, key);
  std::ranges::sort(variables, {}, key);
}

Inventory inventory_of(const ptx::Module& module) {
  Inventory inventory;
  for (const ptx::Function& function : module.functions) {
    if (function.is_kernel && function.is_defined()) {
      inventory.kernels.push_back(kernel_from_symbol(function.name, declared_parameters(function)));
    }
  }
  for (const ptx::Variable& variable : module.variables) {
    const bool is_global = variable.space == ptx::Space::kGlobal;
    if ((is_global || variable.space == ptx::Space::kConst) && !variable.is_external &&
        variable.type.kind != ptx::Type::Kind::kOpaque) {
      inventory.add_variable(variable.name, is_global ? MemorySpace::kGlobal : MemorySpace::kConstant, variable.bytes);
    }
  }
  return inventory;
}

}  // namespace belay::images
