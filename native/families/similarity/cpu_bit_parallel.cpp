// A task takes one group of patterns, builds its match masks, and walks a run of texts over them. Where few pairs are
// wanted, it takes several groups, with a sieve in front.
#include "families/similarity/cpu_bit_parallel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

#include "core/interruption.h"
#include "families/similarity/heap_sink.h"
#include "families/similarity/lanes.h"
#include "families/similarity/sieve.h"

namespace belay::similarity {
namespace {

using kernels::kQuadSymbols;
using kernels::Profile;

// Fewer would not repay building the masks.
constexpr uint32_t kMinTaskTexts = 128;
constexpr uint64_t kTasksPerThread = 32;
constexpr uint64_t kWordsPerCheck = uint64_t{1} << 16;

template <class Word, size_t Lanes>
class PatternGroup {
 public:
  static constexpr size_t kPatterns = Lanes;
  using EditFunction = uint32_t (*)(const EditJob<Word>&);
  using JaroFunction = void (*)(const JaroJob<Word>&);

  PatternGroup(const SymbolPass& pass, kernels::Range own)
      : texts_(pass.texts),
        patterns_(pass.patterns),
        selection_(pass.selection),
        metric_(pass.metric),
        size_(own.end - own.first) {
    for (uint32_t lane = 0; lane < size_; ++lane) {
      const Profile& pattern = profiles_[lane] = patterns_.strings[own.first + lane];
      shortest_ = std::min(shortest_, pattern.length);
      longest_ = std::max(longest_, pattern.length);
      last_index_ = std::max(last_index_, pattern.index);
      __builtin_prefetch(patterns_.symbols(pattern).at);
    }
    words_ = std::max<size_t>(1, divide_up(longest_, kBits));
    rows_.resize(words_);
    columns_.resize(kIsLong ? kColumnWords * words_ : 1);
    masks_.resize(patterns_.alphabet.mask_rows() * words_);
    for (size_t lane = 0; lane < size_; ++lane) {
      add_pattern(lane);
    }
  }

  // Of each pattern.
  [[nodiscard]] size_t words() const { return words_; }

  template <class Sink>
  void compare(const Profile& text, const Sink& sink, EditFunction edits, JaroFunction jaro) {
    const auto row = sink.row(text.index);
    if (Sink::kSelects && !may_match(text, row.least_shared(selection_))) {
      return;
    }
    if (metric_.family == SymbolMetric::kEdits) {
      take_distances<Sink::kSelects>(text, row, edits, std::views::iota(0U, size_));
    } else if constexpr (kBits >= 32) {
      take_jaro_scores<Sink::kSelects>(text, row, jaro);
    }
  }

  // Under an edit distance, for some of the patterns alone.
  template <class Row>
  void compare_lanes(const Profile& text, const Row& row, EditFunction edits, std::span<const uint8_t> lanes) {
    take_distances<true>(text, row, edits, lanes);
  }

 private:
  static constexpr size_t kBits = 8 * sizeof(Word);
  static constexpr bool kIsLong = Lanes == kLongGroupLanes;

  struct alignas(64) LaneWords {
    std::array<Word, Lanes> lanes;
  };

  void add_pattern(size_t lane) {
    const kernels::Symbols symbols = patterns_.symbols(profiles_[lane]);
    const size_t padding = words_ * kBits - symbols.length;
    for (size_t word = 0; word < words_; ++word) {
      rows_[word].lanes[lane] = kernels::bits_from<Word>(static_cast<int64_t>(padding - word * kBits));
    }
    const kernels::Alphabet alphabet = patterns_.alphabet;  // a copy that the stores cannot alias
    for (size_t bit = padding; bit < words_ * kBits; ++bit) {
      alphabet.for_each_row(symbols.at[bit - padding], [&](uint32_t, uint32_t row) {
        masks_[row * words_ + bit / kBits].lanes[lane] |= static_cast<Word>(Word{1} << bit % kBits);
      });
    }
  }

