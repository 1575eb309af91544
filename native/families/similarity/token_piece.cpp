#include "families/similarity/token_piece.h"

#include <algorithm>

#include "core/interruption.h"
#include "families/similarity/key.h"
#include "families/similarity/unicode.h"

namespace belay::similarity {
namespace {

// Numbers tokens in the order of their first appearance, with linear probing.
class TokenNumbers {
 public:
  uint32_t number_of(const Token& token) {
    uint32_t& slot = slot_of(token);
    if (slot != kEmpty) {
      return slot;
    }
    const uint32_t number = slot = static_cast<uint32_t>(tokens_.size());
    tokens_.emplace_back(token, number);
    if (2 * tokens_.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), kEmpty);
      for (const auto& [own, own_number] : tokens_) {
        slot_of(own) = own_number;
      }
    }
    return number;
  }

  // Appends the tokens in their own order, and returns each number's place in that.
  std::vector<uint32_t> sort_into(std::vector<Token>& vocabulary) && {
    std::ranges::sort(tokens_);
    std::vector<uint32_t> places(tokens_.size());
    vocabulary.reserve(tokens_.size());
    for (const auto& [token, number] : tokens_) {
      places[number] = static_cast<uint32_t>(vocabulary.size());
      vocabulary.push_back(token);
    }
    return places;
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  uint32_t& slot_of(const Token& token) {
    for (size_t at = token.hash + token.key * 0x9E3779B1;; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kEmpty || tokens_[slot].first == token) {
        return slot;
      }
    }
  }

  std::vector<std::pair<Token, uint32_t>> tokens_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(256, kEmpty);
};

template <class Visitor>
void for_each_ngram(std::u32string_view word, const Visitor& visit) {
  constexpr uint64_t kBits = 21;  // of a code point
  uint64_t window = uint64_t{U' '} << kBits | word.front();
  for (size_t next = 1; next <= word.size(); ++next) {
    window = (window << kBits | (next < word.size() ? word[next] : U' ')) % (uint64_t{1} << 3 * kBits);
    visit(Token{0, Key().with(window).hash, {}});
  }
}

// Sorts each list and counts its repeats.
void condense_lists(TokenPiece& piece, std::span<kernels::Profile> profiles) {
  piece.frequencies.resize(piece.vocabulary.size());
  uint32_t end = 0;  // writes trail the reads
  for (kernels::Profile& string : profiles) {
    const std::span list = std::span(piece.lists).subspan(string.first, string.length);
    std::ranges::sort(list, {}, &kernels::TokenEntry::token);
    string.first = end;
    for (const kernels::TokenEntry entry : list) {
      if (end > string.first && piece.lists[end - 1].token == entry.token) {
        ++piece.lists[end - 1].count;
      } else {
        piece.lists[end++] = entry;
        ++piece.frequencies[entry.token];
      }
    }
    string.length = end - string.first;
    string.symbols_without_bit = string.length - kernels::count_bits(string.signature);
  }
  piece.lists.resize(end);
}

}  // namespace

TokenPiece TokenPiece::of(const Strings& strings, std::span<kernels::Profile> profiles, TokenKind kind,
                          const kernels::Selection& selection) {
  TokenPiece piece;
  TokenNumbers numbers;
  for (kernels::Profile& string : profiles) {
    string.first = static_cast<uint32_t>(piece.lists.size());
    string.signature = 0;
    const auto add = [&](const Token& token) {
      if (constexpr size_t kTokensPerCheck = 4096; (piece.lists.size() + 1) % kTokensPerCheck == 0) {
        Interruption::check();
      }
      piece.lists.push_back({numbers.number_of(token), 1});
      string.signature |= uint64_t{1} << token.hash % 64;
    };
    for_each_token(strings[string.index], [&](std::u32string_view word) {
      if (kind == TokenKind::kWords) {
        add({selection.key_of(string), Key().with(word).hash, word});
      } else {
        for_each_ngram(word, add);
      }
    });
    string.length = static_cast<uint32_t>(piece.lists.size()) - string.first;
  }
  piece.occurrences = static_cast<uint32_t>(piece.lists.size());

  const std::vector<uint32_t> places = std::move(numbers).sort_into(piece.vocabulary);
  for (kernels::TokenEntry& entry : piece.lists) {
    entry.token = places[entry.token];
  }
  condense_lists(piece, profiles);
  return piece;
}

}  // namespace belay::similarity
