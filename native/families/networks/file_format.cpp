#include "families/networks/file_format.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "families/networks/safetensors.h"

namespace belay::networks::file_format {
namespace {

using safetensors::describe;
using safetensors::Dimensions;
using safetensors::excerpt;
using safetensors::Tensor;

constexpr std::string_view kFormatKey = "format";
constexpr std::string_view kVersionKey = "version";
constexpr std::string_view kKindKey = "kind";
constexpr std::string_view kCellsKey = "cells";

constexpr std::string_view kFormat = "belay";
constexpr std::string_view kVersion = "1";
constexpr std::string_view kType = "F32";
constexpr char kCellSeparator = ',';

template <class Id>
using Name = std::pair<Id, std::string_view>;

constexpr auto kKindNames = std::to_array<Name<Kind>>({{Kind::kNetwork, "network"}, {Kind::kPopulation, "population"}});

constexpr auto kCellNames = std::to_array<Name<belay_cell>>(
    {{BELAY_CELL_SUMMED_GATE, "summed_gate"}, {BELAY_CELL_LSTM, "lstm"}, {BELAY_CELL_GRU, "gru"}});

// An LSTM's and a GRU's are those of a PyTorch module whose `rnn` is an nn.LSTM or nn.GRU, and `readout` an nn.Linear.
constexpr auto kPartNames = std::to_array<Name<belay_network_part>>({
    {BELAY_PART_HIDDEN_STATE, "state.hidden"},
    {BELAY_PART_CELL_STATE, "state.cell"},
    {BELAY_PART_READOUT, "readout.weight"},
    {BELAY_PART_READOUT_BIAS, "readout.bias"},
    {BELAY_PART_W_OUT, "rnn.w_out"},
    {BELAY_PART_U_OUT, "rnn.u_out"},
    {BELAY_PART_W_IN, "rnn.w_in"},
    {BELAY_PART_U_IN, "rnn.u_in"},
    {BELAY_PART_W_CHANGE, "rnn.w_change"},
    {BELAY_PART_U_CHANGE, "rnn.u_change"},
    {BELAY_PART_WEIGHT_IH, "rnn.weight_ih_l0"},
    {BELAY_PART_WEIGHT_HH, "rnn.weight_hh_l0"},
    {BELAY_PART_BIAS_IH, "rnn.bias_ih_l0"},
    {BELAY_PART_BIAS_HH, "rnn.bias_hh_l0"},
});

template <class Id, size_t kCount>
std::string_view name_in(const std::array<Name<Id>, kCount>& names, Id id) {
  return std::ranges::find(names, id, &Name<Id>::first)->second;
}

std::string tensor_name(Kind kind, size_t network, belay_network_part part) {
  const std::string_view own = name_in(kPartNames, part);
  return kind == Kind::kNetwork ? std::string(own) : format_text("networks.{}.{}", network, own);
}

Dimensions dimensions_of(const Part& part) {
  if (part.id == BELAY_PART_HIDDEN_STATE || part.id == BELAY_PART_CELL_STATE) {
    return {1, part.count()};  // as PyTorch takes it: a row for each layer
  }
  return part.is_vector ? Dimensions{part.count()} : Dimensions{part.rows, part.columns};
}

safetensors::Metadata metadata_for(Kind kind, std::span<const Shape> shapes) {
  std::string cells;
  for (const Shape& shape : shapes) {
    cells += name_in(kCellNames, shape.cell());
    cells += kCellSeparator;
  }
  cells.pop_back();

  safetensors::Metadata metadata;
  metadata.emplace(kFormatKey, kFormat);
  metadata.emplace(kVersionKey, kVersion);
  metadata.emplace(kKindKey, name_in(kKindNames, kind));
  metadata.emplace(kCellsKey, std::move(cells));
  return metadata;
}

// Takes the networks' tensors out of a header. The shapes are not stored, but follow from the tensors'.
class Inspector {
 public:
  Inspector(const system::InputFile& file, Kind kind)
      : file_(file), kind_(kind), header_(safetensors::read_header(file)) {}

  Contents inspect() && {
    require_own_format();
    require_known_version();
    require_kind();

    const std::string_view cells = metadata(kCellsKey);
    for (size_t start = 0; start <= cells.size();) {
      const size_t end =
          kind_ == Kind::kNetwork ? cells.size() : std::min(cells.find(kCellSeparator, start), cells.size());
      take_network(cell_named(cells.substr(start, end - start)));
      start = end + 1;
    }
    if (!header_.tensors.empty()) {
      damaged("{} is not a part of any network in it", excerpt(header_.tensors.begin()->first));
    }
    return std::move(contents_);
  }

 private:
  template <class... Arguments>
  [[noreturn]] void damaged(fmt::format_string<Arguments...> pattern, const Arguments&... arguments) const {
    safetensors::refuse(file_, "damaged", format_erased(pattern, fmt::make_format_args(arguments...)));
  }

