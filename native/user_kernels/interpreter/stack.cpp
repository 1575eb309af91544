#include "user_kernels/interpreter/stack.h"

namespace belay::interpreter {
namespace {

template <class T>
std::vector<T> widened(const std::vector<T>& lanes, uint64_t lane_bytes) {
  std::vector<T> wider(lane_bytes * kWarpSize);
  const uint64_t kept = lanes.size() / kWarpSize;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    std::copy_n(lanes.data() + lane * kept, kept, wider.data() + lane * lane_bytes);
  }
  return wider;
}

}  // namespace

void Stack::open_frame(Mask lanes, uint64_t offset, uint64_t bytes) {
  if (bytes == 0) {
    return;
  }
  if (offset + bytes > lane_bytes_) {
    lane_bytes_ = round_up(std::max(offset + bytes, 2 * lane_bytes_), kStorageAlignment);
    data_ = widened(data_, lane_bytes_);
    written_ = widened(written_, tracks_writes_ ? lane_bytes_ : 0);
  }
  for_each_lane(lanes, [&](uint32_t lane) {
    std::fill_n(at(lane, offset), bytes, kUndefinedByte);
    if (tracks_writes_) {
      std::ranges::fill(written(at(lane, offset), bytes), 0);
    }
  });
}

}  // namespace belay::interpreter
