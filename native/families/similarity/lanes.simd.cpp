#include "families/similarity/lanes.h"

#include <hwy/highway.h>

#include <new>

#include "core/interruption.h"
#include "kernels/similarity/jaro.h"
#include "kernels/similarity/strings.h"

// NOLINTBEGIN(*-avoid-c-arrays): std::array would drop the vector type's attributes
namespace belay::similarity::BELAY_ISA {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using kernels::Carry;
using kernels::EditColumn;
using kernels::Edits;
using kernels::kQuadSymbols;

constexpr size_t kVectors = 4;

// A vector with the operators of a word, so that each step uses the same code as on the GPU.
template <class Word>
struct Lanes {
  using Tag = hn::ScalableTag<Word>;
  static constexpr size_t kCount = hn::MaxLanes(Tag());

  hn::Vec<Tag> vector;

  Lanes() = default;
  Lanes(hn::Vec<Tag> lanes) : vector(lanes) {}  // NOLINT(google-explicit-constructor)
  explicit Lanes(Word word) : vector(hn::Set(Tag(), word)) {}

  static Lanes load(const Word* words) { return hn::LoadU(Tag(), words); }
  void store(Word* words) const { hn::StoreU(vector, Tag(), words); }

  [[nodiscard]] Lanes top_bit() const { return hn::ShiftRight<8 * sizeof(Word) - 1>(vector); }
  [[nodiscard]] Lanes count_bits() const { return hn::PopulationCount(vector); }
  [[nodiscard]] Lanes lesser(Lanes other) const { return hn::Min(vector, other.vector); }
  [[nodiscard]] uint32_t least() const { return static_cast<uint32_t>(hn::GetLane(hn::MinOfLanes(Tag(), vector))); }

  Lanes operator~() const { return hn::Not(vector); }
  Lanes operator&(Lanes other) const { return hn::And(vector, other.vector); }
  Lanes operator|(Lanes other) const { return hn::Or(vector, other.vector); }
  Lanes operator^(Lanes other) const { return hn::Xor(vector, other.vector); }
  Lanes operator+(Lanes other) const { return hn::Add(vector, other.vector); }
  Lanes operator-(Lanes other) const { return hn::Sub(vector, other.vector); }
};

template <class Word>
Lanes<Word> ones_if_any(Lanes<Word> words) {
  return ~Lanes<Word>(hn::VecFromMask(typename Lanes<Word>::Tag(), hn::Eq(words.vector, Lanes<Word>(0).vector)));
}

// Calls visit(matches) for each symbol of the text, where matches(offset) gives the masks at that offset in a row.
template <class Word, class Visitor>
HWY_INLINE void walk(const LaneText<Word>& text, size_t row_words, const Visitor& visit) {
  if (text.digits == 1) {
    for (size_t symbol = 0; symbol < text.length; ++symbol) {
      const Word* const row = text.masks + text.text[symbol] * row_words;
      visit([&](size_t offset) { return Lanes<Word>::load(row + offset); });
    }
    return;
  }
  for (size_t symbol = 0; symbol < text.length; ++symbol) {
    const uint8_t* const rows = text.text + symbol / kQuadSymbols * kQuadSymbols * text.digits + symbol % kQuadSymbols;
    const auto row = [&](size_t digit) { return text.masks + rows[digit * kQuadSymbols] * row_words; };

    // Nearly every alphabet ends within three digits. One of two digits reads the second twice.
    const Word* const first[] = {row(0), row(1), row(text.digits == 2 ? 1 : 2)};
    const auto of_first = [&](size_t offset) {
      using Vector = Lanes<Word>;
      return Vector::load(first[0] + offset) & Vector::load(first[1] + offset) & Vector::load(first[2] + offset);
    };
    visit([&](size_t offset) {
      auto matches = of_first(offset);
      for (size_t digit = std::size(first); HWY_UNLIKELY(digit < text.digits); ++digit) {
        matches = matches & Lanes<Word>::load(row(digit) + offset);
      }
      return matches;
    });
  }
}

// For patterns of one word: calls visit(state, matches) for each symbol, with each of the vectors from `lane` on.
template <class Word, class State, class Visitor>
HWY_INLINE void walk_vectors(const LaneText<Word>& text, size_t lane, State (&states)[kVectors], const Visitor& visit) {
  walk(text, kGroupLanes<Word>, [&](const auto& matches) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kVectors; ++i) {
      visit(states[i], matches(lane + i * Lanes<Word>::kCount));
    }
  });
}

