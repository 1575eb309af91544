#include "families/similarity/string_set.h"

#include <algorithm>

#include "base/error.h"

namespace belay::similarity {

StringSet::StringSet(Stream& stream, Strings strings, const uint64_t* groups, belay_normalization normalization)
    : normalization_(normalization),
      is_grouped_(groups != nullptr),
      sorted_groups_(groups, is_grouped_ ? groups + strings.size() : groups),
      table_(stream, std::move(strings), sorted_groups_) {
  std::ranges::sort(sorted_groups_);
}

uint32_t StringSet::group_size(uint64_t key) const {
  return is_grouped_ ? static_cast<uint32_t>(std::ranges::equal_range(sorted_groups_, key).size()) : size();
}

std::u32string_view StringSet::at(uint64_t index) const {
  if (index >= size()) {
    fail(BELAY_ERROR_INDEX, "string {} was asked for, but the set has {}", index, size());
  }
  return table_.strings()[index];
}

std::shared_ptr<const Tokens> StringSet::tokens(Stream& stream, kernels::Pairing pairing) const {
  const auto make = [&] { return std::make_shared<const Tokens>(stream, table_, Rows{0, size()}, pairing); };
  return pairing == this->pairing() ? tokens_.get(make) : make();
}

}  // namespace belay::similarity
