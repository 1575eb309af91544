// The binary layout of DLPack's tensors, in version 1 and before it.
#pragma once

#include <array>
#include <cstdint>

#include "base/element_type.h"

namespace belay::dlpack {

inline constexpr uint32_t kMajorVersion = 1;

enum DeviceKind : int32_t { kCpu = 1, kCuda = 2, kPinnedHost = 3 };
enum NumberKind : uint8_t { kSigned = 0, kUnsigned = 1, kFloat = 2, kBfloat = 4 };

inline constexpr uint64_t kReadOnly = 1;

struct Type {
  uint8_t kind;
  uint8_t bits;
  uint16_t lanes;

  bool operator==(const Type&) const = default;
};

constexpr Type type_of(ElementType type) {
  constexpr std::array kKinds{kSigned, kUnsigned, kFloat};
  return {type.code() == BELAY_BF16 ? kBfloat : kKinds.at(type.kind()), static_cast<uint8_t>(8 * type.bytes()), 1};
}

struct Tensor {
  void* data;
  int32_t device_kind;
  int32_t device_ordinal;
  int32_t dimensions;
  Type type;
  int64_t* shape;
  int64_t* strides;  // in elements; null for row after row with no gaps
  uint64_t byte_offset;
};

// A tensor with the means to release it: DLManagedTensorVersioned. Another major version keeps only the first four.
struct Managed {
  uint32_t major_version = kMajorVersion;
  uint32_t minor_version = 0;
  void* manager = nullptr;
  void (*deleter)(Managed*) = nullptr;
  uint64_t flags = 0;
  Tensor tensor{};
};

// DLManagedTensor.
struct Unversioned {
  Tensor tensor{};
  void* manager = nullptr;
  void (*deleter)(Unversioned*) = nullptr;
};

}  // namespace belay::dlpack