  [[nodiscard]] std::string_view metadata(std::string_view key) const {
    const auto found = header_.metadata.find(key);
    if (found == header_.metadata.end()) {
      damaged("its metadata lacks \"{}\"", key);
    }
    return found->second;
  }

  void require_own_format() const {
    const auto format = header_.metadata.find(kFormatKey);
    if (format == header_.metadata.end() || format->second != kFormat) {
      safetensors::refuse(file_, "a safetensors file, but not Belay's",
                          format_text("the format in its metadata is {}, and not \"{}\"",
                                      format == header_.metadata.end() ? "missing" : excerpt(format->second), kFormat));
    }
  }

  void require_known_version() const {
    const std::string_view version = metadata(kVersionKey);
    if (version == kVersion) {
      return;
    }
    if (version.empty() || version.front() == '0' ||
        version.find_first_not_of("0123456789") != std::string_view::npos) {
      damaged("{} is not a version", excerpt(version));
    }
    safetensors::refuse(
        file_, "from a newer Belay",
        format_text("it has version {}, and this one reads version \"{}\"", excerpt(version), kVersion));
  }

  void require_kind() const {
    const std::string_view name = metadata(kKindKey);
    const auto* const found = std::ranges::find(kKindNames, name, &Name<Kind>::second);
    if (found == kKindNames.end()) {
      damaged("{} is neither a network nor a population", excerpt(name));
    }
    if (found->first != kind_) {
      safetensors::refuse(file_, format_text("a {}, and not a {}", name, name_in(kKindNames, kind_)),
                          format_text("load it as a {}", name));
    }
  }

  [[nodiscard]] belay_cell cell_named(std::string_view name) const {
    const auto* const found = std::ranges::find(kCellNames, name, &Name<belay_cell>::second);
    if (found == kCellNames.end()) {
      damaged("{} is not a cell", excerpt(name));
    }
    return found->first;
  }

  // Of the network that is being taken.
  [[nodiscard]] auto find(belay_network_part part) const {
    const std::string name = tensor_name(kind_, contents_.shapes.size(), part);
    const auto found = header_.tensors.find(name);
    if (found == header_.tensors.end()) {
      damaged("it lacks {}", excerpt(name));
    }
    return found;
  }

  [[nodiscard]] const Dimensions& matrix_dimensions(belay_network_part part) const {
    const auto& [name, tensor] = *find(part);
    if (tensor.shape.size() != 2 || std::ranges::min(tensor.shape) == 0 || tensor.shape[1] > limits::kNetworkExtent ||
        (part == BELAY_PART_READOUT && tensor.shape[0] > limits::kNetworkExtent)) {
      damaged("{} has the shape {}, which no network has", excerpt(name), describe(tensor.shape));
    }
    return tensor.shape;
  }

  void take_network(belay_cell cell) {
    const Dimensions& readout = matrix_dimensions(BELAY_PART_READOUT);
    const Dimensions& input =
        matrix_dimensions(cell == BELAY_CELL_SUMMED_GATE ? BELAY_PART_U_OUT : BELAY_PART_WEIGHT_IH);
    const Shape shape(cell, readout[1], input[1], readout[0]);
    for (const Part& part : shape.parts()) {
      take_part(part);
    }
    contents_.shapes.push_back(shape);
  }

  void take_part(const Part& part) {
    const auto found = find(part.id);
    const auto& [name, tensor] = *found;
    if (tensor.type != kType) {
      damaged("{} holds {}, and not \"{}\"", excerpt(name), excerpt(tensor.type), kType);
    }
    if (const Dimensions expected = dimensions_of(part); tensor.shape != expected) {
      damaged("{} has the shape {}, and the rest of its network needs {}", excerpt(name), describe(tensor.shape),
              describe(expected));
    }
    if (tensor.bytes.size() != part.bytes().size()) {
      damaged("{} has {} bytes, and its shape needs {}", excerpt(name), tensor.bytes.size(), part.bytes().size());
    }
    contents_.part_offsets.push_back(header_.data_offset + tensor.bytes.begin);
    header_.tensors.erase(found);
  }

  const system::InputFile& file_;
  Kind kind_;
  safetensors::Header header_;
  Contents contents_;
};

}  // namespace

Plan plan(Kind kind, std::span<const Shape> shapes) {
  safetensors::HeaderWriter writer(metadata_for(kind, shapes));
  PartOffsets offsets;
  ByteRange bytes;
  for (size_t network = 0; network < shapes.size(); ++network) {
    for (const Part& part : shapes[network].parts()) {
      bytes = {bytes.end, bytes.end + part.bytes().size()};
      writer.add(tensor_name(kind, network, part.id), Tensor{std::string(kType), dimensions_of(part), bytes});
      offsets.push_back(bytes.begin);
    }
  }
  std::string header = std::move(writer).finish();
  for (uint64_t& offset : offsets) {
    offset += header.size();
  }
  return {std::move(header), std::move(offsets)};
}

Contents inspect(const system::InputFile& file, Kind kind) { return Inspector(file, kind).inspect(); }

}  // namespace belay::networks::file_format
