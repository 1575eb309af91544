#include "networks/network.h"

#include "capi/handles.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kRole = "the network";

}  // namespace

belay_error* belay_network_create(belay_stream stream, const belay_network_shape* shape, const belay_part_source* parts,
                                  uint64_t part_count, belay_network* network) {
  return guarded("network_create", [&] {
    belay_network& result = required(network, "network");
    const auto given = read_required<belay_network_shape>(shape, BELAY_NETWORK_SHAPE_INIT, "shape");
    const networks::Shape checked(given.cell, given.neurons, given.inputs, given.outputs);
    const OnStream on(stream);
    result = on.publish<belay_network>(
        std::make_shared<networks::Network>(on.stream(), checked, required(parts, part_count, "parts")));
  });
}

belay_error* belay_network_share(belay_network network, belay_network* shared) {
  return share("network_share", network, kRole, shared);
}

belay_error* belay_network_destroy(belay_network network) { return destroy("network_destroy", network, kRole); }

belay_error* belay_network_get_shape(belay_network network, belay_network_shape* shape) {
  return guarded("network_get_shape", [&] {
    const networks::Shape own = Resolved(network, kRole)->shape();
    belay_network_shape result = BELAY_NETWORK_SHAPE_INIT;
    result.neurons = own.layout().neurons;
    result.inputs = own.layout().inputs;
    result.outputs = own.layout().outputs;
    result.cell = own.cell();
    write_result(shape, result, "shape");
  });
}

belay_error* belay_network_get_part_size(belay_network network, belay_network_part part, uint64_t* count) {
  return guarded("network_get_part_size",
                 [&] { required(count, "count") = Resolved(network, kRole)->shape().part(part).count(); });
}

belay_error* belay_network_write(belay_stream stream, belay_network network, belay_network_part part,
                                 belay_source source) {
  return guarded("network_write", [&] {
    const OnStream on(stream);
    on.resolve(network, kRole)->write(on.stream(), part, Source(source));
  });
}

belay_error* belay_network_read(belay_network network, belay_network_part part, belay_sink sink) {
  return guarded("network_read", [&] { Resolved(network, kRole)->read(part, Sink(sink)); });
}

belay_error* belay_network_step(belay_stream stream, belay_network network, belay_source input, belay_sink output) {
  return guarded("network_step", [&] {
    const OnStream on(stream);
    on.resolve(network, kRole)->step(on.stream(), Source(input), Sink(output));
  });
}
