#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/element_type.h"
#include "core/allocation.h"
#include "core/work.h"
#include "kernels/common/common.h"

namespace belay {

// A rectangle of elements in an allocation: a matrix, a buffer (one row), or a view of either. It always lies inside
// its allocation, and one of its two strides is 1.
class View {
 public:
  // A new array of zeros with contiguous rows. Refuses a size that overflows.
  static View allocate(Stream& stream, ElementType type, uint64_t rows, uint64_t columns, const Purpose& purpose);

  // The same, but of the work's temporary memory, so its contents are undefined.
  static View temporary(Work& work, ElementType type, uint64_t rows, uint64_t columns);

  // An array at the start of the allocation, whose rows begin `row_stride` elements apart. The caller has checked that
  // they lie inside it.
  static View over(std::shared_ptr<Allocation> allocation, ElementType type, uint64_t rows, uint64_t columns,
                   uint64_t row_stride);

  [[nodiscard]] Allocation& allocation() const { return *allocation_; }
  [[nodiscard]] ElementType type() const { return type_; }
  [[nodiscard]] uint64_t rows() const { return rows_; }
  [[nodiscard]] uint64_t columns() const { return columns_; }
  [[nodiscard]] uint64_t count() const { return rows_ * columns_; }
  [[nodiscard]] bool empty() const { return count() == 0; }

  // In elements.
  [[nodiscard]] uint64_t row_stride() const { return row_stride_; }
  [[nodiscard]] uint64_t column_stride() const { return column_stride_; }

  // The first element, in device memory.
  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return allocation_->as<T>(byte_range().begin);
  }

  template <class T>
  [[nodiscard]] kernels::Strided<T> strided() const {
    return {data<T>(), row_stride_, column_stride_};
  }

  [[nodiscard]] View transposed() const;

  // The same elements, row by row. Refuses another count, or a view that is not contiguous.
  [[nodiscard]] View reshaped(uint64_t rows, uint64_t columns) const;

  // These refuse a range outside the view.
  [[nodiscard]] View slice_rows(uint64_t first, uint64_t count) const;
  [[nodiscard]] View slice_columns(uint64_t first, uint64_t count) const;

  // Whether the elements lie row after row with no gaps.
  [[nodiscard]] bool is_contiguous() const;

  // Whether each row by itself is contiguous. If not, each column is.
  [[nodiscard]] bool has_contiguous_rows() const { return column_stride_ == 1; }

  // From the first element to the last, gaps included.
  [[nodiscard]] ByteRange byte_range() const;

  // The same, as addresses.
  [[nodiscard]] ByteRange addresses() const;

  // Errs toward true when the two interleave. It goes by address, since the same memory can be borrowed twice.
  [[nodiscard]] bool may_overlap(const View& other) const { return addresses().overlaps(other.addresses()); }

  // For work that reads, updates, or sets every one of the elements.
  [[nodiscard]] Access read() const { return {allocation_.get(), byte_range(), Access::kRead}; }
  [[nodiscard]] Access update() const { return {allocation_.get(), byte_range(), Access::kWrite}; }
  [[nodiscard]] Access overwrite() const;

  // Such as "17x800", for messages.
  [[nodiscard]] std::string shape() const;

 private:
  View(std::shared_ptr<Allocation> allocation, ElementType type, uint64_t rows, uint64_t columns)
      : allocation_(std::move(allocation)), type_(type), rows_(rows), columns_(columns), row_stride_(columns) {}

  std::shared_ptr<Allocation> allocation_;
  ElementType type_;
  uint64_t offset_ = 0;
  uint64_t rows_;
  uint64_t columns_;
  uint64_t row_stride_;
  uint64_t column_stride_ = 1;
};

// Refuses [first, first + count) unless it lies within `size` of what `noun` names, such as "rows".
void require_within(uint64_t first, uint64_t count, uint64_t size, std::string_view noun);

}  // namespace belay
