#include "user_kernels/ptx/declarations.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/text.h"
#include "user_kernels/ptx/limits.h"

namespace belay::ptx {
namespace {

constexpr uint32_t kMost = std::numeric_limits<int32_t>::max();

void skip_attribute(Tokenizer& tokens) {
  tokens.expect("(");
  for (uint64_t depth = 1; depth > 0;) {
    const std::string_view text = tokens.take().text;
    if (text == "(") {
      ++depth;
    } else if (text == ")") {
      --depth;
    }
  }
}

// Everything before the name.
Variable parse_kind(Tokenizer& tokens) {
  const std::optional<Space> space = space_named(tokens.peek().text);
  if (!space) {
    tokens.refuse_expecting("a state space");
  }
  tokens.take();
  Variable variable;
  variable.space = *space;
  uint32_t lanes = 1;
  uint32_t alignment = 0;
  while (tokens.at(Token::Kind::kDirective)) {
    const std::string_view modifier = tokens.take().text;
    if (const std::optional<Type> type = type_named(modifier)) {
      variable.type = *type;
    } else if (modifier == ".align") {
      const auto value = static_cast<uint32_t>(tokens.expect_integer(kMost));
      if (!std::has_single_bit(value)) {
        tokens.refuse("an alignment must be a power of two");
      }
      alignment = variable.is_pointer ? alignment : value;  // after .ptr it is that of what is pointed to
    } else if (modifier == ".v2" || modifier == ".v4" || modifier == ".v8") {
      lanes = static_cast<uint32_t>(modifier[2] - '0');
    } else if (modifier == ".ptr") {
      variable.is_pointer = true;
    } else if (modifier == ".attribute") {
      skip_attribute(tokens);
    } else if (!variable.is_pointer || !space_named(modifier)) {
      tokens.refuse(format_text("{} cannot be part of a declaration", modifier));
    }
  }
  if (variable.type.bytes == 0) {
    tokens.refuse_expecting("a type");
  }
  variable.bytes = uint64_t{variable.type.bytes} * lanes;
  variable.alignment = alignment != 0 ? alignment : variable.type.bytes * lanes;
  return variable;
}

// Returns whether a length was left out. `bytes` then counts one step along that dimension.
bool parse_dimensions(Tokenizer& tokens, Variable& variable) {
  bool is_open = false;
  while (tokens.accept("[")) {
    variable.is_array = true;
    if (tokens.at("]")) {
      is_open = true;
    } else {
      variable.bytes *= tokens.expect_integer(limits::kPtxVariableBytes / std::max<uint64_t>(variable.bytes, 1));
    }
    tokens.expect("]");
  }
  return is_open;
}

// Returns how many elements its outermost list has.
uint64_t parse_initializer(Tokenizer& tokens, Declaration& declaration) {
  Variable& variable = declaration.variable;
  bool is_text = variable.is_array && variable.type.bytes == 1;
  const Token first = tokens.peek();
  uint64_t elements = 1;
  for (int64_t depth = 0; depth > 0 || (!tokens.at(";") && !tokens.at(","));) {
    const Token token = tokens.take();
    if (token.text == "{" || token.text == "(") {
      ++depth;
    } else if (token.text == "}" || token.text == ")") {
      --depth;
    } else if (token.text == ",") {
      elements += depth == 1 ? 1 : 0;
    } else if (token.kind == Token::Kind::kName) {
      declaration.mentioned.push_back(token.text);
      is_text = false;
    } else if (is_text) {
      const uint64_t byte = token.integer().value_or(0);
      is_text = byte != 0;
      variable.initial_text.append(is_text ? 1 : 0, static_cast<char>(byte));
    }
  }
  variable.initializer = tokens.since(first);
  return elements;
}

std::vector<Variable> parse_parameters(Tokenizer& tokens) {
  std::vector<Variable> parameters;
  tokens.expect("(");
  while (!tokens.accept(")")) {
    if (!parameters.empty()) {
      tokens.expect(",");
    }
    Variable& parameter = parameters.emplace_back(parse_kind(tokens));
    parameter.name = tokens.expect(Token::Kind::kName, "a parameter's name");
    if (parse_dimensions(tokens, parameter)) {
      parameter.bytes = 0;
    }
  }
  return parameters;
}

}  // namespace

std::vector<Declaration> parse_declarations(Tokenizer& tokens) {
  const Variable kind = parse_kind(tokens);
  std::vector<Declaration> declarations;
  do {
    Declaration& declaration = declarations.emplace_back();
    Variable& variable = declaration.variable;
    variable = kind;
    variable.name = tokens.expect(Token::Kind::kName, "a variable's name");
    if (tokens.accept("<")) {
      declaration.count = static_cast<uint32_t>(tokens.expect_integer(kMost));
      tokens.expect(">");
    }
    const bool is_open = parse_dimensions(tokens, variable);
    const uint64_t elements = tokens.accept("=") ? parse_initializer(tokens, declaration) : 0;
    if (is_open) {
      if (elements != 0 && variable.bytes > limits::kPtxVariableBytes / elements) {
        tokens.refuse(format_text("a variable may have at most {} bytes", limits::kPtxVariableBytes));
      }
      variable.bytes *= elements;
    }
  } while (tokens.accept(","));
  tokens.expect(";");
  return declarations;
}

std::string_view parse_signature(Tokenizer& tokens, Signature& signature) {
  if (tokens.accept(".attribute")) {
    skip_attribute(tokens);
  }
  if (tokens.at("(")) {
    signature.results = parse_parameters(tokens);
  }
  const std::string_view name = tokens.expect(Token::Kind::kName, "a function's name");
  signature.parameter_list = tokens.here();
  if (tokens.at("(")) {
    const Token first = tokens.peek();
    signature.parameters = parse_parameters(tokens);
    signature.parameter_list = tokens.since(first);
  }
  return name;
}

}  // namespace belay::ptx
