#include "user_kernels/images/declarations.h"

#include <algorithm>
#include <array>

namespace belay::images {
namespace {

using Tokens = std::span<const Token>;

// Words that are neither a name nor, by themselves, a type.
constexpr std::array<std::string_view, 11> kQualifiers{
    "const", "volatile", "__restrict__", "__restrict", "struct",           "class",
    "union", "enum",     "typename",     "register",   "__grid_constant__"};

constexpr std::array<std::string_view, 15> kTypeWords{"bool",    "char",     "short",    "int",      "long",
                                                      "signed",  "unsigned", "float",    "double",   "void",
                                                      "wchar_t", "char8_t",  "char16_t", "char32_t", "__int128"};

bool is_among(std::span<const std::string_view> words, const Token& token) {
  return std::ranges::find(words, token.text) != words.end();
}

bool opens(const Token& token) { return token == "(" || token == "[" || token == "{"; }
bool closes(const Token& token) { return token == ")" || token == "]" || token == "}"; }

// The index of the first `wanted` outside all brackets, or tokens.size(). Inside other brackets, < and > count as
// operators.
size_t find_outside_brackets(Tokens tokens, std::string_view wanted) {
  int brackets = 0;
  int angles = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token == wanted && brackets == 0 && (angles == 0 || closes(token))) {
      return i;
    }
    brackets += static_cast<int>(opens(token)) - static_cast<int>(closes(token));
    if (brackets == 0) {
      angles += static_cast<int>(token == "<") - static_cast<int>(token == ">" && angles > 0);
    }
  }
  return tokens.size();
}

Tokens before(Tokens tokens, std::string_view end) { return tokens.first(find_outside_brackets(tokens, end)); }

std::string name_in(Tokens parameter, const MacroNames& macros) {
  parameter = before(parameter, "=");
  if (parameter.size() > 1 && parameter[0] == "[") {  // an attribute
    parameter = parameter.subspan(std::min(parameter.size(), before(parameter.subspan(1), "]").size() + 2));
  }
  parameter = before(parameter, "[");
  if (const size_t open = find_outside_brackets(parameter, "(");
      open + 1 < parameter.size() && parameter.back() == ")" &&
      (parameter[open + 1] == "*" || parameter[open + 1] == "&")) {
    parameter = parameter.first(open + 1 + before(parameter.subspan(open + 1), ")").size());  // "float (*rows)[4]"
  }
  if (parameter.size() < 2) {
    return {};
  }

  const Token& last = parameter.back();
  const Tokens type = parameter.first(parameter.size() - 1);
  const bool has_type = !std::ranges::all_of(type, [](const Token& token) { return is_among(kQualifiers, token); });
  const bool is_name = last.is_word() && !is_among(kQualifiers, last) && !is_among(kTypeWords, last) &&
                       !macros.contains(last.text) && type.back() != "::";
  return has_type && is_name ? std::string(last.text) : std::string();
}

// `rest` follows a function's name. Gives what is between its parentheses, if it is a definition.
std::optional<Tokens> parameter_list(Tokens rest) {
  if (!rest.empty() && rest.front() == "<") {  // an explicit specialisation
    rest = rest.subspan(std::min(rest.size(), before(rest.subspan(1), ">").size() + 2));
  }
  if (rest.empty() || rest.front() != "(") {
    return std::nullopt;
  }
  const Tokens list = before(rest.subspan(1), ")");
  const Tokens tail = rest.subspan(1 + list.size());
  const auto end = std::ranges::find_if(tail, [](const Token& token) { return token == "{" || token == ";"; });
  return end != tail.end() && *end == "{" ? std::optional(list) : std::nullopt;
}

std::vector<std::string> names_in(Tokens list, const MacroNames& macros) {
  std::vector<std::string> names;
  if (std::ranges::any_of(list, &Token::in_directive)) {
    return names;
  }
  while (!list.empty()) {
    const Tokens parameter = before(list, ",");
    names.push_back(name_in(parameter, macros));
    list = list.subspan(std::min(list.size(), parameter.size() + 1));
  }
  return names;
}

std::string on_one_line(Tokens tokens) {
  std::string text;
  const char* previous_end = nullptr;
  for (const Token& token : tokens) {
    text += (token.text.data() == previous_end ? "" : " ") + std::string(token.text);
    previous_end = token.text.data() + token.text.size();
  }
  return text;
}

// The namespaces that are open after these tokens.
std::string scope_after(Tokens tokens) {
  std::string scope;
  std::vector<size_t> outer_lengths;
  std::string opening;
  bool is_opening = false;
  for (const Token& token : tokens) {
    if (token.in_directive) {
      continue;
    }
    if (token == "{") {
      outer_lengths.push_back(scope.size());
      scope += opening;
    } else if (token == "}" && !outer_lengths.empty()) {
      scope.resize(outer_lengths.back());
      outer_lengths.pop_back();
    }
    if (is_opening && (token.is_word() || token == "::")) {
      opening += token.is_word() ? std::string(token.text) + "::" : "";
    } else {
      is_opening = token == "namespace";
      opening.clear();
    }
  }
  return scope;
}

}  // namespace

void add_macro_names(Tokens tokens, MacroNames& names) {
  for (size_t i = 2; i < tokens.size(); ++i) {
    if (tokens[i].in_directive && tokens[i - 1] == "define" && tokens[i - 2] == "#") {
      names.emplace(tokens[i].text);
    }
  }
}

std::optional<Declaration> find_declaration(Tokens tokens, uint32_t line, std::string_view name,
                                            const MacroNames& macros) {
  std::optional<Declaration> found;
  const auto first = static_cast<size_t>(std::ranges::lower_bound(tokens, line, {}, &Token::line) - tokens.begin());
  for (size_t i = first; i < tokens.size() && tokens[i].line == line; ++i) {
    const auto list =
        tokens[i] == name && !tokens[i].in_directive ? parameter_list(tokens.subspan(i + 1)) : std::nullopt;
    if (!list) {
      continue;
    }
    if (found) {
      return std::nullopt;
    }
    found = Declaration{scope_after(tokens.first(i)), names_in(*list, macros), on_one_line(*list)};
  }
  return found;
}

}  // namespace belay::images
