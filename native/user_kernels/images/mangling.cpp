// Each function reads the production of that name in section 5.1 of the ABI.
#include "user_kernels/images/mangling.h"

#include <array>
#include <charconv>
#include <exception>

#include "base/basics.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/tokens.h"

namespace belay::images {
namespace {

using Form = Term::Form;
using Terms = std::vector<const Term*>;

class Unreadable : public std::exception {};

struct BuiltIn {
  std::string_view code;
  std::string_view text;
};

constexpr std::array<BuiltIn, 24> kBuiltIns{{
    {"v", "void"},
    {"b", "bool"},
    {"c", "char"},
    {"a", "signed char"},
    {"h", "unsigned char"},
    {"s", "short"},
    {"t", "unsigned short"},
    {"i", "int"},
    {"j", "unsigned int"},
    {"l", "long"},
    {"m", "unsigned long"},
    {"x", "long long"},
    {"y", "unsigned long long"},
    {"n", "__int128"},
    {"o", "unsigned __int128"},
    {"f", "float"},
    {"d", "double"},
    {"e", "long double"},
    {"g", "__float128"},
    {"w", "wchar_t"},
    {"Du", "char8_t"},
    {"Ds", "char16_t"},
    {"Di", "char32_t"},
    {"Dn", "decltype(nullptr)"},
}};

void require(bool condition) {
  if (!condition) {
    throw Unreadable();
  }
}

// Anonymous namespaces, and the one in which the compiler wraps whatever has internal linkage.
bool is_hidden_namespace(std::string_view name) {
  return name.starts_with("_GLOBAL__N") || name.starts_with("_INTERNAL_");
}

void append_expanded(Terms& terms, const Term* term) {
  require(term->form != Form::kUnexpandedPack);
  if (term->form == Form::kPack) {
    terms.insert(terms.end(), term->arguments.begin(), term->arguments.end());
  } else {
    terms.push_back(term);
  }
}

class Reader {
 public:
  Reader(std::string_view text, std::deque<Term>& terms) : rest_(text), terms_(terms) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  // The name of a function or variable, whose template arguments are those that T_ then refers to.
  const Term* entity_name() {
    const Term* entity = name();
    template_parameters_ = entity->arguments;
    return entity;
  }

  Terms bare_function_type(bool has_result) {
    if (has_result) {
      type();
    }
    Terms parameters;
    do {
      const size_t before = parameters.size();
      append_expanded(parameters, type());
      spend((parameters.size() - before) * sizeof(void*));
    } while (!rest_.empty() && peek() != 'E');
    if (parameters.size() == 1 && parameters.front()->text() == "void") {
      parameters.clear();
    }
    return parameters;
  }

 private:
  class Level : Immovable {
   public:
    explicit Level(uint64_t& depth) : depth_(depth) { require(++depth_ <= limits::kSymbolNesting); }
    ~Level() { --depth_; }

   private:
    uint64_t& depth_;
  };

  [[nodiscard]] char peek() const { return rest_.empty() ? '\0' : rest_.front(); }

  bool take(std::string_view code) {
    const bool found = rest_.starts_with(code);
    rest_.remove_prefix(found ? code.size() : 0);
    return found;
  }

  size_t number(int base = 10) {
    size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    require(error == std::errc());
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    return value;
  }

  // Substitutions repeat what came before, so the text can grow exponentially.
  void spend(size_t bytes) {
    spent_ += bytes;
    require(spent_ <= limits::kDemangledBytes);
  }

  const Term* make(Form form, std::string before, std::string after = {}, const Term* inner = nullptr,
                   Terms arguments = {}, bool is_const = false) {
    spend(sizeof(Term) + before.size() + after.size() + arguments.size() * sizeof(void*));
    terms_.push_back({form, std::move(before), std::move(after), inner, std::move(arguments), is_const});
    return &terms_.back();
  }

  const Term* remember(const Term* term) { return substitutions_.emplace_back(term); }

  // "_" is the first, "0_" the second.
  const Term* reference_into(const Terms& terms, int base) {
    const size_t index = peek() == '_' ? 0 : std::min(number(base), terms.size()) + 1;
    require(take("_") && index < terms.size());
    return terms[index];
  }

