#include "families/networks/stored_network.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace belay::networks {
namespace {

using safetensors::Dimensions;
using safetensors::excerpt;
using safetensors::NamedTensor;
using safetensors::to_json;

enum class Module : uint8_t { kRecurrent, kReadout, kState };

struct PartNames {
  belay_network_part id;
  Module module;
  std::string_view saved;
  std::array<std::string_view, 7> other_own_names;
};

// An LSTM or a GRU is saved as a PyTorch module whose `rnn` is an nn.LSTM or nn.GRU, and `readout` an nn.Linear. The
// names without a layer are nn.LSTMCell's and nn.GRUCell's. PyTorch has none for a state, so those are the usual ones.
constexpr auto kStoredNames = std::to_array<PartNames>({
    {BELAY_PART_HIDDEN_STATE, Module::kState, "state.hidden", {"hidden_state", "h", "h0", "h_0", "hn", "h_n", "hx"}},
    {BELAY_PART_CELL_STATE, Module::kState, "state.cell", {"cell_state", "c", "c0", "c_0", "cn", "c_n", "cx"}},
    {BELAY_PART_READOUT, Module::kReadout, "readout.weight", {}},
    {BELAY_PART_READOUT_BIAS, Module::kReadout, "readout.bias", {}},
    {BELAY_PART_W_OUT, Module::kRecurrent, "rnn.w_out", {}},
    {BELAY_PART_U_OUT, Module::kRecurrent, "rnn.u_out", {}},
    {BELAY_PART_W_IN, Module::kRecurrent, "rnn.w_in", {}},
    {BELAY_PART_U_IN, Module::kRecurrent, "rnn.u_in", {}},
    {BELAY_PART_W_CHANGE, Module::kRecurrent, "rnn.w_change", {}},
    {BELAY_PART_U_CHANGE, Module::kRecurrent, "rnn.u_change", {}},
    {BELAY_PART_WEIGHT_IH, Module::kRecurrent, "rnn.weight_ih_l0", {"weight_ih"}},
    {BELAY_PART_WEIGHT_HH, Module::kRecurrent, "rnn.weight_hh_l0", {"weight_hh"}},
    {BELAY_PART_BIAS_IH, Module::kRecurrent, "rnn.bias_ih_l0", {"bias_ih"}},
    {BELAY_PART_BIAS_HH, Module::kRecurrent, "rnn.bias_hh_l0", {"bias_hh"}},
});

// The own names that show an option of nn.LSTM or nn.GRU which Belay lacks.
constexpr auto kUnsupportedOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"weight_ih_l1", "more than one recurrent layer (num_layers)"},
    {"weight_ih_l0_reverse", "a bidirectional layer"},
    {"weight_hr_l0", "an LSTM with a projection (proj_size)"},
});

constexpr std::string_view kSupported = "Belay loads one LSTM or GRU layer followed by one Linear";

std::string_view own_name(std::string_view name) { return name.substr(name.rfind('.') + 1); }
std::string_view module_path(std::string_view name) { return name.substr(0, name.rfind('.') + 1); }

const PartNames& names_of(belay_network_part part) { return *std::ranges::find(kStoredNames, part, &PartNames::id); }

// Null if it is no part.
const PartNames* part_named(std::string_view name) {
  const std::string_view own = own_name(name);
  const auto* const found = std::ranges::find_if(kStoredNames, [&](const PartNames& names) {
    return own == own_name(names.saved) || std::ranges::count(names.other_own_names, own) > 0;
  });
  return found == kStoredNames.end() || own.empty() ? nullptr : found;
}

class Recognizer {
 public:
  Recognizer(const system::InputFile& file, const safetensors::Header& header) : file_(file), header_(header) {}

  StoredNetwork recognize(std::span<const NamedTensor* const> tensors, std::optional<belay_cell> declared_cell) && {
    require_one_plain_layer(tensors);
    for (const NamedTensor* tensor : tensors) {
      assign(*tensor);
    }
    StoredNetwork network{infer_shape(declared_cell), {}};
    for (const Part& part : network.shape.parts()) {
      network.parts.push_back(take(part));
    }
    if (!parts_.empty()) {
      inconsistent("{} is not a part of {}", excerpt(parts_.begin()->second->first), cell_name(network.shape.cell()));
    }
    return network;
  }

