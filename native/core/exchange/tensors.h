// Between views and DLPack's descriptions of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/element_type.h"
#include "core/backend.h"
#include "core/exchange/dlpack.h"
#include "core/view.h"

namespace belay::exchange {

// The tensor's shape and strides are kept in `storage`.
dlpack::Tensor describe(const View& view, std::array<int64_t, 4>& storage);

// A tensor as equal lines, each contiguous.
struct Lines {
  std::byte* first;
  size_t bytes;  // from the first element to the last, gaps included
  ElementType type;
  uint64_t count;
  uint64_t length;
  uint64_t stride;  // in elements
  bool are_columns;
};

// Refuses a tensor that is on another device, or that no view can stand for.
Lines lines_of(const dlpack::Tensor& tensor, const DeviceInfo& device);

}  // namespace belay::exchange
