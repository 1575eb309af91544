#include "core/provenance.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/stream.h"

namespace belay {
namespace {

// Drops the suspects that have been cleared. One that has faulted makes the others beside the point.
void update(LaunchSet& suspects) {
  std::erase_if(suspects, [](Submission suspect) { return suspect.stream->faults().is_clean(suspect.ticket); });
  const auto culprit = std::ranges::find_if(
      suspects, [](Submission suspect) { return suspect.stream->faults().has_faulted(suspect.ticket); });
  if (culprit != suspects.end()) {
    suspects = {*culprit};
  }
}

}  // namespace

void Provenance::collect(ByteRange range, LaunchSet& suspects) {
  for (Piece& piece : pieces_) {
    update(piece.suspects);
    if (piece.range.overlaps(range)) {
      merge_into(suspects, piece.suspects);
    }
  }
  std::erase_if(pieces_, [](const Piece& piece) { return piece.suspects.empty(); });
}

void Provenance::assign(ByteRange range, const LaunchSet& suspects) {
  if (range.empty() || (pieces_.empty() && suspects.empty())) {
    return;
  }
  std::vector<Piece> pieces;
  const auto keep = [&](ByteRange part, LaunchSet own) {
    update(own);
    if (part.begin < part.end && !own.empty()) {
      pieces.push_back({part, std::move(own)});
    }
  };
  for (const Piece& piece : pieces_) {
    keep({piece.range.begin, std::min(piece.range.end, range.begin)}, piece.suspects);
    keep({std::max(piece.range.begin, range.end), piece.range.end}, piece.suspects);
  }
  keep(range, suspects);
  pieces_ = std::move(pieces);
}

void Provenance::add(ByteRange range, const LaunchSet& suspects) {
  if (!suspects.empty()) {
    LaunchSet all = suspects;
    collect(range, all);
    assign(range, all);
  }
}

void merge_into(LaunchSet& suspects, const LaunchSet& more) {
  const auto key = [](Submission suspect) {
    return std::pair(reinterpret_cast<uintptr_t>(suspect.stream), suspect.ticket);
  };
  LaunchSet both;
  both.reserve(suspects.size() + more.size());
  std::ranges::set_union(suspects, more, std::back_inserter(both), {}, key, key);
  suspects = std::move(both);
}

}  // namespace belay
