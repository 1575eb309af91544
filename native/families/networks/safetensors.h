// The safetensors container (github.com/huggingface/safetensors). A file holds the length of its header as 8 bytes,
// little-endian; the header, a JSON object with an entry for each tensor; and the tensors' data, with no gaps.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/range_set.h"
#include "system/file.h"

namespace belay::networks::safetensors {

using Metadata = std::map<std::string, std::string, std::less<>>;
using Dimensions = std::vector<uint64_t>;

struct Tensor {
  std::string type;  // such as "F32"
  Dimensions shape;
  ByteRange bytes;  // from the start of the data
};

struct Header {
  Metadata metadata;
  std::map<std::string, Tensor, std::less<>> tensors;
  uint64_t data_offset = 0;  // in the file
};

// Refuses the file unless its tensors cover its data exactly. Their types and shapes are for the caller to judge.
Header read_header(const system::InputFile& file);

// Makes all that comes before the data.
class HeaderWriter {
 public:
  explicit HeaderWriter(const Metadata& metadata);

  // Refuses a header that grows longer than readers accept.
  void add(std::string_view name, const Tensor& tensor);

  // Padded, so that the data is aligned for readers that map the file.
  [[nodiscard]] std::string finish() &&;

 private:
  std::string bytes_;
};

// A BELAY_ERROR_FORMAT such as: "a.safetensors" is truncated: it has 3 bytes.
[[noreturn]] void refuse(const system::InputFile& file, std::string_view problem, std::string_view reason);

// For messages. A file's text may be of any length and hold any character.
std::string excerpt(std::string_view text);
std::string describe(const Dimensions& shape);

}  // namespace belay::networks::safetensors
