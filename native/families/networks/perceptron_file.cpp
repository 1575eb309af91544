// The file has each layer as an nn.Linear has it, with its biases in a tensor of their own. In a vector of weights,
// each neuron's bias follows its weights.
#include "families/networks/perceptron_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <string_view>

#include "base/error.h"
#include "core/transfer.h"
#include "families/files/safetensors/floats.h"
#include "families/matrices/transfer.h"
#include "families/networks/file_format.h"

namespace belay::networks {
namespace {

using kernels::DenseLayer;
using safetensors::excerpt;

constexpr std::string_view kActivationsKey = "activations";
constexpr std::string_view kPrecisionKey = "precision";
constexpr char kLayerSeparator = ',';
constexpr char kSlopeSeparator = ':';

// In the order of belay_activation from 1, and of belay_precision from 0.
constexpr auto kActivationNames =
    std::to_array<std::string_view>({"linear", "relu", "sigmoid", "tanh", "bipolar_sigmoid"});
constexpr auto kPrecisionNames = std::to_array<std::string_view>({"fine", "coarse"});

std::string tensor_name(size_t layer, std::string_view part) { return format_text("layers.{}.{}", layer, part); }

safetensors::Metadata metadata_of(const Perceptron& perceptron) {
  std::string activations;
  for (const belay_layer& layer : perceptron.described_layers()) {
    activations += kActivationNames.at(static_cast<size_t>(layer.activation) - 1);
    activations += layer.slope == 0 ? "" : format_text("{}{}", kSlopeSeparator, layer.slope);
    activations += kLayerSeparator;
  }
  activations.pop_back();
  safetensors::Metadata metadata = file_format::metadata_for(file_format::Kind::kPerceptron);
  metadata.emplace(kActivationsKey, std::move(activations));
  metadata.emplace(kPrecisionKey, kPrecisionNames.at(static_cast<size_t>(perceptron.precision())));
  return metadata;
}

class PerceptronReader {
 public:
  explicit PerceptronReader(const std::string& path)
      : file_(path), header_(file_format::read_own_header(file_, file_format::Kind::kPerceptron)) {
    precision_ = position_in(kPrecisionNames, metadata(kPrecisionKey), "a precision");
    const std::string_view activations = metadata(kActivationsKey);
    for (size_t start = 0; start <= activations.size();) {
      const size_t end = std::min(activations.find(kLayerSeparator, start), activations.size());
      take_layer(activations.substr(start, end - start));
      start = end + 1;
    }
    if (!header_.tensors.empty()) {
      safetensors::refuse(file_, "inconsistent",
                          format_text("{} is not a part of any layer that its metadata declares",
                                      excerpt(header_.tensors.begin()->first)));
    }
  }

  LoadedPerceptron load(Stream& stream) && {
    Perceptron perceptron = validated();
    std::vector<float> vector(perceptron.weight_count());
    for (size_t index = 0; const DenseLayer& layer : perceptron.layers()) {
      const Stored& stored = stored_[index++];
      spread(stored.weights, layer.inputs, layer, &vector[layer.weight(0, 0)]);
      if (stored.biases) {
        spread(*stored.biases, 1, layer, &vector[layer.bias(0)]);
      }
    }
    View weights = View::allocate(stream, ElementType(BELAY_F32), 1, vector.size(), purposes::kMatrix);
    upload(stream, weights.allocation(), weights.byte_range(), vector.data());
    return {std::move(perceptron), std::move(weights)};
  }

 private:
  struct Stored {
    safetensors::StoredFloats weights;
    std::optional<safetensors::StoredFloats> biases;
  };

  [[nodiscard]] std::string_view metadata(std::string_view key) const {
    return file_format::required_metadata(file_, header_, key);
  }

  [[nodiscard]] int32_t position_in(std::span<const std::string_view> names, std::string_view name,
                                    std::string_view noun) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      safetensors::refuse(file_, "unsupported", format_text("{} is not {} that Belay supports", excerpt(name), noun));
    }
    return static_cast<int32_t>(found - names.begin());
  }

