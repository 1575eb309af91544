#include "families/similarity/tiler.h"

#include <algorithm>

#include "core/context.h"
#include "core/interruption.h"

namespace belay::similarity {
namespace {

constexpr std::chrono::duration<double> kTileTime = std::chrono::milliseconds(100);
constexpr uint64_t kFirstCpuPairs = uint64_t{1} << 24;
constexpr double kMaxGrowth = 4;

constexpr uint64_t kFirstCapacity = uint64_t{1} << 16;
constexpr uint64_t kMaxTileMatches = uint64_t{1} << 22;  // unless one string has more

uint64_t least_tile_work(const AllPairs& pairs) {
  return pairs.least_tile_rows() * pairs.right().size() * Comparison::weight_of(pairs.right());
}

uint64_t max_tile_matches(Context& context) {
  return std::clamp<uint64_t>(context.device_pool().limit_bytes() / 16 / sizeof(belay_match), 1, kMaxTileMatches);
}

}  // namespace

Tiler::Tiler(Stream& stream, std::shared_ptr<AllPairs> pairs, const Request& request)
    : owner_(std::move(pairs)),
      pairs_(*owner_),
      request_(request),
      stream_(stream),
      work_per_tile_(
          std::max(stream.context().is_host() ? kFirstCpuPairs : Comparison::work_per_launch(stream.context()),
                   least_tile_work(pairs_))),
      capacity_(std::min(kFirstCapacity, max_tile_matches(stream.context()))) {}

Matcher::Batch Tiler::next(uint32_t first, uint64_t before) {
  first_ = first;
  before_ = before;
  if (!is_planned_) {
    index_ = pairs_.choose_index(stream_, request_.cutoff, request_.best);
    is_planned_ = true;
  }
  try {
    try {
      return finish_tile();
    } catch (const Effort::Exhausted&) {
      index_ = nullptr;
      return finish_tile();
    }
  } catch (...) {
    running_.clear();
    throw;
  }
}

// Returns the first tile that has room for its matches, and leaves those after it running.
Matcher::Batch Tiler::finish_tile() {
  while (true) {
    Interruption::check();
    const Tile::Plan plan = next_plan();
    Tile::Result result =
        index_ ? index_->match(plan.rows, request_.best, max_tile_matches(stream_.context()), request_.excluded)
               : running_.front().finish();
    if (!index_) {
      running_.pop_front();
    }
    if (request_.best == 0) {
      request_.require_within_limit(before_ + result.found);
    }
    fills_best_ = 2 * result.found >= plan.rows.count * request_.best;
    if (plan.is_timed) {
      adapt_to_time(plan, result.duration);
    }
    if (!plan.is_ranked) {
      adapt_to_matches(plan, result.found);
    }
    if (result.matches) {
      return {plan.rows, std::move(*result.matches)};
    }
  }
}

Tile::Plan Tiler::next_plan() {
  if (index_) {
    return plan_from(first_);
  }
  if (!running_.empty() && running_.front().plan().rows.first != first_) {
    running_.clear();  // the tile before these overflowed, or is wanted again
  }
  start_tiles();
  return running_.front().plan();
}

void Tiler::start_tiles() {
  const size_t wanted = stream_.context().is_host() ? 1 : 2;
  auto first = running_.empty() ? first_ : running_.back().plan().rows.end();
  for (; running_.size() < wanted && first < pairs_.left().size(); first = running_.back().plan().rows.end()) {
    const bool takes_second = started_++ % wanted == 1;
    if (takes_second && !second_stream_) {
      second_stream_.emplace(stream_.context().work_streams());
    }
    running_.emplace_back(takes_second ? second_stream_->stream() : stream_, pairs_, plan_from(first));
  }
}

// A ranked tile has slots for k matches of each string, however few it has. So for a large k the matches are listed
// instead, until they prove to be many.
bool Tiler::ranks_next_tile() const {
  const uint64_t best = request_.best;
  const bool is_small =
      4 * best * best <= pairs_.right().size() && (stream_.context().is_host() || best <= Tile::kMostKeptInOrder);
  return !index_ && best > 0 && (is_small || (ranks_many_matches() && fills_best_));
}

// Ranking is quicker than listing all pairs until k is a good part of those.
bool Tiler::ranks_many_matches() const {
  return (stream_.context().is_host() ? 32 : 4) * request_.best <= pairs_.right().size();
}

// A tile never passes its budgets, unless it is one string.
Tile::Plan Tiler::plan_from(uint32_t first) const {
  const bool is_ranked = ranks_next_tile();
  const uint64_t most_rows = std::min({uint64_t{pairs_.left().size() - first}, is_ranked ? UINT32_MAX : rows_per_tile_,
                                       divide_up(max_tile_matches(stream_.context()), is_ranked ? request_.best : 1)});
  Rows rows{first, 0};
  uint64_t pairs = 0;
  uint64_t work = 0;
  for (; rows.count < most_rows; ++rows.count) {
    const uint64_t own_pairs = pairs_.right().group_size(pairs_.left().table().group_of(rows.end()));
    const uint64_t own_work = pairs_.work_of(rows.end(), own_pairs);
    if (rows.count > 0 && work + own_work > work_per_tile_) {
      break;
    }
    pairs += own_pairs;
    work += own_work;
  }
  const uint64_t listing_limit = ranks_many_matches() ? rows.count * request_.best : Request::kNoLimit;
  return {.rows = rows,
          .work = work,
          .cutoff = request_.cutoff,
          .best = request_.best,
          .is_ranked = is_ranked,
          .capacity = std::min({capacity_, pairs, request_.best == 0 ? Request::kNoLimit : listing_limit}),
          .limit = request_.best == 0 ? request_.max_matches - before_ : listing_limit,
          .is_timed = rows.end() < pairs_.left().size(),
          .excluded = request_.excluded};
}

void Tiler::adapt_to_time(const Tile::Plan& plan, std::chrono::duration<double> time) {
  const auto budget = static_cast<double>(work_per_tile_);
  const double fitting = static_cast<double>(plan.work) * kTileTime / std::max(time, kTileTime / kMaxGrowth);
  // A tile that stopped short of its budget for another reason, and was quick, says nothing against that budget.
  const double next = time < kTileTime ? std::max(fitting, budget) : std::max(fitting, budget / kMaxGrowth);
  work_per_tile_ = std::max(static_cast<uint64_t>(next), least_tile_work(pairs_));
}

// After an overflow either the buffer is large enough for the same rows, or there are fewer rows, so retries terminate.
void Tiler::adapt_to_matches(const Tile::Plan& plan, uint64_t found) {
  const uint64_t most = max_tile_matches(stream_.context());
  const uint64_t rows = plan.rows.count;
  // With margins, since an overflow wastes a whole tile.
  rows_per_tile_ = std::max<uint64_t>(rows * most / 2 / std::max<uint64_t>(found, 1), 1);
  capacity_ =
      std::max({capacity_, std::min(2 * static_cast<uint64_t>(kMaxGrowth) * found, most), rows == 1 ? found : 0});
}

}  // namespace belay::similarity
