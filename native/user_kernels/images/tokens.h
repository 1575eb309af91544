// C++ source as tokens, without preprocessing: enough to read a declaration or to measure nesting.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace belay::images {

inline constexpr size_t kNowhere = std::string_view::npos;

struct Token {
  std::string_view text;  // a word, a number, a literal, "::" or one other character
  uint32_t line = 0;
  bool in_directive = false;  // from the # to the end of its line

  [[nodiscard]] bool is_word() const;
  bool operator==(std::string_view other) const { return text == other; }
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c);

// Takes any bytes.
std::vector<Token> tokenize(std::string_view text);

}  // namespace belay::images