  const Term* template_param() {
    const Term* term = reference_into(template_parameters_, 10);
    return term->form == Form::kPack ? make(Form::kUnexpandedPack, "", "", nullptr, term->arguments) : term;
  }

  std::string_view source_name() {
    const size_t length = number();
    require(length > 0 && length <= rest_.size());
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return text;
  }

  const Term* unqualified_name(const Term* scope) {
    take("L");  // internal linkage
    const std::string_view text = source_name();
    while (take("B")) {  // an ABI tag
      source_name();
    }
    std::string qualified = scope == nullptr ? "" : scope->text();
    if (!is_hidden_namespace(text)) {
      qualified += (qualified.empty() ? "" : "::") + std::string(text);
    }
    return make(Form::kNamed, std::move(qualified));
  }

  std::string joined(const Terms& terms) {
    std::string text;
    for (const Term* term : terms) {
      const std::string part = term->text();
      spend(part.size() + 1);
      text += (text.empty() || part.empty() ? "" : ", ") + part;
    }
    return text;
  }

  Terms template_args() {
    Terms arguments;
    while (!take("E")) {
      arguments.push_back(template_arg());
      require(arguments.back()->form != Form::kUnexpandedPack);
    }
    return arguments;
  }

  const Term* instance_of(const Term* pattern) {
    Terms arguments = template_args();
    std::string text = pattern->text() + "<" + joined(arguments) + ">";
    return make(Form::kNamed, std::move(text), "", nullptr, std::move(arguments));
  }

  const Term* pack_of(Terms items) {
    std::string text = joined(items);
    return make(Form::kPack, std::move(text), "", nullptr, std::move(items));
  }

  const Term* template_arg() {
    const Level level(depth_);
    if (take("J")) {
      return pack_of(template_args());
    }
    if (take("X")) {
      const Term* value = expression();
      require(take("E"));
      return value;
    }
    return peek() == 'L' ? expression() : type();
  }

  // Only a template parameter, a literal or an address.
  const Term* expression() {
    if (take("T")) {
      return template_param();
    }
    std::string text = take("ad") ? "&" : "";
    require(take("L"));
    if (take("_Z") || take("Z")) {
      text += encoding()->text();
    } else {
      text += literal();
    }
    require(take("E"));
    return make(Form::kValue, std::move(text));
  }

  std::string literal() {
    const Term* its_type = type();
    const std::string sign = take("n") ? "-" : "";
    const std::string digits = std::to_string(number());
    if (its_type->text() == "bool") {
      return digits == "0" ? "false" : "true";
    }
    return (its_type->form == Form::kBuiltIn ? "" : "(" + its_type->text() + ")") + sign + digits;
  }

  // Of an entity within another's symbol. Gives its name.
  const Term* encoding() {
    Terms outer = std::move(template_parameters_);
    template_parameters_.clear();
    const Term* entity = entity_name();
    if (peek() != 'E') {
      bare_function_type(!entity->arguments.empty());
    }
    template_parameters_ = std::move(outer);
    return entity;
  }

  const Term* local_name() {
    const Term* function = encoding();
    require(take("E"));
    const Term* entity = unqualified_name(function);
    if (take("_")) {  // which of several with that name
      require(is_digit(peek()));
      rest_.remove_prefix(1);
    }
    return entity;
  }

  // Every prefix can be substituted later. Whether the whole can is for the caller to say.
  const Term* nested_name() {
    take("K");
    const Term* prefix = nullptr;
    if (take("St")) {
      prefix = make(Form::kNamed, "std");
    } else if (take("S")) {
      prefix = reference_into(substitutions_, 36);
    } else if (take("T")) {
      prefix = remember(template_param());
    }
    while (true) {
      require(prefix == nullptr || prefix->form != Form::kUnexpandedPack);
      prefix = prefix != nullptr && take("I") ? instance_of(prefix) : unqualified_name(prefix);
      if (take("E")) {
        return prefix;
      }
      remember(prefix);
    }
  }

  const Term* name() {
    const Level level(depth_);
    if (take("N")) {
      return nested_name();
    }
    if (take("Z")) {
      return local_name();
    }
    const Term* unscoped = unqualified_name(take("St") ? make(Form::kNamed, "std") : nullptr);
    return take("I") ? instance_of(remember(unscoped)) : unscoped;
  }

