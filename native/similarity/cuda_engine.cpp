#include <algorithm>

#include "core/text.h"
#include "cuda/queue.h"
#include "similarity/engine.h"

namespace belay::similarity {
namespace {

using cuda::CudaQueue;
using cuda::KernelName;
using kernels::kWarpThreads;

constexpr uint64_t kMaxCarryBytes = 64 * kMiB;

std::string name_of(const kernels::ScoreSink& /*sink*/) { return "ScoreSink"; }
std::string name_of(const kernels::MatchSink& /*sink*/) { return "MatchSink"; }
template <class T>
std::string name_of(const kernels::DistanceSink<T>& /*sink*/) {
  return format_text("DistanceSink<{}>", cuda::type_name<T>());
}

uint32_t word_bits(LengthClass length_class) {
  return std::min(kernels::kLaneBits, 32U << static_cast<unsigned>(length_class));
}

KernelName encode_kernel() { return {"levenshtein.cu", "encode_texts"}; }

KernelName levenshtein_kernel(LengthClass length_class, uint32_t digits, const std::string& sink) {
  return {"levenshtein.cu", length_class == LengthClass::kLonger
                                ? format_text("levenshtein_striped<{}, {}>", digits, sink)
                                : format_text("levenshtein<u{}, {}, {}>", word_bits(length_class), digits, sink)};
}

KernelName monge_elkan_kernel(const std::string& sink) {
  return {"monge_elkan.cu", format_text("monge_elkan<{}>", sink)};
}

// How many left strings a block takes: few enough that the GPU gets many waves of blocks and ends evenly, yet enough to
// repay what a block sets up.
uint32_t rows_per_block(const CudaQueue& queue, uint64_t rows, uint64_t blocks_across, uint32_t least, uint32_t most) {
  constexpr uint64_t kBlocksPerProcessor = 64;
  const uint64_t even = divide_up(rows * blocks_across, kBlocksPerProcessor * queue.gpu().info().processors);
  return static_cast<uint32_t>(std::min<uint64_t>(round_up(even, least), most));
}

template <class Sink>
class Levenshtein {
 public:
  Levenshtein(Stream& stream, const LevenshteinJob& job, const Sink& sink)
      : stream_(stream),
        queue_(CudaQueue::of(stream)),
        job_(job),
        sink_(sink),
        alphabet_(job.patterns.alphabet()),
        encoded_(Allocation::on_device(stream, job.texts.encoded_bytes(job.rows, alphabet_), Purpose::kTemporary)) {
    // Striped patterns run in batches of as many groups as there is room for carries.
    const uint64_t striped_groups = divide_up(job.patterns.patterns(LengthClass::kLonger).count, kWarpThreads);
    const uint64_t group_bytes = std::max<uint64_t>(job.texts.quads(job.rows), 1) * kWarpThreads;
    const uint64_t room = std::min(kMaxCarryBytes, stream.context().device_pool().limit_bytes() / 8);
    striped_batch_ = std::min(striped_groups, std::max<uint64_t>(room / group_bytes, 1));
    carries_ = Allocation::on_device(stream, striped_batch_ * group_bytes, Purpose::kTemporary);
  }

  void run() {
    const cuda::Kernel encode = cuda::kernel_for(stream_, encode_kernel());
    std::vector<std::pair<LengthClass, cuda::Kernel>> classes;
    for (const LengthClass length_class : kLengthClasses) {
      if (job_.patterns.patterns(length_class).count > 0) {
        classes.emplace_back(length_class, cuda::kernel_for(stream_, levenshtein_kernel(length_class, alphabet_.digits,
                                                                                        name_of(sink_))));
      }
    }

    // No carry is read before it is written, so they need no zeros either.
    stream_.submit({job_.texts.read(), job_.patterns.read(), encoded_->whole(Access::kOverwrite),
                    carries_->whole(Access::kOverwrite), job_.output},
                   [&](Queue&) {
                     const kernels::EncodedTexts texts = job_.texts.encoding(job_.rows, alphabet_, *encoded_);
                     if (texts.symbols > 0) {
                       queue_.launch(
                           encode, {divide_up(texts.symbols, kernels::kEncodeThreads), kernels::kEncodeThreads}, texts);
                     }
                     for (const auto& [length_class, kernel] : classes) {
                       launch_class(length_class, kernel);
                     }
                   });
  }

