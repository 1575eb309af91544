#include "families/networks/population.h"

#include "capi/handles.h"
#include "capi/network_shape.h"
#include "capi/operation.h"
#include "families/networks/breeding.h"
#include "families/networks/running.h"
#include "families/networks/weights.h"

using namespace belay;
using namespace belay::capi;
using networks::Population;

namespace {

constexpr std::string_view kPopulationRole = "the population";
constexpr std::string_view kInputsRole = "the input matrix";

// The array's stride is the size of the caller's version of the struct.
std::vector<networks::Shape> read_shapes(const belay_network_shape* shapes, uint64_t count) {
  networks::require_population_size(count);
  const uint64_t stride = required(shapes, "shapes").size;
  std::vector<networks::Shape> all;
  for (uint64_t index = 0; index < count; ++index) {
    const auto* shape =
        reinterpret_cast<const belay_network_shape*>(reinterpret_cast<const std::byte*>(shapes) + index * stride);
    try {
      if (shape->size != stride) {
        fail(BELAY_ERROR_ARGUMENT, "its size is {}, but the first one's is {}", shape->size, stride);
      }
      all.push_back(read_shape(shape));
    } catch (const Error& error) {
      fail(error.code(), "shape {}: {}", index, error.what());
    }
  }
  return all;
}

}  // namespace

belay_error* belay_population_create(belay_stream stream, const belay_network_shape* shapes, uint64_t count,
                                     belay_population* population) {
  return making("population_create", stream, population, "population",
                [&](Operation& on) { return Population(on.stream(), read_shapes(shapes, count)); });
}

belay_error* belay_population_gather(belay_stream stream, const belay_network* networks, uint64_t count,
                                     belay_population* population) {
  return making("population_gather", stream, population, "population", [&](Operation& on) {
    networks::require_population_size(count);
    std::vector<networks::Network> all;
    for (const belay_network network : required(networks, count, "networks")) {
      all.push_back(*on.resolve(network, format_text("network {}", all.size())));
    }
    return networks::gather(on.work(), all);
  });
}

belay_error* belay_population_breed(belay_stream stream, belay_population parents, const belay_offspring* offspring,
                                    uint64_t count, uint64_t seed, belay_population* children) {
  return making("population_breed", stream, children, "children", [&](Operation& on) {
    return networks::breed(on.work(), *on.resolve(parents, kPopulationRole), required(offspring, count, "offspring"),
                           seed);
  });
}

belay_error* belay_population_share(belay_population population, belay_population* shared) {
  return share("population_share", population, kPopulationRole, shared);
}

belay_error* belay_population_destroy(belay_population population) {
  return destroy("population_destroy", population, kPopulationRole);
}

belay_error* belay_population_get_info(belay_population population, belay_population_info* info) {
  return guarded("population_get_info", [&] {
    const Resolved own(population, kPopulationRole);
    const auto [inputs, outputs, weights] = own->widths();
    write_result(info, {sizeof *info, own->size(), inputs, outputs, weights}, "info");
  });
}

belay_error* belay_population_get_shape(belay_population population, uint64_t index, belay_network_shape* shape) {
  return guarded("population_get_shape",
                 [&] { write_shape(shape, Resolved(population, kPopulationRole)->network(index).shape()); });
}

belay_error* belay_population_share_member(belay_population population, uint64_t index, belay_network* network) {
  return guarded("population_share_member", [&] {
    belay_network& result = required(network, "network");
    const Resolved own(population, kPopulationRole);
    result = own.publish<belay_network>(std::make_shared<networks::Network>(own->network(index)));
  });
}

belay_error* belay_population_fill_uniform(belay_stream stream, belay_population target, double low, double high,
                                           uint64_t seed) {
  return submitting("population_fill_uniform", stream, [&](Operation& on) {
    networks::fill_uniform(on.work(), *on.resolve(target, kPopulationRole), low, high, seed);
  });
}

belay_error* belay_population_copy_weights(belay_stream stream, belay_population population, belay_matrix* weights) {
  return making("population_copy_weights", stream, weights, "weights", [&](Operation& on) {
    return networks::get_weights(on.work(), *on.resolve(population, kPopulationRole));
  });
}

belay_error* belay_population_set_weights(belay_stream stream, belay_population target, belay_view weights) {
  return submitting("population_set_weights", stream, [&](Operation& on) {
    const auto own = on.resolve(target, kPopulationRole);
    networks::set_weights(on.work(), *own, on.view(weights, "the weight matrix"));
  });
}

belay_error* belay_population_reset(belay_stream stream, belay_population population) {
  return submitting("population_reset", stream,
                    [&](Operation& on) { networks::reset(on.work(), *on.resolve(population, kPopulationRole)); });
}

belay_error* belay_population_step(belay_stream stream, belay_population population, belay_view inputs,
                                   belay_matrix* outputs) {
  return making("population_step", stream, outputs, "outputs", [&](Operation& on) {
    const auto own = on.resolve(population, kPopulationRole);
    return networks::step(on.work(), *own, on.view(inputs, kInputsRole));
  });
}

belay_error* belay_population_step_into(belay_stream stream, belay_view target, belay_population population,
                                        belay_view inputs) {
  return submitting("population_step_into", stream, [&](Operation& on) {
    const View outputs = on.view(target, "the target matrix");
    const auto own = on.resolve(population, kPopulationRole);
    networks::step_into(on.work(), outputs, *own, on.view(inputs, kInputsRole));
  });
}

belay_error* belay_population_run(belay_stream stream, belay_population population, belay_view inputs,
                                  belay_matrix* outputs) {
  return making("population_run", stream, outputs, "outputs", [&](Operation& on) {
    const auto own = on.resolve(population, kPopulationRole);
    return networks::run(on.work(), *own, on.view(inputs, kInputsRole));
  });
}

belay_error* belay_population_errors(belay_stream stream, belay_population population, belay_view inputs,
                                     belay_view targets, const belay_sequence_options* options, belay_matrix* errors) {
  return making("population_errors", stream, errors, "errors", [&](Operation& on) {
    const auto given = read_optional<belay_sequence_options>(options, BELAY_SEQUENCE_OPTIONS_INIT, "options");
    const auto own = on.resolve(population, kPopulationRole);
    const View sequence = on.view(inputs, kInputsRole);
    return networks::errors(on.work(), *own, sequence, on.view(targets, "the target matrix"), given.warm_up);
  });
}
