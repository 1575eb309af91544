#include "families/similarity/tile.h"

#include <algorithm>
#include "core/context.h"
#include "core/transfer.h"

namespace belay::similarity {
namespace {

static_assert(sizeof(belay_match) == sizeof(kernels::Match));

constexpr uint64_t kSlotsPerBest = 2;

size_t listed_bytes(uint64_t matches) { return sizeof(uint64_t) + matches * sizeof(belay_match); }

}  // namespace

Tile::Tile(Stream& stream, AllPairs& pairs, const Plan& plan) : stream_(stream), pairs_(pairs), plan_(plan) {
  if (!plan.excluded.empty()) {
    excluded_ = uploaded(stream, plan.excluded, purposes::kTemporary);
  }
  if (uses_floors()) {
    run(kernels::Keeping::kSome, kSlotsPerBest * plan.best, 0);
  } else if (plan.is_ranked) {
    run(kernels::Keeping::kBest, plan.best, 0);
  } else {
    run(kernels::Keeping::kAll, 0, plan.capacity);
  }
}

bool Tile::uses_floors() const {
  return plan_.is_ranked && plan_.best > kMostKeptInOrder && !stream_.context().is_host();
}

void Tile::run(kernels::Keeping keeping, uint64_t slots, uint64_t capacity) {
  const bool lists = keeping == kernels::Keeping::kAll || keeping == kernels::Keeping::kBetter;
  memory_ = nullptr;
  memory_ = Allocation::on_device(stream_, lists ? listed_bytes(capacity) : plan_.rows.count * slots * sizeof(uint64_t),
                                  purposes::kTemporary);
  Output output{kernels::MatchSink{.cutoff = plan_.cutoff,
                                   .keeping = keeping,
                                   .count = memory_->as<uint64_t>(),
                                   .matches = memory_->as<kernels::Match>(listed_bytes(0)),
                                   .capacity = capacity,
                                   .limit = plan_.limit,
                                   .ranks = (floors_ ? floors_ : memory_)->as<uint64_t>(),
                                   .slots = static_cast<uint32_t>(slots),
                                   .first_left = plan_.rows.first,
                                   .excluded = {excluded_ ? excluded_->as<const uint32_t>() : nullptr}},
                {memory_->whole(Access::kWrite)}};
  for (Allocation* const input : {floors_.get(), excluded_.get()}) {
    if (input != nullptr) {
      output.accesses.push_back(input->whole(Access::kRead));
    }
  }
  Work work(stream_);
  work.zero(*memory_, {0, memory_->bytes()});
  pairs_.run(work, plan_.rows, output);
  started_ = plan_.is_timed ? stream_.mark(Timing::kTimed) : nullptr;
  work.submit();
  ended_ = plan_.is_timed ? stream_.mark(Timing::kTimed) : nullptr;
}

// The slots hold different right strings, so the k-th best of them ranks no higher than the k-th best of all.
void Tile::find_floors() {
  const uint64_t slots = kSlotsPerBest * plan_.best;
  UnfilledVector<uint64_t> ranks(plan_.rows.count * slots);
  download(stream_, *memory_, {0, memory_->bytes()}, ranks.data());
  std::vector<uint64_t> floors(plan_.rows.count);
  stream_.context().threads().for_each(floors.size(), [&](size_t row) {
    const std::span own = std::span(ranks).subspan(row * slots, slots);
    std::ranges::nth_element(own, own.begin() + static_cast<ptrdiff_t>(plan_.best - 1), std::greater());
    floors[row] = own[plan_.best - 1];
  });
  floors_ = uploaded(stream_, floors, purposes::kTemporary);
}

// With twice k slots, about 1.4 k matches reach a floor.
Tile::Result Tile::take_above_floors() {
  find_floors();
  for (uint64_t capacity = kSlotsPerBest * plan_.best * plan_.rows.count;;) {
    run(kernels::Keeping::kBetter, 1, capacity);
    Result result = take_listed();
    if (result.matches) {
      return result;
    }
    capacity = result.found;
  }
}

Tile::Result Tile::finish() {
  Result result = uses_floors() ? take_above_floors() : plan_.is_ranked ? take_ranked() : take_listed();
  if (plan_.is_timed) {
    ended_->wait();
    result.duration = ended_->since(*started_);
  }
  return result;
}

Tile::Result Tile::take_listed() const {
  Result result{};
  download(stream_, *memory_, {0, sizeof result.found}, &result.found);
  if (listed_bytes(result.found) <= memory_->bytes()) {
    MatchList listed(result.found);
    download(stream_, *memory_, {listed_bytes(0), listed_bytes(result.found)}, listed.data());
    result.matches = best_in_order(stream_.context().threads(), listed, plan_.rows, plan_.best);
  }
  return result;
}

Tile::Result Tile::take_ranked() const {
  std::vector<kernels::Rank> ranks(uint64_t{plan_.rows.count} * plan_.best);
  download(stream_, *memory_, {0, memory_->bytes()}, ranks.data());
  MatchList matches;
  for (size_t slot = 0; slot < ranks.size(); ++slot) {
    if (ranks[slot].value != 0) {
      matches.push_back(
          {plan_.rows.first + static_cast<uint32_t>(slot / plan_.best), ranks[slot].right(), ranks[slot].score()});
    }
  }
  if (stream_.context().is_host()) {  // see HeapSink
    matches = best_in_order(stream_.context().threads(), matches, plan_.rows, 0);
  }
  return {matches.size(), std::move(matches), {}};
}

}  // namespace belay::similarity
