// Brackets are not the only way to nest: "- - - x", "a = b = c" and "if ... else if ..." all make the compiler recurse.
// So the measure is the number of tokens of all the constructs that have begun and not yet ended.
#include "user_kernels/images/nesting.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/error.h"
#include "user_kernels/images/limits.h"

namespace belay::images {
namespace {

// A chain of comma operators recurses too, but with far smaller frames.
constexpr uint64_t kCommasPerToken = 16;

class DepthCounter {
 public:
  // Gives the depth at this token. `next` is null at the end. If the token is a macro, `expansion` is the depth of its
  // definition, which is taken to enclose its arguments.
  uint64_t take(const Token& token, const Token* next, uint64_t expansion) {
    ++levels_.back().tokens;
    const uint64_t depth = ++open_ + expansion;
    const uint64_t enclosing = std::exchange(last_expansion_, expansion);
    const uint64_t chain = levels_.back().commas / kCommasPerToken;
    const bool continues = next != nullptr && *next == "else";

    if (token == "(" || token == "[" || token == "{") {
      levels_.push_back({.tokens = 0, .commas = 0, .enclosing = enclosing});
      open_ += enclosing;
    } else if (token == ",") {
      ++levels_.back().commas;
      end_construct();
    } else if (token == ";") {
      levels_.back().commas = 0;
      if (!continues) {
        end_construct();
      }
    } else if ((token == ")" || token == "]" || token == "}") && levels_.size() > 1) {
      end_construct();
      open_ -= levels_.back().enclosing;
      levels_.pop_back();
      if (token == "}" && !continues && next != nullptr && (next->is_word() || *next == "{")) {
        end_construct();
      }
    }
    // Commas that end in a brace were those of a table, which is flat.
    return depth + (token == ";" || token == ")" || token == "]" ? chain : 0);
  }

 private:
  struct Level {
    uint64_t tokens = 0;
    uint64_t commas = 0;
    uint64_t enclosing = 0;
  };

  void end_construct() {
    open_ -= levels_.back().tokens;
    levels_.back().tokens = 0;
  }

  std::vector<Level> levels_{1};
  uint64_t open_ = 0;  // the sum of the levels' tokens and what encloses them
  uint64_t last_expansion_ = 0;
};

}  // namespace

void require_bounded_nesting(std::string_view file, std::span<const Token> tokens) {
  DepthCounter code;
  DepthCounter directive;
  std::map<std::string_view, uint64_t> macro_depths;
  std::string_view macro;  // that is being defined
  uint64_t macro_depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token* next = i + 1 < tokens.size() ? &tokens[i + 1] : nullptr;
    if (token == "define" && next != nullptr && i > 0 && tokens[i - 1] == "#") {
      macro = next->text;
    }

    const auto known = token == macro ? macro_depths.end() : macro_depths.find(token.text);
    const uint64_t depth =
        (token.in_directive ? directive : code).take(token, next, known == macro_depths.end() ? 0 : known->second);
    if (depth > limits::kSourceNesting) {
      fail(BELAY_ERROR_LIMIT,
           "{}, line {}: the source is nested too deeply; the statements around this point have over {} tokens, so "
           "split them",
           file, token.line, limits::kSourceNesting);
    }

    if (token.in_directive) {
      macro_depth = std::max(macro_depth, depth);
      if (next == nullptr || !next->in_directive || (*next == "#" && next->line != token.line)) {
        macro_depths[std::exchange(macro, {})] = std::exchange(macro_depth, 0);
        directive = {};
      }
    }
  }
}

}  // namespace belay::images