 private:
  void launch_class(LengthClass length_class, cuda::Kernel kernel) {
    constexpr uint32_t kWarps = kernels::kLevenshteinThreads / kWarpThreads;
    const kernels::Patterns all = job_.patterns.patterns(length_class);
    const uint32_t group_size = kWarpThreads * kernels::kLaneBits / word_bits(length_class);
    const uint64_t batch_size = length_class == LengthClass::kLonger ? striped_batch_ * group_size : all.count;

    for (uint64_t first = 0; first < all.count; first += batch_size) {
      kernels::Patterns batch = all;
      batch.indices += first;
      batch.count = static_cast<uint32_t>(std::min(batch_size, all.count - first));
      const auto groups = static_cast<uint32_t>(divide_up(batch.count, group_size));
      const uint32_t texts_per_block = rows_per_block(queue_, job_.rows.count, groups, 4 * kWarps, 128 * kWarps);
      queue_.launch(
          kernel,
          {groups * divide_up(job_.rows.count, texts_per_block), kernels::kLevenshteinThreads,
           size_t{alphabet_.mask_rows()} * kernels::kMaskRowBytes},
          kernels::LevenshteinArguments<Sink>{job_.texts.texts(job_.rows, *encoded_), batch, sink_, texts_per_block,
                                              groups, carries_->as<uint8_t>(), job_.texts.quads(job_.rows)});
    }
  }

  Stream& stream_;
  CudaQueue& queue_;
  const LevenshteinJob& job_;
  const Sink& sink_;
  const kernels::Alphabet& alphabet_;
  std::shared_ptr<Allocation> encoded_;
  std::shared_ptr<Allocation> carries_;
  uint64_t striped_batch_ = 0;  // in groups
};

template <class Sink>
void run_monge_elkan(Stream& stream, const MongeElkanJob& job, const Sink& sink) {
  CudaQueue& queue = CudaQueue::of(stream);
  const cuda::Kernel kernel = cuda::kernel_for(stream, monge_elkan_kernel(name_of(sink)));
  const kernels::TokenLists left = job.left.lists();
  const kernels::TokenLists right = job.right.lists();
  const uint64_t across = divide_up(right.count, kernels::kMongeElkanThreads);
  const uint32_t lefts_per_block = rows_per_block(queue, left.count, across, 4, 256);
  stream.submit({job.left.read(), job.right.read(), job.token_scores.read(), job.output}, [&](Queue&) {
    queue.launch(kernel, {across * divide_up(left.count, lefts_per_block), kernels::kMongeElkanThreads},
                 kernels::MongeElkanArguments<Sink>{left, right, job.token_scores.strided<const float>(), sink,
                                                    lefts_per_block});
  });
}

class CudaEngine final : public Engine {
 public:
  void run(Stream& stream, const LevenshteinJob& job) const override {
    std::visit([&](const auto& sink) { Levenshtein(stream, job, sink).run(); }, job.sink);
  }

  void run(Stream& stream, const MongeElkanJob& job) const override {
    std::visit([&](const auto& sink) { run_monge_elkan(stream, job, sink); }, job.sink);
  }
};

template <class... Sinks>
std::vector<std::string> names_of(const std::variant<Sinks...>& /*any*/) {
  return {name_of(Sinks{})...};
}

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

std::vector<KernelName> cuda_kernels() {
  std::vector<KernelName> names{encode_kernel()};
  for (const std::string& sink : names_of(EditSinks{})) {
    for (const LengthClass length_class : kLengthClasses) {
      for (uint32_t digits = 1; digits <= kernels::Alphabet::kMaxDigits; ++digits) {
        names.push_back(levenshtein_kernel(length_class, digits, sink));
      }
    }
  }
  for (const std::string& sink : names_of(ScoreSinks{})) {
    names.push_back(monge_elkan_kernel(sink));
  }
  return names;
}

}  // namespace belay::similarity
