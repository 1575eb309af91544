// Populations: gated networks of any cells and sizes, run and bred together on the device.
#ifndef BELAY_POPULATION_HPP
#define BELAY_POPULATION_HPP

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "belay/matrix.hpp"
#include "belay/mutation.hpp"
#include "belay/network.hpp"
#include "belay/population.h"

namespace belay::inline v1 {

class Population : public Owner<belay_population, belay_population_destroy> {
 public:
  using Owner::Owner;

  Population share() const { return detail::make<Population>(belay_population_share, raw()); }

  uint64_t size() const { return info().networks; }

  // The most that any network has.
  uint64_t inputs() const { return info().inputs; }
  uint64_t outputs() const { return info().outputs; }
  uint64_t weight_count() const { return info().weights; }

  NetworkShape shape(uint64_t index) const {
    belay_network_shape result = BELAY_NETWORK_SHAPE_INIT;
    check(belay_population_get_shape(raw(), index, &result));
    return NetworkShape::of(result);
  }

  // One network that shares the population's memory, so a change through either is visible through both.
  Network member(uint64_t index) const { return detail::make<Network>(belay_population_share_member, raw(), index); }

  void save(const std::filesystem::path& path) const {
    check(belay_population_save(raw(), detail::path_text(path).c_str()));
  }

 private:
  belay_population_info info() const {
    belay_population_info result = BELAY_POPULATION_INFO_INIT;
    check(belay_population_get_info(raw(), &result));
    return result;
  }
};

struct Offspring {
  uint64_t parent = 0;  // an index
  Mutation mutation = Mutation::none();

  belay_offspring raw() const { return {parent, mutation.raw()}; }
};

// Weights and state start as zeros.
inline Population population(const Stream& stream, List<NetworkShape> shapes) {
  return detail::make<Population>(belay_population_create, stream.raw(), detail::each_raw(shapes).data(),
                                  shapes.size());
}

// Copies of the networks.
inline Population population_of(const Stream& stream, std::span<const Network> networks) {
  return detail::make<Population>(belay_population_gather, stream.raw(), detail::each_raw(networks).data(),
                                  networks.size());
}

inline Population load_population(const Stream& stream, const std::filesystem::path& path) {
  return detail::make<Population>(belay_population_load, stream.raw(), detail::path_text(path).c_str());
}

inline Population breed(const Stream& stream, const Population& parents, List<Offspring> offspring, uint64_t seed) {
  return detail::make<Population>(belay_population_breed, stream.raw(), parents.raw(),
                                  detail::each_raw(offspring).data(), offspring.size(), seed);
}

inline void fill_uniform(const Stream& stream, const Population& target, double low, double high, uint64_t seed) {
  check(belay_population_fill_uniform(stream.raw(), target.raw(), low, high, seed));
}

// A row for each network.
inline Matrix weights(const Stream& stream, const Population& population) {
  return detail::make<Matrix>(belay_population_copy_weights, stream.raw(), population.raw());
}

inline void set_weights(const Stream& stream, const Population& target, MatrixView weights) {
  check(belay_population_set_weights(stream.raw(), target.raw(), weights.raw()));
}

inline void reset(const Stream& stream, const Population& population) {
  check(belay_population_reset(stream.raw(), population.raw()));
}

// `inputs` has one row for all, or a row for each network.
inline Matrix step(const Stream& stream, const Population& population, MatrixView inputs) {
  return detail::make<Matrix>(belay_population_step, stream.raw(), population.raw(), inputs.raw());
}

inline void step_into(const Stream& stream, MatrixView target, const Population& population, MatrixView inputs) {
  check(belay_population_step_into(stream.raw(), target.raw(), population.raw(), inputs.raw()));
}

// A step for each of the T rows of `inputs`. Row n T + t of the result is network n's output at step t.
inline Matrix run(const Stream& stream, const Population& population, MatrixView inputs) {
  return detail::make<Matrix>(belay_population_run, stream.raw(), population.raw(), inputs.raw());
}

// The same run, giving each network's sum of squared differences over the steps after the first `warm_up`.
inline Matrix errors(const Stream& stream, const Population& population, MatrixView inputs, MatrixView targets,
                     uint64_t warm_up = 0) {
  belay_sequence_options options = BELAY_SEQUENCE_OPTIONS_INIT;
  options.warm_up = warm_up;
  return detail::make<Matrix>(belay_population_errors, stream.raw(), population.raw(), inputs.raw(), targets.raw(),
                              &options);
}

}  // namespace belay::inline v1

#endif
