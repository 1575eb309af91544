// The grammar of a function's body.
#pragma once

#include <array>
#include <map>
#include <string_view>
#include <unordered_map>

#include "user_kernels/ptx/module.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::ptx {

// What the module has declared so far.
struct ModuleScope {
  std::unordered_map<std::string_view, uint32_t> variables;
  std::unordered_map<std::string_view, uint32_t> functions;

  // The latest of Module::locations for each file, line and column, which is what an inlined_at refers to.
  std::map<std::array<uint64_t, 3>, uint32_t> locations;
};

// From the opening brace to the closing one. It resolves every name in an operand.
void parse_body(Tokenizer& tokens, ModuleScope& scope, Module& module, Function& function);

// What follows ".file", which may stand in a body or outside.
void parse_file(Tokenizer& tokens, Module& module);

}  // namespace belay::ptx
