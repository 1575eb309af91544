// A task takes one group of patterns, builds its match masks, and walks a run of texts over them.
#include "similarity/cpu_levenshtein.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "kernels/myers.h"
#include "similarity/myers_lanes.h"

namespace belay::similarity {
namespace {

using kernels::kQuadSymbols;

constexpr size_t kSymbolsPerEncodeTask = 64 * kKiB;
constexpr size_t kTextsPerTask = 512;

template <class Word, size_t Lanes>
class PatternGroup {
 public:
  PatternGroup(const kernels::Patterns& patterns, size_t first)
      : indices_(patterns.indices + first, std::min(Lanes, patterns.count - first)), digits_(patterns.alphabet.digits) {
    for (size_t lane = 0; lane < indices_.size(); ++lane) {
      lengths_[lane] = patterns.strings.extents[indices_[lane]].length;
    }
    words_ = std::max<size_t>(1, divide_up(std::ranges::max(lengths_), kBits));
    first_column_.resize(words_);
    columns_.resize(2 * words_);
    masks_.resize(patterns.alphabet.mask_rows() * words_);
    for (size_t lane = 0; lane < indices_.size(); ++lane) {
      add_pattern(patterns, lane);
    }
  }

  template <class Sink>
  void compare(const kernels::Texts& texts, uint32_t left, void (*run)(const LaneJob<Word>&), const Sink sink) {
    const kernels::StringExtent text = texts.extents[left];
    LaneWords distances;
    run({.masks = masks_.front().lanes.data(),
         .first_column = first_column_.front().lanes.data(),
         .words = words_,
         .text = texts.rows + size_t{text.first_quad - texts.first_quad} * kQuadSymbols * digits_,
         .text_length = text.length,
         .digits = digits_,
         .columns = columns_.front().lanes.data(),
         .distances = distances.lanes.data()});
    const std::span indices = indices_;  // a copy that the sink's stores cannot alias
    for (size_t lane = 0; lane < indices.size(); ++lane) {
      sink.take_distance(left, indices[lane], static_cast<uint32_t>(distances.lanes[lane]),
                         std::max(text.length, lengths_[lane]));
    }
  }

 private:
  static constexpr size_t kBits = 8 * sizeof(Word);

  struct alignas(64) LaneWords {
    std::array<Word, Lanes> lanes;
  };

  void add_pattern(const kernels::Patterns& patterns, size_t lane) {
    const size_t padding = words_ * kBits - lengths_[lane];
    for (size_t word = 0; word < words_; ++word) {
      first_column_[word].lanes[lane] = kernels::bits_from<Word>(static_cast<long>(padding - word * kBits));
    }
    const uint32_t* symbols =
        patterns.strings.code_points + size_t{patterns.strings.extents[indices_[lane]].first_quad} * kQuadSymbols;
    for (size_t bit = padding; bit < words_ * kBits; ++bit) {
      patterns.alphabet.for_each_row(symbols[bit - padding], [&](uint32_t, uint32_t row) {
        masks_[row * words_ + bit / kBits].lanes[lane] |= Word{1} << bit % kBits;
      });
    }
  }

  std::span<const uint32_t> indices_;
  size_t digits_;
  std::array<uint32_t, Lanes> lengths_{};
  size_t words_ = 0;
  std::vector<LaneWords> first_column_;
  std::vector<LaneWords> columns_;
  std::vector<LaneWords> masks_;
};

template <size_t Lanes, class Word>
void compare_class(ThreadPool& threads, const kernels::Texts& texts, const kernels::Patterns& patterns,
                   void (*run)(const LaneJob<Word>&), const EditSinks& sinks) {
  const size_t groups = divide_up(patterns.count, Lanes);
  threads.for_each(groups * divide_up(texts.count, kTextsPerTask), [&](size_t task) {
    if (std::visit([](const auto& sink) { return sink.has_given_up(); }, sinks)) {
      return;
    }
    // Tasks that run together take different texts, so that they write different cache lines.
    const size_t runs = divide_up(texts.count, kTextsPerTask);
    PatternGroup<Word, Lanes> group(patterns, task / runs * Lanes);
    const size_t first = task % runs * kTextsPerTask;
    const size_t end = std::min<size_t>(first + kTextsPerTask, texts.count);
    std::visit(
        [&](const auto& sink) {
          for (size_t left = first; left < end; ++left) {
            group.compare(texts, static_cast<uint32_t>(left), run, sink);
          }
        },
        sinks);
  });
}

}  // namespace

void run_on_cpu(Stream& stream, const LevenshteinJob& job) {
  ThreadPool& threads = stream.context().threads();
  const kernels::Alphabet& alphabet = job.patterns.alphabet();
  const auto encoded = Allocation::on_device(stream, job.texts.encoded_bytes(job.rows, alphabet), Purpose::kTemporary);

  stream.submit({job.texts.read(), job.patterns.read(), encoded->whole(Access::kOverwrite), job.output}, [&](Queue&) {
    const kernels::EncodedTexts encoding = job.texts.encoding(job.rows, alphabet, *encoded);
    threads.for_each_piece(encoding.symbols, kSymbolsPerEncodeTask, [&](size_t first, size_t count) {
      for (size_t symbol = first; symbol < first + count; ++symbol) {
        encoding.encode(symbol);
      }
    });

    using enum LengthClass;
    const MyersFunctions& myers = myers_functions();
    const kernels::Texts texts = job.texts.texts(job.rows, *encoded);
    compare_class<kGroupLanes<uint32_t>>(threads, texts, job.patterns.patterns(kUpTo32), myers.up_to_32, job.sink);
    compare_class<kGroupLanes<uint64_t>>(threads, texts, job.patterns.patterns(kUpTo64), myers.up_to_64, job.sink);
    compare_class<kLongGroupLanes>(threads, texts, job.patterns.patterns(kUpTo128), myers.longer, job.sink);
    compare_class<kLongGroupLanes>(threads, texts, job.patterns.patterns(kLonger), myers.longer, job.sink);
  });
}

}  // namespace belay::similarity
