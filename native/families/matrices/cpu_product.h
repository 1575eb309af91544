#pragma once

#include "families/matrices/engine.h"

namespace belay::matrix {

void multiply_on_cpu(ThreadPool& threads, const Product& product);

}  // namespace belay::matrix
