// Strings as an argument. The encoding comes from their character type.
#ifndef BELAY_TEXTS_HPP
#define BELAY_TEXTS_HPP

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "belay/base.hpp"
#include "belay/error.hpp"
#include "belay/string_set.h"

namespace belay::inline v1 {

namespace detail {

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> || std::convertible_to<const T&, std::u8string_view> ||
               std::convertible_to<const T&, std::u16string_view>;

template <class Range>
using ItemOf = decltype(*std::begin(std::declval<const Range&>()));

// A range that makes each std::string as it is asked for is refused, since that string would not outlive the loop.
template <class Range>
concept TextRange = Text<std::remove_cvref_t<ItemOf<Range>>> &&
                    (std::is_reference_v<ItemOf<Range>> || std::is_trivially_destructible_v<ItemOf<Range>>);

}  // namespace detail

// One string, or a range or braced list of them: UTF-8 as char or char8_t, or UTF-16. It borrows their characters, as
// a std::string_view does.
class Texts {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers need not name this type
  template <detail::Text T>
  Texts(const T& text) {
    add(text);
  }
  template <detail::TextRange Range>
  Texts(const Range& texts) {
    add_all(texts);
  }
  Texts(std::initializer_list<std::string_view> texts) { add_all(texts); }
  // NOLINTEND(google-explicit-constructor)

  belay_encoding encoding() const { return encoding_; }
  const belay_string* data() const { return strings_.data(); }
  uint64_t size() const { return strings_.size(); }

 private:
  template <class Range>
  void add_all(const Range& texts) {
    for (const auto& text : texts) {
      add(text);
    }
  }

  void add(std::string_view text) { add(text.data(), text.size()); }
  void add(std::u8string_view text) { add(text.data(), text.size()); }
  void add(std::u16string_view text) {
    encoding_ = BELAY_UTF16;
    add(text.data(), text.size());
  }

  // An empty view's pointer may be null, which C refuses.
  void add(const void* data, uint64_t length) { strings_.push_back({length == 0 ? u"" : data, length}); }

  belay_encoding encoding_ = BELAY_UTF8;
  std::vector<belay_string> strings_;
};

namespace detail {

// C takes the keys without a count, and null for ungrouped; so this is never null, even for no strings.
inline const uint64_t* group_keys(const Texts& texts, List<uint64_t> groups) {
  static constexpr uint64_t kUnread = 0;
  if (groups.size() != texts.size()) {
    throw Error(ErrorCode::kShape, "there are " + std::to_string(texts.size()) + " strings but " +
                                       std::to_string(groups.size()) + " group keys; each string needs one");
  }
  return groups.empty() ? &kUnread : groups.data();
}

}  // namespace detail

}  // namespace belay::inline v1

#endif
