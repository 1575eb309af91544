#include "core/exchange/tensors.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"

namespace belay::exchange {
namespace {

constexpr int32_t kMaxDimensions = 64;

ElementType element_type(dlpack::Type given) {
  for (belay_type code = 1; std::cmp_less_equal(code, ElementType::count()); ++code) {
    if (dlpack::type_of(ElementType(code)) == given) {
      return ElementType(code);
    }
  }
  fail(BELAY_ERROR_TYPE,
       "the tensor's type (DLPack's code {}, {} bits, {} lanes) is unsupported; Belay has integers of 8 to 64 bits, "
       "f16, bf16, f32 and f64",
       given.kind, given.bits, given.lanes);
}

void require_device(const dlpack::Tensor& tensor, const DeviceInfo& device) {
  std::string place = format_text("a device of DLPack's type {}", tensor.device_kind);
  if (tensor.device_kind == dlpack::kCpu || tensor.device_kind == dlpack::kPinnedHost) {
    place = "cpu";
  } else if (tensor.device_kind == dlpack::kCuda) {
    place = format_text("cuda:{}", tensor.device_ordinal);
  }
  if (place != device.id) {
    fail(BELAY_ERROR_WRONG_CONTEXT, "the tensor is on {}, but the context is on {}", place, device.id);
  }
}

std::string listed(std::span<const int64_t> numbers) {
  std::string text;
  for (const int64_t number : numbers) {
    text += format_text("{}{}", text.empty() ? "" : ", ", number);
  }
  return "(" + text + ")";
}

// An extent, and the step along it. The step does not matter when the extent is 1.
struct Axis {
  uint64_t extent = 1;
  int64_t stride = 1;

  [[nodiscard]] bool is_contiguous() const { return extent == 1 || stride == 1; }
  [[nodiscard]] bool steps_over(const Axis& line) const {
    return extent == 1 || std::cmp_greater_equal(stride, line.extent);
  }
};

class Layout {
 public:
  Layout(const dlpack::Tensor& tensor, ElementType type) : most_elements_(limits::kArrayBytes / type.bytes()) {
    if (tensor.dimensions < 0 || tensor.dimensions > kMaxDimensions) {
      fail(BELAY_ERROR_ARGUMENT, "the tensor has {} dimensions, not 0 to {}", tensor.dimensions, kMaxDimensions);
    }
    if (tensor.dimensions > 0 && tensor.shape == nullptr) {
      fail(BELAY_ERROR_ARGUMENT, "the tensor's shape is NULL");
    }
    shape_ = {tensor.shape, static_cast<size_t>(tensor.dimensions)};
    uint64_t elements = 1;
    for (const int64_t extent : shape_) {
      if (extent < 0) {
        fail(BELAY_ERROR_SHAPE, "the tensor's shape {} has a negative extent", listed(shape_));
      }
      elements = times(elements, std::max<uint64_t>(static_cast<uint64_t>(extent), 1));
    }
    if (tensor.strides != nullptr && std::ranges::count(shape_, 0) == 0) {
      strides_ = {tensor.strides, shape_.size()};
    }
  }

  // The rows and the columns.
  [[nodiscard]] std::pair<Axis, Axis> axes() const {
    const size_t row_dimensions = shape_.size() < 2 ? shape_.size() : shape_.size() - 1;
    const Axis columns = merged(row_dimensions, shape_.size(), 1);
    return {merged(0, row_dimensions, static_cast<int64_t>(columns.extent)), columns};
  }

  // Refuses a count of elements beyond the limit.
  [[nodiscard]] uint64_t times(uint64_t count, uint64_t each) const {
    if (each != 0 && count > most_elements_ / each) {
      fail(BELAY_ERROR_LIMIT, "a tensor of shape {} spans more than the limit of {} elements for one array",
           listed(shape_), most_elements_);
    }
    return count * each;
  }

  [[noreturn]] void refuse_strides() const {
    fail(BELAY_ERROR_SHAPE,
         "a tensor of shape {} and strides {} is unsupported: either its rows or its columns must each be contiguous, "
         "and evenly spaced; make a contiguous copy of it first",
         listed(shape_), listed(strides_));
  }

 private:
  // Those dimensions as one axis.
  [[nodiscard]] Axis merged(size_t begin, size_t end, int64_t usual_stride) const {
    Axis axis{1, usual_stride};
    for (size_t index = end; index-- > begin;) {
      if (shape_[index] != 1 && !strides_.empty()) {
        const int64_t stride = strides_[index];
        if (stride <= 0 ||
            (axis.extent > 1 && std::cmp_not_equal(stride, times(axis.extent, static_cast<uint64_t>(axis.stride))))) {
          refuse_strides();
        }
        axis.stride = axis.extent > 1 ? axis.stride : stride;
      }
      axis.extent *= static_cast<uint64_t>(shape_[index]);
    }
    return axis;
  }

  uint64_t most_elements_;
  std::span<const int64_t> shape_;
  std::span<const int64_t> strides_;  // none if they are the usual ones, or do not matter
};

}  // namespace

dlpack::Tensor describe(const View& view, std::array<int64_t, 4>& storage) {
  const DeviceInfo& device = view.allocation().context().backend().device();
  std::ranges::transform(std::array{view.rows(), view.columns(), view.row_stride(), view.column_stride()},
                         storage.begin(), [](uint64_t number) { return static_cast<int64_t>(number); });
  return {.data = view.empty() ? nullptr : view.data(),
          .device_kind = device.kind == BELAY_DEVICE_CPU ? dlpack::kCpu : dlpack::kCuda,
          .device_ordinal = device.ordinal,
          .dimensions = 2,
          .type = dlpack::type_of(view.type()),
          .shape = storage.data(),
          .strides = &storage[2],
          .byte_offset = 0};
}

Lines lines_of(const dlpack::Tensor& tensor, const DeviceInfo& device) {
  require_device(tensor, device);
  const ElementType type = element_type(tensor.type);
  const Layout layout(tensor, type);
  const auto [rows, columns] = layout.axes();
  const bool are_columns = !(columns.is_contiguous() && rows.steps_over(columns));
  const auto [across, along] = are_columns ? std::pair(columns, rows) : std::pair(rows, columns);
  if (!along.is_contiguous() || !across.steps_over(along)) {
    layout.refuse_strides();
  }
  const uint64_t stride = across.extent == 1 ? along.extent : static_cast<uint64_t>(across.stride);
  if (rows.extent == 0 || columns.extent == 0) {
    return {nullptr, 0, type, across.extent, along.extent, stride, are_columns};
  }

  const size_t bytes = (layout.times(across.extent, stride) - stride + along.extent) * type.bytes();
  const uintptr_t address = reinterpret_cast<uintptr_t>(tensor.data) + tensor.byte_offset;
  if (tensor.data == nullptr || address < tensor.byte_offset || address > UINTPTR_MAX - bytes) {
    fail(BELAY_ERROR_ARGUMENT, "the address is null, or the elements lie beyond the end of the address space");
  }
  if (address % type.bytes() != 0) {
    fail(BELAY_ERROR_ARGUMENT, "the address {:#x} is not a multiple of the {} bytes of one {}", address, type.bytes(),
         type.name());
  }
  auto* const first = reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
  return {first, bytes, type, across.extent, along.extent, stride, are_columns};
}

}  // namespace belay::exchange
