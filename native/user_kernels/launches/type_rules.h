#pragma once

#include "base/element_type.h"
#include "user_kernels/images/signature.h"

namespace belay::launches {

// Whether an array of `element` may be passed for the innermost type of a pointer or an array. Signedness may differ,
// as it may in C, since Java has no unsigned arrays. A type with no element type, such as void or a struct, takes any
// array.
inline bool can_hold(const images::Type& type, ElementType element) {
  if (type.kind == images::TypeKind::kFunction) {
    return false;
  }
  // CUDA's short floats are structs. Their bits may also be passed as integers.
  const auto mentions = [&](const char* name) { return type.text.find(name) != std::string::npos; };
  if (type.kind == images::TypeKind::kStruct &&
      (mentions("__half") || mentions("__nv_bfloat16") || mentions("__nv_fp8"))) {
    return !element.is_floating() ||
           (element.is_short_float() && mentions(element.code() == BELAY_F16 ? "__half" : "__nv_bfloat16"));
  }
  return !type.element || type.kind == images::TypeKind::kInteger ||
         (type.element->is_floating() == element.is_floating() && type.element->bytes() == element.bytes());
}

}  // namespace belay::launches
