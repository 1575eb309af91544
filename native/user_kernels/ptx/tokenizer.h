// Splits PTX into tokens, one at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace belay::ptx {

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kName,       // "ld", "%r1", "$L__BB0_1"
    kDirective,  // ".global", ".L2::128B"
    kNumber,     // "12", "0x1F", "0f3F800000", "9.0"
    kString,     // with its quotes
    kSymbol,     // one character
  };

  Kind kind = Kind::kEnd;
  std::string_view text;
  uint32_t line = 1;

  // Empty unless it is an integer that fits 64 bits.
  [[nodiscard]] std::optional<uint64_t> integer() const;
};

// Every failure is a BELAY_ERROR_COMPILE that gives the line.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text);

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }

  // Fails at the end of the text, so no loop over it can run forever.
  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view description);
  uint64_t expect_integer(uint64_t most);

  // From the start of `first` to the end of the token that was taken last.
  [[nodiscard]] std::string_view since(const Token& first) const;

  // Empty, and just after the token that was taken last.
  [[nodiscard]] std::string_view here() const { return {taken_end_, taken_end_}; }

  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void refuse_expecting(std::string_view description) const;

 private:
  void skip_blanks();
  void scan();
  [[nodiscard]] size_t word_length() const;
  [[nodiscard]] size_t number_length() const;
  [[nodiscard]] size_t string_length() const;

  std::string_view rest_;
  const char* taken_end_;
  Token next_;
};

}  // namespace belay::ptx
