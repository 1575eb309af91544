// Transfers: host memory as an argument. The element type and the count come from the range that is passed.
//
// A Source or Sink borrows that range, as a std::span does. One made from the C struct can carry a callback.
#ifndef BELAY_TRANSFER_HPP
#define BELAY_TRANSFER_HPP

#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include "belay/base.hpp"
#include "belay/transfer.h"

namespace belay::inline v1 {

namespace detail {

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

template <class Range>
concept Readable = Element<std::remove_const_t<ElementOf<Range>>> && requires(Range& range) { std::size(range); };

template <class Range>
concept Writable = Readable<Range> && !std::is_const_v<ElementOf<Range>>;

template <class Range>
inline constexpr belay_type kTypeIn = raw(element_type_of<std::remove_const_t<ElementOf<Range>>>());

}  // namespace detail

// Host data to read: a std::span, std::vector, array or the like, or a list in braces.
class [[nodiscard]] Source {
 public:
  explicit Source(const belay_source& source) : source_(source) {}

  // NOLINTBEGIN(google-explicit-constructor): callers need not name this type
  template <detail::Readable Range>
  Source(const Range& values)
      : source_(belay_source_of(detail::kTypeIn<Range>, std::data(values), std::size(values))) {}
  template <Element T>
  Source(std::initializer_list<T> values) : Source(std::span<const T>(values)) {}
  // NOLINTEND(google-explicit-constructor)

  Source column_major() const {
    belay_source changed = source_;
    changed.layout = BELAY_COLUMN_MAJOR;
    return Source(changed);
  }

  ElementType type() const { return static_cast<ElementType>(source_.type); }
  uint64_t size() const { return source_.count; }
  const belay_source& raw() const { return source_; }

 private:
  belay_source source_;
};

// Host memory to write, which already has the right size.
class [[nodiscard]] Sink {
 public:
  explicit Sink(const belay_sink& sink) : sink_(sink) {}

  template <detail::Writable Range>
  Sink(Range&& values)  // NOLINT(google-explicit-constructor): callers need not name this type
      : sink_(belay_sink_of(detail::kTypeIn<Range>, std::data(values), std::size(values))) {}

  Sink column_major() const {
    belay_sink changed = sink_;
    changed.layout = BELAY_COLUMN_MAJOR;
    return Sink(changed);
  }

  const belay_sink& raw() const { return sink_; }

 private:
  belay_sink sink_;
};

}  // namespace belay::inline v1

#endif
