// The text of the functions in runtime.h, which fills in what stands in backticks. It is PTX and not CUDA C++ because
// it goes into modules for any target, with no compiler at hand. Each function's end runs into its fault block.
#pragma once

#include <string_view>

namespace belay::checks::text {

// The plain load spares a million faulting threads their atomic operations.
inline constexpr std::string_view kFault = R"(belay$fault:
  {
  .reg .b64 %target;
  .reg .b32 %word;
  .reg .pred %is_late;
  `load stop word`
  ld.volatile.global.u32 %word, [%target];
  setp.ne.u32 %is_late, %word, 0;
  @%is_late exit;
  atom.global.exch.b32 %word, [%target], 1;
  setp.ne.u32 %is_late, %word, 0;
  @%is_late exit;
  `load record`
  st.global.u32 [%target+`FaultRecord::place`], %belay$place;
  st.global.u64 [%target+`FaultRecord::address`], %belay$address;
  st.global.u64 [%target+`FaultRecord::base`], %belay$base;
  st.global.u64 [%target+`FaultRecord::extent`], %belay$extent;
  st.global.u32 [%target+`FaultRecord::caller`], %belay$caller;
  mov.u32 %word, %tid.x;
  st.global.u32 [%target+`FaultRecord::thread`], %word;
  mov.u32 %word, %tid.y;
  st.global.u32 [%target+`FaultRecord::thread`+4], %word;
  mov.u32 %word, %tid.z;
  st.global.u32 [%target+`FaultRecord::thread`+8], %word;
  mov.u32 %word, %ctaid.x;
  st.global.u32 [%target+`FaultRecord::block`], %word;
  mov.u32 %word, %ctaid.y;
  st.global.u32 [%target+`FaultRecord::block`+4], %word;
  mov.u32 %word, %ctaid.z;
  st.global.u32 [%target+`FaultRecord::block`+8], %word;
  membar.sys;
  add.u32 %word, %belay$site, 1;
  st.global.u32 [%target+`FaultRecord::site`], %word;
  exit;
  }
)";

inline constexpr std::string_view kHelperStart = R"(
  .reg .pred %p, %q;
  ld.param.b32 %belay$site, [belay$site];
  mov.b32 %belay$place, `kNowhere`;
  mov.b64 %belay$address, 0;
  mov.b64 %belay$base, 0;
  mov.b64 %belay$extent, 0;
)";

// Returns if the access is good. A misaligned one takes the whole way with nothing allowed, to find its place.
inline constexpr std::string_view kLookUp = R"(
  .reg .pred %is_aligned, %reads, %may, %is_local;
  .reg .b32 %query, %word, %low, %high, %middle, %frame;
  .reg .b64 %address, %last, %anchor, %key, %table, %entry, %column, %start, %end, %offset, %nearest, %heap, %mask;
  ld.param.b64 %address, [belay$address];
  ld.param.b64 %anchor, [belay$anchor];
  ld.param.b32 %query, [belay$query];
  mov.b64 %belay$address, %address;
  shr.u32 %word, %query, `kQueryBytesShift`;
  cvt.u64.u32 %last, %word;
  add.u64 %last, %last, %address;
  sub.u64 %last, %last, 1;
  max.u64 %last, %last, %address;
  bfe.u32 %word, %query, `kQueryAlignmentShift`, 8;
  cvt.u32.u64 %low, %address;
  and.b32 %word, %word, %low;
  setp.eq.u32 %is_aligned, %word, 0;
  and.b32 %word, %query, `kWrites`;
  setp.eq.u32 %reads, %word, 0;
  selp.b64 %column, 0, 8, %reads;
  and.b32 %word, %query, `kMayBeGlobal`;
  setp.ne.and.u32 %may, %word, 0, %is_aligned;
  setp.ne.u64 %p, %anchor, 0;
  @%p bra belay$regions;

