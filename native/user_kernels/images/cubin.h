#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "user_kernels/images/inventory.h"

namespace belay::images {

struct CubinContents {
  int architecture = 0;
  Inventory inventory;
  std::map<std::string, uint32_t, std::less<>> registers;  // per thread, by symbol
};

bool looks_like_cubin(std::string_view bytes);

// The driver is given a cubin without its length, so this makes sure that all its tables, and all that they point at,
// lie within the bytes. It cannot vouch for the machine code. Throws BELAY_ERROR_ARGUMENT with the reason.
CubinContents read_cubin(std::string_view bytes);

// A cubin runs on a device of the same major version and the same or a later minor version.
bool cubin_runs_on(int cubin_architecture, int device_architecture);

}  // namespace belay::images
