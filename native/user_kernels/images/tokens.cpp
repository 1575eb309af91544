#include "user_kernels/images/tokens.h"

#include <algorithm>
#include <string>

namespace belay::images {
namespace {

constexpr size_t kLongestRawDelimiter = 16;

size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == kNowhere ? text.size() : found + end.size();
}

size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\n")) {
    return 2;
  }
  return text.starts_with("\\\r\n") ? 3 : 0;
}

// Of white space or a comment, short of the end of a line.
size_t blank_length(std::string_view text) {
  if (text.starts_with("/*")) {
    return length_through(text, "*/", 2);
  }
  if (text.starts_with("//")) {
    size_t length = 2;
    while (length < text.size() && text[length] != '\n') {
      length += std::max<size_t>(1, splice_length(text.substr(length)));
    }
    return length;
  }
  return std::string_view(" \t\r\v\f").find(text.front()) != kNowhere ? 1 : splice_length(text);
}

// One that is not closed ends with its line, like an apostrophe in the prose under an #if 0.
size_t quoted_length(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && text[length] != '\n') {
    if (text[length] == text.front()) {
      return length + 1;
    }
    length += text[length] == '\\' ? 2U : 1U;
  }
  return std::min(length, text.size());
}

size_t token_length(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') {
    return quoted_length(text);
  }
  if (!is_word_character(text.front())) {
    return text.starts_with("::") ? 2 : 1;
  }
  const bool is_number = is_digit(text.front());
  const auto belongs = [&](char c) { return is_word_character(c) || (is_number && (c == '.' || c == '\'')); };
  const auto length = static_cast<size_t>(std::ranges::find_if_not(text, belongs) - text.begin());

  const std::string_view word = text.substr(0, length);
  if ((word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R") &&
      text.substr(length).starts_with('"')) {
    const std::string_view start = text.substr(length + 1, kLongestRawDelimiter + 1);
    if (const size_t bracket = start.find('('); bracket != kNowhere) {
      return length_through(text, ")" + std::string(start.substr(0, bracket)) + "\"", length + bracket + 2);
    }
  }
  return length;
}

}  // namespace

bool is_word_character(char c) {
  constexpr unsigned char kFirstNonAscii = 0x80;
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= kFirstNonAscii;
}

bool Token::is_word() const {
  return is_word_character(text.front()) && !is_digit(text.front()) && !text.ends_with('"');
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  bool in_directive = false;
  while (!text.empty()) {
    size_t length = 1;
    if (text.front() == '\n') {
      in_directive = false;
    } else if (length = blank_length(text); length == 0) {
      length = token_length(text);
      in_directive = in_directive || text.front() == '#';
      tokens.push_back({text.substr(0, length), line, in_directive});
    }
    line += static_cast<uint32_t>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace belay::images
