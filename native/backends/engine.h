#pragma once

#include "base/basics.h"
#include "core/context.h"
#include "core/work.h"

namespace belay {

// A family's Engine is the interface to what its two back ends do differently. Each has one, which holds no state and
// is given by the Engine's static on_cpu() or on_cuda().
template <class Engine>
const Engine& engine_for(const Work& work) {
  return work.context().is_host() ? Engine::on_cpu() : Engine::on_cuda();
}

}  // namespace belay
