// Kernel arguments. Each keeps the type that it has in C++, and the launch checks that against the kernel's parameter.
#ifndef BELAY_ARGUMENT_HPP
#define BELAY_ARGUMENT_HPP

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "belay/buffer.hpp"
#include "belay/launch.h"
#include "belay/matrix.hpp"
#include "belay/string_set.hpp"

namespace belay::inline v1 {

// A host pointer, a string or a container does not convert to an Argument, so passing one does not compile.
class [[nodiscard]] Argument {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers need not name this type
  template <std::integral T>
    requires(sizeof(T) <= sizeof(int64_t))
  Argument(T value) : argument_(belay_argument_integer(static_cast<int64_t>(value))) {
    if constexpr (std::is_unsigned_v<T>) {
      argument_.flags |= BELAY_ARGUMENT_FLAG_UNSIGNED;
    }
  }
  template <class T>
    requires std::is_enum_v<T>
  Argument(T value) : Argument(detail::raw(value)) {}
  Argument(float value) : argument_(belay_argument_f32(value)) {}
  Argument(double value) : argument_(belay_argument_f64(value)) {}
  Argument(std::nullptr_t) : argument_(belay_argument_null()) {}
  Argument(BufferView buffer) : argument_(belay_argument_span(buffer.raw())) {}
  Argument(const Buffer& buffer) : Argument(buffer.view()) {}
  Argument(MatrixView matrix) : argument_(belay_argument_view(matrix.raw())) {}
  Argument(const Matrix& matrix) : Argument(matrix.view()) {}
  Argument(const StringSet& strings) : argument_(belay_argument_strings(strings.raw())) {}
  // NOLINTEND(google-explicit-constructor)

  // As for a const pointer: ordered as a read, and a write is a fault.
  static Argument read_only(Argument array) {
    array.argument_.flags |= BELAY_ARGUMENT_FLAG_READ_ONLY;
    return array;
  }

  // Zeroed memory that lives for the launch.
  static Argument scratch_bytes(uint64_t bytes) { return {belay_argument_scratch(bytes), nullptr}; }

  // For a T**. The entries are buffers, matrices, scratch or null.
  static Argument table(List<Argument> entries) {
    auto parts = std::make_shared<Parts>();
    for (const Argument& entry : entries) {
      parts->add(entry, 0);
    }
    return {belay_argument_table(parts->members.data(), parts->members.size()), parts};
  }

  // A struct by value. Each pointer in it is given as its offsetof and what it is to point to.
  template <class T>
    requires std::is_class_v<T> && std::is_trivially_copyable_v<T>
  static Argument structure(const T& value, List<std::pair<uint64_t, Argument>> pointers = {}) {
    auto parts = std::make_shared<Parts>();
    const auto bytes = std::as_bytes(std::span(&value, 1));
    parts->bytes.assign(bytes.begin(), bytes.end());
    for (const auto& [offset, target] : pointers) {
      parts->add(target, offset);
    }
    return {belay_argument_struct(parts->bytes.data(), sizeof value, parts->members.data(), parts->members.size()),
            parts};
  }

  // It may point into this object.
  const belay_argument& raw() const { return argument_; }

 private:
  // What a table or a struct points to. Copies of the argument share it, so their pointers stay valid.
  struct Parts {
    std::vector<std::byte> bytes;
    std::vector<belay_argument> members;
    std::vector<std::shared_ptr<const Parts>> nested;

    void add(const Argument& member, uint64_t offset) {
      members.push_back(member.argument_);
      members.back().offset = offset;
      nested.push_back(member.parts_);
    }
  };

  Argument(const belay_argument& argument, std::shared_ptr<const Parts> parts)
      : argument_(argument), parts_(std::move(parts)) {}

  belay_argument argument_;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace belay::inline v1

#endif
