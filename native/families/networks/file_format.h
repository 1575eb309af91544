// What the safetensors file of a network or a population holds: its metadata, and which network each tensor belongs to.
// docs/networks.md says the same. Files outlive the library that wrote them, so version 1 must always open.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "families/files/safetensors/writer.h"
#include "families/networks/shape.h"
#include "families/networks/stored_network.h"
#include "system/file.h"

namespace belay::networks::file_format {

enum class Kind : uint8_t { kNetwork, kPopulation, kPerceptron };

// What every file of that kind has.
safetensors::Metadata metadata_for(Kind kind);

// Refuses a file without Belay's metadata, or of another version or kind, or one that does not match its checksum.
safetensors::Header read_own_header(const system::InputFile& file, Kind kind);

// Refuses a file that lacks the key.
std::string_view required_metadata(const system::InputFile& file, const safetensors::Header& header,
                                   std::string_view key);

// The rest is for networks and populations.

safetensors::Metadata metadata_for(Kind kind, std::span<const Shape> shapes);

// Declares every part, in the order they lie in memory. Returns their places in the data, network by network.
StoredParts declare_parts(safetensors::Writer& writer, Kind kind, std::span<const Shape> shapes);

struct Contents {
  std::vector<Shape> shapes;
  StoredParts parts;  // network by network
};

// Refuses, with the reason, any file but a whole one of this kind. One without Belay's metadata can only be a network.
Contents inspect(const system::InputFile& file, Kind kind);

}  // namespace belay::networks::file_format
