#include <utf8proc.h>

#include <new>
#include <string>
#include <system_error>

#include "capi/boundary.h"
#include "compiler/compile_error.h"

struct belay_error {
  belay_error_code code;
  std::string message;
  belay::compiler::Diagnostic diagnostic;
};

namespace belay::capi {
namespace {

// For when not even an error can be allocated. Its empty message needs no memory; see belay_error_get_message.
belay_error* no_memory() noexcept {
  static belay_error error{BELAY_ERROR_OUT_OF_MEMORY, {}, {}};
  return &error;
}

// A message may quote the caller's bytes, or a path, in any encoding.
std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code_point);
    const size_t taken = length > 0 ? static_cast<size_t>(length) : 1;
    valid += length > 0 ? text.substr(0, taken) : format_text("\\x{:02X}", static_cast<uint8_t>(text.front()));
    text.remove_prefix(taken);
  }
  return valid;
}

belay_error* make_error(belay_error_code code, const char* operation, const char* cause,
                        const compiler::Diagnostic& diagnostic = {}) noexcept {
  try {
    return new belay_error{
        code,
        format_text("{}: {}", operation, as_utf8(cause)),
        {as_utf8(diagnostic.file), diagnostic.line, as_utf8(diagnostic.source_line), as_utf8(diagnostic.log)}};
  } catch (...) {
    return no_memory();
  }
}

constexpr const char* kNoHostMemory = "the host is out of memory";

}  // namespace

belay_error* current_error(const char* operation) noexcept {
  try {
    throw;
  } catch (const compiler::CompileError& error) {
    return make_error(error.code(), operation, error.what(), error.diagnostic());
  } catch (const Error& error) {
    return make_error(error.code(), operation, error.what());
  } catch (const std::bad_alloc&) {
    return make_error(BELAY_ERROR_OUT_OF_MEMORY, operation, kNoHostMemory);
  } catch (const std::system_error& error) {
    const bool exhausted = error.code() == std::errc::resource_unavailable_try_again;
    return make_error(exhausted ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_INTERNAL, operation, error.what());
  } catch (const std::exception& error) {
    return make_error(BELAY_ERROR_INTERNAL, operation, error.what());
  } catch (...) {
    return make_error(BELAY_ERROR_INTERNAL, operation, "an exception that is not Belay's");
  }
}

}  // namespace belay::capi

using namespace belay::capi;

belay_error_code belay_error_get_code(const belay_error* error) { return error == nullptr ? 0 : error->code; }

const char* belay_error_get_message(const belay_error* error) {
  if (error == nullptr) {
    return "";
  }
  return error == no_memory() ? kNoHostMemory : error->message.c_str();
}

belay_diagnostic belay_error_get_diagnostic(const belay_error* error) {
  if (error == nullptr) {
    return {"", 0, "", ""};
  }
  const auto& [file, line, source_line, log] = error->diagnostic;
  return {file.c_str(), line, source_line.c_str(), log.c_str()};
}

void belay_error_destroy(belay_error* error) {
  if (error != no_memory()) {
    delete error;
  }
}
