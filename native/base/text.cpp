#define FMT_HEADER_ONLY
#include "base/text.h"

#include <array>

namespace belay {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string describe_bytes(uint64_t bytes) {
  constexpr double kStep = 1024;
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  for (; amount >= kStep && unit + 1 < kUnits.size(); ++unit) {
    amount /= kStep;
  }
  return format_text("{:.{}f} {}", amount, unit == 0 ? 0 : 1, kUnits[unit]);
}

std::string describe_bytes(uint64_t bytes, uint64_t other) {
  const std::string rounded = describe_bytes(bytes);
  return bytes != other && rounded == describe_bytes(other) ? format_text("{} bytes", bytes) : rounded;
}

}  // namespace belay
