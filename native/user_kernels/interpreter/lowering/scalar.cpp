#include "user_kernels/interpreter/lowering/scalar.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace belay::interpreter {
namespace {

constexpr Scalar kScalars[] = {
    kPredicate,
    {".b8", 8},
    {".b16", 16},
    {".b32", 32},
    {".b64", 64},
    {".u8", 8},
    {".u16", 16},
    kU32,
    kU64,
    {".s8", 8, true},
    {".s16", 16, true},
    kS32,
    {".s64", 64, true},
    {".u16x2", 16, false, nullptr, 2},
    {".s16x2", 16, true, nullptr, 2},
    {".f16", 16, false, &kF16},
    {".f16x2", 16, false, &kF16, 2},
    {".bf16", 16, false, &kBf16},
    {".bf16x2", 16, false, &kBf16, 2},
    {".tf32", 32, false, &kTf32},
    {".f32", 32, false, &kF32},
    {".f64", 64, false, &kF64},
    {".e4m3x2", 8, false, &kE4m3, 2},
    {".e5m2x2", 8, false, &kE5m2, 2},
};

template <class T, class... Base>
std::optional<T> whole_number(std::string_view text, Base... base) {
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

const Scalar* Scalar::named(std::string_view modifier) {
  const auto* const found = std::ranges::find(kScalars, modifier, &Scalar::name);
  return found == std::end(kScalars) ? nullptr : found;
}

const Scalar* Scalar::of(ptx::Type type) {
  return named(format_text(".{}{}", type.kind == ptx::Type::Kind::kFloat ? 'f' : 'b', type.bytes * 8));
}

uint64_t Scalar::from_integer(int64_t value) const {
  if (bits == 1) {
    return value != 0 ? 1 : 0;
  }
  return format != nullptr && count == 1 ? format->encode(static_cast<double>(value)) : static_cast<uint64_t>(value);
}

std::optional<uint64_t> Scalar::from_literal(std::string_view text) const {
  const FloatFormat& target = format != nullptr ? *format : (bits == 64 ? kF64 : kF32);
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  std::optional<double> value;
  if (const size_t kind = text.size() > 2 && text[0] == '0' ? std::string_view("fFdD").find(text[1]) : SIZE_MAX;
      kind != SIZE_MAX) {
    const FloatFormat& own = kind < 2 ? kF32 : kF64;
    const std::optional<uint64_t> pattern = whole_number<uint64_t>(text.substr(2), 16);
    if (!pattern || (&own == &target && !is_negative)) {
      return pattern;  // a NaN keeps its bits
    }
    value = own.decode(*pattern);
  } else if (!text.empty() && text[0] >= '0' && text[0] <= '9') {
    value = whole_number<double>(text);
  }
  return value ? std::optional(target.encode(is_negative ? -*value : *value)) : std::nullopt;
}

}  // namespace belay::interpreter
