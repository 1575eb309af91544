#include "user_kernels/images/advice.h"

#include <algorithm>
#include <string_view>

#include "compiler/libraries.h"
#include "user_kernels/images/standard_headers.h"
#include "user_kernels/images/tokens.h"

namespace belay::images {
namespace {

constexpr std::string_view kKeepDeviceCode =
    "Keep the device code alone in this source, or build the whole file with `nvcc -ptx` and load its output";

// What follows `opening` in the text, up to a quotation mark. Empty if it is not there.
std::string_view quoted_after(std::string_view text, std::string_view opening) {
  const size_t start = text.find(opening);
  text = start == kNowhere ? "" : text.substr(start + opening.size());
  return text.substr(0, text.find('"'));
}

std::string advice_on_header(std::string_view header, std::string_view line, int toolkit, const SearchPath& path) {
  if (header.starts_with("curand")) {
    return format_text("cuRAND's headers were not found; {}",
                       compiler::toolkit_remedy(toolkit, "include folder", "curand"));
  }
  std::string advice =
      line.find('<') == kNowhere
          ? "If this header is your own, give its text or its folder with the source. If it is for host code: "
          : "Only device code is compiled here, so host headers are not available. ";
  advice += kKeepDeviceCode;
  if (path.toolkit.empty()) {
    advice += format_text("\nCUDA's own headers were not found; if this is one of them, {}",
                          compiler::toolkit_remedy(toolkit, "include folder"));
  }
  return advice;
}

// nvcc includes much of the C library implicitly.
std::string advice_on_identifier(std::string_view name) {
  for (const compiler::Header& header : standard_headers()) {
    const std::vector<Token> tokens = tokenize(header.text);
    const auto declares = [&](const Token& first, const Token& second) {
      return (second == name && first == "define") || (first == name && name.ends_with("_t"));
    };
    if (header.name.ends_with(".h") && std::ranges::adjacent_find(tokens, declares) != tokens.end()) {
      return format_text("nvcc declares it implicitly; here, include <{}>", header.name);
    }
  }
  return {};
}

std::string advice_on(const compiler::CompileError& error, int toolkit, const SearchPath& path) {
  const std::string_view message = compiler::line_of(error.what(), 1);
  const compiler::Diagnostic& diagnostic = error.diagnostic();
  if (const std::string_view header = quoted_after(message, "open source file \""); !header.empty()) {
    return advice_on_header(header, diagnostic.source_line, toolkit, path);
  }
  const auto is_logged = [&](std::string_view words) { return diagnostic.log.find(words) != kNowhere; };
  if (is_logged("host functions are not allowed") || is_logged("host variables are not allowed") ||
      is_logged("__host__ function is not allowed") || is_logged("identifier \"cudaM")) {
    return format_text(
        "Only device code is compiled here, and this source has host code. A function or variable that kernels use "
        "needs __device__. {}",
        kKeepDeviceCode);
  }
  const std::string_view name = quoted_after(message, "identifier \"");
  return name.empty() ? "" : advice_on_identifier(name);
}

}  // namespace

compiler::CompileError with_advice(const compiler::CompileError& error, const compiler::Nvrtc& nvrtc,
                                   const compiler::Unit& unit, const SearchPath& path) {
  constexpr std::string_view kInstancesFile = "__nv_name_map";
  constexpr std::string_view kPragma = "#pragma nv_mangled_name ";
  const compiler::Diagnostic& diagnostic = error.diagnostic();
  if (diagnostic.file == kInstancesFile && diagnostic.source_line.starts_with(kPragma)) {
    const std::string_view message = compiler::line_of(error.what(), 1);
    const std::string instance = diagnostic.source_line.substr(kPragma.size());
    return {format_text("{}: the instance \"{}\" names no kernel: {}", unit.name, instance,
                        message.substr(message.find(": ") + 2)),
            {{}, 0, instance, diagnostic.log}};
  }
  const std::string advice = advice_on(error, nvrtc.major, path);
  return advice.empty() ? error : compiler::CompileError(format_text("{}\n{}", error.what(), advice), diagnostic);
}

}  // namespace belay::images
