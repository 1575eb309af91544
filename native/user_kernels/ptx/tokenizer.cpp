#include "user_kernels/ptx/tokenizer.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace belay::ptx {
namespace {

constexpr std::string_view kSymbols = "{}()[]<>,;:+-*/=!~&|^?@";
constexpr size_t kQuotedCharacters = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool continues_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

}  // namespace

std::optional<uint64_t> Token::integer() const {
  if (kind != Kind::kNumber) {
    return std::nullopt;
  }
  std::string_view digits = text.substr(0, text.size() - (text.ends_with('U') ? 1 : 0));
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X") || digits.starts_with("0b") || digits.starts_with("0B")) {
    base = digits[1] == 'x' || digits[1] == 'X' ? 16 : 2;
    digits.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return error == std::errc{} && stop == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

Tokenizer::Tokenizer(std::string_view text) : rest_(text), taken_end_(text.data()) { scan(); }

Token Tokenizer::take() {
  if (at(Token::Kind::kEnd)) {
    refuse("the text ends too early");
  }
  const Token taken = next_;
  taken_end_ = taken.text.data() + taken.text.size();
  scan();
  return taken;
}

bool Tokenizer::accept(std::string_view text) {
  const bool found = at(text);
  if (found) {
    take();
  }
  return found;
}

void Tokenizer::expect(std::string_view text) {
  if (!accept(text)) {
    refuse_expecting(format_text("'{}'", text));
  }
}

std::string_view Tokenizer::expect(Token::Kind kind, std::string_view description) {
  if (!at(kind)) {
    refuse_expecting(description);
  }
  return take().text;
}

uint64_t Tokenizer::expect_integer(uint64_t most) {
  const std::optional<uint64_t> value = next_.integer();
  if (!value || *value > most) {
    refuse_expecting(format_text("an integer of at most {}", most));
  }
  take();
  return *value;
}

std::string_view Tokenizer::since(const Token& first) const {
  const char* const start = first.text.data();
  return {start, std::max(taken_end_, start)};
}

void Tokenizer::refuse(std::string_view reason) const {
  fail(BELAY_ERROR_COMPILE, "line {} of the PTX: {}", next_.line, reason);
}

void Tokenizer::refuse_expecting(std::string_view description) const {
  refuse(at(Token::Kind::kEnd)
             ? format_text("expected {}, but the text ends", description)
             : format_text("expected {}, but found '{}'", description, next_.text.substr(0, kQuotedCharacters)));
}

void Tokenizer::skip_blanks() {
  while (!rest_.empty()) {
    size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) {
        refuse("a comment is never closed");
      }
      length += 2;
    } else if (rest_[0] != ' ' && (rest_[0] < '\t' || rest_[0] > '\r')) {
      return;
    }
    const std::string_view blank = rest_.substr(0, length);
    if (blank.find('\0') != std::string_view::npos) {  // the assembler would stop reading there
      refuse("a comment contains a NUL byte");
    }
    next_.line += static_cast<uint32_t>(std::ranges::count(blank, '\n'));
    rest_.remove_prefix(length);
  }
}

void Tokenizer::scan() {
  skip_blanks();
  size_t length = 1;
  if (rest_.empty()) {
    next_.kind = Token::Kind::kEnd;
    length = 0;
  } else if (const char first = rest_[0]; is_digit(first)) {
    next_.kind = Token::Kind::kNumber;
    length = number_length();
  } else if (continues_word(first) || first == '%' || first == '.') {
    next_.kind = first == '.' ? Token::Kind::kDirective : Token::Kind::kName;
    length = word_length();
  } else if (first == '"') {
    next_.kind = Token::Kind::kString;
    length = string_length();
  } else if (kSymbols.find(first) != std::string_view::npos) {
    next_.kind = Token::Kind::kSymbol;
  } else {
    refuse(first == '#' ? "preprocessor lines are not supported"
                        : format_text("the byte {:#04x} cannot occur in PTX", static_cast<unsigned char>(first)));
  }
  next_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

size_t Tokenizer::word_length() const {
  size_t length = 1;
  while (length < rest_.size()) {
    if (continues_word(rest_[length])) {
      ++length;
    } else if (rest_[0] == '.' && rest_.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

size_t Tokenizer::number_length() const {
  size_t length = 1;
  while (length < rest_.size() && (continues_word(rest_[length]) || rest_[length] == '.')) {
    ++length;
  }
  return length;
}

size_t Tokenizer::string_length() const {
  for (size_t index = 1; index < rest_.size() && rest_[index] != '\n' && rest_[index] != '\0'; ++index) {
    if (rest_[index] == '"') {
      return index + 1;
    }
  }
  refuse("a string is never closed");
}

}  // namespace belay::ptx
