#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "belay/string_set.h"
#include "similarity/string_table.h"
#include "similarity/strings.h"
#include "similarity/tokens.h"

namespace belay::similarity {

// Normalised strings, with the forms that metrics need of them. Immutable, as far as a caller can tell.
class StringSet {
 public:
  StringSet(Stream& stream, belay_encoding encoding, std::span<const belay_string> strings,
            belay_normalization normalization);

  [[nodiscard]] uint32_t size() const { return table_.size(); }
  [[nodiscard]] belay_normalization normalization() const { return normalization_; }
  [[nodiscard]] const Strings& strings() const { return strings_; }
  [[nodiscard]] const StringTable& table() const { return table_; }

  // Refuses an index outside the set.
  [[nodiscard]] std::u32string_view at(uint64_t index) const;

  // Made at first need, since most metrics have none.
  [[nodiscard]] std::shared_ptr<const Tokens> tokens(Stream& stream) const;

 private:
  belay_normalization normalization_;
  Strings strings_;
  StringTable table_;

  mutable std::mutex tokens_mutex_;
  mutable std::shared_ptr<const Tokens> tokens_;
};

}  // namespace belay::similarity
