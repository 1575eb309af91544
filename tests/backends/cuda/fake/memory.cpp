#include "backends/cuda/fake/memory.h"

#include <utility>

#include "backends/cuda/fake/misuse.h"

namespace belay::fake {
namespace {

// A NaN in either float type, and never a test's value in any other.
constexpr std::byte kPoison{0xff};

constexpr uint64_t kAlignment = 256;

// A device address is the host's under a tag, as the interpreter takes it. So the host cannot use one, and a stale one
// stays invalid when its memory is used again.
constexpr uint64_t kTagShift = 48;
constexpr uint64_t kTags = 0x7000;

}  // namespace

bool Region::overlaps(const Region& other) const {
  if (empty() || other.empty() || end() <= other.address || other.end() <= address) {
    return false;
  }
  // Lines ascend in both, so this is a merge.
  uint64_t line = 0;
  uint64_t other_line = 0;
  while (line < lines && other_line < other.lines) {
    const uint64_t start = address + line * stride_bytes;
    const uint64_t other_start = other.address + other_line * other.stride_bytes;
    if (start + line_bytes <= other_start) {
      ++line;
    } else if (other_start + other.line_bytes <= start) {
      ++other_line;
    } else {
      return true;
    }
  }
  return false;
}

uint64_t Memory::allocate(Place place, size_t bytes, const void* context) {
  require(bytes > 0, "an allocation of no bytes");
  auto block =
      std::make_shared<Block>(Block{place, std::vector(bytes + kAlignment, kPoison), {}, {}, context, ++allocations_});
  block->bytes =
      std::span(block->storage).subspan(-reinterpret_cast<uint64_t>(block->storage.data()) % kAlignment, bytes);
  const uint64_t tag = place == Place::kDevice ? 1 + allocations_ % kTags : 0;
  const uint64_t address = tag << kTagShift | reinterpret_cast<uint64_t>(block->bytes.data());
  blocks_.emplace(address, std::move(block));
  return address;
}

std::shared_ptr<Block> Memory::free(Place place, uint64_t address) {
  const auto block = blocks_.find(address);
  require(block != blocks_.end() && block->second->place == place, "not a live allocation of this kind");
  return blocks_.extract(block).mapped();
}

std::shared_ptr<std::byte> Memory::resolve(const Region& region) const {
  if (region.empty()) {
    return nullptr;
  }
  const auto& [address, block] = holder_of(region);
  return {block, &block->bytes[region.address - address]};
}

std::vector<std::string> Memory::races(const Access& access, const Clock& clock, const Clock& finished) const {
  std::vector<std::string> others;
  for (const Use& use : holder_of(access.region).second->uses) {
    const bool one_writes = access.mode == Mode::kWrite || use.access.mode == Mode::kWrite;
    if (one_writes && !clock.covers(use.moment) && !finished.covers(use.moment) &&
        use.access.region.overlaps(access.region)) {
      others.push_back(use.work);
    }
  }
  return others;
}

void Memory::record(Use use, const Clock& finished) {
  std::vector<Use>& uses = holder_of(use.access.region).second->uses;
  std::erase_if(uses, [&](const Use& earlier) { return finished.covers(earlier.moment); });
  uses.push_back(std::move(use));
}

const Memory::Blocks::value_type& Memory::holder_of(const Region& region) const {
  constexpr const char* kForeign = "memory that is freed, or that the driver never allocated";
  const auto after = blocks_.upper_bound(region.address);
  require(after != blocks_.begin(), kForeign);
  const auto& holder = *std::prev(after);
  const uint64_t end = holder.first + holder.second->bytes.size();
  require(region.address < end, kForeign);
  require(region.end() <= end, "a range that runs past the end of its allocation");
  return holder;
}

}  // namespace belay::fake
