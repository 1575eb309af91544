#pragma once

#include "base/basics.h"

namespace belay::compiler {

// Held while one of NVIDIA's libraries is loaded or compiles. Both take locks, which a forked child would inherit with
// no thread to release them. So if a guard was held at a fork, making one in the child throws BELAY_ERROR_UNAVAILABLE.
class ForkGuard : Immovable {
 public:
  ForkGuard();
  ~ForkGuard();
};

}  // namespace belay::compiler
