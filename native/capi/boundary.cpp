#include "capi/boundary.h"

#include <algorithm>
#include <cstring>

namespace belay::capi {
namespace {

// No struct will grow this large, so a greater size is garbage, and reading that far might crash.
constexpr uint64_t kMaxStructBytes = 4096;

uint64_t size_of(const void* sized) {
  uint64_t size = 0;
  std::memcpy(&size, sized, sizeof size);
  return size;
}

}  // namespace

void give_text(std::string_view whole, char* text, uint64_t capacity, uint64_t* length) {
  uint64_t& result = required(length, "length");
  const std::span room = required(text, capacity, "text");
  if (!room.empty()) {
    *std::ranges::copy(whole.substr(0, room.size() - 1), room.begin()).out = '\0';
  }
  result = whole.size();
}

void require_struct_size(uint64_t size, size_t first_size, std::string_view name) {
  if (size < first_size || size > kMaxStructBytes) {
    fail(BELAY_ERROR_ARGUMENT, "{}->size is {}, which no version of the struct has; start from its INIT macro", name,
         size);
  }
}

void read_struct(std::span<std::byte> own, const void* given, size_t first_size, std::string_view name) {
  require_struct_size(size_of(given), first_size, name);
  const std::span bytes(static_cast<const std::byte*>(given), size_of(given));
  const size_t known = std::min(bytes.size(), own.size());
  if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{0}; })) {
    fail(BELAY_ERROR_ARGUMENT, "{} has size {} and sets a member that this version of Belay lacks", name, bytes.size());
  }
  std::ranges::copy(bytes.first(known), own.begin());
}

void write_struct(void* target, std::span<const std::byte> own) {
  const std::span members = own.first(std::min<size_t>(size_of(target), own.size())).subspan(sizeof(uint64_t));
  std::ranges::copy(members, static_cast<std::byte*>(target) + sizeof(uint64_t));
}

}  // namespace belay::capi
