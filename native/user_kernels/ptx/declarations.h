// The grammar of variables and of parameter lists, which modules and bodies share.
#pragma once

#include <string_view>
#include <vector>

#include "user_kernels/ptx/module.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::ptx {

struct Declaration {
  Variable variable;
  uint32_t count = 0;                       // of the numbered names that "%r<count>" declares; else 0
  std::vector<std::string_view> mentioned;  // the names in its initialiser
};

// From the state space to the semicolon.
std::vector<Declaration> parse_declarations(Tokenizer& tokens);

// Results, name and parameters, of which only the name must be there. Returns the name.
std::string_view parse_signature(Tokenizer& tokens, Signature& signature);

}  // namespace belay::ptx
