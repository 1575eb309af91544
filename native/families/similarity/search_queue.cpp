#include "families/similarity/search_queue.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <exception>
#include <optional>
#include <tuple>

#include "core/interruption.h"

namespace belay::similarity {
namespace {

// A larger batch saves nothing more, and would only keep its callers waiting longer.
constexpr size_t kMaxBatchStrings = 512;

auto kind_of(const Search& search) {
  const belay_match_query& query = search.query;
  return std::tuple(query.metric, query.threshold, query.best, query.max_matches, query.max_edits, query.flags,
                    search.groups == nullptr);
}

}  // namespace

template <class Result>
struct SearchQueue<Result>::Waiter {
  enum State : uint8_t { kWaiting, kTaken, kServed };

  const Search& search;
  std::list<Waiter*>::iterator place{};
  State state = kWaiting;
  std::optional<Result> matches{};    // none if the shared pass failed
  std::condition_variable changed{};  // its own, so that the end of a pass wakes only those that it concerns
};

template <class Result>
Result SearchQueue<Result>::run(const Search& search, const Context& context, Pass pass) {
  // A second pass keeps a GPU busy while the first one's callers are woken. On a CPU one pass has all the cores.
  const size_t turns = context.is_host() ? 1 : 2;
  const auto alone = [&] { return std::move(pass(std::array{&search}).front()).value(); };
  if (search.strings.size() >= kMaxBatchStrings) {
    return alone();
  }

  Waiter own{search};
  std::unique_lock lock(mutex_);
  own.place = waiting_.insert(waiting_.end(), &own);
  wait_for_turn(own, turns, lock);
  if (own.state == Waiter::kWaiting) {
    const std::list<Waiter*> batch = take_batch(own);
    if (++passes_ < turns) {
      offer_turn();
    }
    lock.unlock();
    std::exception_ptr failure;
    try {
      std::vector<const Search*> searches;
      std::ranges::transform(batch, std::back_inserter(searches), [](const Waiter* waiter) { return &waiter->search; });
      auto results = pass(searches);
      auto result = results.begin();
      for (Waiter* waiter : batch) {
        waiter->matches = std::move(*result++);
      }
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --passes_;
    offer_turn();
    for (Waiter* waiter : batch) {
      waiter->state = Waiter::kServed;
      waiter->changed.notify_one();
    }
    if (failure && batch.size() == 1) {
      std::rethrow_exception(failure);
    }
  }
  lock.unlock();

  // A shared pass may have failed because of another caller's search, or only because of their combined size.
  return own.matches ? std::move(*own.matches) : alone();
}

template <class Result>
void SearchQueue<Result>::wait_for_turn(Waiter& own, size_t turns, std::unique_lock<std::mutex>& lock) {
  try {
    Interruption::wait(own.changed, lock, [&] {
      return own.state == Waiter::kServed ||
             (own.state == Waiter::kWaiting && waiting_.front() == &own && passes_ < turns);
    });
  } catch (...) {
    lock.lock();
    if (own.state == Waiter::kWaiting) {
      waiting_.erase(own.place);
      offer_turn();
    } else {
      own.changed.wait(lock, [&] { return own.state == Waiter::kServed; });  // the pass is reading its strings
    }
    throw;
  }
}

// Moving list nodes cannot fail, so no waiter is ever lost between the queue and a batch.
template <class Result>
auto SearchQueue<Result>::take_batch(Waiter& leader) -> std::list<Waiter*> {
  std::list<Waiter*> batch;
  size_t strings = 0;
  const auto take = [&](Waiter& waiter) {
    batch.splice(batch.end(), waiting_, waiter.place);
    waiter.state = Waiter::kTaken;
    strings += waiter.search.strings.size();
  };
  take(leader);
  for (auto next = waiting_.begin(); next != waiting_.end() && strings < kMaxBatchStrings;) {
    Waiter& other = **next++;
    if (kind_of(other.search) == kind_of(leader.search)) {
      take(other);
    }
  }
  return batch;
}

template <class Result>
void SearchQueue<Result>::offer_turn() {
  if (!waiting_.empty()) {
    waiting_.front()->changed.notify_one();
  }
}

template class SearchQueue<MatchList>;
template class SearchQueue<HitList>;

}  // namespace belay::similarity
