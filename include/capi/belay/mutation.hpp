// Mutations: how a gated network's child differs from its parent.
#ifndef BELAY_MUTATION_HPP
#define BELAY_MUTATION_HPP

#include <cstdint>

#include "belay/mutation.h"

namespace belay::inline v1 {

class [[nodiscard]] Mutation {
 public:
  explicit Mutation(const belay_mutation& mutation) : mutation_(mutation) {}

  static Mutation none() { return at(BELAY_MUTATION_NONE, 0); }
  static Mutation add_noise(double rate, double deviation) {
    return Mutation({BELAY_MUTATION_ADD_NOISE, 0, 0, 0, rate, deviation});
  }
  static Mutation nudge_weight(uint64_t index, double low, double high) {
    return at(BELAY_MUTATION_NUDGE_WEIGHT, index, low, high);
  }
  static Mutation insert_neuron(uint64_t index, double low, double high) {
    return at(BELAY_MUTATION_INSERT_NEURON, index, low, high);
  }
  static Mutation insert_input(uint64_t index, double low, double high) {
    return at(BELAY_MUTATION_INSERT_INPUT, index, low, high);
  }
  static Mutation insert_output(uint64_t index, double low, double high) {
    return at(BELAY_MUTATION_INSERT_OUTPUT, index, low, high);
  }
  static Mutation remove_neuron(uint64_t index) { return at(BELAY_MUTATION_REMOVE_NEURON, index); }
  static Mutation remove_input(uint64_t index) { return at(BELAY_MUTATION_REMOVE_INPUT, index); }
  static Mutation remove_output(uint64_t index) { return at(BELAY_MUTATION_REMOVE_OUTPUT, index); }

  const belay_mutation& raw() const { return mutation_; }

 private:
  static Mutation at(belay_mutation_kind kind, uint64_t index, double low = 0, double high = 0) {
    return Mutation({kind, index, low, high, 0, 0});
  }

  belay_mutation mutation_;
};

}  // namespace belay::inline v1

#endif
