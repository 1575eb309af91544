#include "families/networks/network.h"

#include "capi/handles.h"
#include "capi/network_shape.h"
#include "capi/operation.h"
#include "families/networks/breeding.h"
#include "families/networks/running.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kNetworkRole = "the network";

}  // namespace

belay_error* belay_network_shape_get_weight_count(const belay_network_shape* shape, uint64_t* count) {
  return guarded("network_shape_get_weight_count",
                 [&] { required(count, "count") = read_shape(shape).layout().weight_count(); });
}

belay_error* belay_network_create(belay_stream stream, const belay_network_shape* shape, const belay_part_source* parts,
                                  uint64_t part_count, belay_network* network) {
  return guarded("network_create", [&] {
    belay_network& result = required(network, "network");
    const networks::Shape checked = read_shape(shape);
    const OnStream on(stream);
    result = on.publish<belay_network>(
        std::make_shared<networks::Network>(on.stream(), checked, required(parts, part_count, "parts")));
  });
}

belay_error* belay_network_share(belay_network network, belay_network* shared) {
  return share("network_share", network, kNetworkRole, shared);
}

belay_error* belay_network_destroy(belay_network network) { return destroy("network_destroy", network, kNetworkRole); }

belay_error* belay_network_get_shape(belay_network network, belay_network_shape* shape) {
  return guarded("network_get_shape", [&] { write_shape(shape, Resolved(network, kNetworkRole)->shape()); });
}

belay_error* belay_network_get_part_length(belay_network network, belay_network_part part, uint64_t* count) {
  return guarded("network_get_part_length",
                 [&] { required(count, "count") = Resolved(network, kNetworkRole)->shape().part(part).count(); });
}

belay_error* belay_network_write(belay_stream stream, belay_network network, belay_network_part part,
                                 belay_source source) {
  return guarded("network_write", [&] {
    const OnStream on(stream);
    on.resolve(network, kNetworkRole)->write(on.stream(), part, Source(source));
  });
}

belay_error* belay_network_read(belay_network network, belay_network_part part, belay_sink sink) {
  return guarded("network_read", [&] { Resolved(network, kNetworkRole)->read(part, Sink(sink)); });
}

belay_error* belay_network_step_into(belay_stream stream, belay_sink output, belay_network network,
                                     belay_source input) {
  return guarded("network_step_into", [&] {
    const OnStream on(stream);
    on.resolve(network, kNetworkRole)->step(on.stream(), Source(input), Sink(output));
  });
}

belay_error* belay_network_reset(belay_stream stream, belay_network network) {
  return submitting("network_reset", stream,
                    [&](Operation& on) { on.resolve(network, kNetworkRole)->reset(on.work()); });
}

belay_error* belay_network_run(belay_stream stream, belay_network network, belay_view inputs, belay_matrix* outputs) {
  return making("network_run", stream, outputs, "outputs", [&](Operation& on) {
    const networks::Population alone(on.stream(), *on.resolve(network, kNetworkRole));
    return networks::run(on.work(), alone, on.view(inputs, "the input matrix"));
  });
}

belay_error* belay_network_mutate(belay_stream stream, belay_network parent, belay_mutation mutation, uint64_t seed,
                                  belay_network* child) {
  return making("network_mutate", stream, child, "child", [&](Operation& on) {
    return networks::mutate(on.work(), *on.resolve(parent, kNetworkRole), mutation, seed);
  });
}
