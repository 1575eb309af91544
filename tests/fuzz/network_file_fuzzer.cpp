// Any bytes, read as a network's or a population's file, are either refused with a reason or hold all that they claim.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#include "../support/scratch_folder.h"
#include "base/error.h"
#include "families/networks/file_format.h"

namespace {

namespace file_format = belay::networks::file_format;

void read_every_part(const belay::system::InputFile& file, file_format::Kind kind) {
  const file_format::Contents contents = file_format::inspect(file, kind);
  size_t index = 0;
  for (const belay::networks::Shape& shape : contents.shapes) {
    for (const belay::networks::Part& part : shape.parts()) {
      if (part.count() > file.size()) {
        std::abort();
      }
      if (const auto& stored = contents.parts.at(index++)) {
        std::vector<float> values(part.count());
        belay::safetensors::read_floats(file, *stored, values);
      }
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const belay::test::ScratchFolder kFolder;
  const std::filesystem::path path = kFolder.path() / "file";
  std::filesystem::remove(path);  // some file systems flush a file that is rewritten in place
  std::ofstream(path, std::ios::binary) << std::string_view(reinterpret_cast<const char*>(data), size);

  const belay::system::InputFile file(path);
  for (const file_format::Kind kind : {file_format::Kind::kNetwork, file_format::Kind::kPopulation}) {
    try {
      read_every_part(file, kind);
    } catch (const belay::Error& error) {
      if (error.code() != BELAY_ERROR_FORMAT) {
        std::abort();
      }
    }
  }
  return 0;
}
