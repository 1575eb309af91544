#include <algorithm>

#include "user_kernels/interpreter/block.h"
#include "user_kernels/interpreter/lowering/kernel_builder.h"

namespace belay::interpreter {
namespace {

template <size_t kAxis>
uint64_t thread_index(const Block& block, uint32_t thread) {
  return coordinates_of(thread, block.launch().grid.threads)[kAxis];
}

template <size_t kAxis>
uint64_t block_index(const Block& block, uint32_t /*thread*/) {
  return coordinates_of(block.index(), block.launch().grid.blocks)[kAxis];
}

template <size_t kAxis>
uint64_t block_size(const Block& block, uint32_t /*thread*/) {
  return block.launch().grid.threads[kAxis];
}

template <size_t kAxis>
uint64_t grid_size(const Block& block, uint32_t /*thread*/) {
  return block.launch().grid.blocks[kAxis];
}

template <uint64_t kValue>
uint64_t always(const Block& /*block*/, uint32_t /*thread*/) {
  return kValue;
}

uint64_t own_bit(const Block& /*block*/, uint32_t thread) { return uint64_t{1} << thread % kWarpSize; }

// Cooperative groups look for it in two halves, and trap if it is null.
uint64_t grid_workspace(const Block& block) { return block.launch().grid.is_cooperative ? windows::kGridWorkspace : 0; }

uint64_t total_shared_bytes(const Block& block, uint32_t /*thread*/) {
  return block.machine().addresses.shared_bytes() - kReservedSharedBytes;
}

template <uint64_t kOffset>
uint64_t in_reserved(const Block& block, uint32_t /*thread*/) {
  return (block.kernel().shared.front().address & kOffsetBits) + kOffset;
}

constexpr SpecialRegister kSpecialRegisters[] = {
    {"%tid.x", thread_index<0>},
    {"%tid.y", thread_index<1>},
    {"%tid.z", thread_index<2>},
    {"%ntid.x", block_size<0>},
    {"%ntid.y", block_size<1>},
    {"%ntid.z", block_size<2>},
    {"%ctaid.x", block_index<0>, true},
    {"%ctaid.y", block_index<1>, true},
    {"%ctaid.z", block_index<2>, true},
    {"%nctaid.x", grid_size<0>},
    {"%nctaid.y", grid_size<1>},
    {"%nctaid.z", grid_size<2>},
    {"WARP_SZ", always<kWarpSize>},
    {"%laneid", [](const Block&, uint32_t thread) -> uint64_t { return thread % kWarpSize; }},
    {"%warpid", [](const Block&, uint32_t thread) -> uint64_t { return thread / kWarpSize; }},
    {"%nwarpid", always<64>},
    {"%smid", [](const Block& block, uint32_t) { return block.index() % kMultiprocessors; }, true},
    {"%nsmid", always<kMultiprocessors>},
    {"%gridid", always<1>},
    {"%cluster_ctarank", always<0>},
    {"%lanemask_eq", own_bit},
    {"%lanemask_lt", [](const Block& block, uint32_t thread) { return own_bit(block, thread) - 1; }},
    {"%lanemask_le", [](const Block& block, uint32_t thread) { return 2 * own_bit(block, thread) - 1; }},
    {"%lanemask_ge", [](const Block& block, uint32_t thread) { return -own_bit(block, thread); }},
    {"%lanemask_gt", [](const Block& block, uint32_t thread) { return -(2 * own_bit(block, thread)); }},
    {"%envreg1", [](const Block& block, uint32_t) { return grid_workspace(block) >> 32; }},
    {"%envreg2", [](const Block& block, uint32_t) { return grid_workspace(block); }},
    {"%dynamic_smem_size", [](const Block& block, uint32_t) -> uint64_t { return block.launch().grid.shared_bytes; }},
    {"%total_smem_size", total_shared_bytes},
    {"%reserved_smem_offset_begin", in_reserved<0>},
    {"%reserved_smem_offset_0", in_reserved<0>},
    {"%reserved_smem_offset_1", in_reserved<0>},
    {"%reserved_smem_offset_end", in_reserved<kReservedSharedBytes>},
    {"%reserved_smem_offset_cap", in_reserved<kReservedSharedBytes>},
};

}  // namespace

const SpecialRegister* special_register_named(std::string_view name) {
  const auto* const found = std::ranges::find(kSpecialRegisters, name, &SpecialRegister::name);
  return found == std::end(kSpecialRegisters) ? nullptr : found;
}

}  // namespace belay::interpreter
