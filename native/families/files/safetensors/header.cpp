#include "families/files/safetensors/header.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace belay::safetensors {
namespace {

using Json = nlohmann::json;

constexpr size_t kMostDimensions = 64;  // NumPy's limit
constexpr size_t kExcerptBytes = 80;

// Takes the parser's events and refuses the first that a header cannot have. No tree is built, so neither deep nesting
// nor a long array costs stack or memory.
class HeaderParser final : public nlohmann::json_sax<Json> {
 public:
  HeaderParser(const system::InputFile& file, Header& header) : file_(file), header_(header) {}

  bool start_object(size_t /*elements*/) override {
    if (place_ == Place::kStart) {
      place_ = Place::kHeader;
    } else if (place_ == Place::kHeader) {
      place_ = entry_ == kMetadataKey ? Place::kMetadata : Place::kTensor;
    } else {
      refuse_value("an object");
    }
    return true;
  }

  bool key(std::string& name) override {
    if (place_ == Place::kHeader) {
      entry_ = std::move(name);
    } else {
      field_ = std::move(name);
    }
    return true;
  }

  bool end_object() override {
    // Nothing can follow the header's own end: the parser sees to that.
    if (std::exchange(place_, Place::kHeader) == Place::kTensor) {
      add_tensor();
    }
    return true;
  }

  bool start_array(size_t /*elements*/) override {
    if (place_ != Place::kTensor || (field_ != "shape" && field_ != "data_offsets")) {
      refuse_value("an array");
    }
    std::optional<Dimensions>& field = field_ == "shape" ? fields_.shape : fields_.offsets;
    require_first(!field.has_value());
    array_ = &field.emplace();
    place_ = Place::kArray;
    return true;
  }

  bool number_unsigned(uint64_t value) override {
    if (place_ != Place::kArray) {
      refuse_value("a number");
    }
    if (array_->size() == kMostDimensions) {
      refuse_value("too many numbers");
    }
    array_->push_back(value);
    return true;
  }

  bool end_array() override {
    place_ = Place::kTensor;
    return true;
  }

  bool string(std::string& value) override {
    if (place_ == Place::kMetadata) {
      require_first(header_.metadata.try_emplace(field_, std::move(value)).second);
    } else if (place_ == Place::kTensor && field_ == "dtype") {
      require_first(!fields_.type.has_value());
      fields_.type = std::move(value);
    } else {
      refuse_value("a string");
    }
    return true;
  }

  // Some writers store null when they have no metadata.
  bool null() override {
    if (place_ != Place::kHeader || entry_ != kMetadataKey) {
      refuse_value("null");
    }
    return true;
  }

  bool boolean(bool /*value*/) override { refuse_value("a boolean"); }
  bool number_integer(int64_t /*value*/) override { refuse_value("a negative number"); }
  bool number_float(double /*value*/, const std::string& /*text*/) override {
    refuse_value("a number that is not a 64-bit integer");
  }
  bool binary(Json::binary_t& /*value*/) override { refuse_value("binary data"); }

  // The library's own message quotes a whole token, however long.
  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& /*error*/) override {
    refuse(file_, "damaged", format_text("its header is not valid JSON at byte {}", position));
  }

 private:
  enum class Place : uint8_t { kStart, kHeader, kMetadata, kTensor, kArray };

  struct Fields {
    std::optional<std::string> type;
    std::optional<Dimensions> shape;
    std::optional<Dimensions> offsets;
  };

  void add_tensor() {
    auto [type, shape, offsets] = std::exchange(fields_, {});
    if (!type || !shape || !offsets) {
      refuse(file_, "damaged", format_text("{} lacks its dtype, shape or data_offsets", excerpt(entry_)));
    }
    if (offsets->size() != 2 || offsets->front() > offsets->back()) {
      refuse(file_, "damaged",
             format_text("the data_offsets of {} are {}, which is not a range", excerpt(entry_), to_json(*offsets)));
    }
    Tensor tensor{std::move(*type), std::move(*shape), {offsets->front(), offsets->back()}};
    require_first(header_.tensors.try_emplace(entry_, std::move(tensor)).second);
  }

  [[nodiscard]] std::string where() const {
    return place_ == Place::kHeader ? excerpt(entry_) : format_text("{} of {}", excerpt(field_), excerpt(entry_));
  }

  [[noreturn]] void refuse_value(std::string_view found) const {
    refuse(file_, "damaged", format_text("its header has {} in {}", found, where()));
  }

