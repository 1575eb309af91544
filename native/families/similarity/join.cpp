#include "families/similarity/join.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"
#include "core/interruption.h"
#include "families/similarity/indexes/planner.h"

namespace belay::similarity {
namespace {

constexpr double kThresholdTolerance = 1e-6;

constexpr std::chrono::duration<double> kTileTime = std::chrono::milliseconds(100);
constexpr uint64_t kFirstCpuPairs = uint64_t{1} << 24;
constexpr double kMaxGrowth = 4;

constexpr uint64_t kFirstCapacity = uint64_t{1} << 16;
constexpr uint64_t kMaxTileMatches = uint64_t{1} << 22;  // unless one string has more
constexpr uint64_t kNoLimit = UINT64_MAX / 4;

// The least float that passes, so that comparing floats is the same as comparing with the threshold itself.
float cutoff_for(double threshold) {
  if (std::isnan(threshold) || threshold < 0 || threshold > 1) {
    fail(BELAY_ERROR_ARGUMENT, "the threshold is {}, but must be from 0 to 1", threshold);
  }
  const double least = threshold - kThresholdTolerance;
  const auto nearest = static_cast<float>(least);
  return static_cast<double>(nearest) < least ? std::nextafter(nearest, 1.0F) : nearest;
}

Comparison comparison_for(const StringSet& left, const StringSet& right, const belay_match_query& query,
                          kernels::Mirror mirror) {
  if (left.is_grouped() != right.is_grouped()) {
    fail(BELAY_ERROR_ARGUMENT,
         "the {} strings have group keys and the {} ones do not; both sides need them, or neither",
         left.is_grouped() ? "left" : "right", left.is_grouped() ? "right" : "left");
  }
  const Metric metric = similarity_metric(query.metric);
  return {left,
          right,
          metric,
          {left.pairing(), mirror, metric.overlap, kernels::least_shared(metric.overlap, cutoff_for(query.threshold))}};
}

// Each tile builds the masks of all the right strings, which costs about as much as comparing them with this many.
uint64_t least_tile_work(const StringSet& right) {
  constexpr uint64_t kLeastRows = 128;
  return kLeastRows * right.size() * Comparison::weight_of(right);
}

uint64_t max_tile_matches(Context& context) {
  return std::clamp<uint64_t>(context.device_pool().limit_bytes() / 16 / sizeof(belay_match), 1, kMaxTileMatches);
}

}  // namespace

Join::Join(Stream& stream, std::shared_ptr<const StringSet> left, const std::shared_ptr<const StringSet>& right,
           const belay_match_query& query)
    : left_(std::move(left)),
      is_within_(!right),
      right_(is_within_ ? left_ : right),
      best_(query.best < right_->size() ? query.best : 0),
      merges_mirrored_(is_within_ && best_ > 0),
      max_matches_(query.max_matches == 0 ? kNoLimit : std::min(query.max_matches, kNoLimit)),
      cutoff_(cutoff_for(query.threshold)),
      comparison_(comparison_for(*left_, *right_, query,
                                 !is_within_        ? kernels::Mirror::kKept
                                 : merges_mirrored_ ? kernels::Mirror::kWithoutSelf
                                                    : kernels::Mirror::kLeftFirst)),
      stream_(stream),
      work_per_tile_(
          std::max(stream.context().is_host() ? kFirstCpuPairs : Comparison::work_per_launch(stream.context()),
                   least_tile_work(*right_))),
      capacity_(std::min(kFirstCapacity, max_tile_matches(stream.context()))),
      progress_{sizeof progress_, left_->size(), 0, 0} {}

belay_join_progress Join::progress() const {
  const std::lock_guard lock(progress_mutex_);
  return progress_;
}

void Join::next(FunctionRef<void(MatchList)> deliver) {
  const std::lock_guard turn(turn_mutex_);
  if (progress_.strings_done == progress_.strings) {
    deliver({});
    return;
  }
  const size_t held_before = held_.size();
  try {
    auto [rows, batch] = finish_tile();
    if (merges_mirrored_) {
      held_.insert(held_.end(), batch.begin(), batch.end());
      require_within_limit(held_.size() / 2);
      batch = rows.end() == left_->size() ? held_ : MatchList();
      merge_mirrored(batch);
    }
    const uint64_t matches = progress_.matches + batch.size();
    require_within_limit(matches);
    deliver(std::move(batch));

    const std::lock_guard lock(progress_mutex_);
    progress_.strings_done = rows.end();
    progress_.matches = matches;
  } catch (...) {
    running_.clear();
    held_.resize(held_before);
    throw;
  }
}

std::pair<Rows, MatchList> Join::finish_tile() {
  while (true) {
    Interruption::check();
    const Tile::Plan plan = next_plan();
    Tile::Result result =
        index_ ? index_->match(plan.rows, best_, max_tile_matches(stream_.context())) : running_.front().finish();
    if (!index_) {
      running_.pop_front();
    }
    if (best_ == 0) {
      require_within_limit(progress_.matches + result.found);
    }
    fills_best_ = 2 * result.found >= plan.rows.count * best_;
    if (plan.is_timed) {
      adapt_to_time(plan, result.duration);
    }
    if (!plan.is_ranked) {
      adapt_to_matches(plan, result.found);
    }
    if (result.matches) {
      return {plan.rows, std::move(*result.matches)};
    }
    running_.clear();
  }
}

Tile::Plan Join::next_plan() {
  if (!is_planned_) {
    index_ = choose_index(stream_, comparison_, cutoff_);
    is_planned_ = true;
  }
  if (index_) {
    return plan_from(static_cast<uint32_t>(progress_.strings_done));
  }
  start_tiles();
  return running_.front().plan();
}

void Join::start_tiles() {
  const size_t wanted = stream_.context().is_host() ? 1 : 2;
  auto first = running_.empty() ? static_cast<uint32_t>(progress_.strings_done) : running_.back().plan().rows.end();
  for (; running_.size() < wanted && first < left_->size(); first = running_.back().plan().rows.end()) {
    const bool takes_second = started_++ % wanted == 1;
    if (takes_second && !second_stream_) {
      second_stream_.emplace(stream_.context().work_streams());
    }
    running_.emplace_back(takes_second ? second_stream_->stream() : stream_, comparison_, plan_from(first));
  }
}

// A ranked tile has k slots for each string, however few match, and on a GPU keeping them in order costs about k
// squared. So for a large k the matches are listed instead.
bool Join::ranks_next_tile() const {
  return !index_ && best_ > 0 && (4 * best_ * best_ <= right_->size() || (ranks_many_matches() && fills_best_));
}

// The CPU's heaps are quicker than a list of all pairs until k is a good part of those.
bool Join::ranks_many_matches() const { return stream_.context().is_host() && 32 * best_ <= right_->size(); }

// A tile never passes its budgets, unless it is one string.
Tile::Plan Join::plan_from(uint32_t first) const {
  const bool is_ranked = ranks_next_tile();
  const uint64_t most_rows = std::min({uint64_t{left_->size() - first}, is_ranked ? UINT32_MAX : rows_per_tile_,
                                       divide_up(max_tile_matches(stream_.context()), is_ranked ? best_ : 1)});
  Rows rows{first, 0};
  uint64_t pairs = 0;
  uint64_t work = 0;
  for (; rows.count < most_rows; ++rows.count) {
    const uint64_t own_pairs = right_->group_size(left_->table().group_of(rows.end()));
    const uint64_t own_work = comparison_.work_of(rows.end(), own_pairs);
    if (rows.count > 0 && work + own_work > work_per_tile_) {
      break;
    }
    pairs += own_pairs;
    work += own_work;
  }
  const uint64_t listing_limit = ranks_many_matches() ? rows.count * best_ : kNoLimit;
  return {.rows = rows,
          .work = work,
          .cutoff = cutoff_,
          .best = best_,
          .is_ranked = is_ranked,
          .capacity = std::min({capacity_, pairs, best_ == 0 ? kNoLimit : listing_limit}),
          .limit = best_ == 0 ? max_matches_ - progress_.matches : listing_limit,
          .is_timed = rows.end() < left_->size()};
}

void Join::adapt_to_time(const Tile::Plan& plan, std::chrono::duration<double> time) {
  const auto budget = static_cast<double>(work_per_tile_);
  const double fitting = static_cast<double>(plan.work) * kTileTime / std::max(time, kTileTime / kMaxGrowth);
  // A tile that stopped short of its budget for another reason, and was quick, says nothing against that budget.
  const double next = time < kTileTime ? std::max(fitting, budget) : std::max(fitting, budget / kMaxGrowth);
  work_per_tile_ = std::max(static_cast<uint64_t>(next), least_tile_work(*right_));
}

// After an overflow either the room is enough for the same rows, or there are fewer rows; so retries come to an end.
void Join::adapt_to_matches(const Tile::Plan& plan, uint64_t found) {
  const uint64_t most = max_tile_matches(stream_.context());
  const uint64_t rows = plan.rows.count;
  // With margins, since an overflow wastes a whole tile.
  rows_per_tile_ = std::max<uint64_t>(rows * most / 2 / std::max<uint64_t>(found, 1), 1);
  capacity_ =
      std::max({capacity_, std::min(2 * static_cast<uint64_t>(kMaxGrowth) * found, most), rows == 1 ? found : 0});
}

void Join::require_within_limit(uint64_t matches) const {
  if (matches > max_matches_) {
    fail(BELAY_ERROR_LIMIT,
         "at least {} pairs match, which is more than the limit of {}; raise the threshold or the limit", matches,
         max_matches_);
  }
}

MatchList find_matches(Stream& stream, std::shared_ptr<const StringSet> left,
                       const std::shared_ptr<const StringSet>& right, belay_match_query query) {
  query.max_matches = query.max_matches == 0 ? limits::kDefaultMatches : query.max_matches;
  Join join(stream, std::move(left), right, query);
  MatchList all;
  while (join.progress().strings_done < join.progress().strings) {
    join.next([&](MatchList batch) {
      if (all.empty()) {
        all = std::move(batch);
      } else {
        all.insert(all.end(), batch.begin(), batch.end());
      }
    });
  }
  return all;
}

}  // namespace belay::similarity