  // In a pack expansion, such as "const T*...", what is built on the pack is built on each of its items.
  const Term* build_on(const Term* inner, FunctionRef<const Term*(const Term*)> build) {
    if (inner->form != Form::kUnexpandedPack) {
      return build(inner);
    }
    Terms items;
    for (const Term* item : inner->arguments) {
      items.push_back(build(item));
    }
    return make(Form::kUnexpandedPack, "", "", nullptr, std::move(items));
  }

  const Term* qualified_type() {
    take("r");  // __restrict__ changes nothing for a caller
    const bool is_volatile = take("V");
    const bool is_const = take("K");
    const std::string words = std::string(is_const ? " const" : "") + (is_volatile ? " volatile" : "");
    return build_on(type(), [&](const Term* inner) {
      const bool follows = inner->form == Form::kPointer || words.empty();
      return make(Form::kQualified, follows ? inner->before + words : words.substr(1) + " " + inner->before,
                  inner->after, inner, {}, is_const);
    });
  }

  const Term* pointer_type(const std::string& sign) {
    return build_on(type(), [&](const Term* inner) {
      const bool needs_brackets = !inner->after.empty() && !inner->after.starts_with(')');
      return make(Form::kPointer, inner->before + (needs_brackets ? " (" : "") + sign,
                  (needs_brackets ? ")" : "") + inner->after, inner);
    });
  }

  const Term* array_type() {
    std::string extent;
    if (peek() != '_') {
      extent = is_digit(peek()) ? std::to_string(number()) : expression()->text();
    }
    require(take("_"));
    return build_on(type(), [&](const Term* inner) {
      return make(Form::kArray, inner->before, "[" + extent + "]" + inner->after, inner);
    });
  }

  const Term* function_type() {
    take("Y");  // extern "C"
    std::string result = type()->text();
    const Terms parameters = bare_function_type(false);
    require(take("E"));
    return make(Form::kFunction, std::move(result), "(" + joined(parameters) + ")");
  }

  const Term* pack_expansion() {
    const Term* pattern = type();
    require(pattern->form == Form::kUnexpandedPack);
    return pack_of(pattern->arguments);
  }

  const Term* compound_type() {
    if (peek() == 'r' || peek() == 'V' || peek() == 'K') {
      return qualified_type();
    }
    if (take("P")) {
      return pointer_type("*");
    }
    if (take("R")) {
      return pointer_type("&");
    }
    if (take("O")) {
      return pointer_type("&&");
    }
    if (take("A")) {
      return array_type();
    }
    if (take("F")) {
      return function_type();
    }
    if (take("Dp")) {
      return pack_expansion();
    }
    if (take("T")) {
      const Term* parameter = template_param();
      return take("I") ? instance_of(remember(parameter)) : parameter;
    }
    return name();
  }

  const Term* type() {
    const Level level(depth_);
    for (const BuiltIn& built_in : kBuiltIns) {
      if (take(built_in.code)) {
        return make(Form::kBuiltIn, std::string(built_in.text));
      }
    }
    if (!rest_.starts_with("St") && take("S")) {
      const Term* known = reference_into(substitutions_, 36);
      return take("I") ? remember(instance_of(known)) : known;
    }
    return remember(compound_type());
  }

  std::string_view rest_;
  std::deque<Term>& terms_;
  Terms substitutions_;
  Terms template_parameters_;
  uint64_t depth_ = 0;
  uint64_t spent_ = 0;
};

}  // namespace

Symbol::Symbol(std::string_view symbol) : name_(symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > limits::kSymbolBytes) {
    return;
  }
  try {
    Reader reader(symbol.substr(2), terms_);
    const Term* entity = reader.entity_name();
    require(!entity->before.empty());
    name_ = entity->text();
    template_arguments_ = entity->arguments;
    if (!reader.at_end()) {
      Terms parameters = reader.bare_function_type(!template_arguments_.empty());
      require(reader.at_end());
      parameters_ = std::move(parameters);
    }
  } catch (const Unreadable&) {  // NOLINT(bugprone-empty-catch): what was read so far stands
  }
}

}  // namespace belay::images
