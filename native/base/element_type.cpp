#include "base/element_type.h"

#include <array>

#include "base/error.h"

namespace belay {
namespace {

struct Traits {
  std::string_view name;
  size_t bytes;
  uint64_t greatest_integer;
};

// In the order of the codes, from BELAY_I8.
constexpr std::array<Traits, BELAY_F64> kTraits{{
    {"i8", 1, INT8_MAX},
    {"u8", 1, UINT8_MAX},
    {"i16", 2, INT16_MAX},
    {"u16", 2, UINT16_MAX},
    {"i32", 4, INT32_MAX},
    {"u32", 4, UINT32_MAX},
    {"i64", 8, INT64_MAX},
    {"u64", 8, UINT64_MAX},
    {"f32", 4, 0},
    {"f64", 8, 0},
}};

const Traits& traits(belay_type code) { return kTraits[static_cast<size_t>(code - BELAY_I8)]; }

}  // namespace

ElementType::ElementType(belay_type code) : code_(code) {
  if (code < BELAY_I8 || code > BELAY_F64) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not an element type", code);
  }
}

size_t ElementType::bytes() const { return traits(code_).bytes; }
std::string_view ElementType::name() const { return traits(code_).name; }
uint64_t ElementType::greatest_integer() const { return traits(code_).greatest_integer; }

}  // namespace belay
