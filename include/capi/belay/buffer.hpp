// Buffers: typed, one-dimensional arrays on the device.
#ifndef BELAY_BUFFER_HPP
#define BELAY_BUFFER_HPP

#include <cstdint>
#include <vector>

#include "belay/buffer.h"
#include "belay/owner.hpp"
#include "belay/stream.hpp"
#include "belay/transfer.hpp"

namespace belay::inline v1 {

// A buffer or a slice of one. It owns nothing; using it after the buffer has closed throws kHandle.
class [[nodiscard]] BufferView {
 public:
  explicit BufferView(const belay_span& span) : span_(span) {}

  uint64_t size() const { return info().count; }
  ElementType type() const { return static_cast<ElementType>(info().type); }

  BufferView slice(uint64_t first, uint64_t count) const {
    return BufferView(detail::get<belay_span>(belay_span_slice, span_, first, count));
  }

  void read(Sink target) const { check(belay_buffer_read(span_, target.raw())); }

  template <Element T>
  std::vector<T> to_vector() const {
    std::vector<T> values(size());
    read(values);
    return values;
  }

  const belay_span& raw() const { return span_; }

 private:
  belay_span_info info() const {
    belay_span_info result = BELAY_SPAN_INFO_INIT;
    check(belay_span_get_info(span_, &result));
    return result;
  }

  belay_span span_;
};

class Buffer : public Owner<belay_buffer, belay_buffer_destroy> {
 public:
  using Owner::Owner;

  Buffer share() const { return detail::make<Buffer>(belay_buffer_share, raw()); }

  BufferView view() const { return BufferView(belay_span_of(raw())); }
  operator BufferView() const { return view(); }  // NOLINT(google-explicit-constructor): as a string gives its view

  uint64_t size() const { return view().size(); }
  ElementType type() const { return view().type(); }
  BufferView slice(uint64_t first, uint64_t count) const { return view().slice(first, count); }
  void read(Sink target) const { view().read(target); }
  template <Element T>
  std::vector<T> to_vector() const {
    return view().to_vector<T>();
  }
};

inline void write(const Stream& stream, BufferView target, Source values) {
  check(belay_buffer_write(stream.raw(), target.raw(), values.raw()));
}

inline void assign(const Stream& stream, BufferView target, BufferView source) {
  check(belay_buffer_copy(stream.raw(), target.raw(), source.raw()));
}

// Of zeros.
inline Buffer buffer(const Stream& stream, ElementType type, uint64_t count) {
  return detail::make<Buffer>(belay_buffer_create, stream.raw(), detail::raw(type), count);
}

inline Buffer buffer(const Stream& stream, Source values) {
  Buffer result = buffer(stream, values.type(), values.size());
  write(stream, result, values);
  return result;
}

}  // namespace belay::inline v1

#endif
