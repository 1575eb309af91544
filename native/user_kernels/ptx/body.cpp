#include "user_kernels/ptx/body.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "user_kernels/ptx/declarations.h"
#include "user_kernels/ptx/limits.h"

namespace belay::ptx {
namespace {

constexpr size_t kRegisterDigits = 10;

struct Block {
  std::unordered_map<std::string_view, uint32_t> variables;

  // By prefix. Each of "%r<1000000>" becomes a variable only when it is used.
  std::unordered_map<std::string_view, Declaration> ranges;

  [[nodiscard]] const Declaration* range_of(std::string_view name) const {
    for (size_t digits = 1; digits < name.size() && digits <= kRegisterDigits; ++digits) {
      const std::string_view suffix = name.substr(name.size() - digits);
      uint64_t number = 0;
      if (std::from_chars(suffix.data(), suffix.data() + suffix.size(), number).ec != std::errc{}) {
        break;
      }
      const auto range = ranges.find(name.substr(0, name.size() - digits));
      if (range != ranges.end() && number < range->second.count) {
        return &range->second;
      }
    }
    return nullptr;
  }
};

Operand operand_of(Operand::Kind kind, uint32_t index, std::string_view text) { return {kind, index, 0, text, {}}; }

// The terms of an operand. Only a sum of integers and at most one other term is understood.
struct Sum {
  std::vector<Operand> terms;
  uint64_t constant = 0;
  bool is_understood = true;
};

class BodyParser {
 public:
  BodyParser(Tokenizer& tokens, ModuleScope& scope, Module& module, Function& function)
      : tokens_(tokens), scope_(scope), module_(module), function_(function) {}

  void run() {
    const Token first = tokens_.peek();
    tokens_.expect("{");
    blocks_.emplace_back();
    for (const Variable& parameter : function_.parameters) {
      declare(parameter);
    }
    for (const Variable& result : function_.results) {
      declare(result);
    }
    while (blocks_.size() > 1 || !tokens_.accept("}")) {
      if (tokens_.at("{") || tokens_.at("}")) {
        parse_brace();
      } else if (tokens_.at(Token::Kind::kDirective)) {
        parse_directive();
      } else if (!tokens_.accept(";")) {
        parse_label_or_instruction();
      }
    }
    function_.body = tokens_.since(first);
  }

 private:
  [[nodiscard]] uint32_t position() const { return static_cast<uint32_t>(function_.statements.size()); }

  void declare(const Variable& variable) {
    blocks_.back().variables[variable.name] = static_cast<uint32_t>(function_.variables.size());
    function_.variables.push_back(variable);
  }

  void add(Statement statement, Statement::Kind kind, const Token& first) {
    statement.kind = kind;
    statement.text = tokens_.since(first);
    statement.line = first.line;
    statement.location = location_;
    function_.statements.push_back(std::move(statement));
  }

  void require_room(size_t depth) const {
    if (depth >= limits::kPtxNesting) {
      tokens_.refuse(format_text("brackets may nest at most {} deep", limits::kPtxNesting));
    }
  }

  void skip_to_semicolon() {
    while (tokens_.take().text != ";") {
    }
  }

  void parse_brace() {
    const Token brace = tokens_.take();
    if (brace.text == "{") {
      require_room(blocks_.size());
      blocks_.emplace_back();
    } else {
      blocks_.pop_back();
    }
    add({}, brace.text == "{" ? Statement::Kind::kOpenBlock : Statement::Kind::kCloseBlock, brace);
  }

  void parse_directive() {
    if (tokens_.accept(".loc")) {
      parse_location();
    } else if (tokens_.accept(".file")) {
      parse_file(tokens_, module_);
    } else if (tokens_.accept(".pragma")) {
      skip_to_semicolon();
    } else {
      const bool is_external = tokens_.accept(".extern");
      for (Declaration& declaration : parse_declarations(tokens_)) {
        declaration.variable.is_external = is_external;
        declaration.variable.declared_at = position();
        if (declaration.count == 0) {
          declare(declaration.variable);
        } else {
          blocks_.back().ranges[declaration.variable.name] = declaration;
        }
      }
    }
  }

  std::array<uint64_t, 3> parse_position() {
    return {tokens_.expect_integer(kNone), tokens_.expect_integer(kNone), tokens_.expect_integer(kNone)};
  }