template <class Vector>
HWY_INLINE Carry<Vector> handed_on(const Carry<Vector>& out) {
  return {out.plus.top_bit(), out.minus.top_bit(), out.swap.top_bit()};
}

// The columns stay in registers.
template <Edits Kind, class Word, size_t Words>
__attribute__((flatten)) uint32_t few_words(const EditJob<Word>& job) {
  using Vector = Lanes<Word>;
  Vector least(static_cast<Word>(UINT32_MAX));
  for (size_t lane = 0; lane < kGroupLanes<Word>; lane += kVectors * Vector::kCount) {
    const auto at = [&](size_t column) {
      return column % Words * kGroupLanes<Word> + lane + column / Words * Vector::kCount;
    };
    EditColumn<Kind, Vector> columns[kVectors * Words];
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors * Words; ++i) {
      columns[i] = EditColumn<Kind, Vector>(Vector::load(job.rows + at(i)));
    }
    walk(job.text, Words * kGroupLanes<Word>, [&](const auto& matches) {
      Carry<Vector> carry{};
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors * Words; ++i) {
        carry = handed_on(columns[i].advance(matches(at(i)), i % Words == 0 ? Carry<Vector>::of_first_row() : carry));
      }
    });
#pragma GCC unroll 4
    for (size_t first = 0; first < kVectors * Words; first += Words) {
      Vector distances(static_cast<Word>(job.text.length));
#pragma GCC unroll 2
      for (size_t i = first; i < first + Words; ++i) {
        distances = distances + columns[i].plus().count_bits() - columns[i].minus().count_bits();
      }
      distances.store(job.distances + at(first));
      least = least.lesser(distances);
    }
  }
  return least.least();
}

template <Edits Kind>
__attribute__((flatten)) uint32_t several_words(const EditJob<uint64_t>& job) {
  using Vector = Lanes<uint64_t>;
  using Column = EditColumn<Kind, Vector>;
  static_assert(sizeof(Column) <= kColumnWords * kLongGroupLanes * sizeof(uint64_t));
  constexpr size_t kWordsPerCheck = size_t{1} << 20;  // one pair of very long strings can take minutes
  const size_t words = job.text.words;

  Vector least(UINT32_MAX);
  for (size_t lane = 0; lane < kLongGroupLanes; lane += Vector::kCount) {
    auto* const columns = reinterpret_cast<Column*>(job.columns);
    for (size_t word = 0; word < words; ++word) {
      new (columns + word) Column(Vector::load(job.rows + word * kLongGroupLanes + lane));
    }
    size_t unchecked_words = 0;
    walk(job.text, words * kLongGroupLanes, [&](const auto& matches) {
      if (unchecked_words += words; unchecked_words > kWordsPerCheck) {
        unchecked_words = 0;
        Interruption::check();
      }
      auto carry = Carry<Vector>::of_first_row();
      for (size_t word = 0; word < words; ++word) {
        carry = handed_on(columns[word].advance(matches(word * kLongGroupLanes + lane), carry));
      }
    });
    Vector distances(job.text.length);
    for (size_t word = 0; word < words; ++word) {
      distances = distances + columns[word].plus().count_bits() - columns[word].minus().count_bits();
    }
    distances.store(job.distances + lane);
    least = least.lesser(distances);
  }
  return least.least();
}

template <class Word, size_t Words>
uint32_t edits_of_few_words(const EditJob<Word>& job) {
  return job.edits == Edits::kLevenshtein ? few_words<Edits::kLevenshtein, Word, Words>(job)
         : job.edits == Edits::kOsa       ? few_words<Edits::kOsa, Word, Words>(job)
                                          : few_words<Edits::kIndel, Word, Words>(job);
}

uint32_t edits_of_several_words(const EditJob<uint64_t>& job) {
  return job.edits == Edits::kLevenshtein ? several_words<Edits::kLevenshtein>(job)
         : job.edits == Edits::kOsa       ? several_words<Edits::kOsa>(job)
                                          : several_words<Edits::kIndel>(job);
}

