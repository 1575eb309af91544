#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/text.h"
#include "belay/error.h"

namespace belay {

// The one exception that Belay throws on purpose. It gives the cause; the C layer adds the operation's name.
class Error : public std::runtime_error {
 public:
  Error(belay_error_code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] belay_error_code code() const noexcept { return code_; }

 private:
  belay_error_code code_;
};

[[noreturn]] void throw_error(belay_error_code code, fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(belay_error_code code, fmt::format_string<Arguments...> pattern, const Arguments&... arguments) {
  throw_error(code, pattern, fmt::make_format_args(arguments...));
}

// Runs clean-up that has no one to report to, such as a destructor's.
template <class Action>
void ignoring_failure(const Action& action) noexcept {
  try {
    action();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device is reported by the next call that can fail
  }
}

// Runs the rest of a call that has already changed some state. Callers may retry after BELAY_ERROR_OUT_OF_MEMORY, which
// would now be unsafe, so running out of memory is reported as BELAY_ERROR_DRIVER.
template <class Action>
void past_retrying(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() != BELAY_ERROR_OUT_OF_MEMORY) {
      throw;
    }
    fail(BELAY_ERROR_DRIVER, "{}; some of the work had already started", error.what());
  } catch (const std::bad_alloc&) {
    fail(BELAY_ERROR_DRIVER, "the host is out of memory; some of the work had already started");
  }
}

}  // namespace belay
