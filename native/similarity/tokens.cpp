#include "similarity/tokens.h"

#include <unordered_map>

#include "core/transfer.h"
#include "similarity/unicode.h"

namespace belay::similarity {

Tokens::Tokens(Stream& stream, const Strings& strings, Rows rows) : Tokens(stream, rows.count, split(strings, rows)) {}

Tokens::Tokens(Stream& stream, uint32_t count, Split split)
    : count_(count),
      vocabulary_(stream, split.vocabulary),
      image_(std::move(split.image)),
      memory_(Allocation::on_device(stream, image_.size() * sizeof(uint32_t), Purpose::kStringSet)) {
  upload(stream, *memory_, {0, memory_->bytes()}, image_.data());
}

Tokens::Split Tokens::split(const Strings& strings, Rows rows) {
  const size_t starts = size_t{rows.count} + 1;
  Split split{{}, std::vector<uint32_t>(starts)};
  std::unordered_map<std::u32string_view, uint32_t> indices(rows.count);
  for (uint32_t row = 0; row < rows.count; ++row) {
    for_each_token(strings[rows.first + row], [&](std::u32string_view token) {
      const auto [entry, is_new] = indices.try_emplace(token, static_cast<uint32_t>(indices.size()));
      if (is_new) {
        split.vocabulary.push_back(token);
      }
      split.image.push_back(entry->second);
    });
    split.image[row + 1] = static_cast<uint32_t>(split.image.size() - starts);
  }
  return split;
}

uint32_t Tokens::strings_within(uint32_t first, uint64_t max_tokens) const {
  if (vocabulary_.size() <= max_tokens) {
    return count_ - first;
  }
  const kernels::TokenLists lists = lists_at(image_.data());
  std::vector<bool> seen(vocabulary_.size());
  uint64_t distinct = 0;
  uint32_t end = first;
  for (; end < count_; ++end) {
    for (const uint32_t token : std::span(lists[end].tokens, lists[end].count)) {
      distinct += seen[token] ? 0U : 1U;
      seen[token] = true;
    }
    if (distinct > max_tokens && end > first) {
      break;
    }
  }
  return end - first;
}

}  // namespace belay::similarity
