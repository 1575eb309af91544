#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/error.h"

namespace belay::images {

// Reads a binary format without trusting it. Malformed input throws BELAY_ERROR_ARGUMENT.
class ByteReader {
 public:
  // `format` and every `what` are for messages: "cubin", "the symbol table".
  ByteReader(std::string_view format, std::string_view bytes) : format_(format), bytes_(bytes) {}

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] uint64_t size() const { return bytes_.size(); }

  void require(bool condition, std::string_view otherwise) const {
    if (!condition) {
      fail(BELAY_ERROR_ARGUMENT, "the {} is malformed: {}", format_, otherwise);
    }
  }

  [[nodiscard]] ByteReader part(uint64_t offset, uint64_t count, std::string_view what) const {
    if (offset > size() || count > size() - offset) {
      fail(BELAY_ERROR_ARGUMENT, "the {} is truncated or malformed: {} takes {} bytes from byte {}, but there are {}",
           format_, what, count, offset, size());
    }
    return {format_, bytes_.substr(offset, count)};
  }

  template <class Record>
  [[nodiscard]] Record read(uint64_t offset, std::string_view what) const {
    Record record{};
    const std::string_view stored = part(offset, sizeof record, what).bytes_;
    std::memcpy(&record, stored.data(), stored.size());
    return record;
  }

 private:
  std::string_view format_;
  std::string_view bytes_;
};

}  // namespace belay::images