belay$windows:
  isspacep.shared %p, %address;
  @%p bra belay$shared;
  isspacep.local %is_local, %address;
  @%is_local bra belay$local;

  // The last entry that starts at or before the anchor, or without one the address.
belay$regions:
  ld.u64 %table, [%belay$context+`LaunchHeader::table`];
  ld.u32 %offset, [%belay$context+`LaunchHeader::table_offset`];
  ld.u32 %high, [%belay$context+`LaunchHeader::table_entries`];
  setp.eq.u64 %p, %table, 0;
  @%p add.u64 %table, %belay$context, %offset;
  setp.eq.u64 %q, %anchor, 0;
  selp.b64 %key, %address, %anchor, %q;
  mov.u32 %low, 0;
  mov.u64 %entry, 0;
belay$halve:
  setp.ge.u32 %p, %low, %high;
  @%p bra belay$found;
  add.u32 %middle, %low, %high;
  shr.u32 %middle, %middle, 1;
  mad.wide.u32 %offset, %middle, `sizeof(TableEntry)`, %table;
  ld.u64 %start, [%offset+`TableEntry::start`];
  setp.le.u64 %p, %start, %key;
  @%p mov.u64 %entry, %offset;
  @%p add.u32 %low, %middle, 1;
  @!%p mov.u32 %high, %middle;
  bra belay$halve;
belay$found:
  setp.eq.u64 %p, %entry, 0;
  add.u64 %offset, %entry, %column;
  @%q bra belay$unanchored;
  mov.u64 %anchor, 0;
  @%p bra belay$windows;
  ld.u64 %start, [%entry+`TableEntry::start`];
  setp.ne.u64 %p, %start, %key;
  @%p bra belay$windows;
  ld.u64 %end, [%offset+`TableEntry::end`];
  setp.ge.and.u64 %p, %address, %start, %may;
  setp.lt.and.u64 %p, %last, %end, %p;
  @%p ret;
  mov.b32 %belay$place, `kAnchored`;
  mov.b64 %belay$base, %start;
  bra belay$fault;
belay$unanchored:
  @%p bra belay$heap;
  ld.u64 %end, [%offset+`TableEntry::reach`];
  setp.lt.and.u64 %p, %last, %end, %may;
  @%p ret;

belay$heap:
  ld.u64 %heap, [%belay$context+`LaunchHeader::heap_state`];
  setp.eq.u64 %p, %heap, 0;
  @%p bra belay$variables;
  ld.volatile.global.v2.u64 {%start, %end}, [%heap+`HeapHeader::inverted_start`];
  not.b64 %start, %start;
  setp.lt.u64 %p, %address, %start;
  @%p bra belay$variables;
  add.u64 %offset, %end, 256;
  setp.lt.u64 %p, %address, %offset;
  @%p mov.b32 %belay$place, `kInHeap`;
  setp.ge.u64 %p, %last, %end;
  @%p bra belay$variables;
  ld.u64 %mask, [%belay$context+`LaunchHeader::heap_mask`];
  shr.u64 %offset, %last, `kGranuleShift`;
  and.b64 %offset, %offset, %mask;
  add.u64 %offset, %offset, %heap;
  ld.volatile.global.u8 %word, [%offset+`sizeof(HeapHeader)`];
  and.b32 %word, %word, `kFirstGranule`-1;
  cvt.u32.u64 %low, %last;
  and.b32 %low, %low, `kGranuleBytes`-1;
  setp.lt.and.u32 %p, %low, %word, %may;
  @%p ret;

  // The table has an address, a size and whether it is writable for each. The nearest is noted for the report.
belay$variables:
  setp.eq.u32 %p, %belay$place, `kInHeap`;
  selp.b64 %nearest, 0, 4096, %p;
  mov.u64 %entry, belay$variable_table;
  mov.b32 %middle, `kFirstVariable`;
