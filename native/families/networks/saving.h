// Networks and populations, to and from safetensors files.
#pragma once

#include <string>

#include "families/networks/network.h"
#include "families/networks/population.h"

namespace belay::networks {

// The file is a consistent snapshot, whatever other threads do meanwhile. On a GPU that needs a temporary copy on the
// device; if there is no memory for one, the save goes ahead without that guarantee.
void save(const Network& network, const std::string& path);
void save(const Population& population, const std::string& path);

// Nothing is allocated on the device until the file is known to hold it.
Network load_network(Stream& stream, const std::string& path);
Population load_population(Stream& stream, const std::string& path);

}  // namespace belay::networks
