#include "core/view.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace belay {
namespace {

size_t checked_bytes(ElementType type, uint64_t rows, uint64_t columns, const Purpose& purpose) {
  // An empty array's other extent is bounded too, so that arithmetic on shapes never overflows.
  if (std::max<uint64_t>(rows, 1) > limits::kArrayBytes / type.bytes() / std::max<uint64_t>(columns, 1)) {
    const std::string shape =
        &purpose == &purposes::kBuffer ? std::to_string(columns) : format_text("{}x{}", rows, columns);
    fail(BELAY_ERROR_LIMIT, "{} elements of {} are more than the limit of {} elements ({}) for one array", shape,
         type.name(), limits::kArrayBytes / type.bytes(), describe_bytes(limits::kArrayBytes));
  }
  return rows * columns * type.bytes();
}

}  // namespace

View View::allocate(Stream& stream, ElementType type, uint64_t rows, uint64_t columns, const Purpose& purpose) {
  return {Allocation::on_device(stream, checked_bytes(type, rows, columns, purpose), purpose), type, rows, columns};
}

View View::temporary(Work& work, ElementType type, uint64_t rows, uint64_t columns) {
  return {work.temporary(checked_bytes(type, rows, columns, purposes::kTemporary)).shared_from_this(), type, rows,
          columns};
}

View View::over(std::shared_ptr<Allocation> allocation, ElementType type, uint64_t rows, uint64_t columns,
                uint64_t row_stride) {
  View view(std::move(allocation), type, rows, columns);
  view.row_stride_ = row_stride;
  return view;
}

View View::transposed() const {
  View view = *this;
  std::swap(view.rows_, view.columns_);
  std::swap(view.row_stride_, view.column_stride_);
  return view;
}

View View::reshaped(uint64_t rows, uint64_t columns) const {
  uint64_t elements = 0;
  if (__builtin_mul_overflow(rows, columns, &elements) || elements != count()) {
    fail(BELAY_ERROR_SHAPE, "the {} elements of a {} array cannot be reshaped to {}x{}", count(), shape(), rows,
         columns);
  }
  if (std::max(rows, columns) > limits::kArrayBytes / type_.bytes()) {
    fail(BELAY_ERROR_LIMIT, "{}x{} has an extent beyond the limit of {} elements for one array", rows, columns,
         limits::kArrayBytes / type_.bytes());
  }
  if (!is_contiguous()) {
    fail(BELAY_ERROR_SHAPE, "the {} view is not contiguous row by row; make a copy of it first", shape());
  }
  View view(allocation_, type_, rows, columns);
  view.offset_ = offset_;
  return view;
}

View View::slice_rows(uint64_t first, uint64_t count) const {
  require_within(first, count, rows_, "rows");
  View view = *this;
  view.offset_ += first * row_stride_;
  view.rows_ = count;
  return view;
}

View View::slice_columns(uint64_t first, uint64_t count) const {
  require_within(first, count, columns_, "columns");
  View view = *this;
  view.offset_ += first * column_stride_;
  view.columns_ = count;
  return view;
}

bool View::is_contiguous() const {
  return empty() || ((columns_ == 1 || column_stride_ == 1) && (rows_ == 1 || row_stride_ == columns_));
}

ByteRange View::byte_range() const {
  if (empty()) {
    return {};
  }
  const uint64_t last = offset_ + (rows_ - 1) * row_stride_ + (columns_ - 1) * column_stride_;
  return {offset_ * type_.bytes(), (last + 1) * type_.bytes()};
}

ByteRange View::addresses() const {
  const ByteRange range = byte_range();
  const auto start = reinterpret_cast<size_t>(allocation_->address());
  return {start + range.begin, start + range.end};
}

Access View::overwrite() const {
  const ByteRange range = byte_range();
  const bool has_gaps = range.size() != count() * type_.bytes();
  return {allocation_.get(), range, has_gaps ? Access::kScatter : Access::kOverwrite};
}

std::string View::shape() const { return format_text("{}x{}", rows_, columns_); }

void require_within(uint64_t first, uint64_t count, uint64_t size, std::string_view noun) {
  if (first > size || count > size - first) {
    fail(BELAY_ERROR_INDEX, "{} {} from index {} were asked for, but there are {}", count, noun, first, size);
  }
}

}  // namespace belay
