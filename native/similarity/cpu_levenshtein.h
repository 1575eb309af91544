#pragma once

#include "similarity/engine.h"

namespace belay::similarity {

void run_on_cpu(Stream& stream, const LevenshteinJob& job);

}  // namespace belay::similarity
