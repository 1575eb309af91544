#pragma once

#include "families/matrices/engine.h"

namespace belay::matrices {

void multiply_on_cpu(ThreadPool& threads, const Product& product);

}  // namespace belay::matrices
