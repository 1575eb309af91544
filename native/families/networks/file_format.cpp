#include "families/networks/file_format.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "families/files/safetensors/checksum.h"

namespace belay::networks::file_format {
namespace {

using safetensors::excerpt;
using safetensors::NamedTensor;

constexpr std::string_view kFormatKey = "format";
constexpr std::string_view kVersionKey = "version";
constexpr std::string_view kKindKey = "kind";
constexpr std::string_view kCellsKey = "cells";

constexpr std::string_view kFormat = "belay";
constexpr std::string_view kVersion = "1";
constexpr char kCellSeparator = ',';

template <class Id>
using Name = std::pair<Id, std::string_view>;

constexpr auto kKindNames = std::to_array<Name<Kind>>(
    {{Kind::kNetwork, "network"}, {Kind::kPopulation, "population"}, {Kind::kPerceptron, "perceptron"}});

constexpr auto kCellNames = std::to_array<Name<belay_cell>>(
    {{BELAY_CELL_SUMMED_GATE, "summed_gate"}, {BELAY_CELL_LSTM, "lstm"}, {BELAY_CELL_GRU, "gru"}});

template <class Id, size_t kCount>
std::string_view name_in(const std::array<Name<Id>, kCount>& names, Id id) {
  return std::ranges::find(names, id, &Name<Id>::first)->second;
}

// What the names of a network's tensors start with.
std::string prefix_of(Kind kind, size_t network) {
  return kind == Kind::kNetwork ? "" : format_text("networks.{}.", network);
}

void require_known_version(const system::InputFile& file, std::string_view version) {
  if (version == kVersion) {
    return;
  }
  if (version.empty() || version.front() == '0' || version.find_first_not_of("0123456789") != std::string_view::npos) {
    safetensors::refuse(file, "damaged", format_text("{} is not a version", excerpt(version)));
  }
  safetensors::refuse(file, "from a newer Belay",
                      format_text("it has version {}, and this one reads version \"{}\"", excerpt(version), kVersion));
}

void require_kind(const system::InputFile& file, std::string_view name, Kind kind) {
  const auto* const found = std::ranges::find(kKindNames, name, &Name<Kind>::second);
  if (found == kKindNames.end()) {
    safetensors::refuse(file, "damaged",
                        format_text("{} is not a network, a population or a perceptron", excerpt(name)));
  }
  if (found->first != kind) {
    safetensors::refuse(file, format_text("a {}, and not a {}", name, name_in(kKindNames, kind)),
                        format_text("load it as a {}", name));
  }
}

// Returns whether the file has Belay's metadata. Any file may have a checksum.
bool verify(const system::InputFile& file, const safetensors::Header& header, Kind kind) {
  const auto format = header.metadata.find(kFormatKey);
  const bool is_own = format != header.metadata.end() && format->second == kFormat;
  if (is_own) {
    // The version is checked first, since a newer one may define the checksum differently.
    require_known_version(file, required_metadata(file, header, kVersionKey));
  }
  safetensors::verify_checksum(file, header);
  if (is_own) {
    require_kind(file, required_metadata(file, header, kKindKey), kind);
  }
  return is_own;
}

// Reads the metadata, and assigns the tensors to the networks.
class Inspector {
 public:
  Inspector(const system::InputFile& file, Kind kind)
      : file_(file), kind_(kind), header_(safetensors::read_header(file)) {}

  Contents inspect() && {
    if (verify(file_, header_, kind_)) {
      take_declared_networks();
    } else {
      take_foreign_network();
    }
    return std::move(contents_);
  }

 private:
  [[nodiscard]] belay_cell cell_named(std::string_view name) const {
    const auto* const found = std::ranges::find(kCellNames, name, &Name<belay_cell>::second);
    if (found == kCellNames.end()) {
      safetensors::refuse(file_, "damaged", format_text("{} is not a cell", excerpt(name)));
    }
    return found->first;
  }

