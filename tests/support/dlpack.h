// DLPack's structs under their own names, as a program that includes its header has them.
#pragma once

#include <belay.h>

#include <cstdint>
#include <utility>
#include <vector>

struct DLTensor {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
  int64_t* shape;
  int64_t* strides;
  uint64_t byte_offset;
};

struct DLManagedTensorVersioned {
  uint32_t major;
  uint32_t minor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned*);
  uint64_t flags;
  DLTensor dl_tensor;
};

struct DLManagedTensor {
  DLTensor dl_tensor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensor*);
};

namespace belay::test {

// Another library's tensor of f32, which counts the calls of its deleter.
struct ForeignTensor {
  ForeignTensor(void* data, bool is_on_gpu, std::vector<int64_t> own_shape, std::vector<int64_t> own_strides = {})
      : shape(std::move(own_shape)),
        strides(std::move(own_strides)),
        managed{1,
                0,
                this,
                [](DLManagedTensorVersioned* own) { ++static_cast<ForeignTensor*>(own->manager_ctx)->deletions; },
                0,
                {data, is_on_gpu ? 2 : 1, 0, static_cast<int32_t>(shape.size()), 2, 32, 1, shape.data(),
                 strides.empty() ? nullptr : strides.data(), 0}} {}
  ForeignTensor(const ForeignTensor&) = delete;
  ForeignTensor& operator=(const ForeignTensor&) = delete;

  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  DLManagedTensorVersioned managed;
  int deletions = 0;
};

}  // namespace belay::test