belay$next_variable:
  .pragma "nounroll";
  setp.eq.u32 %p, %middle, `kFirstVariable`+`variables`;
  @%p bra belay$workspace;
  ld.global.u64 %start, [%entry];
  ld.global.u64 %mask, [%entry+8];
  ld.global.u32 %word, [%entry+16];
  add.u64 %end, %start, %mask;
  setp.ne.or.u32 %p, %word, 0, %reads;
  and.pred %p, %p, %may;
  setp.ge.and.u64 %p, %address, %start, %p;
  setp.lt.and.u64 %p, %last, %end, %p;
  @%p ret;
  sub.u64 %end, %end, 1;
  max.u64 %offset, %address, %start;
  min.u64 %key, %address, %end;
  sub.u64 %offset, %offset, %key;
  setp.ne.u64 %p, %mask, 0;
  setp.lt.and.u64 %p, %offset, %nearest, %p;
  @%p mov.b64 %nearest, %offset;
  @%p mov.b32 %belay$place, %middle;
  @%p mov.b64 %belay$base, %start;
  @%p mov.b64 %belay$extent, %mask;
  add.u64 %entry, %entry, 24;
  add.u32 %middle, %middle, 1;
  bra belay$next_variable;

belay$workspace:
  ld.u64 %start, [%belay$context+`LaunchHeader::grid_workspace`];
  add.u64 %end, %start, `kGridWorkspaceBytes`;
  setp.ne.and.u64 %p, %start, 0, %may;
  setp.ge.and.u64 %p, %address, %start, %p;
  setp.lt.and.u64 %p, %last, %end, %p;
  @%p ret;
`cluster`  bra belay$frames_start;

belay$shared:
  mov.b32 %belay$place, `kInShared`;
  cvta.to.shared.u64 %offset, %last;
  cvt.u32.u64 %low, %offset;
  and.b32 %low, %low, `kSharedOffsetMask`;
  and.b32 %high, %belay$shared_end, `kSharedOffsetMask`;
  and.b32 %word, %query, `kMayBeShared`;
  setp.ne.and.u32 %p, %word, 0, %is_aligned;
  setp.lt.and.u32 %p, %low, %high, %p;
  isspacep.shared %q, %last;
  and.pred %p, %p, %q;
  @%p ret;
  bra belay$fault;

belay$local:
  mov.b32 %belay$place, `kInLocal`;
  and.b32 %word, %query, `kMayBeLocal`;
  setp.ne.and.u32 %may, %word, 0, %is_aligned;
  @!%may bra belay$fault;
`unknown local`
belay$frames_start:
  mov.b32 %frame, %belay$frames;
belay$next_frame:
  setp.eq.u32 %p, %frame, `kNoFrame`;
  @%p bra belay$fault;
  ld.local.u64 %start, [%frame+`FrameNode::start`];
  ld.local.u64 %end, [%frame+`FrameNode::bytes`];
  ld.local.u32 %word, [%frame+`FrameNode::is_writable`];
  ld.local.u32 %frame, [%frame+`FrameNode::next`];
  add.u64 %end, %end, %start;
  setp.ne.or.u32 %p, %word, 0, %reads;
  setp.ge.and.u64 %p, %address, %start, %p;
  setp.lt.and.u64 %p, %last, %end, %p;
  and.pred %p, %p, %may;
  @%p ret;
  bra belay$next_frame;
)";

inline constexpr std::string_view kClusterTest = R"(  isspacep.shared::cluster %p, %address;
  @%p ret;
)";

inline constexpr std::string_view kCheckCallee = R"(
  .reg .b64 %shape, %function;
  ld.param.b64 %belay$address, [belay$pointer];
  ld.param.b64 %shape, [belay$shape];
`callees`)";

inline constexpr std::string_view kCalleeTest = R"(  mov.u64 %function, `name`;
  setp.eq.u64 %p, %function, %belay$address;
  setp.eq.and.u64 %p, %shape, `shape`, %p;
  @%p ret;
)";

