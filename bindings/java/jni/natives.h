// The tables behind dev.belay.Native, one for each family. Most rows are C functions as they are; the rest first build
// a struct or an array from Java's flat arguments.
#pragma once

#include <cstdint>
#include <vector>

#include "belay.h"
#include "binding.h"

namespace belay::jni {

std::vector<Binding> context_natives();
std::vector<Binding> array_natives();
std::vector<Binding> network_natives();
std::vector<Binding> string_natives();
std::vector<Binding> kernel_natives();

// By id, because the wrapper may have been collected; and quietly, because its context may have closed it already.
template <auto Destroy>
belay_error* destroy(uint64_t id) {
  belay_error_destroy(Destroy({id}));
  return nullptr;
}

}  // namespace belay::jni
