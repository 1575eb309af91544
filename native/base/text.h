// Formatting for messages. fmt's machinery is slow to compile, so only text.cpp holds it.
#pragma once

#define FMT_ASSERT(condition, message) static_cast<void>(0)  // it would need fmt's library
#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace belay {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
std::string format_text(fmt::format_string<Arguments...> pattern, const Arguments&... arguments) {
  return format_erased(pattern, fmt::make_format_args(arguments...));
}

// Such as "1.5 MiB".
std::string describe_bytes(uint64_t bytes);

// The same for a size that is compared with `other`, but in exact bytes if the two would round to the same text.
std::string describe_bytes(uint64_t bytes, uint64_t other);

}  // namespace belay
