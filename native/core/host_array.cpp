#include "core/host_array.h"

#include <cstring>

#include "base/error.h"

namespace belay {

template <class Description>
HostArray::HostArray(const Description& description, bool has_callback)
    : type_(description.type),
      count_(description.count),
      line_length_(description.line_length),
      column_major_(description.layout == BELAY_COLUMN_MAJOR),
      concurrent_(!has_callback || description.flags == BELAY_TRANSFER_CONCURRENT) {
  if (description.layout != BELAY_ROW_MAJOR && description.layout != BELAY_COLUMN_MAJOR) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a layout", description.layout);
  }
  if (description.flags > BELAY_TRANSFER_CONCURRENT) {
    fail(BELAY_ERROR_ARGUMENT, "the host array has unknown flags ({:#x})", description.flags);
  }
  if (description.data != nullptr && has_callback) {
    fail(BELAY_ERROR_ARGUMENT, "the host array has both data and a callback");
  }
  if (description.data == nullptr && !has_callback && count_ > 0) {
    fail(BELAY_ERROR_ARGUMENT, "the host array's data is NULL, and it has no callback");
  }
}

void HostArray::require_fit(const ExpectedArray& expected) const {
  if (type_ != expected.type) {
    fail(BELAY_ERROR_TYPE, "{} holds {} and the host array holds {}; a transfer never converts", expected.name,
         expected.type.name(), type_.name());
  }
  const uint64_t count = expected.rows * expected.columns;
  const uint64_t line_length = column_major_ ? expected.rows : expected.columns;
  if (expected.is_vector && count_ != count) {
    fail(BELAY_ERROR_SHAPE, "{} has {} elements and the host array has {}", expected.name, count, count_);
  }
  const bool line_fits = line_length_ == 0 || line_length_ == line_length ||
                         (expected.is_vector && (line_length_ == 1 || line_length_ == count));
  if (count_ == count && line_fits) {
    return;
  }
  if (line_length_ == 0 || count_ % line_length_ != 0) {
    fail(BELAY_ERROR_SHAPE, "{} is {}x{} ({} elements) and the host array has {} elements{}", expected.name,
         expected.rows, expected.columns, count, count_,
         line_length_ == 0 ? "" : format_text(" in lines of {}", line_length_));
  }
  const uint64_t lines = count_ / line_length_;
  fail(BELAY_ERROR_SHAPE, "{} is {}x{} and the host array is {}x{}", expected.name, expected.rows, expected.columns,
       column_major_ ? line_length_ : lines, column_major_ ? lines : line_length_);
}

Source::Source(const belay_source& source) : HostArray(source, source.fill != nullptr), source_(source) {}

void Source::copy_to(std::byte* target, size_t offset, size_t bytes) const {
  if (bytes == 0) {
    return;
  }
  if (source_.fill == nullptr) {
    std::memcpy(target, static_cast<const std::byte*>(source_.data) + offset, bytes);
  } else if (!source_.fill(source_.user, offset / element_bytes(), bytes / element_bytes(), target)) {
    fail(BELAY_ERROR_CALLBACK, "the fill callback failed at element {}", offset / element_bytes());
  }
}

Sink::Sink(const belay_sink& sink) : HostArray(sink, sink.drain != nullptr), sink_(sink) {}

void Sink::copy_from(const std::byte* source, size_t offset, size_t bytes) const {
  if (bytes == 0) {
    return;
  }
  if (sink_.drain == nullptr) {
    std::memcpy(static_cast<std::byte*>(sink_.data) + offset, source, bytes);
  } else if (!sink_.drain(sink_.user, offset / element_bytes(), bytes / element_bytes(), source)) {
    fail(BELAY_ERROR_CALLBACK, "the drain callback failed at element {}", offset / element_bytes());
  }
}

}  // namespace belay
