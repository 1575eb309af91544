// Reads from the source what neither symbols nor PTX keep: the names of a kernel's parameters, and the namespace of one
// that is extern "C". The compiler says on which line to look, and whatever a macro might have changed is left out.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "user_kernels/images/tokens.h"

namespace belay::images {

using MacroNames = std::set<std::string, std::less<>>;

void add_macro_names(std::span<const Token> tokens, MacroNames& names);

struct Declaration {
  std::string scope;                    // "physics::", or empty
  std::vector<std::string> parameters;  // a name is empty where there is none, or there is doubt
  std::string parameter_list;           // as written, but on one line
};

// Of the one function of that unqualified name that is defined on that line.
std::optional<Declaration> find_declaration(std::span<const Token> tokens, uint32_t line, std::string_view name,
                                            const MacroNames& macros);

}  // namespace belay::images
