#include <algorithm>
#include <bit>

#include "backends/cuda/launch.h"
#include "backends/tasks.h"
#include "families/ordering/engine.h"
#include "kernels/ordering/tasks.h"

namespace belay::ordering {
namespace {

using cuda::KernelName;
using cuda::lanes_for;

constexpr const char* kRadixFile = "ordering/radix_sort.cu";
constexpr const char* kShortLinesFile = "ordering/short_lines.cu";
constexpr const char* kScanFile = "ordering/scan.cu";
constexpr const char* kHistogramFile = "ordering/histogram.cu";

KernelName for_width(const char* file, const char* kernel, size_t word_bytes, const char* more = "") {
  return {file, format_text("{}<u{}{}>", kernel, 8 * word_bytes, more)};
}

KernelName for_type(const char* file, const char* kernel, ElementType type) {
  return {file, format_text("{}<{}>", kernel, type.name())};
}

KernelName pass_kernel(size_t word_bytes, bool has_positions) {
  return for_width(kRadixFile, "sort_by_digit", word_bytes, has_positions ? ", true" : ", false");
}

void launch_scan(Work& work, const KernelName& kernel, kernels::Scan scan, Accesses accesses) {
  scan.lanes = lanes_for(scan.length, uint64_t{2} * kernels::kScanWidth);
  cuda::launch(work, accesses, kernel,
               {divide_up(scan.lines * scan.segments * scan.lanes, kernels::kScanThreads), kernels::kScanThreads},
               scan);
}

class CudaEngine final : public Engine {
 public:
  [[nodiscard]] uint64_t longest_short_line() const override { return kernels::kMaxBlockSortSlots; }

  void sort_short_lines(Work& work, size_t word_bytes, const kernels::Sorting& sorting,
                        Accesses accesses) const override {
    const uint32_t line_slots = std::bit_ceil(sorting.length);
    const auto filled = static_cast<uint32_t>(
        std::bit_ceil(std::min<uint64_t>(sorting.lines * line_slots, 2 * uint64_t{kernels::kBlockSortThreads})));
    const uint32_t slots = std::max(line_slots, filled);
    cuda::launch(work, accesses, for_width(kShortLinesFile, "sort_in_block", word_bytes),
                 {divide_up(sorting.lines * line_slots, slots), kernels::kBlockSortThreads},
                 kernels::BlockSortArguments{sorting, static_cast<uint32_t>(std::countr_zero(line_slots)), slots});
  }

  void sort_by_digits(Work& work, size_t word_bytes, std::span<const kernels::RadixPass> passes,
                      Accesses accesses) const override {
    const uint64_t lines = passes.front().sorting.lines;
    const uint64_t tiles =
        divide_up(passes.front().sorting.length,
                  with_unsigned_of_width(word_bytes, []<class Word>(Word) { return kernels::kRadixTile<Word>; }));
    const size_t progress_bytes = lines * tiles * kernels::kDigitValues * sizeof(uint64_t);
    const size_t count_bytes = lines * passes.size() * kernels::kDigitValues * sizeof(uint32_t);
    const size_t all_bytes = progress_bytes + count_bytes + passes.size() * sizeof(uint32_t);
    Allocation& zeros = work.temporary(all_bytes);
    work.zero(zeros, {0, all_bytes});

    kernels::RadixArguments arguments{.pass = passes.front(),
                                      .passes = static_cast<uint32_t>(passes.size()),
                                      .tiles = static_cast<uint32_t>(tiles),
                                      .counts = zeros.as<uint32_t>(progress_bytes),
                                      .tickets = zeros.as<uint32_t>(progress_bytes + count_bytes),
                                      .progress = zeros.as<uint64_t>()};
    constexpr uint64_t kCountingBlocksPerProcessor = 4;
    const uint64_t counting = divide_up(kCountingBlocksPerProcessor * cuda::gpu_of(work).info().processors, lines);
    cuda::launch(work, accesses, for_width(kRadixFile, "count_digits", word_bytes),
                 {lines * std::min(counting, tiles), kernels::kRadixThreads}, arguments);
    for (const kernels::RadixPass& pass : passes) {
      arguments.pass = pass;
      cuda::launch(work, {}, pass_kernel(word_bytes, pass.has_positions()), {lines * tiles, kernels::kRadixThreads},
                   arguments);
    }
  }

  void pick(Work& work, size_t word_bytes, kernels::Picking picking, Accesses accesses) const override {
    // Fewer lanes spend less time on shuffles, but only a large input then has enough threads to fill a card.
    const bool is_much = picking.sorting.lines * picking.sorting.length >= 4 * kMiB;
    picking.lanes = lanes_for(picking.segment_length, is_much ? 32 : 4);
    const uint64_t threads = picking.sorting.lines * picking.segments * picking.lanes;
    cuda::launch(work, accesses, for_width(kShortLinesFile, "pick", word_bytes),
                 {divide_up(threads, kernels::kPickThreads), kernels::kPickThreads}, picking);
  }

  void total_segments(Work& work, ElementType type, kernels::Scan scan, Accesses accesses) const override {
    launch_scan(work, for_type(kScanFile, "total_segments", type), scan, accesses);
  }

  void scan_segments(Work& work, ElementType type, kernels::Scan scan, Accesses accesses) const override {
    launch_scan(work, for_type(kScanFile, "scan_segments", type), scan, accesses);
  }

  void compact(Work& work, size_t word_bytes, const kernels::Compaction& compaction, Accesses accesses) const override {
    cuda::launch(work, accesses, for_width(kScanFile, "compact", word_bytes),
                 {divide_up(compaction.segments * kernels::kWarpThreads, kernels::kScanThreads), kernels::kScanThreads},
                 compaction);
  }

  void count_in_bins(Work& work, ElementType type, const kernels::Histogram& histogram,
                     Accesses accesses) const override {
    const auto threads = static_cast<uint32_t>(std::min<uint64_t>(
        round_up(divide_up(histogram.length, 8), kernels::kWarpThreads), kernels::kHistogramThreads));
    const size_t shared_bytes = histogram.is_buffered ? histogram.bins.count * sizeof(uint32_t) : 0;
    cuda::launch(work, accesses, for_type(kHistogramFile, "count_in_bins", type),
                 {histogram.lines * histogram.segments, threads, shared_bytes}, histogram);
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<KernelName> cuda_kernels() {
  const ElementType f16(BELAY_F16);
  const ElementType i8(BELAY_I8);
  return {for_width(kRadixFile, "count_digits", 1),
          for_width(kRadixFile, "count_digits", 8),
          pass_kernel(2, false),
          pass_kernel(8, true),
          for_width(kShortLinesFile, "sort_in_block", 8),
          for_width(kShortLinesFile, "pick", 1),
          for_width(kShortLinesFile, "pick", 8),
          for_type(kScanFile, "total_segments", f16),
          for_type(kScanFile, "scan_segments", f16),
          for_type(kScanFile, "scan_segments", i8),
          for_width(kScanFile, "compact", 2),
          for_type(kHistogramFile, "count_in_bins", f16),
          tasks::kernel_of<kernels::GatherGroups<uint8_t>>(),
          tasks::kernel_of<kernels::LocateInGroups>(),
          tasks::kernel_of<kernels::Interpolate<kernels::bf16>>()};
}

}  // namespace belay::ordering