  uint32_t add_location(const std::array<uint64_t, 3>& position, uint32_t inlined_at) {
    module_.locations.push_back({static_cast<uint32_t>(position[0]), static_cast<uint32_t>(position[1]), inlined_at});
    return scope_.locations[position] = static_cast<uint32_t>(module_.locations.size() - 1);
  }

  void parse_location() {
    const std::array<uint64_t, 3> own = parse_position();
    uint32_t inlined_at = kNone;
    while (tokens_.accept(",")) {
      if (tokens_.accept("inlined_at")) {
        const std::array<uint64_t, 3> caller = parse_position();
        const auto known = scope_.locations.find(caller);
        inlined_at = known != scope_.locations.end() ? known->second : add_location(caller, kNone);
      } else {
        tokens_.expect("function_name");
        tokens_.take();
        if (tokens_.accept("+")) {
          tokens_.expect_integer(kNone);
        }
      }
    }
    location_ = add_location(own, inlined_at);
  }

  void parse_label_or_instruction() {
    const Token first = tokens_.peek();
    Statement statement;
    if (tokens_.accept("@")) {
      const Token guard = tokens_.peek();
      tokens_.accept("!");
      const Operand predicate = resolve(tokens_.expect(Token::Kind::kName, "a predicate"));
      statement.guard_register = predicate.kind == Operand::Kind::kRegister ? predicate.index : kNone;
      statement.guard = tokens_.since(guard);
    }
    statement.name = tokens_.expect(Token::Kind::kName, "an instruction");
    if (statement.guard.empty() && tokens_.accept(":")) {
      parse_after_label(std::move(statement), first);
      return;
    }
    while (tokens_.at(Token::Kind::kDirective)) {
      statement.modifiers.push_back(tokens_.take().text);
    }
    statement.operands = parse_operands(";", 0);
    add(std::move(statement), Statement::Kind::kInstruction, first);
  }

  void parse_after_label(Statement label, const Token& first) {
    if (tokens_.accept(".callprototype")) {
      Prototype& prototype = function_.prototypes.emplace_back();
      prototype.name = label.name;
      prototype.declared_at = position();
      parse_signature(tokens_, prototype.signature);
      skip_to_semicolon();
    } else if (tokens_.accept(".branchtargets")) {
      BranchTable& table = function_.branch_tables.emplace_back(BranchTable{label.name, {}});
      do {
        table.labels.push_back(tokens_.take().text);
      } while (tokens_.accept(","));
      skip_to_semicolon();
    } else if (tokens_.accept(".calltargets")) {
      skip_to_semicolon();
    } else {
      add(std::move(label), Statement::Kind::kLabel, first);
    }
  }

  std::vector<Operand> parse_operands(std::string_view closer, size_t depth) {
    require_room(depth);
    std::vector<Operand> operands;
    while (!tokens_.accept(closer)) {
      if (!operands.empty()) {
        tokens_.expect(",");
      }
      operands.push_back(parse_operand(closer, depth));
    }
    return operands;
  }

  Operand parse_operand(std::string_view closer, size_t depth) {
    const Token first = tokens_.peek();
    Sum sum = parse_sum(closer, depth);
    Operand operand;
    if (sum.is_understood && sum.terms.empty()) {
      operand.kind = Operand::Kind::kInteger;
    } else if (sum.is_understood && sum.terms.size() == 1 &&
               (sum.constant == 0 || closer == "]" || sum.terms[0].kind == Operand::Kind::kVariable ||
                sum.terms[0].kind == Operand::Kind::kModuleVariable)) {
      operand = std::move(sum.terms[0]);
    } else {
      operand.items = std::move(sum.terms);
    }
    operand.value = static_cast<int64_t>(static_cast<uint64_t>(operand.value) + sum.constant);
    if (closer != "]" || operand.text.empty()) {  // the base of an address is without its offset
      operand.text = tokens_.since(first);
    }
    return operand;
  }

  Sum parse_sum(std::string_view closer, size_t depth) {
    Sum sum;
    bool is_negative = false;
    bool wants_term = true;
    while (!tokens_.at(",") && !tokens_.at(closer)) {
      if (tokens_.at(";") || tokens_.at("}") || tokens_.at(")") || tokens_.at("]")) {
        tokens_.refuse_expecting(format_text("'{}'", closer));
      }
      const Token token = tokens_.take();
      if (token.text == "+" || token.text == "-") {
        is_negative ^= token.text == "-";
        wants_term = true;
      } else {
        sum.is_understood &= std::exchange(wants_term, false);
        add_term(sum, token, std::exchange(is_negative, false), depth);
      }
    }
    if (wants_term) {
      tokens_.refuse_expecting("an operand");
    }
    return sum;
  }

