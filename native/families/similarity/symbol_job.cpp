#include "families/similarity/symbol_job.h"

#include "families/similarity/uploads.h"

namespace belay::similarity {
namespace {

bool needs_sorting(const kernels::Selection& selection) {
  return selection.pairing == kernels::Pairing::kByGroup || selection.overlap != kernels::Overlap::kUnknown;
}

}  // namespace

SymbolJob::SymbolJob(Stream& stream, SymbolMetric metric, const StringTable& texts, Rows rows,
                     const StringTable& patterns, const kernels::Selection& selection, Output output)
    : stream_(stream),
      metric_(metric),
      text_table_(texts),
      pattern_table_(patterns),
      selection_(selection),
      sink_(output.sink),
      accesses_(std::move(output.accesses)) {
  accesses_.insert(accesses_.end(), {texts.read(), patterns.read()});

  kernels::StringSide side = texts.side(rows);
  if (needs_sorting(selection)) {
    std::vector<kernels::Profile> sorted(texts.profiles(rows).begin(), texts.profiles(rows).end());
    sort_by_key_and_length(sorted, selection);
    side.strings.profiles =
        keep(uploaded(stream, sorted, Purpose::kTemporary), Access::kRead).as<const kernels::Profile>();
  }

  const kernels::Range quads = texts.quads(rows);
  const uint64_t symbols = uint64_t{quads.end - quads.first} * kernels::kQuadSymbols;
  auto* const encoded = add_scratch(symbols * patterns.alphabet().digits).as<uint8_t>();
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

Allocation& SymbolJob::add_scratch(size_t bytes) {
  return keep(Allocation::on_device(stream_, bytes, Purpose::kTemporary), Access::kOverwrite);
}

kernels::LongJaro SymbolJob::prepare_long_jaro() {
  const auto side_of = [&](const StringTable& table) {
    return kernels::LongJaro::Side{table.side({0, table.size()}),
                                   keep(table.sorted_positions(stream_), Access::kRead).as<const uint32_t>()};
  };
  return {.texts = side_of(text_table_),
          .patterns = side_of(pattern_table_),
          .favours_prefix = metric_.family == SymbolMetric::kJaroWinkler,
          .scratch = nullptr,
          .workers = 1,
          .least_words = 0,
          .most_words = kernels::JaroMerge::scratch_words(text_table_.longest(), pattern_table_.longest())};
}

Allocation& SymbolJob::keep(std::shared_ptr<Allocation> memory, Access::Mode mode) {
  accesses_.push_back(memory->whole(mode));
  return *kept_.emplace_back(std::move(memory));
}

}  // namespace belay::similarity
