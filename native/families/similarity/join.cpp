#include "families/similarity/join.h"

#include "families/similarity/comparison.h"
#include "families/similarity/tiler.h"

namespace belay::similarity {

Join::Join(std::vector<SharedSet> sets, const Request& request, std::unique_ptr<Matcher> matcher)
    : sets_(std::move(sets)),
      request_(request),
      matcher_(std::move(matcher)),
      progress_{sizeof progress_, sets_.front()->size(), 0, 0} {}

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
    auto [rows, batch] = matcher_->next(static_cast<uint32_t>(progress_.strings_done), progress_.matches);
    if (request_.mirror == kernels::Mirror::kWithoutSelf) {
      held_.insert(held_.end(), batch.begin(), batch.end());
      request_.require_within_limit(held_.size() / 2);
      batch = rows.end() == progress_.strings ? held_ : MatchList();
      merge_mirrored(batch);
    }
    const uint64_t matches = progress_.matches + batch.size();
    request_.require_within_limit(matches);
    deliver(std::move(batch));

    const std::lock_guard lock(progress_mutex_);
    progress_.strings_done = rows.end();
    progress_.matches = matches;
  } catch (...) {
    held_.resize(held_before);
    throw;
  }
}

MatchList Join::finish() {
  MatchList all;
  while (progress().strings_done < progress().strings) {
    next([&](MatchList batch) {
      if (all.empty()) {
        all = std::move(batch);
      } else {
        all.insert(all.end(), batch.begin(), batch.end());
      }
    });
  }
  return all;
}

std::unique_ptr<Join> join_strings(Stream& stream, const SharedSet& left, const SharedSet& right,
                                   const belay_match_query& query, Use use, ExcludedBits excluded) {
  const SharedSet& other = right ? right : left;
  Request request = Request::of(query, other->size(), !right);
  request.excluded = excluded;
  const kernels::Pairing pairing = Comparison::pairing_of(*left, *other);
  const Metric metric = similarity_metric(query.metric);
  auto comparison = std::make_shared<Comparison>(*left, *other, metric, request.selection(metric, pairing), use);
  return std::make_unique<Join>(std::vector{left, other}, request,
                                std::make_unique<Tiler>(stream, std::move(comparison), request));
}

MatchList find_matches(Stream& stream, const SharedSet& left, const SharedSet& right, const belay_match_query& query,
                       Use use, ExcludedBits excluded) {
  return join_strings(stream, left, right, Request::limited(query), use, excluded)->finish();
}

}  // namespace belay::similarity