 private:
  template <class... Arguments>
  [[noreturn]] void unsupported(fmt::format_string<Arguments...> pattern, const Arguments&... arguments) const {
    safetensors::refuse(file_, "unsupported",
                        format_text("{}; {}", format_erased(pattern, fmt::make_format_args(arguments...)), kSupported));
  }

  template <class... Arguments>
  [[noreturn]] void inconsistent(fmt::format_string<Arguments...> pattern, const Arguments&... arguments) const {
    safetensors::refuse(file_, "inconsistent", format_erased(pattern, fmt::make_format_args(arguments...)));
  }

  // These come first, since they explain whatever else is wrong.
  void require_one_plain_layer(std::span<const NamedTensor* const> tensors) const {
    bool has_recurrent_layer = false;
    for (const NamedTensor* tensor : tensors) {
      for (const auto& [sign, option] : kUnsupportedOptions) {
        if (own_name(tensor->first) == sign) {
          unsupported("{} shows that it has {}", excerpt(tensor->first), option);
        }
      }
      const PartNames* const part = part_named(tensor->first);
      has_recurrent_layer |= part != nullptr && part->module == Module::kRecurrent;
    }
    if (!has_recurrent_layer) {
      unsupported("it has no recurrent layer: no tensor's name ends in \"weight_ih_l0\" or \"weight_ih\"");
    }
  }

  void assign(const NamedTensor& tensor) {
    const std::string_view name = tensor.first;
    const PartNames* const part = part_named(name);
    if (part == nullptr) {
      unsupported("{} is not a weight, a bias or a state that Belay knows", excerpt(name));
    }
    if (part->module != Module::kState) {
      const std::string_view first = first_names_.try_emplace(part->module, name).first->second;
      if (module_path(first) != module_path(name)) {
        unsupported("{} and {} belong to two {}", excerpt(first), excerpt(name),
                    part->module == Module::kRecurrent ? "recurrent layers" : "layers besides the recurrent one");
      }
    }
    if (const auto [place, is_new] = parts_.try_emplace(part->id, &tensor); !is_new) {
      unsupported("{} and {} give the same part twice", excerpt(place->second->first), excerpt(name));
    }
  }

  [[noreturn]] void refuse_missing(belay_network_part id) const {
    const PartNames& part = names_of(id);
    const auto sibling = first_names_.find(part.module);
    if (sibling == first_names_.end()) {
      unsupported("it has no Linear: no tensor's name ends in \".weight\"");
    }
    inconsistent("it has {}, but lacks that layer's \"{}\"", excerpt(sibling->second), own_name(part.saved));
  }

  [[nodiscard]] const NamedTensor& matrix(belay_network_part id) const {
    const auto found = parts_.find(id);
    if (found == parts_.end()) {
      refuse_missing(id);
    }
    const auto& [name, tensor] = *found->second;
    if (tensor.shape.size() != 2 || std::ranges::min(tensor.shape) == 0) {
      unsupported("{} has the shape {}, and is not a matrix of weights", excerpt(name), to_json(tensor.shape));
    }
    return *found->second;
  }

  [[nodiscard]] uint64_t extent(belay_network_part id, size_t axis) const {
    const auto& [name, tensor] = matrix(id);
    if (tensor.shape[axis] > limits::kNetworkExtent) {
      safetensors::refuse(file_, "unsupported",
                          format_text("{} has the shape {}, and the limit is {} neurons, inputs or outputs",
                                      excerpt(name), to_json(tensor.shape), limits::kNetworkExtent));
    }
    return tensor.shape[axis];
  }