  // Scoring short patterns in lanes is quicker than testing them one by one, so they are ruled out only as a whole.
  [[nodiscard]] bool may_match(const Profile& text, kernels::Quota least) const {
    if constexpr (kIsLong) {
      return std::any_of(profiles_.begin(), profiles_.begin() + size_, [&](const Profile& pattern) {
        return selection_.pairs(text, pattern) && least.may_be_met(text, pattern);
      });
    } else {
      const uint32_t nearest = std::clamp(text.length, shortest_, longest_);
      return least.is_met(std::min(text.length, nearest), text.length, nearest) &&
             (selection_.mirror != kernels::Mirror::kLeftFirst || text.index < last_index_);
    }
  }

  [[nodiscard]] LaneText<Word> lane_text(const Profile& text) const {
    const size_t digits = patterns_.alphabet.digits;
    return {masks_.front().lanes.data(), words_,
            texts_.rows + size_t{text.first - texts_.first_quad} * kQuadSymbols * digits, text.length, digits};
  }

  // The row is a copy, and so are the loop's other constants, so that the row's stores cannot alias them.
  template <bool Selects, class Row, class LaneList>
  void take_distances(const Profile text, const Row row, EditFunction edits, const LaneList lanes) {
    LaneWords distances;  // NOLINT(*-member-init): the next call sets it
    const kernels::Edits kind = metric_.edits;
    const uint32_t least = edits(
        {lane_text(text), kind, rows_.front().lanes.data(), columns_.front().lanes.data(), distances.lanes.data()});
    const kernels::Selection selection = selection_;
    if (Selects && !(selection.allows(least) && row.may_want(kernels::edit_similarity(
                                                    least, kernels::greatest_distance(kind, text.length, longest_))))) {
      return;
    }
    row.take_distances(static_cast<uint32_t>(lanes.size()), [&](uint32_t index) {
      const uint32_t lane = lanes[index];
      const Profile& pattern = profiles_[lane];
      const auto distance = static_cast<uint32_t>(distances.lanes[lane]);
      return kernels::Edited{!Selects || (selection.allows(distance) && selection.pairs(text, pattern)), pattern.index,
                             distance, kernels::greatest_distance(kind, text.length, pattern.length)};
    });
  }

  template <bool Selects, class Row>
  void take_jaro_scores(const Profile& text, const Row& row, JaroFunction jaro) {
    if (text.length != window_length_) {  // sorted texts mostly repeat it
      window_length_ = text.length;
      for (size_t lane = 0; lane < size_; ++lane) {
        const auto window = kernels::JaroWindow<Word>::of(profiles_[lane].length, text.length);
        window_bits_.lanes[lane] = window.bits;
        window_growth_.lanes[lane] = window.growth;
      }
    }
    LaneWords matched;    // NOLINT(*-member-init): the next call sets them
    LaneWords differing;  // NOLINT(*-member-init)
    jaro({lane_text(text), window_bits_.lanes.data(), window_growth_.lanes.data(), matched.lanes.data(),
          differing.lanes.data()});

    const kernels::Quota least = row.least_shared(selection_);
    for (size_t lane = 0; lane < size_; ++lane) {
      const Profile& pattern = profiles_[lane];
      const kernels::JaroCounts counts{static_cast<uint32_t>(matched.lanes[lane]),
                                       static_cast<uint32_t>(differing.lanes[lane])};
      if (!Selects || (least.is_met(counts.matched, text.length, pattern.length) && selection_.pairs(text, pattern))) {
        row.take_score(pattern.index, kernels::jaro_similarity(counts, texts_.symbols(text), patterns_.symbols(pattern),
                                                               metric_.family == SymbolMetric::kJaroWinkler));
      }
    }
  }

  LaneWords window_bits_{};
  LaneWords window_growth_{};
  std::array<Profile, Lanes> profiles_{};

  const kernels::Texts& texts_;
  const kernels::Patterns& patterns_;
  kernels::Selection selection_;
  SymbolMetric metric_;

  uint32_t size_;
  uint32_t shortest_ = UINT32_MAX;
  uint32_t longest_ = 0;
  uint32_t last_index_ = 0;
  uint32_t window_length_ = UINT32_MAX;  // of the text that the windows are for

