// Brackets are not the only way to nest: "- - - x", "a = b = c" and "if ... else if ..." all make the compiler recurse.
// So the measure is the number of tokens of all the constructs that have begun and not yet ended.
#include "modules/nesting.h"

#include <vector>

#include "core/error.h"
#include "modules/limits.h"

namespace belay::modules {
namespace {

// A chain of comma operators recurses too, but with far smaller frames.
constexpr uint64_t kCommasPerToken = 16;

class Gauge {
 public:
  // Gives the depth at this token. `next` is null at the end.
  uint64_t take(const Token& token, const Token* next) {
    ++levels_.back().tokens;
    const uint64_t depth = ++open_;
    const uint64_t chain = levels_.back().commas / kCommasPerToken;
    const bool continues = next != nullptr && *next == "else";

    if (token == "(" || token == "[" || token == "{") {
      levels_.emplace_back();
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
  };

  void end_construct() {
    open_ -= levels_.back().tokens;
    levels_.back().tokens = 0;
  }

  std::vector<Level> levels_{1};
  uint64_t open_ = 0;  // the sum of the levels' tokens
};

}  // namespace

void require_bounded_nesting(std::string_view file, std::span<const Token> tokens) {
  Gauge code;
  Gauge directive;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token* next = i + 1 < tokens.size() ? &tokens[i + 1] : nullptr;
    if ((token.in_directive ? directive : code).take(token, next) > limits::kSourceNesting) {
      fail(BELAY_ERROR_LIMIT,
           "{}, line {}: the source is nested too deeply; the statements around this point have over {} tokens, so "
           "split them",
           file, token.line, limits::kSourceNesting);
    }
    if (token.in_directive && next != nullptr && (!next->in_directive || (*next == "#" && next->line != token.line))) {
      directive = {};
    }
  }
}

}  // namespace belay::modules
