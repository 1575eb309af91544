#include "base/error.h"

namespace belay {

void throw_error(belay_error_code code, fmt::string_view pattern, fmt::format_args arguments) {
  throw Error(code, format_erased(pattern, arguments));
}

}  // namespace belay