  size_t words_ = 0;
  std::vector<LaneWords> rows_;
  std::vector<LaneWords> columns_;
  std::vector<LaneWords> masks_;
};

// A group is walked only if some pattern of it passes the sieve, and its masks are built at the first such.
template <class Group>
class SievedGroups {
 public:
  static constexpr size_t kPatterns = kSieveLanes;

  SievedGroups(const SymbolPass& pass, kernels::Range own)
      : pass_(pass), own_(own), sieve_(pass.patterns, own, pass.metric.edits), groups_(divide_up(own.size(), kEach)) {}

  [[nodiscard]] size_t words() const { return groups_.size(); }

  template <class Sink>
  void compare(const Profile& text, const Sink& sink, Group::EditFunction edits, Group::JaroFunction jaro) {
    if (pass_.selection.mirror == kernels::Mirror::kLeftFirst && text.index >= sieve_.last_index()) {
      return;
    }
    // On small alphabets and at low scores sifting saves nothing, so it is then only tried now and again.
    if (futile_texts_ >= kPatience && futile_texts_ % kTrialPeriod != 0) {
      ++futile_texts_;
      for (uint32_t index = 0; index < groups_.size(); ++index) {
        group(index).compare(text, sink, edits, jaro);
      }
      return;
    }
    const auto row = sink.row(text.index);
    const Sieve::Survivors survivors = sieve_.sift(pass_.texts.symbols(text), row.least_shared(pass_.selection));
    size_t walked = 0;
    for (uint32_t index = 0; index < groups_.size(); ++index) {
      if (const std::span lanes = lanes_of(survivors, index); !lanes.empty()) {
        group(index).compare_lanes(text, row, edits, lanes);
        ++walked;
      }
    }
    futile_texts_ = 4 * walked > 3 * groups_.size() ? futile_texts_ + 1 : 0;
  }

 private:
  static constexpr uint32_t kEach = Group::kPatterns;
  static constexpr uint32_t kPatience = 6;
  static constexpr uint32_t kTrialPeriod = 32;

  // Those of one group that survive. The result lasts until the next call.
  std::span<const uint8_t> lanes_of(const Sieve::Survivors& survivors, uint32_t index) {
    constexpr uint32_t kStep = std::min(kEach, 64U);
    size_t count = 0;
    for (uint32_t lane = 0; lane < kEach; lane += kStep) {
      const uint32_t bit = index * kEach + lane;
      for (uint64_t bits = survivors[bit / 64] >> bit % 64 & UINT64_MAX >> (64 - kStep); bits != 0; bits &= bits - 1) {
        lanes_[count++] = static_cast<uint8_t>(lane + static_cast<uint32_t>(std::countr_zero(bits)));
      }
    }
    return std::span(lanes_).first(count);
  }

  Group& group(uint32_t index) {
    std::unique_ptr<Group>& own = groups_[index];
    if (!own) {
      const uint32_t first = own_.first + index * kEach;
      own = std::make_unique<Group>(pass_, kernels::Range{first, std::min(first + kEach, own_.end)});
    }
    return *own;
  }

