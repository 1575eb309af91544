#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "belay/base.h"

namespace belay {

// A belay_type that is known to be valid.
class ElementType {
 public:
  // Refuses an unknown code.
  explicit ElementType(belay_type code);

  [[nodiscard]] belay_type code() const { return code_; }
  [[nodiscard]] size_t bytes() const;
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] bool is_floating() const { return code_ == BELAY_F32 || code_ == BELAY_F64; }

  // The greatest value of an integer type; 0 for a floating one.
  [[nodiscard]] uint64_t greatest_integer() const;

  bool operator==(const ElementType&) const = default;

 private:
  belay_type code_;
};

// Calls `visit` with a zero of the type, which is f32 or f64.
template <class Visitor>
decltype(auto) with_floating(ElementType type, const Visitor& visit) {
  return type.code() == BELAY_F32 ? visit(0.0F) : visit(0.0);
}

// Calls `visit` with a zero of the type.
template <class Visitor>
decltype(auto) with_element(ElementType type, const Visitor& visit) {
  switch (type.code()) {
    case BELAY_I8:
      return visit(int8_t{});
    case BELAY_U8:
      return visit(uint8_t{});
    case BELAY_I16:
      return visit(int16_t{});
    case BELAY_U16:
      return visit(uint16_t{});
    case BELAY_I32:
      return visit(int32_t{});
    case BELAY_U32:
      return visit(uint32_t{});
    case BELAY_I64:
      return visit(int64_t{});
    case BELAY_U64:
      return visit(uint64_t{});
    default:
      return with_floating(type, visit);
  }
}

// Calls `visit` with a zero of the unsigned type of that width, for code that moves elements without reading them.
template <class Visitor>
decltype(auto) with_unsigned_of_width(size_t bytes, const Visitor& visit) {
  switch (bytes) {
    case sizeof(uint8_t):
      return visit(uint8_t{});
    case sizeof(uint16_t):
      return visit(uint16_t{});
    case sizeof(uint32_t):
      return visit(uint32_t{});
    default:
      return visit(uint64_t{});
  }
}

}  // namespace belay
