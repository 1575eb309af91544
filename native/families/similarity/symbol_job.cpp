#include "families/similarity/symbol_job.h"

#include "core/transfer.h"

namespace belay::similarity {
namespace {

bool needs_sorting(const kernels::Selection& selection) {
  return selection.pairing == kernels::Pairing::kByGroup || selection.overlap != kernels::Overlap::kUnknown;
}

}  // namespace

SymbolJob::SymbolJob(Work& work, SymbolMetric metric, const StringTable& texts, Rows rows, const StringTable& patterns,
                     const kernels::Selection& selection, const Output& output)
    : work_(work),
      metric_(metric),
      text_table_(texts),
      pattern_table_(patterns),
      selection_(selection),
      sink_(output.sink) {
  output.declare(work);
  work.declare(texts.read());
  work.declare(patterns.read());

  kernels::StringSide side = texts.side(rows);
  if (needs_sorting(selection)) {
    std::vector<kernels::Profile> sorted(texts.profiles(rows).begin(), texts.profiles(rows).end());
    sort_by_key_and_length(sorted, selection);
    side.strings.profiles = read(uploaded(work.stream(), sorted, purposes::kTemporary)).as<const kernels::Profile>();
  }

  const kernels::Range quads = texts.quads(rows);
  const uint64_t symbols = uint64_t{quads.end - quads.first} * kernels::kQuadSymbols;
  auto* const encoded = work.temporary(symbols * patterns.alphabet().digits).as<uint8_t>();
  encoding_ = {side.code_points + uint64_t{quads.first} * kernels::kQuadSymbols, symbols, patterns.alphabet(), encoded};
  texts_ = {side, quads.first, encoded};
}

// In their own order, short patterns' results lie together in a matrix. A group of long ones takes as long as its
// longest, so those are better sorted.
kernels::Patterns SymbolJob::patterns(LengthClass length_class) const {
  const bool is_sorted = selection_.pairing != kernels::Pairing::kByIndex &&
                         (needs_sorting(selection_) || length_class > LengthClass::kUpTo128);
  return pattern_table_.patterns(length_class, is_sorted ? Order::kByGroupAndLength : Order::kByIndex);
}

kernels::LongJaro SymbolJob::prepare_long_jaro() const {
  const auto side_of = [&](const StringTable& table) {
    return kernels::LongJaro::Side{table.side({0, table.size()}),
                                   read(table.sorted_positions(work_.stream())).as<const uint32_t>()};
  };
  return {.texts = side_of(text_table_),
          .patterns = side_of(pattern_table_),
          .favours_prefix = metric_.family == SymbolMetric::kJaroWinkler,
          .scratch = nullptr,
          .workers = 1,
          .least_words = 0,
          .most_words = kernels::JaroMerge::scratch_words(text_table_.longest(), pattern_table_.longest())};
}

Allocation& SymbolJob::read(const std::shared_ptr<Allocation>& memory) const {
  work_.declare(memory->whole(Access::kRead));
  return *memory;
}

}  // namespace belay::similarity