template <class Word>
__attribute__((flatten)) void jaro(const JaroJob<Word>& job) {
  using Vector = Lanes<Word>;
  using Walk = kernels::JaroWalk<Vector>;
  for (size_t lane = 0; lane < kGroupLanes<Word>; lane += kVectors * Vector::kCount) {
    const auto at = [&](size_t i) { return lane + i * Vector::kCount; };
    const auto window = [&](size_t i) {
      return kernels::JaroWindow<Vector>{Vector::load(job.window_bits + at(i)),
                                         Vector::load(job.window_growth + at(i))};
    };
    Walk walks[kVectors];
    for (size_t i = 0; i < kVectors; ++i) {
      walks[i] = Walk(window(i));
    }
    walk_vectors(job.text, lane, walks, [](Walk& own, Vector matches) { own.match(matches); });
    for (size_t i = 0; i < kVectors; ++i) {
      walks[i] = Walk(window(i), walks[i].matched());
    }
    walk_vectors(job.text, lane, walks, [](Walk& own, Vector matches) { own.compare(matches); });
    for (size_t i = 0; i < kVectors; ++i) {
      walks[i].matched().count_bits().store(job.matched + at(i));
      walks[i].differing().count_bits().store(job.differing + at(i));
    }
  }
}

// Bit-sliced counters, one for each bit of a vector.
class MissCounters {
 public:
  using Vector = Lanes<uint64_t>;

  // They start so high that one miss too many overflows them.
  explicit MissCounters(uint32_t most_misses) : overflowed_(0) {
    for (size_t bit = 0; bit < kSieveCounterBits; ++bit) {
      bits_[bit] = Vector(uint64_t{most_misses >> bit & 1} - 1);
    }
  }

  void add(Vector carry) {
#pragma GCC unroll 8
    for (Vector& bit : bits_) {
      const Vector before = bit;
      bit = before ^ carry;
      carry = before & carry;
    }
    overflowed_ = overflowed_ | carry;
  }

  [[nodiscard]] Vector survivors() const { return ~overflowed_; }

 private:
  Vector bits_[kSieveCounterBits];
  Vector overflowed_;
};

// The step of Edits::kIndel, with a plane for each bit of its word. The addition's carry passes along the band, and
// comes out set if the text's symbol has lengthened the common subsequence.
__attribute__((flatten)) void sift(const SieveJob& job) {
  using Vector = Lanes<uint64_t>;
  constexpr size_t kBoth = 2;
  for (size_t word = 0; word < kSieveWords; word += kBoth * Vector::kCount) {
    MissCounters misses[kBoth] = {MissCounters(job.most_misses), MissCounters(job.most_misses)};
    Vector unmatched[kMostSievePositions][kBoth];
    for (size_t position = 0; position < job.positions; ++position) {
      unmatched[position][0] = unmatched[position][1] = Vector(UINT64_MAX);
    }
    for (int64_t at = 0; at < job.length; ++at) {
      const uint64_t* const planes = job.planes + sieve_class(job.text[at]) * job.positions * kSieveWords + word;
      const auto first = static_cast<size_t>(kernels::greater<int64_t>(at + job.least_move, 0));
      const auto end = static_cast<size_t>(kernels::greater<int64_t>(at + job.most_move + 1, 0));
      Vector carries[kBoth] = {Vector(0), Vector(0)};
      for (size_t position = first; position < kernels::lesser(end, job.positions); ++position) {
#pragma GCC unroll 2
        for (size_t i = 0; i < kBoth; ++i) {
          const Vector matches = Vector::load(planes + position * kSieveWords + i * Vector::kCount);
          const Vector before = unmatched[position][i];
          unmatched[position][i] = carries[i] | (before & ~matches);
          carries[i] = before & (matches | carries[i]);
        }
      }
      misses[0].add(~carries[0]);
      misses[1].add(~carries[1]);
    }
    misses[0].survivors().store(job.survivors + word);
    misses[1].survivors().store(job.survivors + word + Vector::kCount);
  }
}

}  // namespace

const LaneFunctions lane_functions{edits_of_few_words<uint16_t, 1>,
                                   edits_of_few_words<uint32_t, 1>,
                                   edits_of_few_words<uint64_t, 1>,
                                   edits_of_few_words<uint64_t, 2>,
                                   edits_of_several_words,
                                   jaro<uint32_t>,
                                   jaro<uint64_t>,
                                   sift};

}  // namespace belay::similarity::BELAY_ISA
// NOLINTEND(*-avoid-c-arrays)
