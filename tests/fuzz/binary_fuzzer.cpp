// Any bytes, read as a cubin or a fatbin, are either refused with a reason or described consistently.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "user_kernels/images/cubin.h"
#include "user_kernels/images/fatbin.h"
#include "user_kernels/images/limits.h"

namespace {

namespace images = belay::images;

constexpr size_t kMostBytes = 65'536;

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void read_as_cubin(std::string_view bytes) {
  const images::CubinContents cubin = images::read_cubin(bytes);
  for (const images::KernelInfo& kernel : cubin.inventory.kernels) {
    uint64_t end = 0;
    for (const images::Parameter& parameter : kernel.parameters) {
      require(parameter.offset >= end && parameter.offset % parameter.alignment == 0);
      end = uint64_t{parameter.offset} + parameter.bytes;
    }
    require(end <= belay::limits::kParameterBytes);
  }
}

void read_as_fatbin(std::string_view bytes) {
  for (const images::FatbinEntry& entry : images::read_fatbin(bytes)) {
    require(entry.bytes.data() >= bytes.data() &&
            entry.bytes.data() + entry.bytes.size() <= bytes.data() + bytes.size());
    if (entry.kind == images::FatbinEntry::Kind::kCubin && !entry.is_compressed) {
      read_as_cubin(entry.bytes);
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > kMostBytes) {
    return 0;
  }
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    images::looks_like_fatbin(bytes) ? read_as_fatbin(bytes) : read_as_cubin(bytes);
  } catch (const belay::Error& error) {
    require(error.code() == BELAY_ERROR_ARGUMENT);
  }
  return 0;
}