  void take_declared_networks() {
    const std::string_view cells = required_metadata(file_, header_, kCellsKey);
    for (size_t start = 0; start <= cells.size();) {
      const size_t end =
          kind_ == Kind::kNetwork ? cells.size() : std::min(cells.find(kCellSeparator, start), cells.size());
      take_network(cell_named(cells.substr(start, end - start)));
      start = end + 1;
    }
    if (!header_.tensors.empty()) {
      safetensors::refuse(file_, "inconsistent",
                          format_text("{} is not a part of any network that its metadata declares",
                                      excerpt(header_.tensors.begin()->first)));
    }
  }

  void take_foreign_network() {
    if (kind_ != Kind::kNetwork) {
      safetensors::refuse(file_, "not a population",
                          "it lacks Belay's metadata; if it is a model from PyTorch, load it as a network");
    }
    // Of tensors that share memory, safetensors.torch.save_model stores one, and maps the others' names to it here.
    for (const auto& [key, value] : header_.metadata) {
      if (key.ends_with(".weight") && header_.tensors.contains(value)) {
        safetensors::refuse(file_, "unsupported",
                            format_text("{} is tied to {}, and Belay has no layers that share their weights",
                                        excerpt(key), excerpt(value)));
      }
    }
    take_network(std::nullopt);
  }

  // Removes the next network's tensors from the header.
  void take_network(std::optional<belay_cell> cell) {
    const std::string prefix = prefix_of(kind_, contents_.shapes.size());
    const auto first = header_.tensors.lower_bound(prefix);
    auto end = first;
    std::vector<const NamedTensor*> tensors;
    for (; end != header_.tensors.end() && end->first.starts_with(prefix); ++end) {
      tensors.push_back(&*end);
    }
    if (tensors.empty() && kind_ == Kind::kPopulation) {
      safetensors::refuse(file_, "inconsistent",
                          format_text("its metadata declares a network whose tensors, \"{}*\", are missing", prefix));
    }
    const StoredNetwork network = recognize_network(file_, header_, tensors, cell);
    contents_.shapes.push_back(network.shape);
    contents_.parts.insert(contents_.parts.end(), network.parts.begin(), network.parts.end());
    header_.tensors.erase(first, end);
  }

  const system::InputFile& file_;
  Kind kind_;
  safetensors::Header header_;
  Contents contents_;
};

}  // namespace

safetensors::Metadata metadata_for(Kind kind) {
  safetensors::Metadata metadata;
  metadata.emplace(kFormatKey, kFormat);
  metadata.emplace(kVersionKey, kVersion);
  metadata.emplace(kKindKey, name_in(kKindNames, kind));
  return metadata;
}

safetensors::Header read_own_header(const system::InputFile& file, Kind kind) {
  safetensors::Header header = safetensors::read_header(file);
  if (!verify(file, header, kind)) {
    safetensors::refuse(file, format_text("not a {}", name_in(kKindNames, kind)), "it lacks Belay's metadata");
  }
  return header;
}

std::string_view required_metadata(const system::InputFile& file, const safetensors::Header& header,
                                   std::string_view key) {
  const auto found = header.metadata.find(key);
  if (found == header.metadata.end()) {
    safetensors::refuse(file, "damaged", format_text("its metadata lacks \"{}\"", key));
  }
  return found->second;
}

safetensors::Metadata metadata_for(Kind kind, std::span<const Shape> shapes) {
  std::string cells;
  for (const Shape& shape : shapes) {
    cells += name_in(kCellNames, shape.cell());
    cells += kCellSeparator;
  }
  cells.pop_back();

  safetensors::Metadata metadata = metadata_for(kind);
  metadata.emplace(kCellsKey, std::move(cells));
  return metadata;
}

StoredParts declare_parts(safetensors::Writer& writer, Kind kind, std::span<const Shape> shapes) {
  StoredParts parts;
  for (size_t network = 0; network < shapes.size(); ++network) {
    const std::string prefix = prefix_of(kind, network);
    for (const Part& part : shapes[network].parts()) {
      const uint64_t offset =
          writer.declare(prefix + std::string(saved_name(part.id)), "F32", saved_dimensions(part), part.bytes().size());
      parts.emplace_back(safetensors::StoredFloats{offset, safetensors::FloatType::kF32});
    }
  }
  return parts;
}

Contents inspect(const system::InputFile& file, Kind kind) { return Inspector(file, kind).inspect(); }

}  // namespace belay::networks::file_format
