// Errors: the one exception that Belay throws.
#ifndef BELAY_ERROR_HPP
#define BELAY_ERROR_HPP

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "belay/base.hpp"
#include "belay/error.h"

namespace belay::inline v1 {

// Later versions may add codes.
enum class ErrorCode : belay_error_code {
  kArgument = BELAY_ERROR_ARGUMENT,
  kShape = BELAY_ERROR_SHAPE,
  kType = BELAY_ERROR_TYPE,
  kIndex = BELAY_ERROR_INDEX,
  kHandle = BELAY_ERROR_HANDLE,
  kWrongContext = BELAY_ERROR_WRONG_CONTEXT,
  kOutOfMemory = BELAY_ERROR_OUT_OF_MEMORY,
  kLimit = BELAY_ERROR_LIMIT,
  kUnavailable = BELAY_ERROR_UNAVAILABLE,
  kCompile = BELAY_ERROR_COMPILE,
  kCallback = BELAY_ERROR_CALLBACK,
  kDriver = BELAY_ERROR_DRIVER,
  kDeviceLost = BELAY_ERROR_DEVICE_LOST,
  kInternal = BELAY_ERROR_INTERNAL,
  kKernelFault = BELAY_ERROR_KERNEL_FAULT,
  kIo = BELAY_ERROR_IO,
  kFormat = BELAY_ERROR_FORMAT,
  kInterrupted = BELAY_ERROR_INTERRUPTED,
  kUnsolvable = BELAY_ERROR_UNSOLVABLE,
};

class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  // Takes ownership of an error of the C API.
  explicit Error(belay_error* error) : Error(std::shared_ptr<belay_error>(error, belay_error_destroy)) {}

  ErrorCode code() const noexcept { return code_; }

  // The first error that a compiler reported. All are empty unless the code is kCompile.
  std::string_view file() const noexcept { return diagnostic().file; }
  uint64_t line() const noexcept { return diagnostic().line; }
  std::string_view source_line() const noexcept { return diagnostic().source_line; }
  std::string_view log() const noexcept { return diagnostic().log; }

 private:
  explicit Error(std::shared_ptr<belay_error> error)
      : std::runtime_error(belay_error_get_message(error.get())),
        code_(static_cast<ErrorCode>(belay_error_get_code(error.get()))),
        error_(std::move(error)) {}

  belay_diagnostic diagnostic() const noexcept {
    return error_ ? belay_error_get_diagnostic(error_.get()) : belay_diagnostic{"", 0, "", ""};
  }

  ErrorCode code_;
  std::shared_ptr<belay_error> error_;  // shared, since copying an exception must not throw
};

// Throws what a function of the C API returned, unless that is null.
inline void check(belay_error* error) {
  if (error != nullptr) {
    throw Error(error);
  }
}

namespace detail {

// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

// Calls a function that writes text as snprintf does.
template <class Function, class... Arguments>
std::string get_text(Function function, Arguments... arguments) {
  std::string text(get<uint64_t>(function, arguments..., nullptr, uint64_t{0}), '\0');
  get<uint64_t>(function, arguments..., text.data(), text.size() + 1);
  return text;
}

// A copy to pass as a C string. It refuses an embedded NUL, at which C would silently truncate it.
inline std::string terminated(std::string_view text) {
  if (const size_t end = text.find('\0'); end != std::string_view::npos) {
    throw Error(ErrorCode::kArgument, "the text has a NUL character at byte " + std::to_string(end));
  }
  return std::string(text);
}

// The system's own bytes, or on Windows UTF-8.
inline std::string path_text(const std::filesystem::path& path) {
#ifdef _WIN32
  const std::u8string utf8 = path.u8string();
  return terminated({reinterpret_cast<const char*>(utf8.data()), utf8.size()});
#else
  return terminated(path.native());
#endif
}

}  // namespace detail

}  // namespace belay::inline v1

#endif
