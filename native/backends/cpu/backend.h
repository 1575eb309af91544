// The CPU back end. Its queues run work inside the call that submits it, on the caller's thread and the context's
// pool: that is the lowest latency there is, and the core's ordering makes it safe among threads.
#pragma once

#include <memory>

#include "core/backend.h"

namespace belay::cpu {

const DeviceInfo& device();

std::unique_ptr<Backend> make_backend(const DeviceInfo& device);

}  // namespace belay::cpu
