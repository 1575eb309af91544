#include "similarity/myers_lanes.h"

#include <hwy/highway.h>

#include "kernels/myers.h"
#include "kernels/strings.h"

namespace belay::similarity::BELAY_ISA {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using kernels::Deltas;
using kernels::kQuadSymbols;

// A vector with the operators of a word, so that the step is the very one the GPU runs.
template <class Word>
struct Lanes {
  using Tag = hn::ScalableTag<Word>;
  static constexpr size_t kCount = hn::MaxLanes(Tag());

  hn::Vec<Tag> vector;

  static Lanes all(Word word) { return {hn::Set(Tag(), word)}; }
  static Lanes load(const Word* words) { return {hn::LoadU(Tag(), words)}; }
  void store(Word* words) const { hn::StoreU(vector, Tag(), words); }

  [[nodiscard]] Lanes top_bit() const { return {hn::ShiftRight<8 * sizeof(Word) - 1>(vector)}; }
  [[nodiscard]] Lanes count_bits() const { return {hn::PopulationCount(vector)}; }

  Lanes operator~() const { return {hn::Not(vector)}; }
  Lanes operator&(Lanes other) const { return {hn::And(vector, other.vector)}; }
  Lanes operator|(Lanes other) const { return {hn::Or(vector, other.vector)}; }
  Lanes operator^(Lanes other) const { return {hn::Xor(vector, other.vector)}; }
  Lanes operator+(Lanes other) const { return {hn::Add(vector, other.vector)}; }
  Lanes operator-(Lanes other) const { return {hn::Sub(vector, other.vector)}; }
};

// Calls visit(matches) for each symbol of the text, where matches(offset) gives the masks at that offset in a row.
template <class Word, class Visitor>
HWY_INLINE void walk(const LaneJob<Word>& job, size_t row_words, const Visitor& visit) {
  if (job.digits == 1) {
    for (size_t symbol = 0; symbol < job.text_length; ++symbol) {
      const Word* const row = job.masks + job.text[symbol] * row_words;
      visit([&](size_t offset) { return Lanes<Word>::load(row + offset); });
    }
    return;
  }
  for (size_t symbol = 0; symbol < job.text_length; ++symbol) {
    const uint8_t* const rows = job.text + symbol / kQuadSymbols * kQuadSymbols * job.digits + symbol % kQuadSymbols;
    visit([&](size_t offset) {
      auto matches = ~Lanes<Word>::all(0);
      for (size_t digit = 0; digit < job.digits; ++digit) {
        matches = matches & Lanes<Word>::load(job.masks + rows[digit * kQuadSymbols] * row_words + offset);
      }
      return matches;
    });
  }
}

template <class Word>
void one_word(const LaneJob<Word>& job) {
  using Vector = Lanes<Word>;
  constexpr size_t kVectors = 4;
  const Deltas<Vector> first_row{Vector::all(1), Vector::all(0)};

  for (size_t lane = 0; lane < kGroupLanes<Word>; lane += kVectors * Vector::kCount) {
    Deltas<Vector> columns[kVectors];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector type's attributes
    for (size_t i = 0; i < kVectors; ++i) {
      columns[i] = {Vector::load(job.first_column + lane + i * Vector::kCount), Vector::all(0)};
    }
    walk(job, kGroupLanes<Word>, [&](const auto& matches) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kVectors; ++i) {
        kernels::advance_column(columns[i], matches(lane + i * Vector::kCount), first_row);
      }
    });
    for (size_t i = 0; i < kVectors; ++i) {
      (Vector::all(static_cast<Word>(job.text_length)) + columns[i].plus.count_bits() - columns[i].minus.count_bits())
          .store(job.distances + lane + i * Vector::kCount);
    }
  }
}

void several_words(const LaneJob<uint64_t>& job) {
  using Vector = Lanes<uint64_t>;
  constexpr size_t kLanes = kLongGroupLanes;
  const size_t words = job.words;

  for (size_t lane = 0; lane < kLanes; lane += Vector::kCount) {
    uint64_t* const columns = job.columns + lane;
    const auto load = [&](size_t word) {
      return Deltas<Vector>{Vector::load(columns + 2 * word * kLanes), Vector::load(columns + (2 * word + 1) * kLanes)};
    };
    const auto store = [&](size_t word, Deltas<Vector> column) {
      column.plus.store(columns + 2 * word * kLanes);
      column.minus.store(columns + (2 * word + 1) * kLanes);
    };

    for (size_t word = 0; word < words; ++word) {
      store(word, {Vector::load(job.first_column + word * kLanes + lane), Vector::all(0)});
    }
    walk(job, words * kLanes, [&](const auto& matches) {
      Deltas<Vector> carry{Vector::all(1), Vector::all(0)};
      for (size_t word = 0; word < words; ++word) {
        Deltas<Vector> column = load(word);
        const Deltas<Vector> along = kernels::advance_column(column, matches(word * kLanes + lane), carry);
        carry = {along.plus.top_bit(), along.minus.top_bit()};
        store(word, column);
      }
    });
    Vector distance = Vector::all(job.text_length);
    for (size_t word = 0; word < words; ++word) {
      distance = distance + load(word).plus.count_bits() - load(word).minus.count_bits();
    }
    distance.store(job.distances + lane);
  }
}

}  // namespace

const MyersFunctions myers_functions{one_word<uint32_t>, one_word<uint64_t>, several_words};

}  // namespace belay::similarity::BELAY_ISA