  // The recurrent weights are [gates * N, N].
  [[nodiscard]] belay_cell pytorch_cell() const {
    const auto& [name, tensor] = matrix(BELAY_PART_WEIGHT_HH);
    const uint64_t gates = tensor.shape[0] % tensor.shape[1] == 0 ? tensor.shape[0] / tensor.shape[1] : 0;
    if (gates == kernels::gates_of(kernels::Cell::kLstm)) {
      return BELAY_CELL_LSTM;
    }
    if (gates == kernels::gates_of(kernels::Cell::kGru)) {
      return BELAY_CELL_GRU;
    }
    unsupported("{} has the shape {}, {}", excerpt(name), to_json(tensor.shape),
                gates == 1 ? "as in a plain nn.RNN" : "and neither an LSTM's [4N,N] nor a GRU's [3N,N]");
  }

  [[nodiscard]] Shape infer_shape(std::optional<belay_cell> declared_cell) const {
    const bool is_summed = parts_.contains(BELAY_PART_W_OUT) || parts_.contains(BELAY_PART_U_OUT);
    const belay_cell cell = is_summed ? belay_cell{BELAY_CELL_SUMMED_GATE} : pytorch_cell();
    if (declared_cell && *declared_cell != cell) {
      inconsistent("its metadata declares {}, but its tensors are those of {}", cell_name(*declared_cell),
                   cell_name(cell));
    }
    const uint64_t neurons = extent(is_summed ? BELAY_PART_W_OUT : BELAY_PART_WEIGHT_HH, 1);
    const uint64_t inputs = extent(is_summed ? BELAY_PART_U_OUT : BELAY_PART_WEIGHT_IH, 1);
    if (const auto& [name, readout] = matrix(BELAY_PART_READOUT); readout.shape[1] != neurons) {
      unsupported("{} has the shape {}, so its inputs do not match the recurrent layer's {} neurons", excerpt(name),
                  to_json(readout.shape), neurons);
    }
    return {cell, neurons, inputs, extent(BELAY_PART_READOUT, 0)};
  }

  // PyTorch's state is [N], [1, N], or [layers, batch, N].
  void require_one_state(const NamedTensor& entry, uint64_t neurons) const {
    const auto& [name, tensor] = entry;
    if (tensor.shape.empty() || tensor.shape.back() != neurons) {
      inconsistent("{} has the shape {}, but the network has {} neurons", excerpt(name), to_json(tensor.shape),
                   neurons);
    }
    if (std::any_of(tensor.shape.begin(), tensor.shape.end() - 1, [](uint64_t size) { return size != 1; })) {
      safetensors::refuse(file_, "unsupported",
                          format_text("{} has the shape {}, but a network has one state, and not a batch of them",
                                      excerpt(name), to_json(tensor.shape)));
    }
  }

  std::optional<safetensors::StoredFloats> take(const Part& part) {
    const auto found = parts_.extract(part.id);
    if (found.empty()) {
      if (!part.is_vector) {
        refuse_missing(part.id);
      }
      return std::nullopt;
    }
    const NamedTensor& entry = *found.mapped();
    if (names_of(part.id).module == Module::kState) {
      require_one_state(entry, part.count());
    } else if (const Dimensions expected = saved_dimensions(part); entry.second.shape != expected) {
      inconsistent("{} has the shape {}, and the rest of its network needs {}", excerpt(entry.first),
                   to_json(entry.second.shape), to_json(expected));
    }
    return safetensors::locate_floats(file_, header_, entry);
  }

  const system::InputFile& file_;
  const safetensors::Header& header_;
  std::map<belay_network_part, const NamedTensor*> parts_;  // those not yet taken
  std::map<Module, std::string_view> first_names_;          // of each layer's tensors
};

}  // namespace

StoredNetwork recognize_network(const system::InputFile& file, const safetensors::Header& header,
                                std::span<const NamedTensor* const> tensors, std::optional<belay_cell> declared_cell) {
  return Recognizer(file, header).recognize(tensors, declared_cell);
}

std::string_view saved_name(belay_network_part part) { return names_of(part).saved; }

Dimensions saved_dimensions(const Part& part) {
  if (names_of(part.id).module == Module::kState) {
    return {1, part.count()};  // as PyTorch takes it: a row for each layer
  }
  return part.is_vector ? Dimensions{part.count()} : Dimensions{part.rows, part.columns};
}

}  // namespace belay::networks
