// The devices of all back ends as one list. Its entries live as long as the process.
#pragma once

#include <memory>
#include <string_view>

#include "core/backend.h"

namespace belay::devices {

uint64_t count();
const DeviceInfo& get(uint64_t index);

// See belay_device_find.
const DeviceInfo& find(std::string_view id);

// Refuses an unusable device, with its reason.
std::unique_ptr<Backend> open(const DeviceInfo& device);

}  // namespace belay::devices
