#include "core/provenance.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "core/stream.h"

namespace belay {
namespace {

// Drops the launches that have proved clean. If one has faulted, the others no longer matter.
void prune(LaunchSet& launches) {
  std::erase_if(launches, [](Submission launch) { return launch.stream->faults().is_clean(launch.ticket); });
  const auto faulted = std::ranges::find_if(
      launches, [](Submission launch) { return launch.stream->faults().has_faulted(launch.ticket); });
  if (faulted != launches.end()) {
    launches = {*faulted};
  }
}

void merge_into(LaunchSet& launches, const LaunchSet& more) {
  if (!std::ranges::includes(launches, more)) {
    LaunchSet both;
    both.reserve(launches.size() + more.size());
    std::ranges::set_union(launches, more, std::back_inserter(both));
    launches = std::move(both);
  }
}

}  // namespace

void require_no_fault(const LaunchSet& launches) {
  for (const auto& [stream, ticket] : launches) {
    stream->wait(ticket);
    stream->inspect_finished();
    if (stream->faults().has_faulted(ticket)) {
      fail(BELAY_ERROR_KERNEL_FAULT,
           "{}\nThis data was computed from that launch's output, and is poisoned until it is overwritten.",
           stream->faults().report_to_reader(ticket));
    }
  }
}

void Provenance::collect(ByteRange range, LaunchSet& launches) {
  if (pieces_.empty() || range.empty()) {
    return;
  }
  for (auto piece = first_ending_after(range.begin); piece != pieces_.end() && piece->first < range.end;) {
    LaunchSet& own = piece->second.launches;
    prune(own);
    merge_into(launches, own);
    piece = own.empty() ? pieces_.erase(piece) : std::next(piece);
  }
}

void Provenance::assign(ByteRange range, const LaunchSet& launches) {
  if (range.empty() || (pieces_.empty() && launches.empty())) {
    return;
  }
  if (const auto same = pieces_.find(range.begin);
      pieces_.size() == 1 && same != pieces_.end() && same->second.end == range.end && !launches.empty()) {
    same->second.launches = launches;
    return;
  }
  // Everything that can throw comes before any dependence changes.
  Pieces added;
  if (!launches.empty()) {
    added.emplace(range.begin, Piece{range.end, launches});
  }
  const auto last = split_at(range.end);
  pieces_.erase(split_at(range.begin), last);
  if (!added.empty()) {
    const auto piece = pieces_.insert(last, added.extract(added.begin()));
    join_with_next(piece);
    if (piece != pieces_.begin()) {
      join_with_next(std::prev(piece));
    }
  }
}

void Provenance::add(ByteRange range, const LaunchSet& launches) {
  if (!launches.empty()) {
    LaunchSet all = launches;
    collect(range, all);
    assign(range, all);
  }
}

void Provenance::remove(ByteRange range, const LaunchSet& launches) {
  const auto last = split_at(range.end);
  for (auto piece = split_at(range.begin); piece != last;) {
    LaunchSet& own = piece->second.launches;
    std::erase_if(own, [&](Submission launch) { return std::ranges::binary_search(launches, launch); });
    piece = own.empty() ? pieces_.erase(piece) : std::next(piece);
  }
}

Provenance::Pieces::iterator Provenance::first_ending_after(size_t offset) {
  const auto next = pieces_.upper_bound(offset);
  return next != pieces_.begin() && std::prev(next)->second.end > offset ? std::prev(next) : next;
}

Provenance::Pieces::iterator Provenance::split_at(size_t offset) {
  const auto piece = first_ending_after(offset);
  if (piece == pieces_.end() || piece->first >= offset) {
    return piece;
  }
  const auto second_half = pieces_.emplace_hint(std::next(piece), offset, piece->second);
  piece->second.end = offset;
  return second_half;
}

void Provenance::join_with_next(Pieces::iterator piece) {
  const auto next = std::next(piece);
  if (next != pieces_.end() && next->first == piece->second.end && next->second.launches == piece->second.launches) {
    piece->second.end = next->second.end;
    pieces_.erase(next);
  }
}

}  // namespace belay
