#include "backends/devices.h"

#include <algorithm>
#include <utility>

#include "backends/cpu/backend.h"
#include "backends/cuda/backend.h"
#include "base/error.h"

namespace belay::devices {
namespace {

DeviceInfo choose_best() {
  const std::vector<DeviceInfo>& gpus = cuda::devices();
  const auto merit = [](const DeviceInfo& gpu) { return std::pair(gpu.usable, gpu.processors); };
  DeviceInfo best = *std::ranges::max_element(gpus, {}, merit);
  if (best.usable) {
    const bool is_alone = std::ranges::count(gpus, true, &DeviceInfo::usable) == 1;
    best.reason = is_alone ? "it is the only usable GPU" : "no usable GPU has more multiprocessors";
    return best;
  }
  DeviceInfo host = cpu::device();
  host.reason = "no GPU is usable: " + best.reason;
  return host;
}

}  // namespace

uint64_t count() { return cuda::devices().size() + 1; }

const DeviceInfo& get(uint64_t index) {
  if (index >= count()) {
    fail(BELAY_ERROR_INDEX, "device {} was asked for, but there are {}", index, count());
  }
  return index < cuda::devices().size() ? cuda::devices()[index] : cpu::device();
}

const DeviceInfo& find(std::string_view id) {
  constexpr std::string_view kGpuPrefix = "cuda:";
  if (id == "cpu") {
    return cpu::device();
  }
  if (id == "best") {
    static const auto* const best = new DeviceInfo(choose_best());
    return *best;
  }
  if (id == "cuda") {
    return cuda::devices().front();
  }
  if (!id.starts_with(kGpuPrefix) || id == kGpuPrefix ||
      id.find_first_not_of("0123456789", kGpuPrefix.size()) != std::string_view::npos) {
    fail(BELAY_ERROR_ARGUMENT, "'{}' is not a device; use best, cpu, cuda or cuda:N", id);
  }
  const std::vector<DeviceInfo>& gpus = cuda::devices();
  const auto found = std::ranges::find(gpus, id, &DeviceInfo::id);
  if (found == gpus.end()) {
    fail(BELAY_ERROR_UNAVAILABLE, "there is no {}; the last GPU listed is {} ({})", id, gpus.back().id,
         gpus.back().usable ? gpus.back().name : gpus.back().reason);
  }
  return *found;
}

std::unique_ptr<Backend> open(const DeviceInfo& device) {
  if (!device.usable) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} is unusable: {}", device.id, device.reason);
  }
  return device.kind == BELAY_DEVICE_CPU ? cpu::make_backend(device) : cuda::make_backend(device);
}

}  // namespace belay::devices
