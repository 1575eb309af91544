// Any bytes, read as a mangled name and as the source of a kernel's declaration, give a bounded result.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "user_kernels/images/declarations.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/nesting.h"
#include "user_kernels/images/types.h"

namespace {

namespace images = belay::images;

constexpr size_t kMostBytes = 4096;

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void read_as_symbol(std::string_view text) {
  const images::Symbol symbol(text);
  require(symbol.name().empty() == text.empty());
  require(symbol.name().size() <= belay::limits::kDemangledBytes);
  if (const auto& parameters = symbol.parameters()) {
    for (const images::Term* term : *parameters) {
      const images::Type type = images::type_of(*term);
      require(type.is_const.size() == type.pointer_depth);
      require(!type.element || type.innermost_bytes == type.element->bytes() * type.lanes);
    }
  }
}

void read_as_source(std::string_view text) {
  const std::vector<images::Token> tokens = images::tokenize(text);
  images::require_bounded_nesting("k.cu", tokens);  // the input is too short to exceed it
  images::MacroNames macros;
  images::add_macro_names(tokens, macros);
  if (const auto declaration = images::find_declaration(tokens, 1, "k", macros)) {
    for (const std::string& name : declaration->parameters) {
      require(text.find(name) != std::string_view::npos && !macros.contains(name));
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size <= kMostBytes) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    read_as_symbol(text);
    read_as_source(text);
  }
  return 0;
}