// The fence orders these marks after those of whoever freed the memory.
inline constexpr std::string_view kMalloc = R"(
  .reg .b32 %mark, %first;
  .reg .b64 %bytes, %pointer, %heap, %mask, %granule, %left, %word;
  ld.param.b64 %bytes, [belay$bytes];
  `allocate`
  setp.eq.u64 %p, %pointer, 0;
  @%p bra belay$done;
  membar.gl;
  ld.u64 %heap, [%belay$context+`LaunchHeader::heap_state`];
  ld.u64 %mask, [%belay$context+`LaunchHeader::heap_mask`];
  not.b64 %word, %pointer;
  red.global.max.u64 [%heap+`HeapHeader::inverted_start`], %word;
  max.u64 %word, %bytes, 1;
  add.u64 %word, %word, %pointer;
  red.global.max.u64 [%heap+`HeapHeader::end`], %word;
  shr.u64 %granule, %pointer, `kGranuleShift`;
  mov.b32 %first, `kFirstGranule`;
belay$mark:
  min.u64 %left, %bytes, `kGranuleBytes`;
  sub.u64 %bytes, %bytes, %left;
  cvt.u32.u64 %mark, %left;
  or.b32 %mark, %mark, %first;
  and.b64 %word, %granule, %mask;
  add.u64 %word, %word, %heap;
  st.volatile.global.u8 [%word+`sizeof(HeapHeader)`], %mark;
  mov.b32 %first, 0;
  add.u64 %granule, %granule, 1;
  setp.ne.u64 %p, %bytes, 0;
  @%p bra belay$mark;
  membar.gl;
belay$done:
  st.param.b64 [belay$result], %pointer;
  ret;
)";

// The first mark is taken atomically, so that of two threads that free one pointer only one succeeds.
inline constexpr std::string_view kFree = R"(
  .reg .b32 %mark, %shift, %bits;
  .reg .b64 %heap, %mask, %granule, %start, %end, %word;
  ld.param.b64 %belay$address, [belay$pointer];
  setp.eq.u64 %p, %belay$address, 0;
  @%p ret;
  ld.u64 %heap, [%belay$context+`LaunchHeader::heap_state`];
  ld.u64 %mask, [%belay$context+`LaunchHeader::heap_mask`];
  ld.volatile.global.v2.u64 {%start, %end}, [%heap+`HeapHeader::inverted_start`];
  not.b64 %start, %start;
  and.b64 %word, %belay$address, `kGranuleBytes`-1;
  setp.ne.u64 %p, %word, 0;
  setp.lt.or.u64 %p, %belay$address, %start, %p;
  setp.ge.or.u64 %p, %belay$address, %end, %p;
  @%p bra belay$fault;
  shr.u64 %granule, %belay$address, `kGranuleShift`;
  and.b64 %word, %granule, %mask;
  add.u64 %word, %word, %heap;
  ld.volatile.global.u8 %mark, [%word+`sizeof(HeapHeader)`];
  setp.lt.u32 %p, %mark, `kFirstGranule`;
  @%p bra belay$fault;
  cvt.u32.u64 %shift, %word;
  and.b32 %shift, %shift, 3;
  shl.b32 %shift, %shift, 3;
  and.b64 %word, %word, -4;
  shl.b32 %bits, 0xFF, %shift;
  not.b32 %mark, %bits;
  atom.global.and.b32 %mark, [%word+`sizeof(HeapHeader)`], %mark;
  and.b32 %mark, %mark, %bits;
  setp.eq.u32 %p, %mark, 0;
  @%p bra belay$fault;
belay$clear:
  add.u64 %granule, %granule, 1;
  and.b64 %word, %granule, %mask;
  add.u64 %word, %word, %heap;
  ld.volatile.global.u8 %mark, [%word+`sizeof(HeapHeader)`];
  sub.u32 %mark, %mark, 1;
  setp.lt.u32 %p, %mark, `kGranuleBytes`;
  @%p st.volatile.global.u8 [%word+`sizeof(HeapHeader)`], 0;
  @%p bra belay$clear;
  membar.gl;
  call free, (%belay$address);
  ret;
)";

