#include "user_kernels/images/types.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

namespace belay::images {
namespace {

using Form = Term::Form;

constexpr uint64_t kPointerBytes = 8;

struct Number {
  std::string_view text;
  belay_type element;
  std::string_view vector;  // the stem of its CUDA vector types' names
  belay_type on_windows = element;
};

constexpr std::array<Number, 17> kNumbers{{
    {"char", BELAY_I8, ""},
    {"signed char", BELAY_I8, "char"},
    {"unsigned char", BELAY_U8, "uchar"},
    {"short", BELAY_I16, "short"},
    {"unsigned short", BELAY_U16, "ushort"},
    {"int", BELAY_I32, "int"},
    {"unsigned int", BELAY_U32, "uint"},
    {"long", BELAY_I64, "long", BELAY_I32},
    {"unsigned long", BELAY_U64, "ulong", BELAY_U32},
    {"long long", BELAY_I64, "longlong"},
    {"unsigned long long", BELAY_U64, "ulonglong"},
    {"float", BELAY_F32, "float"},
    {"double", BELAY_F64, "double"},
    {"wchar_t", BELAY_I32, "", BELAY_U16},
    {"char8_t", BELAY_U8, ""},
    {"char16_t", BELAY_U16, ""},
    {"char32_t", BELAY_U32, ""},
}};

void set_element(Type& type, TypeKind kind, belay_type code, uint32_t lanes = 1) {
  const ElementType element(code);
  type.kind = kind;
  type.element = element;
  type.lanes = lanes;
  type.innermost_bytes = element.bytes() * lanes;
}

// 0 unless it is such as "float4", or CUDA 13's "double4_32a".
uint32_t lanes_in(std::string_view name, std::string_view stem) {
  if (name.ends_with("4_16a") || name.ends_with("4_32a")) {
    name = name.substr(0, name.rfind('_'));
  }
  const bool fits = !stem.empty() && name.size() == stem.size() + 1 && name.starts_with(stem);
  return fits && name.back() >= '1' && name.back() <= '4' ? static_cast<uint32_t>(name.back() - '0') : 0;
}

void describe_innermost(const Term& term, DataModel model, Type& type) {
  type.kind = term.form == Form::kFunction ? TypeKind::kFunction : TypeKind::kStruct;
  const std::string text = term.text();
  if (text == "void") {
    type.kind = TypeKind::kVoid;
  } else if (text == "bool") {
    set_element(type, TypeKind::kBool, BELAY_U8);
  }
  for (const Number& number : kNumbers) {
    const belay_type element = model == DataModel::kWindows ? number.on_windows : number.element;
    if (text == number.text) {
      set_element(type, TypeKind::kNumber, element);
    } else if (const uint32_t lanes = lanes_in(text, number.vector); lanes > 0) {
      set_element(type, TypeKind::kVector, element, lanes);
    }
  }
}

// Nothing if a type does not fit its parameter: hand-written PTX may borrow a name that does not describe it.
std::optional<std::vector<Parameter>> with_types(std::vector<Parameter> parameters, std::span<const Term* const> terms,
                                                 DataModel model) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    Type type = type_of(*terms[i], model);
    if (!can_have_size(type, parameters[i].bytes)) {
      return std::nullopt;
    }
    // A bare name may be a struct, an enum or, in a template, any type, so the kind that the code declares is kept.
    if (type.kind == TypeKind::kStruct && !type.is_pointer()) {
      parameters[i].type.text = std::move(type.text);
    } else {
      parameters[i].type = std::move(type);
    }
  }
  return parameters;
}

}  // namespace

Type type_of(const Term& term, DataModel model) {
  Type type;
  type.text = term.text();
  const Term* inner = &term;
  for (; inner->inner != nullptr; inner = inner->inner) {
    if (inner->form == Form::kPointer) {
      ++type.pointer_depth;
      type.is_const.push_back(false);
    } else if (inner->is_const && type.is_pointer()) {
      type.is_const.back() = true;
    }
  }
  describe_innermost(*inner, model, type);
  return type;
}

ElementType unsigned_of_width(uint64_t bytes) {
  switch (bytes) {
    case sizeof(uint8_t):
      return ElementType(BELAY_U8);
    case sizeof(uint16_t):
      return ElementType(BELAY_U16);
    case sizeof(uint32_t):
      return ElementType(BELAY_U32);
    default:
      return ElementType(BELAY_U64);
  }
}

bool can_have_size(const Type& type, uint64_t bytes) {
  if (type.is_pointer()) {
    return bytes == kPointerBytes;
  }
  return type.innermost_bytes == bytes || (type.kind == TypeKind::kStruct && type.innermost_bytes == 0);
}

KernelInfo kernel_from_symbol(std::string_view symbol, std::vector<Parameter> parameters) {
  const Symbol demangled(symbol);
  KernelInfo kernel{demangled.name(), std::string(symbol), SignatureOrigin::kSizes, std::move(parameters), {}};
  const auto& terms = demangled.parameters();
  if (!terms || terms->size() != kernel.parameters.size()) {
    return kernel;
  }
  for (const DataModel model : {DataModel::kLinux, DataModel::kWindows}) {
    if (auto typed = with_types(kernel.parameters, *terms, model)) {
      kernel.parameters = *std::move(typed);
      kernel.origin = SignatureOrigin::kMangledName;
      break;
    }
  }
  return kernel;
}

}  // namespace belay::images
