#include <algorithm>
#include <vector>

#include "families/similarity/cpu_bit_parallel.h"
#include "families/similarity/engine.h"

namespace belay::similarity {
namespace {

constexpr size_t kSymbolsPerEncodeTask = 64 * kKiB;
constexpr uint64_t kPairsPerTask = 16 * kKiB;

// Gives a worker its scratch, if its scorer needs any.
template <class Scorer>
std::vector<uint32_t> equip(Scorer& scorer) {
  std::vector<uint32_t> scratch;
  if constexpr (std::is_same_v<Scorer, kernels::LongJaro>) {
    scratch.resize(scorer.most_words);
    scorer.scratch = scratch.data();
  }
  return scratch;
}

template <class Scorer, class Sink>
void score_pairs(ThreadPool& threads, kernels::PairPass<Scorer, Sink> pass) {
  // With keys, most strings have few candidates, and only many strings make enough work for a task.
  const bool has_keys = pass.selection.pairing != kernels::Pairing::kAll;
  pass.splits = static_cast<uint32_t>(std::min(divide_up(pass.inner.count, kPairsPerTask),
                                               has_keys ? divide_up(threads.threads(), pass.outer.count) : UINT32_MAX));
  threads.for_each_piece(pass.tasks(), divide_up(kPairsPerTask, pass.inner.count), [&](size_t first, size_t count) {
    auto own = pass;
    const std::vector<uint32_t> scratch = equip(own.scorer);
    for (size_t task = first; task < first + count; ++task) {
      own.run(task, 0, 1, 0);
    }
  });
}

void encode(ThreadPool& threads, const kernels::EncodedTexts& texts) {
  threads.for_each_piece(texts.symbols, kSymbolsPerEncodeTask, [&](size_t first, size_t count) {
    for (size_t symbol = first; symbol < first + count; ++symbol) {
      texts.encode(symbol);
    }
  });
}

class CpuEngine final : public Engine {
 public:
  void run(Stream& stream, SymbolJob& job) const override {
    std::vector<LengthClass> classes;
    std::ranges::copy_if(kLengthClasses, std::back_inserter(classes),
                         [&](LengthClass own) { return job.patterns(own).strings.count > 0; });
    const kernels::LongJaro long_jaro =
        is_bit_parallel_on_cpu(job.metric(), classes.back()) ? kernels::LongJaro{} : job.prepare_long_jaro();

    ThreadPool& threads = stream.context().threads();
    stream.submit(job.accesses(), [&](Queue&) {
      encode(threads, job.encoding());
      for (const LengthClass length_class : classes) {
        const auto merge = [&]<class Sink>(const Sink& sink) {
          score_pairs<kernels::LongJaro, Sink>(
              threads, {long_jaro, job.patterns(length_class).strings, job.texts().strings, job.selection(), sink, 0});
        };
        if (is_bit_parallel_on_cpu(job.metric(), length_class)) {
          run_bit_parallel(threads, job, length_class);
        } else {
          std::visit(merge, job.sink());
        }
      }
    });
  }

  void run(Stream& stream, const TokenJob& job) const override {
    const auto score = [&]<class Scorer, class Sink>(const Scorer& scorer, const Sink& sink) {
      score_pairs<Scorer, Sink>(stream.context().threads(), {scorer, job.lefts, job.rights, job.selection, sink, 0});
    };
    stream.submit(job.accesses, [&](Queue&) { std::visit(score, job.scorer, job.sink); });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::similarity
