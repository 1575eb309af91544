#include "similarity/string_set.h"

#include "core/error.h"
#include "similarity/unicode.h"

namespace belay::similarity {

StringSet::StringSet(Stream& stream, belay_encoding encoding, std::span<const belay_string> strings,
                     belay_normalization normalization)
    : normalization_(normalization),
      strings_(decode_and_normalize(encoding, strings, normalization)),
      table_(stream, strings_) {}

std::u32string_view StringSet::at(uint64_t index) const {
  if (index >= size()) {
    fail(BELAY_ERROR_INDEX, "string {} was asked for, but the set has {}", index, size());
  }
  return strings_[index];
}

// Making them may wait for the device, so it happens outside the lock, and the first thread to finish wins.
std::shared_ptr<const Tokens> StringSet::tokens(Stream& stream) const {
  {
    const std::lock_guard lock(tokens_mutex_);
    if (tokens_) {
      return tokens_;
    }
  }
  const auto made = std::make_shared<const Tokens>(stream, strings_, Rows{0, size()});
  const std::lock_guard lock(tokens_mutex_);
  if (!tokens_) {
    tokens_ = made;
  }
  return tokens_;
}

}  // namespace belay::similarity
