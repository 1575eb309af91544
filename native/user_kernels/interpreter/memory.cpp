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
struct Owner : Extent {
  const Segment* segment = nullptr;  // unless it is local or on the heap
  uint64_t lane_bytes = 0;           // from one thread's copy to the next's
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
  const Owner owner{{kStackStart + offset, local.bytes, warp.stack().data() + offset, true, !local.starts_defined},
                    nullptr,
                    warp.stack().lane_bytes()};
  return owner.holds(address, bytes) ? std::optional(owner) : std::nullopt;
}

// For a report: the local arrays of the function that is running.
std::optional<Owner> running_frame(const Warp& warp) {
  const Frame frame = warp.path().frame();
  for (const Placement& local : warp.block().kernel().routines[frame.routine].locals) {
    if (!local.starts_defined) {
      return Owner{{kStackStart + frame.first_byte + local.address, local.bytes, nullptr, true, true}};
    }
  }
  return std::nullopt;
}

std::optional<Owner> heap_owner(uint64_t address, uint64_t bytes) {
  const std::optional<Heap::Piece> piece = Heap::instance().piece_at(address);
  if (!piece) {
    return std::nullopt;
  }
  const Owner owner{{piece->address, piece->data.size(), piece->data.data(), true, true}};
  return owner.holds(address, bytes) ? std::optional(owner) : std::nullopt;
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
  std::byte* const data = window == windows::kShared ? warp.block().shared() + segment->shared_offset : segment->data;
  return Owner{
      {window | (segment->address & kOffsetBits), segment->bytes, data, segment->is_writable, segment->can_race},
      segment};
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
    fault.region = owner->segment != nullptr ? owner->segment->region : std::nullopt;
    fault.variable = owner->segment != nullptr ? owner->segment->symbol : "";
    fault.offset = static_cast<int64_t>(address - owner->address);
    fault.extent = owner->bytes;
  }
  return fault;
}

FaultKind why_refused(const Access& access, uint64_t address, const std::optional<Owner>& owner) {
  if (owner && owner->holds(address, access.bytes)) {
    return address % access.alignment != 0 ? FaultKind::kMisaligned : FaultKind::kReadOnly;
  }
  if (address < kNullReach || -address < kNullReach) {
    return FaultKind::kNull;
  }
  if (access.action == Action::kAtomic && access.bytes > access.element_bytes &&
      (windows::of(address) == windows::kShared || windows::of(address) == windows::kLocal)) {
    return FaultKind::kNotGlobal;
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

// Gives whether it reads what nothing wrote.
bool watch_local(Warp& warp, const Access& access, const std::byte* place) {
  const std::span written = warp.stack().written(place, access.bytes);
  if (access.action != Action::kRead) {
    std::ranges::fill(written, 1);
  }
  return std::ranges::count(written, 1) == 0;
}

uint64_t address_bits_of(const Access& access) { return windows::of(access.space) == 0 ? UINT64_MAX : UINT32_MAX; }

}  // namespace

// NOLINTNEXTLINE(*-member-init): only the places of the lanes are used
LaneAccesses::LaneAccesses(Warp& warp, Mask lanes, const Access& access, Address address)
    : warp_(warp), access_(access), bases_(&warp.read(address.base)), offset_(address.offset), lanes_(lanes) {
  // Each turn takes all the lanes that reach one array.
  for (Mask rest = lanes; rest != 0;) {
    const uint32_t lane = first_lane(rest);
    const uint64_t first = address_of(lane);
    const std::optional<Owner> owner = owner_of(warp, access, first);
    if (!owner || !owner->holds(first, access.bytes) || (first & (access.alignment - 1)) != 0 ||
        (access.action != Action::kRead && !owner->is_writable)) {
      const FaultKind kind = why_refused(access, first, owner);
      warp.fail(lane, fault_of(kind, access, first, kind == FaultKind::kLocal ? running_frame(warp) : owner));
    }
    const Mask misfits = warp.loops().translate(
        places_, *bases_, rest,
        {offset_, address_bits_of(access), access.alignment - 1, owner->address & address_bits_of(access),
         owner->bytes - access.bytes + 1, reinterpret_cast<uint64_t>(owner->data), owner->lane_bytes});
    const Mask taken = rest & ~misfits;
    watched_ |= owner->can_race && warp.block().races() != nullptr ? taken : 0;
    local_ |= owner->lane_bytes != 0 ? taken : 0;
    rest = misfits;
  }
  if (access.action == Action::kWrite && local_ != lanes) {
    warp.block().note_change();
  }
  if (watched_ != 0) {  // a load may overwrite its own address, which a report needs
    kept_bases_ = *bases_;
    bases_ = &kept_bases_;
  }
}

uint64_t LaneAccesses::address_of(uint32_t lane) const {
  return windows::of(access_.space) | ((bases_->at[lane] + offset_) & address_bits_of(access_));
}

Mask LaneAccesses::make_and_compare(FunctionRef<void(uint32_t, std::byte*)> make) const {
  const Mask compared = access_.action == Action::kWrite ? watched_ : 0;
  Mask changed = 0;
  for_each_lane(lanes_, [&](uint32_t lane) {
    std::array<std::byte, Access::kMaxBytes> before;  // NOLINT(*-member-init): it is set wherever it is used
    if (has_lane(compared, lane)) {
      std::memcpy(before.data(), place_of(lane), access_.bytes);
    }
    make(lane, place_of(lane));
    if (has_lane(compared, lane) && std::memcmp(before.data(), place_of(lane), access_.bytes) != 0) {
      changed |= Mask{1} << lane;
    }
  });
  return changed;
}

void LaneAccesses::watch(Mask changed) const {
  for_each_lane(watched_ & local_, [&](uint32_t lane) {
    if (watch_local(warp_, access_, place_of(lane))) {
      report(lane, {});
    }
  });
  if (const Mask shared = watched_ & ~local_; shared != 0) {
    Block& block = warp_.block();
    const RaceDetector::Event event{block.races()->order().now(block.clocks(), warp_.thread(0)), access_.action,
                                    access_.is_strong, warp_.path().next - 1};
    block.races()->observe(block.clocks(), event, {places_, access_.bytes, shared, changed},
                           [this](uint32_t lane, const RaceDetector::Finding& finding) { report(lane, finding); });
  }
}

void LaneAccesses::report(uint32_t lane, const RaceDetector::Finding& finding) const {
  const Block& block = warp_.block();
  if (!finding.conflict && block.kernel().origins[warp_.path().next - 1].is_idle_load) {
    return;
  }
  const uint64_t address = address_of(lane);
  Fault fault = fault_of(finding.conflict ? FaultKind::kRace : FaultKind::kUndefined, access_, address,
                         owner_of(warp_, access_, address));
  if (const std::optional<RaceDetector::Event>& conflict = finding.conflict) {
    fault.other = block.party(conflict->moment.block, conflict->moment.thread, conflict->instruction);
    fault.other->action = conflict->action;
  }
  warp_.fail(lane, std::move(fault));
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
  access_memory(warp, Mask{1} << lane, {.bytes = bytes, .alignment = bytes, .element_bytes = bytes},
                {{}, generic_address}, [&](uint32_t, std::byte* place) { value = load_word(place, bytes); });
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