  void add_term(Sum& sum, const Token& token, bool is_negative, size_t depth) {
    if (const std::optional<uint64_t> integer = token.integer()) {
      sum.constant += is_negative ? -*integer : *integer;
      return;
    }
    sum.is_understood &= !is_negative;
    if (token.kind == Token::Kind::kName) {
      sum.terms.push_back(resolve(token.text));
    } else if (token.text == "[") {
      sum.terms.push_back(parse_address(depth));
    } else if (token.text == "{" || token.text == "(") {
      sum.terms.push_back(operand_of(Operand::Kind::kList, kNone, {}));
      sum.terms.back().items = parse_operands(token.text == "{" ? "}" : ")", depth + 1);
    } else {
      sum.is_understood = false;
    }
  }

  Operand parse_address(size_t depth) {
    using enum Operand::Kind;
    Operand address;
    address.items = parse_operands("]", depth + 1);
    if (address.items.size() == 1) {
      Operand& base = address.items[0];
      if (base.kind == kRegister || base.kind == kVariable || base.kind == kModuleVariable || base.kind == kInteger) {
        address.kind = kAddress;
        address.value = std::exchange(base.value, 0);
      }
    }
    return address;
  }

  Operand resolve(std::string_view name) {
    for (size_t depth = blocks_.size(); depth > 0; --depth) {
      Block* const block = &blocks_[depth - 1];
      auto known = block->variables.find(name);
      if (known == block->variables.end()) {
        const Declaration* const range = block->range_of(name);
        if (range == nullptr) {
          continue;
        }
        if (const std::string_view number = name.substr(range->variable.name.size());
            number.size() > 1 && number[0] == '0') {
          tokens_.refuse(
              format_text("{} is another name for a register; write its number without leading zeros", name));
        }
        known = block->variables.emplace(name, static_cast<uint32_t>(function_.variables.size())).first;
        function_.variables.emplace_back(range->variable).name = name;
      }
      const bool is_register = function_.variables[known->second].space == Space::kRegister;
      return operand_of(is_register ? Operand::Kind::kRegister : Operand::Kind::kVariable, known->second, name);
    }
    if (const auto variable = scope_.variables.find(name); variable != scope_.variables.end()) {
      return operand_of(Operand::Kind::kModuleVariable, variable->second, name);
    }
    if (const auto callee = scope_.functions.find(name); callee != scope_.functions.end()) {
      return operand_of(Operand::Kind::kFunction, callee->second, name);
    }
    return operand_of(Operand::Kind::kName, kNone, name);
  }

  Tokenizer& tokens_;
  ModuleScope& scope_;
  Module& module_;
  Function& function_;
  std::vector<Block> blocks_;
  uint32_t location_ = kNone;
};

// Compilers double a backslash in a file's name, and write a byte that is not ASCII as one with three octal digits.
std::string unescaped(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    const std::string_view digits = text.substr(1, 3);
    uint8_t byte = 0;
    if (text.front() == '\\' && digits.size() == 3 &&
        std::from_chars(digits.begin(), digits.end(), byte, 8).ptr == digits.end() && byte >= 0x80) {
      name += static_cast<char>(byte);
      text.remove_prefix(1 + digits.size());
    } else {
      name += text.front();
      text.remove_prefix(text.starts_with("\\\\") ? 2 : 1);
    }
  }
  return name;
}

}  // namespace

void parse_body(Tokenizer& tokens, ModuleScope& scope, Module& module, Function& function) {
  BodyParser(tokens, scope, module, function).run();
}

void parse_file(Tokenizer& tokens, Module& module) {
  const auto number = static_cast<uint32_t>(tokens.expect_integer(kNone));
  const std::string_view quoted = tokens.expect(Token::Kind::kString, "a file's name");
  module.files[number] = unescaped(quoted.substr(1, quoted.size() - 2));
  while (tokens.accept(",")) {  // its time and its size
    tokens.expect(Token::Kind::kNumber, "a number");
  }
}

}  // namespace belay::ptx