// Reads what vprintf will: the format, each argument, and the string of each %s up to its precision.
inline constexpr std::string_view kPrintf = R"(
  .reg .b32 %character, %size, %precision, %query, %byte_query, %result;
  .reg .b64 %format, %arguments, %next, %argument, %string, %step;
  ld.param.b64 %format, [belay$format];
  ld.param.b64 %arguments, [belay$arguments];
  mov.b64 %next, %format;
  mov.b64 %argument, %arguments;
  mov.b32 %byte_query, (1 << `kQueryBytesShift`) | `kMayBeGlobal` | `kMayBeShared` | `kMayBeLocal`;
belay$text:
  mov.b32 %size, 0;  // until a percent sign
  mov.b32 %precision, -1;
belay$character:
  call belay$look_up, (`scope`, %belay$site, %next, 0, %byte_query);
  ld.u8 %character, [%next];
  add.u64 %next, %next, 1;
  setp.eq.u32 %p, %character, 0;
  @%p bra belay$print;
  setp.eq.u32 %p, %character, 37;  // %
  @%p xor.b32 %size, %size, 4;
  setp.eq.or.u32 %p, %size, 0, %p;
  @%p bra belay$character;
  setp.eq.u32 %p, %character, 46;  // .
  @%p mov.b32 %precision, 0;
  sub.u32 %result, %character, 48;
  setp.lt.u32 %p, %result, 10;
  setp.ge.and.s32 %p, %precision, 0, %p;
  @%p mad.lo.u32 %precision, %precision, 10, %result;
  setp.eq.u32 %q, %character, 42;  // *
  @%q bra belay$argument;
  setp.eq.u32 %p, %character, 108;  // l
  setp.eq.or.u32 %p, %character, 122, %p;  // z
  setp.eq.or.u32 %p, %character, 106, %p;  // j
  setp.eq.or.u32 %p, %character, 116, %p;  // t
  @%p mov.b32 %size, 8;
  setp.eq.or.u32 %p, %character, 104, %p;  // h
  setp.lt.or.u32 %p, %character, 65, %p;  // a flag or a digit
  @%p bra belay$character;
  or.b32 %result, %character, 32;
  sub.u32 %result, %result, 97;
  shr.u32 %result, 0x48071, %result;  // a bit for each of a, e, f, g, p and s
  and.b32 %result, %result, 1;
  setp.ne.u32 %p, %result, 0;
  @%p mov.b32 %size, 8;
belay$argument:
  cvt.u64.u32 %step, %size;
  add.u64 %argument, %argument, %step;
  sub.u64 %argument, %argument, 1;
  neg.s64 %string, %step;
  and.b64 %argument, %argument, %string;
  sub.u32 %query, %size, 1;
  mad.lo.u32 %query, %query, 1 << `kQueryBytesShift`, %byte_query;
  call belay$look_up, (`scope`, %belay$site, %argument, 0, %query);
  setp.ge.and.s32 %p, %precision, 0, %q;
  @%p ld.s32 %precision, [%argument];
  mov.b64 %string, 0;
  setp.eq.u32 %p, %character, 115;  // s
  @%p ld.u64 %string, [%argument];
  add.u64 %argument, %argument, %step;
  @%q bra belay$character;
belay$string:
  setp.eq.u64 %p, %string, 0;
  setp.eq.or.u32 %p, %precision, 0, %p;
  @%p bra belay$text;
  call belay$look_up, (`scope`, %belay$site, %string, 0, %byte_query);
  ld.u8 %character, [%string];
  add.u64 %string, %string, 1;
  sub.u32 %precision, %precision, 1;
  setp.eq.u32 %p, %character, 0;
  @%p bra belay$text;
  bra belay$string;
belay$print:
  call (%result), vprintf, (%format, %arguments);
  st.param.b32 [belay$result], %result;
  ret;
)";

}  // namespace belay::checks::text
