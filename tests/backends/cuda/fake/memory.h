// The fake's allocations, and who has used which of their bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backends/cuda/fake/clock.h"

namespace belay::fake {

enum class Place : uint8_t { kDevice, kPinned };
enum class Mode : uint8_t { kRead, kWrite };

// `lines` runs of `line_bytes` each, whose starts are `stride_bytes` apart.
struct Region {
  uint64_t address = 0;
  uint64_t line_bytes = 0;
  uint64_t lines = 1;
  uint64_t stride_bytes = 0;

  [[nodiscard]] bool empty() const { return line_bytes == 0 || lines == 0; }
  [[nodiscard]] uint64_t end() const { return address + (lines - 1) * stride_bytes + line_bytes; }
  [[nodiscard]] bool overlaps(const Region& other) const;
};

struct Access {
  Region region;
  Mode mode;
};

struct Use {
  Access access;
  Moment moment;
  std::string work;
};

struct Block {
  Place place;
  std::vector<std::byte> storage;
  std::span<std::byte> bytes;  // aligned, within the storage
  std::vector<Use> uses;
  const void* context;
  uint64_t number;  // from 1, and never given twice
};

class Memory {
 public:
  using Blocks = std::map<uint64_t, std::shared_ptr<Block>>;  // by address

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }

  uint64_t allocate(Place place, size_t bytes, const void* context);

  // Returns what was freed.
  std::shared_ptr<Block> free(Place place, uint64_t address);

  // Where the region's first byte is kept. It stays there for the holder even if it is freed.
  [[nodiscard]] std::shared_ptr<std::byte> resolve(const Region& region) const;

  // Returns the conflicting work that neither clock covers.
  [[nodiscard]] std::vector<std::string> races(const Access& access, const Clock& clock, const Clock& finished) const;

  // Also drops the block's uses that `finished` covers, since all later work comes after them.
  void record(Use use, const Clock& finished);

 private:
  [[nodiscard]] const Blocks::value_type& holder_of(const Region& region) const;

  Blocks blocks_;
  uint64_t allocations_ = 0;
};

}  // namespace belay::fake
