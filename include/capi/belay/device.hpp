// Devices: the GPUs and the CPU of this host, and the reason why any is unusable.
#ifndef BELAY_DEVICE_HPP
#define BELAY_DEVICE_HPP

#include <cstdint>
#include <string_view>
#include <vector>

#include "belay/device.h"
#include "belay/error.hpp"

namespace belay::inline v1 {

// A plain value. Its strings are never freed.
class Device {
 public:
  explicit Device(const belay_device_info& info) : info_(info) {}

  // "cpu", "cuda:N", "cuda" or "best".
  static Device of(std::string_view id) {
    belay_device_info info = BELAY_DEVICE_INFO_INIT;
    check(belay_device_find(detail::terminated(id).c_str(), &info));
    return Device(info);
  }
  static Device best() { return of("best"); }
  static Device cpu() { return of("cpu"); }

  static std::vector<Device> all() {
    std::vector<Device> devices;
    const auto count = detail::get<uint64_t>(belay_device_get_count);
    for (uint64_t i = 0; i < count; ++i) {
      belay_device_info info = BELAY_DEVICE_INFO_INIT;
      check(belay_device_get(i, &info));
      devices.emplace_back(info);
    }
    return devices;
  }

  std::string_view id() const { return info_.id; }
  std::string_view name() const { return info_.name; }
  std::string_view details() const { return info_.details; }
  std::string_view reason() const { return info_.reason; }
  uint64_t memory_bytes() const { return info_.memory_bytes; }
  uint64_t processors() const { return info_.processors; }
  bool is_gpu() const { return info_.kind != BELAY_DEVICE_CPU; }
  bool is_usable() const { return info_.usable; }

  const belay_device_info& raw() const { return info_; }

 private:
  belay_device_info info_;
};

}  // namespace belay::inline v1

#endif