  // Readers disagree on which value of a repeated key counts, so a repeated key is refused.
  void require_first(bool is_first) const {
    if (!is_first) {
      refuse(file_, "damaged", format_text("its header has {} twice", where()));
    }
  }

  const system::InputFile& file_;
  Header& header_;
  Place place_ = Place::kStart;
  std::string entry_;  // the latest key of the header
  std::string field_;  // the latest key within that entry
  Fields fields_;
  Dimensions* array_ = nullptr;  // one of fields_, while place_ is kArray
};

// The format has no magic number, but its header starts with a brace, and that tells most other files from it.
std::string read_text(const system::InputFile& file) {
  std::array<char, kLengthBytes + 1> start{};
  if (file.size() < start.size()) {
    refuse(file, "truncated, or not a safetensors file", format_text("it has only {} bytes", file.size()));
  }
  file.read(0, std::as_writable_bytes(std::span(start)));
  if (start.back() != '{' && std::string_view(start.data(), start.size()).starts_with("PK\3\4")) {
    refuse(file, "not a safetensors file",
           "it is a ZIP archive, such as torch.save writes; use safetensors.torch.save_file instead");
  }
  if (start.back() != '{') {
    refuse(file, "not a safetensors file", "it does not start with a length and a JSON header");
  }
  uint64_t length = 0;
  std::memcpy(&length, start.data(), kLengthBytes);
  if (length > limits::kFileHeaderBytes) {
    refuse(file, "damaged, or not a safetensors file",
           format_text("its header claims {} bytes, and the limit is {}", length, limits::kFileHeaderBytes));
  }
  if (length > file.size() - kLengthBytes) {
    refuse(file, "truncated",
           format_text("its header needs {} bytes, and it has {}", length, file.size() - kLengthBytes));
  }
  std::string text(length, '\0');
  file.read(kLengthBytes, std::as_writable_bytes(std::span(text)));
  // The parser would take a NUL for the end of the text, and overlook what follows.
  if (const size_t nul = text.find('\0'); nul != std::string::npos) {
    refuse(file, "damaged", format_text("its header is not valid JSON at byte {}", nul + 1));
  }
  return text;
}

void require_exact_cover(const system::InputFile& file, const Header& header) {
  uint64_t covered = 0;
  for (const NamedTensor* entry : header.in_data_order()) {
    const auto& [name, tensor] = *entry;
    if (tensor.bytes.begin != covered) {
      refuse(file, "damaged",
             format_text("{} {}: it starts at byte {} of the data, and not at {}", excerpt(name),
                         tensor.bytes.begin < covered ? "overlaps another tensor" : "follows a gap", tensor.bytes.begin,
                         covered));
    }
    covered = tensor.bytes.end;
  }
  if (const uint64_t present = file.size() - header.data_offset; present != covered) {
    refuse(file, present < covered ? "truncated" : "damaged",
           format_text("its tensors need {} bytes of data, and it has {}", covered, present));
  }
}

}  // namespace

std::vector<const NamedTensor*> Header::in_data_order() const {
  std::vector<const NamedTensor*> entries;
  entries.reserve(tensors.size());
  for (const NamedTensor& entry : tensors) {
    entries.push_back(&entry);
  }
  std::ranges::sort(entries, {}, [](const NamedTensor* entry) {
    return std::pair(entry->second.bytes.begin, entry->second.bytes.end);
  });
  return entries;
}

Header read_header(const system::InputFile& file) {
  const std::string text = read_text(file);
  Header header;
  header.data_offset = kLengthBytes + text.size();
  HeaderParser parser(file, header);
  Json::sax_parse(text, &parser);
  require_exact_cover(file, header);
  return header;
}

void refuse(const system::InputFile& file, std::string_view problem, std::string_view reason) {
  fail(BELAY_ERROR_FORMAT, "\"{}\" is {}: {}", file.path(), problem, reason);
}

std::string to_json(std::string_view text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

// Not through Json, whose destructor allocates for an array and so can end the process.
std::string to_json(const Dimensions& shape) {
  std::string extents;
  for (const uint64_t extent : shape) {
    extents += format_text("{}{}", extents.empty() ? "" : ",", extent);
  }
  return "[" + extents + "]";
}

std::string excerpt(std::string_view text) {
  return to_json(text.substr(0, kExcerptBytes)) + (text.size() > kExcerptBytes ? "..." : "");
}

}  // namespace belay::safetensors
