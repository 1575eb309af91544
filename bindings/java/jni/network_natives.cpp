// The natives for gated networks, their populations, and perceptrons.
#include <bit>
#include <span>
#include <string>
#include <vector>

#include "belay.h"
#include "binding.h"
#include "natives.h"

namespace belay::jni {
namespace {

using Words = std::span<const jlong>;

// The layouts are those of the pack methods of NetworkShape, Mutation and Offspring.
constexpr size_t kWordsPerShape = 4;
constexpr size_t kWordsPerOffspring = 7;

belay_network_shape unpack_shape(std::span<const jint> words) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.cell = words[0];
  shape.neurons = static_cast<uint64_t>(words[1]);
  shape.inputs = static_cast<uint64_t>(words[2]);
  shape.outputs = static_cast<uint64_t>(words[3]);
  return shape;
}

belay_mutation unpack_mutation(Words words) {
  return {.kind = static_cast<belay_mutation_kind>(words[0]),
          .index = static_cast<uint64_t>(words[1]),
          .low = std::bit_cast<double>(words[2]),
          .high = std::bit_cast<double>(words[3]),
          .rate = std::bit_cast<double>(words[4]),
          .deviation = std::bit_cast<double>(words[5])};
}

belay_offspring unpack_offspring(Words words) {
  return {static_cast<uint64_t>(words[0]), unpack_mutation(words.subspan(1))};
}

template <size_t WordsEach, class Word, class Unpack>
auto unpack_each(std::span<const Word> words, Unpack unpack) {
  std::vector<decltype(unpack(words))> all;
  all.reserve(words.size() / WordsEach);
  for (size_t first = 0; first < words.size(); first += WordsEach) {
    all.push_back(unpack(words.subspan(first, WordsEach)));
  }
  return all;
}

}  // namespace

// Mlp gives each member of each layer a word.
template <>
class Parameter<const belay_mlp*> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject mlp) {
    static auto* const inputs = find_field(env, kClass, "inputs", "I");
    static auto* const coarse = find_field(env, kClass, "coarse", "Z");
    static auto* const words_field = find_field(env, kClass, "words", "[J");
    const Parameter<Words> words(env, static_cast<jlongArray>(env->GetObjectField(mlp, words_field)));
    layers_ = unpack_each<kWordsPerLayer>(words.get(), [](Words layer) {
      return belay_layer{static_cast<uint64_t>(layer[0]), static_cast<belay_activation>(layer[1]),
                         static_cast<uint32_t>(layer[2]), std::bit_cast<double>(layer[3])};
    });
    mlp_.inputs = static_cast<uint64_t>(env->GetIntField(mlp, inputs));
    mlp_.precision = env->GetBooleanField(mlp, coarse) != JNI_FALSE ? BELAY_PRECISION_COARSE : BELAY_PRECISION_FINE;
  }

  const belay_mlp* get() {
    mlp_.layers = layers_.data();
    mlp_.layer_count = layers_.size();
    return &mlp_;
  }

 private:
  static constexpr const char* kClass = "Mlp";
  static constexpr size_t kWordsPerLayer = 4;
  std::vector<belay_layer> layers_;
  belay_mlp mlp_ = BELAY_MLP_INIT;
};

template <>
class Parameter<belay_mutation> {
 public:
  using Java = Parameter<Words>::Java;
  static std::string descriptor() { return Parameter<Words>::descriptor(); }

  Parameter(JNIEnv* env, Java array) : mutation_(unpack_mutation(Parameter<Words>(env, array).get())) {}
  [[nodiscard]] belay_mutation get() const { return mutation_; }

 private:
  belay_mutation mutation_;
};

template <>
struct Result<belay_network_shape> : SizesResult {
  static belay_network_shape initial() { return BELAY_NETWORK_SHAPE_INIT; }
  static Java convert(JNIEnv* env, const belay_network_shape& shape) {
    return pack(env, {static_cast<uint64_t>(shape.cell), shape.neurons, shape.inputs, shape.outputs});
  }
};

