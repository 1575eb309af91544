// What the host and the checked code share, besides the FaultRecord.
#pragma once

#include <cstdint>

#include "user_kernels/checks/checks.h"

namespace belay::checks {

// A range of memory in which an access needs no lookup. The low bits of `extent` are its size in bytes. From bit
// kHintFlagShift up are Query flags: the kind of memory, and kWrites if it is read-only.
struct Hint {
  uint64_t start;
  uint64_t extent;
};

inline constexpr uint32_t kHintFlagShift = 56;

// The hidden parameter is a LaunchHeader, then a BoundValue for each of the plan's bounds, then room for its
// inline entries of TableEntry.
struct LaunchHeader {
  uint64_t record;
  uint64_t stop_word;
  uint64_t heap_state;
  uint64_t heap_mask;  // the number of its marks, less 1
  uint64_t table;      // 0 if the entries are in this parameter, at `table_offset`
  uint32_t table_offset;
  uint32_t table_entries;
  uint64_t stack_bytes;
  uint64_t grid_workspace;
  uint64_t clock;  // the deadline, and when the host is next to be asked
  uint64_t time_limit;
  Hint largest;  // of the regions
};

// An access is good if address - base < limit, unsigned. Both are 0 for a field that has no region. For kHint it is a
// Hint. For kTable, `base` is all ones if the field is a table, and the entry at x has its Hint at 2 * x + limit.
struct BoundValue {
  uint64_t base;
  uint64_t limit;
};

// Entries are sorted by `start`, which is distinct. In each pair the first is for reading and the second for writing.
struct TableEntry {
  uint64_t start;
  uint64_t end[2];
  uint64_t reach[2];  // the greatest `end` so far, since regions may overlap
};

inline constexpr uint32_t kInlineEntries = 8;

// Limited because every launch copies its bounds.
inline constexpr uint32_t kMostBounds = 128;

// The heap's state is this header, followed by one byte, the mark, for each granule of the heap. A mark is the number
// of the granule's bytes that are allocated, plus kFirstGranule at the start of an allocation. Marks are indexed by the
// low bits of the address, so the heap's own address, which the driver does not reveal, is not needed.
struct HeapHeader {
  uint64_t inverted_start;  // of all that was ever allocated; inverted so that zero is an empty range
  uint64_t end;
};

inline constexpr uint32_t kGranuleShift = 4;
inline constexpr uint32_t kGranuleBytes = 1 << kGranuleShift;  // malloc's alignment
inline constexpr uint32_t kFirstGranule = 0x80;

// FaultRecord::place: what the device knows about the address. The record's values are the address, and the base and
// the extent of what it belongs to.
enum Place : uint32_t {
  kNowhere,
  kAnchored,  // it was derived from the pointer in `base`
  kInShared,
  kInLocal,
  kInHeap,
  kBelowStack,
  kInGroup,        // the values are instead as the GroupMember of each site says
  kFirstVariable,  // plus the index of the variable that `base` and `extent` describe
};

// What a lookup asks: these flags, with the access's bytes and its alignment less 1 shifted in.
enum Query : uint32_t {
  kWrites = 1,
  kMayBeGlobal = 2,
  kMayBeShared = 4,
  kMayBeLocal = 8,
};

// For a Hint's extent. 0 if such memory gets no hints.
constexpr uint64_t hint_flags(Space space, bool is_writable = true) {
  const uint32_t kind = space == Space::kShared ? kMayBeShared : (space == Space::kLocal ? kMayBeLocal : kMayBeGlobal);
  const uint64_t flags = kind | (is_writable && space != Space::kConstant ? 0U : uint32_t{kWrites});
  return space == Space::kParameter ? 0 : flags << kHintFlagShift;
}

inline constexpr uint32_t kQueryAlignmentShift = 8;
inline constexpr uint32_t kQueryBytesShift = 16;

// A function links one of these into a list, in local memory, for each of its variables that a lookup may meet.
struct FrameNode {
  uint64_t start;  // a generic address
  uint64_t bytes;
  uint32_t next;  // a local address, or kNoFrame
  uint32_t is_writable;
};

inline constexpr uint32_t kNoFrame = ~uint32_t{0};

// The shared window's addresses have the block's rank in its cluster above these bits.
inline constexpr uint32_t kSharedOffsetMask = 0xFFFFFF;

}  // namespace belay::checks
