#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/basics.h"
#include "base/error.h"

namespace belay::compiler {

// The first error that a compiler reported.
struct Diagnostic {
  std::string file;         // empty where the log names none, as for an undefined function
  uint32_t line = 0;        // from 1; 0 with no file
  std::string source_line;  // may be empty
  std::string log;          // all of it
};

// Its code is BELAY_ERROR_COMPILE.
class CompileError : public Error {
 public:
  CompileError(const std::string& message, Diagnostic diagnostic)
      : Error(BELAY_ERROR_COMPILE, message), diagnostic_(std::make_shared<Diagnostic>(std::move(diagnostic))) {}

  [[nodiscard]] const Diagnostic& diagnostic() const noexcept { return *diagnostic_; }

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;  // shared, since copying an exception must not throw
};

// The message has the place, the complaint and the source line, and then `remark` in brackets.
CompileError error_from(std::string_view remark, std::string_view complaint, Diagnostic diagnostic);

// These read a failed run's log, and give a message that leads with its first error. `tool` is such as "NVRTC 13.0".
// `text_of` may give nothing.
CompileError error_from_nvrtc(std::string_view tool, const std::string& log,
                              FunctionRef<std::string_view(std::string_view file)> text_of);
CompileError error_from_assembler(std::string_view tool, const std::string& log, const std::string& name,
                                  std::string_view ptx);

// Counts from 1. Empty if there is no such line.
std::string_view line_of(std::string_view text, uint32_t line);

}  // namespace belay::compiler
