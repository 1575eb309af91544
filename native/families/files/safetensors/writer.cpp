#include "families/files/safetensors/writer.h"

#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace belay::safetensors {
namespace {

// For readers that map the file.
constexpr size_t kDataAlignment = 8;

static_assert(limits::kFileHeaderBytes % kDataAlignment == 0, "so that padding never takes a header over the limit");

}  // namespace

Writer::Writer(std::string path, const Metadata& metadata)
    : file_(std::move(path)),
      checksum_(metadata),
      header_(std::string(kLengthBytes, '\0') + format_text(R"({{"{}":{{"{}":")", kMetadataKey, kChecksumKey)),
      checksum_offset_(header_.size()) {
  header_ += std::string(Checksum::kDigits, '0') + '"';
  for (const auto& [key, value] : metadata) {
    header_ += format_text(",{}:{}", to_json(key), to_json(value));
  }
  header_ += '}';
}

uint64_t Writer::declare(std::string_view name, std::string_view type, Dimensions shape, uint64_t bytes) {
  const Tensor tensor{std::string(type), std::move(shape), {declared_bytes_, declared_bytes_ + bytes}};
  header_ += format_text(R"(,{}:{{"dtype":{},"shape":{},"data_offsets":[{},{}]}})", to_json(name), to_json(type),
                         to_json(tensor.shape), tensor.bytes.begin, tensor.bytes.end);
  if (header_.size() - kLengthBytes >= limits::kFileHeaderBytes) {
    fail(BELAY_ERROR_LIMIT, "a safetensors header holds at most {} bytes, and tensor {} would exceed that",
         limits::kFileHeaderBytes, excerpt(name));
  }
  checksum_.declare(name, tensor);
  return std::exchange(declared_bytes_, tensor.bytes.end);
}

void Writer::append(std::span<const std::byte> data) {
  checksum_.append(data);
  file_.write(data_offset() + appended_bytes_, data);
  appended_bytes_ += data.size();
}

void Writer::commit() {
  const uint64_t length = data_offset() - kLengthBytes;
  std::memcpy(header_.data(), &length, kLengthBytes);
  header_.replace(checksum_offset_, Checksum::kDigits, checksum_.digits());
  header_ += '}';
  header_.resize(kLengthBytes + length, ' ');
  file_.write(0, std::as_bytes(std::span(header_)));
  file_.commit();
}

uint64_t Writer::data_offset() const { return round_up(header_.size() + 1, kDataAlignment); }

}  // namespace belay::safetensors