  [[nodiscard]] double slope_in(std::string_view text) const {
    double slope = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), slope);
    if (error != std::errc() || end != text.data() + text.size()) {
      safetensors::refuse(file_, "damaged", format_text("{} is not a slope", excerpt(text)));
    }
    return slope;
  }

  // Removes the next layer's tensors from the header.
  void take_layer(std::string_view activation) {
    const std::string name = tensor_name(layers_.size(), "weight");
    const auto weights = header_.tensors.find(name);
    if (weights == header_.tensors.end() || weights->second.shape.size() != 2) {
      safetensors::refuse(file_, "inconsistent", format_text("it declares a layer that has no matrix \"{}\"", name));
    }
    const uint64_t neurons = weights->second.shape.front();
    if (layers_.empty()) {
      inputs_ = weights->second.shape.back();
    }
    Stored stored{take(weights, {neurons, layers_.empty() ? inputs_ : layers_.back().neurons}), {}};
    if (const auto biases = header_.tensors.find(tensor_name(layers_.size(), "bias"));
        biases != header_.tensors.end()) {
      stored.biases = take(biases, {neurons});
    }
    const size_t split = activation.find(kSlopeSeparator);
    layers_.push_back({neurons, 1 + position_in(kActivationNames, activation.substr(0, split), "an activation"),
                       stored.biases ? uint32_t{BELAY_LAYER_BIASED} : 0,
                       split == std::string_view::npos ? 0 : slope_in(activation.substr(split + 1))});
    stored_.push_back(stored);
  }

  safetensors::StoredFloats take(safetensors::Tensors::iterator tensor, const safetensors::Dimensions& shape) {
    if (tensor->second.shape != shape) {
      safetensors::refuse(
          file_, "inconsistent",
          format_text("{} has the shape {}, but the other tensors need {}", excerpt(tensor->first),
                      excerpt(safetensors::to_json(tensor->second.shape)), safetensors::to_json(shape)));
    }
    const safetensors::StoredFloats place = safetensors::locate_floats(file_, header_, *tensor);
    header_.tensors.erase(tensor);
    return place;
  }

  [[nodiscard]] Perceptron validated() const {
    try {
      return {inputs_, layers_, precision_};
    } catch (const Error& error) {
      safetensors::refuse(file_, "unsupported", error.what());
    }
  }

  // Reads `width` floats for each neuron, to where that neuron's lie from `first` on.
  void spread(safetensors::StoredFloats source, uint64_t width, const DenseLayer& layer, float* first) const {
    std::vector<float> rows(layer.neurons * width);
    safetensors::read_floats(file_, source, rows);
    for (uint64_t neuron = 0; neuron < layer.neurons; ++neuron) {
      std::copy_n(&rows[neuron * width], width, first + neuron * layer.weights_per_neuron());
    }
  }

  const system::InputFile file_;
  safetensors::Header header_;
  uint64_t inputs_ = 0;
  std::vector<belay_layer> layers_;
  belay_precision precision_ = BELAY_PRECISION_FINE;
  std::vector<Stored> stored_;
};

}  // namespace

void save_perceptron(const Perceptron& perceptron, const View& weights, const std::string& path) {
  const View row = perceptron.one_vector(weights);
  std::vector<float> vector(row.count());
  matrices::read(row, Sink({BELAY_F32, BELAY_ROW_MAJOR, vector.size(), 0, vector.data(), nullptr, nullptr, 0}));

  safetensors::Writer writer(path, metadata_of(perceptron));
  std::vector<float> data;
  data.reserve(vector.size());
  const auto add_tensor = [&](const std::string& name, const DenseLayer& layer, uint64_t first, uint64_t width,
                              safetensors::Dimensions shape) {
    writer.declare(name, "F32", std::move(shape), layer.neurons * width * sizeof(float));
    for (uint64_t neuron = 0; neuron < layer.neurons; ++neuron) {
      std::copy_n(&vector[layer.weight(neuron, first)], width, std::back_inserter(data));
    }
  };
  for (size_t index = 0; const DenseLayer& layer : perceptron.layers()) {
    add_tensor(tensor_name(index, "weight"), layer, 0, layer.inputs, {layer.neurons, layer.inputs});
    if (layer.is_biased) {
      add_tensor(tensor_name(index, "bias"), layer, layer.inputs, 1, {layer.neurons});
    }
    ++index;
  }
  writer.append(std::as_bytes(std::span(data)));
  writer.commit();
}

LoadedPerceptron load_perceptron(Stream& stream, const std::string& path) {
  return PerceptronReader(path).load(stream);
}

}  // namespace belay::networks
