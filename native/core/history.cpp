#include "core/history.h"

#include <algorithm>

#include "core/stream.h"

namespace belay {
namespace {

// Beyond this many separate ranges, one stream's reads (or writes) merge into the range that spans them. That can only
// add waits, and it keeps every scan short.
constexpr ptrdiff_t kMaxRangesPerStream = 32;

}  // namespace

void Submissions::add(Submission submission) {
  const auto same = std::ranges::find(entries_, submission.stream, &Submission::stream);
  if (same == entries_.end()) {
    entries_.push_back(submission);
  } else {
    same->ticket = std::max(same->ticket, submission.ticket);
  }
}

bool Submissions::covers(Submission submission) const {
  const auto same = std::ranges::find(entries_, submission.stream, &Submission::stream);
  return same != entries_.end() && same->ticket >= submission.ticket;
}

bool History::Use::is_finished() const { return submission.stream->has_finished(submission.ticket); }

void History::find_conflicts(ByteRange range, bool writes, const Stream* except, Submissions& conflicts) const {
  for (const Use& use : uses_) {
    if ((writes || use.writes) && use.submission.stream != except && use.range.overlaps(range) && !use.is_finished()) {
      conflicts.add(use.submission);
    }
  }
}

// Other streams' uses stay even when this write covers them: should queuing it fail, they still have to be waited for.
void History::record(Submission submission, ByteRange range, bool writes) {
  const auto is_alike = [&](const Use& use) {
    return use.submission.stream == submission.stream && use.writes == writes;
  };
  const bool crowded = std::ranges::count_if(uses_, is_alike) >= kMaxRangesPerStream;
  std::erase_if(uses_, [&](const Use& use) {
    if (use.is_finished()) {
      return true;
    }
    if (!is_alike(use) || !(use.range.touches(range) || crowded)) {
      return false;
    }
    range = range.spanning(use.range);
    return true;
  });
  uses_.push_back({submission, range, writes});
}

bool History::is_settled(const Stream* except) const {
  return std::ranges::all_of(uses_,
                             [&](const Use& use) { return use.submission.stream == except || use.is_finished(); });
}

void History::wait() {
  for (const Use& use : uses_) {
    use.submission.stream->wait(use.submission.ticket);
  }
  uses_.clear();
}

}  // namespace belay
