#include "similarity/join.h"

#include <algorithm>
#include <cmath>

#include "core/context.h"
#include "core/error.h"
#include "core/limits.h"

namespace belay::similarity {
namespace {

constexpr double kThresholdTolerance = 1e-6;

constexpr std::chrono::duration<double> kTileTime = std::chrono::milliseconds(100);
constexpr uint64_t kFirstCpuPairs = uint64_t{1} << 24;
constexpr uint64_t kFirstGpuPairs = uint64_t{1} << 32;
constexpr double kMaxGrowth = 4;

// A string is compared with a whole group of patterns, however few of them it is paired with.
constexpr uint64_t kLeastPairsPerString = 64;

// A pair of strings this long counts as one, and longer ones as more.
constexpr uint64_t kTypicalLength = 32;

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

uint64_t max_tile_matches(Context& context) {
  return std::clamp<uint64_t>(context.device_pool().limit_bytes() / 16 / sizeof(belay_match), 1, kMaxTileMatches);
}

}  // namespace

Join::Join(Stream& stream, std::shared_ptr<const StringSet> left, std::shared_ptr<const StringSet> right,
           const belay_match_query& query)
    : left_(std::move(left)),
      right_(right ? right : left_),
      best_(query.best < right_->size() ? query.best : 0),
      merges_mirrored_(!right && best_ > 0),
      max_matches_(query.max_matches == 0 ? kNoLimit : std::min(query.max_matches, kNoLimit)),
      cutoff_(cutoff_for(query.threshold)),
      comparison_(comparison_for(*left_, *right_, query,
                                 right              ? kernels::Mirror::kKept
                                 : merges_mirrored_ ? kernels::Mirror::kWithoutSelf
                                                    : kernels::Mirror::kLeftFirst)),
      stream_(stream),
      work_per_tile_(stream.context().is_host() ? kFirstCpuPairs : kFirstGpuPairs),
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
    start_tiles();
    const Tile::Plan plan = running_.front().plan();
    Tile::Result result = running_.front().finish();
    running_.pop_front();
    if (best_ == 0) {
      require_within_limit(progress_.matches + result.found);
    }
    adapt_to(plan, result);
    if (result.matches.size() == result.found) {
      if (best_ > 0) {
        keep_best(result.matches, best_);
      }
      return {plan.rows, std::move(result.matches)};
    }
    running_.clear();
  }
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

Tile::Plan Join::plan_from(uint32_t first) const {
  // Keeping the best k in order costs about k squared for each string. Beyond a point it is quicker to list them all.
  const auto ranked = static_cast<uint32_t>(4 * best_ * best_ <= right_->size() ? best_ : 0);
  const uint64_t most_matches = max_tile_matches(stream_.context());
  const uint64_t most_rows = std::min<uint64_t>(left_->size() - first, divide_up(most_matches, std::max(ranked, 1U)));
  const uint64_t right_weight =
      std::max<uint64_t>(right_->table().strings().code_points() / std::max(right_->size(), 1U) / kTypicalLength, 1);

  Rows rows{first, 0};
  uint64_t pairs = 0;
  uint64_t work = 0;
  for (; rows.count < most_rows && work < work_per_tile_; ++rows.count) {
    const kernels::Profile& string = left_->table().profiles({rows.end(), 1}).front();
    const uint64_t own = right_->group_size(string.group);
    pairs += own;
    work += std::max(own, kLeastPairsPerString) * std::max<uint64_t>(string.length / kTypicalLength, 1) * right_weight;
  }
  return {.rows = rows,
          .work = work,
          .cutoff = cutoff_,
          .best = ranked,
          .capacity = std::min(capacity_, pairs),
          .limit = best_ == 0 ? max_matches_ - progress_.matches : kNoLimit,
          .is_timed = rows.end() < left_->size()};
}

void Join::adapt_to(const Tile::Plan& plan, const Tile::Result& result) {
  const uint64_t most_matches = max_tile_matches(stream_.context());
  const bool has_overflowed = result.matches.size() < result.found;

  double growth = plan.is_timed ? std::clamp(kTileTime / result.duration, 1 / kMaxGrowth, kMaxGrowth) : 1;
  if (has_overflowed) {
    growth = std::min(growth, 1.0);
  }
  if (plan.best == 0) {
    const auto found = static_cast<double>(std::max<uint64_t>(result.found, 1));
    growth = std::min(growth, static_cast<double>(most_matches) / (result.found > most_matches ? 4 : 1) / found);
    // With a margin, since an overflow wastes a whole tile.
    const uint64_t expected = std::min(static_cast<uint64_t>(2 * found * growth), most_matches);
    capacity_ = std::max({capacity_, expected, plan.rows.count == 1 || growth >= 1 ? result.found : 0});
  }
  work_per_tile_ = std::max<uint64_t>(static_cast<uint64_t>(static_cast<double>(plan.work) * growth), 1);
}

void Join::require_within_limit(uint64_t matches) const {
  if (matches > max_matches_) {
    fail(BELAY_ERROR_LIMIT,
         "at least {} pairs match, which is more than the limit of {}; raise the threshold or the limit", matches,
         max_matches_);
  }
}

MatchList find_matches(Stream& stream, std::shared_ptr<const StringSet> left, std::shared_ptr<const StringSet> right,
                       belay_match_query query) {
  query.max_matches = query.max_matches == 0 ? limits::kDefaultMatches : query.max_matches;
  Join join(stream, std::move(left), std::move(right), query);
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
