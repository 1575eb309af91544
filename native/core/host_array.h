// The caller's side of a transfer, checked once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/element_type.h"
#include "belay/transfer.h"

namespace belay {

// The device's side of a transfer, for checking the host's against.
struct ExpectedArray {
  std::string_view name;  // such as "the matrix" or "U_out"
  ElementType type;
  uint64_t rows;
  uint64_t columns;
  bool is_vector = false;  // described by its count, not its shape
};

class HostArray {
 public:
  [[nodiscard]] ElementType type() const { return type_; }
  [[nodiscard]] bool is_column_major() const { return column_major_; }

  // Whether several threads may move elements at once.
  [[nodiscard]] bool is_concurrent() const { return concurrent_; }

  void require_fit(const ExpectedArray& expected) const;

 protected:
  template <class Description>
  HostArray(const Description& description, bool has_callback);

  [[nodiscard]] size_t element_bytes() const { return type_.bytes(); }

 private:
  ElementType type_;
  uint64_t count_;
  uint64_t line_length_;
  bool column_major_;
  bool concurrent_;
};

// Offsets and sizes are in bytes, and fall on element boundaries.
class Source : public HostArray {
 public:
  explicit Source(const belay_source& source);

  void copy_to(std::byte* target, size_t offset, size_t bytes) const;

 private:
  belay_source source_;
};

class Sink : public HostArray {
 public:
  explicit Sink(const belay_sink& sink);

  void copy_from(const std::byte* source, size_t offset, size_t bytes) const;

 private:
  belay_sink sink_;
};

}  // namespace belay
