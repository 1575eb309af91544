#include "user_kernels/interpreter/memory.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/element_type.h"
#include "user_kernels/interpreter/heap.h"

namespace belay::interpreter {
namespace {

using checks::Action;
using checks::Fault;
using checks::FaultKind;

// An address this close to 0 is taken for a null pointer with an index.
constexpr uint64_t kNullReach = 256 * kMiB;

// The array that an address belongs to, as one thread sees it.
struct Owner {
  Segment segment;
  uint64_t lane_bytes = 0;
};

std::optional<Owner> local_owner(Warp& warp, uint64_t address, uint64_t bytes) {
  const std::vector<Frame>& calls = warp.path().calls;
  const auto above = std::ranges::upper_bound(calls, address - kStackStart, {}, &Frame::first_byte);
  const Frame frame = above == calls.begin() ? Frame{} : *std::prev(above);
  const std::vector<Placement>& locals = warp.block().kernel().routines[frame.routine].locals;
  const auto after =
      std::ranges::upper_bound(locals, address - kStackStart - frame.first_byte, {}, &Placement::address);
  if (after == locals.begin()) {
    return std::nullopt;
  }
  const Placement& local = *std::prev(after);
  const uint64_t offset = frame.first_byte + local.address;
  const Segment segment{kStackStart + offset, local.bytes, warp.stack().data() + offset, 0, true, !local.starts_defined,
                        std::nullopt,         {}};
  return segment.holds(address, bytes) ? std::optional(Owner{segment, warp.stack().lane_bytes()}) : std::nullopt;
}

std::optional<Owner> heap_owner(uint64_t address, uint64_t bytes) {
  const std::optional<Heap::Piece> piece = Heap::instance().piece_at(address);
  if (!piece) {
    return std::nullopt;
  }
  const Segment segment{piece->address, piece->data.size(), piece->data.data(), 0, true, true, std::nullopt, {}};
  return segment.holds(address, bytes) ? std::optional(Owner{segment}) : std::nullopt;
}

std::optional<Owner> owner_of(Warp& warp, const Access& access, uint64_t address) {
  const uint64_t window = windows::of(address);
  if (access.space == ptx::Space::kGlobal && (window == windows::kShared || window == windows::kLocal)) {
    return std::nullopt;
  }
  if (window == windows::kLocal) {
    return access.action == Action::kAtomic ? std::nullopt : local_owner(warp, address, access.bytes);
  }
  if (window == windows::kHeap) {
    return heap_owner(address, access.bytes);
  }
  const Segment* const segment = warp.block().machine().addresses.owner_of(address, access.bytes);
  if (segment == nullptr) {
    return std::nullopt;
  }
  Owner owner{*segment};
  owner.segment.address = window | (segment->address & kOffsetBits);
  if (window == windows::kShared) {
    owner.segment.data = warp.block().shared() + segment->shared_offset;
  }
  return owner;
}

Fault fault_of(FaultKind kind, const Access& access, uint64_t address, const std::optional<Owner>& owner) {
  Fault fault{.kind = kind, .address = address, .element_bytes = access.element_bytes};
  fault.site.action = access.action;
  fault.site.bytes = access.bytes;
  fault.site.alignment = access.alignment;
  if (windows::of(address) == windows::kLocal) {
    fault.site.space = checks::Space::kLocal;
  }
  if (owner) {
    fault.region = owner->segment.region;
    fault.variable = owner->segment.symbol;
    fault.offset = static_cast<int64_t>(address - owner->segment.address);
    fault.extent = owner->segment.bytes;
  }
  return fault;
}

FaultKind why_refused(const Access& access, uint64_t address, const std::optional<Owner>& owner) {
  if (owner && owner->segment.holds(address, access.bytes)) {
    return address % access.alignment != 0 ? FaultKind::kMisaligned : FaultKind::kReadOnly;
  }
  if (address < kNullReach || -address < kNullReach) {
    return FaultKind::kNull;
  }
  if (windows::of(address) == windows::kHeap) {
    return FaultKind::kHeap;
  }
  if (windows::of(address) == windows::kLocal && access.space != ptx::Space::kGlobal) {
    return FaultKind::kLocal;
  }
  if (!owner) {
    return FaultKind::kWild;
  }
  return windows::of(address) == windows::kShared ? FaultKind::kShared : FaultKind::kOutOfBounds;
}

std::optional<RaceDetector::Finding> watch_local(Warp& warp, const Access& access, const std::byte* place) {
  const std::span written = warp.stack().written(place, access.bytes);
  if (access.action != Action::kRead) {
    std::ranges::fill(written, 1);
  }
  return std::ranges::count(written, 1) == 0 ? std::optional(RaceDetector::Finding{}) : std::nullopt;
}

}  // namespace

Extent extent_for(Warp& warp, uint32_t lane, const Access& access, uint64_t address) {
  const std::optional<Owner> owner = owner_of(warp, access, address);
  if (!owner || !owner->segment.holds(address, access.bytes) || (address & (access.alignment - 1)) != 0 ||
      (access.action != Action::kRead && !owner->segment.is_writable)) {
    warp.fail(lane, fault_of(why_refused(access, address, owner), access, address, owner));
  }
  if (access.action == Action::kWrite && owner->lane_bytes == 0) {
    warp.block().note_change();
  }
  const Segment& segment = owner->segment;
  return {segment.address, segment.bytes - access.bytes + 1, segment.data, owner->lane_bytes,
          segment.can_race && warp.block().races() != nullptr};
}

void watch(Warp& warp, uint32_t lane, const Access& access, uint64_t address, std::byte* place,
           FunctionRef<void()> make) {
  std::array<std::byte, Access::kMaxBytes> before;  // NOLINT(*-member-init): only a write uses it
  const bool is_write = access.action == Action::kWrite;
  if (is_write) {
    std::memcpy(before.data(), place, access.bytes);
  }
  make();
  const bool has_changed = is_write && std::memcmp(before.data(), place, access.bytes) != 0;

  Block& block = warp.block();
  RaceDetector& races = *block.races();
  const uint32_t instruction = warp.path().next - 1;
  const RaceDetector::Event event{races.order().now(block.clocks(), warp.thread(lane)), access.action, access.is_strong,
                                  instruction};
  const std::optional<RaceDetector::Finding> finding =
      windows::of(address) == windows::kLocal
          ? watch_local(warp, access, place)
          : races.observe(block.clocks(), event, {place, access.bytes}, has_changed);
  // The toolkit's own algorithms read past the valid items of a tile, and discard what they get.
  if (!finding || (!finding->rival && block.kernel().origins[instruction].is_toolkits_own)) {
    return;
  }
  Fault fault = fault_of(finding->rival ? FaultKind::kRace : FaultKind::kUndefined, access, address,
                         owner_of(warp, access, address));
  if (const std::optional<RaceDetector::Event>& rival = finding->rival) {
    fault.other = block.party(rival->moment.block, rival->moment.thread, rival->instruction);
    fault.other->action = rival->action;
  }
  warp.fail(lane, std::move(fault));
}

uint64_t load_word(std::byte* place, uint32_t bytes) {
  return with_unsigned_of_width(bytes, [&]<class T>(T) -> uint64_t { return word_at<T>(place).load(); });
}

void store_word(std::byte* place, uint32_t bytes, uint64_t value) {
  with_unsigned_of_width(
      bytes, [&]<class T>(T) { word_at<T>(place).store(static_cast<T>(value), std::memory_order_relaxed); });
}

uint64_t read_word(Warp& warp, uint32_t lane, uint64_t generic_address, uint32_t bytes) {
  uint64_t value = 0;
  access_memory(
      warp, Mask{1} << lane, {.bytes = bytes, .alignment = bytes, .element_bytes = bytes},
      [&](uint32_t) { return generic_address; }, [&](uint32_t, std::byte* place) { value = load_word(place, bytes); });
  return value;
}

void fence(Warp& warp, Mask lanes) {
  Block& block = warp.block();
  block.machine().fence();
  if (RaceDetector* const races = block.races()) {
    for_each_lane(lanes, [&](uint32_t lane) { races->order().fence(block.clocks(), warp.thread(lane)); });
  }
}

}  // namespace belay::interpreter