  const SymbolPass& pass_;
  kernels::Range own_;
  Sieve sieve_;
  std::vector<std::unique_ptr<Group>> groups_;
  std::array<uint8_t, kEach> lanes_{};
  uint32_t futile_texts_ = 0;  // in a row
};

template <class Group, class Sink, class EditFunction, class JaroFunction>
void compare_groups(ThreadPool& threads, const SymbolPass& pass, const Sink& sink, EditFunction edits,
                    JaroFunction jaro) {
  const kernels::Patterns& patterns = pass.patterns;
  const kernels::StringList& texts = pass.texts.strings;
  const auto groups = static_cast<uint32_t>(divide_up(patterns.strings.count, Group::kPatterns));
  if (groups == 0) {
    return;
  }
  const auto splits = static_cast<uint32_t>(
      std::min(divide_up(kTasksPerThread * threads.threads(), groups), divide_up(texts.count, kMinTaskTexts)));

  threads.for_each(size_t{groups} * splits, [&](size_t task) {
    // Tasks that run together take different texts or distant patterns, so that they write different cache lines. That
    // also finds a string's best matches early, whatever their length.
    constexpr uint64_t kPrime = 2654435761;
    const kernels::Range own = kernels::Range{0, patterns.strings.count}.part(
        static_cast<uint32_t>(task / splits * kPrime % groups), groups, Group::kPatterns);
    const kernels::Range range =
        pass.selection.candidates(patterns.strings[own.first], patterns.strings[own.end - 1], texts)
            .part(static_cast<uint32_t>(task % splits), splits, kMinTaskTexts);
    if (range.empty() || sink.has_given_up()) {
      return;
    }
    Group group(pass, own);
    uint64_t unchecked_words = 0;
    for (uint32_t position = range.first; position < range.end; ++position) {
      if constexpr (std::is_same_v<Sink, HeapSink>) {
        sink.prefetch(texts[std::min(position + 2, range.end - 1)].index);
      }
      group.compare(texts[position], sink, edits, jaro);
      unchecked_words += (texts[position].length + uint64_t{1}) * group.words();
      if (unchecked_words > kWordsPerCheck) {
        unchecked_words = 0;
        Interruption::check();
      }
    }
  });
}

template <class Word, size_t Lanes>
void compare_class(ThreadPool& threads, const SymbolPass& pass, typename PatternGroup<Word, Lanes>::EditFunction edits,
                   typename PatternGroup<Word, Lanes>::JaroFunction jaro) {
  using Group = PatternGroup<Word, Lanes>;
  const auto compare = [&]<class Sink>(const Sink& sink) {
    if constexpr (Sink::kHasCutoff && Lanes != kLongGroupLanes) {
      if (Sieve::suits(pass.metric, pass.selection)) {
        compare_groups<SievedGroups<Group>>(threads, pass, sink, edits, jaro);
        return;
      }
    }
    compare_groups<Group>(threads, pass, sink, edits, jaro);
  };
  std::visit([&](const auto& sink) { with_cpu_sink(sink, compare); }, pass.sink);
}

// How many of the first patterns can go in 16-bit lanes, which hold the distances too. Matching without keys has
// them in order of length.
uint32_t narrow_patterns(const SymbolPass& pass) {
  constexpr uint32_t kBits = 16;
  if (pass.metric.family != SymbolMetric::kEdits || pass.selection.pairing != kernels::Pairing::kAll ||
      pass.selection.overlap == kernels::Overlap::kUnknown || pass.longest_text > UINT16_MAX - kBits) {
    return 0;
  }
  const kernels::StringList& patterns = pass.patterns.strings;
  const std::span order(patterns.order, patterns.count);
  const auto is_narrow = [&](uint32_t index) { return patterns.profiles[index].length <= kBits; };
  return static_cast<uint32_t>(std::ranges::partition_point(order, is_narrow) - order.begin());
}

}  // namespace

void run_bit_parallel(ThreadPool& threads, const SymbolPass& pass, LengthClass length_class) {
  const LaneFunctions& lanes = lane_functions();
  if (length_class == LengthClass::kUpTo32) {
    SymbolPass narrow = pass;
    SymbolPass rest = pass;
    narrow.patterns.strings.count = narrow_patterns(pass);
    rest.patterns.strings.order += narrow.patterns.strings.count;
    rest.patterns.strings.count -= narrow.patterns.strings.count;
    compare_class<uint16_t, kGroupLanes<uint16_t>>(threads, narrow, lanes.edits_up_to_16, nullptr);
    compare_class<uint32_t, kGroupLanes<uint32_t>>(threads, rest, lanes.edits_up_to_32, lanes.jaro_up_to_32);
  } else if (length_class == LengthClass::kUpTo64) {
    compare_class<uint64_t, kGroupLanes<uint64_t>>(threads, pass, lanes.edits_up_to_64, lanes.jaro_up_to_64);
  } else if (length_class == LengthClass::kUpTo128) {
    compare_class<uint64_t, kGroupLanes<uint64_t>>(threads, pass, lanes.edits_up_to_128, nullptr);
  } else {
    compare_class<uint64_t, kLongGroupLanes>(threads, pass, lanes.edits_of_longer, nullptr);
  }
}

}  // namespace belay::similarity
