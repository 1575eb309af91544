#pragma once

#include <cuda.h>

#include <string>

namespace belay::fake {

// Queues a stand-in for the kernel with that symbol. A strided copy is carried out. A network step touches what the
// real one does, and outputs zeros. Any other kernel only takes its place in the stream.
void enqueue_stand_in(CUstream stream, const std::string& symbol, const void* arguments);

}  // namespace belay::fake
