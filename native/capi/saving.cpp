#include "families/networks/saving.h"

#include "capi/handles.h"

using namespace belay;
using namespace belay::capi;

namespace {

std::string path_of(const char* path) {
  if (required(path, "path") == '\0') {
    fail(BELAY_ERROR_ARGUMENT, "the path is empty");
  }
  return path;
}

}  // namespace

belay_error* belay_network_save(belay_network network, const char* path) {
  return guarded("network_save", [&] { networks::save(*Resolved(network, "the network"), path_of(path)); });
}

belay_error* belay_network_load(belay_stream stream, const char* path, belay_network* network) {
  return guarded("network_load", [&] {
    belay_network& result = required(network, "network");
    const OnStream on(stream);
    result = on.publish<belay_network>(
        std::make_shared<networks::Network>(networks::load_network(on.stream(), path_of(path))));
  });
}

belay_error* belay_population_save(belay_population population, const char* path) {
  return guarded("population_save", [&] { networks::save(*Resolved(population, "the population"), path_of(path)); });
}

belay_error* belay_population_load(belay_stream stream, const char* path, belay_population* population) {
  return guarded("population_load", [&] {
    belay_population& result = required(population, "population");
    const OnStream on(stream);
    result = on.publish<belay_population>(
        std::make_shared<networks::Population>(networks::load_population(on.stream(), path_of(path))));
  });
}
