// What the safetensors file of a network or a population holds: its metadata, and the names and shapes of its tensors.
// docs/networks.md says the same. Files outlive the library that wrote them, so version 1 must always open.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "families/networks/shape.h"
#include "system/file.h"

namespace belay::networks::file_format {

enum class Kind : uint8_t { kNetwork, kPopulation };

// Where in the file each part starts: network by network, and within a network as Shape::parts() lists them.
using PartOffsets = std::vector<uint64_t>;

struct Plan {
  std::string header;  // all that comes before the parts
  PartOffsets part_offsets;
};

Plan plan(Kind kind, std::span<const Shape> shapes);

struct Contents {
  std::vector<Shape> shapes;
  PartOffsets part_offsets;
};

// Refuses, with the reason, any file but a whole one of this kind and a known version.
Contents inspect(const system::InputFile& file, Kind kind);

}  // namespace belay::networks::file_format