template <>
struct Result<belay_population_info> : SizesResult {
  static belay_population_info initial() { return BELAY_POPULATION_INFO_INIT; }
  static Java convert(JNIEnv* env, const belay_population_info& info) {
    return pack(env, {info.networks, info.inputs, info.outputs, info.weights});
  }
};

namespace {

belay_error* network_weight_count(std::span<const jint> words, uint64_t* count) {
  const belay_network_shape shape = unpack_shape(words);
  return belay_network_shape_get_weight_count(&shape, count);
}

belay_error* network_create(belay_stream stream, std::span<const jint> words, std::span<const jint> ids,
                            const std::vector<belay_source>& sources, belay_network* network) {
  const belay_network_shape shape = unpack_shape(words);
  std::vector<belay_part_source> parts(ids.size());
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] = {ids[index], sources[index]};
  }
  return belay_network_create(stream, &shape, parts.data(), parts.size(), network);
}

belay_error* population_create(belay_stream stream, std::span<const jint> words, belay_population* population) {
  const std::vector shapes = unpack_each<kWordsPerShape>(words, unpack_shape);
  return belay_population_create(stream, shapes.data(), shapes.size(), population);
}

belay_error* population_gather(belay_stream stream, const std::vector<belay_network>& networks,
                               belay_population* population) {
  return belay_population_gather(stream, networks.data(), networks.size(), population);
}

belay_error* population_errors(belay_stream stream, belay_population population, belay_view inputs, belay_view targets,
                               uint64_t warm_up, belay_matrix* errors) {
  belay_sequence_options options = BELAY_SEQUENCE_OPTIONS_INIT;
  options.warm_up = warm_up;
  return belay_population_errors(stream, population, inputs, targets, &options, errors);
}

belay_error* population_breed(belay_stream stream, belay_population parents, Words words, uint64_t seed,
                              belay_population* children) {
  const std::vector offspring = unpack_each<kWordsPerOffspring>(words, unpack_offspring);
  return belay_population_breed(stream, parents, offspring.data(), offspring.size(), seed, children);
}

}  // namespace

std::vector<Binding> network_natives() {
  return {
      bind<network_weight_count>("networkWeightCount"),
      bind<network_create>("networkCreate"),
      bind<belay_network_share>("networkShare"),
      bind<destroy<belay_network_destroy>>("networkDestroy"),
      bind<belay_network_get_shape>("networkShape"),
      bind<belay_network_get_part_length>("networkPartSize"),
      bind<belay_network_write>("networkWrite"),
      bind<belay_network_read>("networkRead"),
      bind<belay_network_reset>("networkReset"),
      bind<belay_network_step_into>("networkStepInto"),
      bind<belay_network_run>("networkRun"),
      bind<belay_network_mutate>("networkMutate"),
      bind<belay_network_save>("networkSave"),
      bind<belay_network_load>("networkLoad"),

      bind<population_create>("populationCreate"),
      bind<population_gather>("populationGather"),
      bind<belay_population_share>("populationShare"),
      bind<destroy<belay_population_destroy>>("populationDestroy"),
      bind<belay_population_get_info>("populationInfo"),
      bind<belay_population_get_shape>("populationShape"),
      bind<belay_population_share_member>("populationNetwork"),
      bind<belay_population_fill_uniform>("populationFillUniform"),
      bind<belay_population_copy_weights>("populationWeights"),
      bind<belay_population_set_weights>("populationSetWeights"),
      bind<belay_population_reset>("populationReset"),
      bind<belay_population_step>("populationStep"),
      bind<belay_population_step_into>("populationStepInto"),
      bind<belay_population_run>("populationRun"),
      bind<population_errors>("populationErrors"),
      bind<population_breed>("populationBreed"),
      bind<belay_population_save>("populationSave"),
      bind<belay_population_load>("populationLoad"),

      bind<belay_mlp_get_weight_count>("mlpWeightCount"),
      bind<belay_mlp_errors>("mlpErrors"),
      bind<belay_mlp_predict>("mlpPredict"),
  };
}

}  // namespace belay::jni
