#include "similarity/comparison.h"

#include <algorithm>

#include "core/error.h"

namespace belay::similarity {
namespace {

// A fraction of a second on a GPU.
constexpr uint64_t kMaxTilePairs = uint64_t{1} << 34;

constexpr uint64_t kMaxTokenTableBytes = 256 * kMiB;

const char* name_of(belay_normalization normalization) {
  return normalization == BELAY_NORMALIZE_WORDS ? "words" : "none";
}

}  // namespace

void require_comparable(const StringSet& left, const StringSet& right) {
  if (left.normalization() != right.normalization()) {
    fail(BELAY_ERROR_ARGUMENT, "the left set's normalisation is '{}' and the right set's is '{}'; they must be equal",
         name_of(left.normalization()), name_of(right.normalization()));
  }
}

Comparison::Comparison(Stream& stream, const StringSet& left, const StringSet& right, belay_similarity metric)
    : stream_(stream), left_(left), right_(right) {
  require_comparable(left, right);
  if (metric != BELAY_SIMILARITY_LEVENSHTEIN && metric != BELAY_SIMILARITY_MONGE_ELKAN) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a similarity", metric);
  }
  if (left.size() == 0 || right.size() == 0) {
    return;
  }
  const auto max_rows = static_cast<uint32_t>(std::min<uint64_t>(left.size(), kMaxTilePairs / right.size()));
  if (metric == BELAY_SIMILARITY_MONGE_ELKAN) {
    plan_token_tiles(max_rows);
    return;
  }
  for (uint32_t first = 0; first < left.size(); first += max_rows) {
    tiles_.push_back({{first, std::min(max_rows, left.size() - first)}, nullptr});
  }
}

// Each tile has a vocabulary of its own, small enough that its scores against the right's fit the table.
void Comparison::plan_token_tiles(uint32_t max_rows) {
  const std::shared_ptr<const Tokens> left_tokens = left_.tokens(stream_);
  right_tokens_ = right_.tokens(stream_);
  const uint32_t columns = right_tokens_->vocabulary().size();
  const uint64_t table_bytes = std::min(kMaxTokenTableBytes, stream_.context().device_pool().limit_bytes() / 4);
  const uint64_t max_tokens = table_bytes / sizeof(float) / std::max(columns, 1U);

  uint32_t table_rows = 0;
  for (uint32_t first = 0; first < left_.size(); first = tiles_.back().rows.end()) {
    const Rows rows{first, std::min(max_rows, left_tokens->strings_within(first, max_tokens))};
    tiles_.push_back({rows, rows.count == left_.size()
                                ? left_tokens
                                : std::make_shared<const Tokens>(stream_, left_.strings(), rows)});
    table_rows = std::max(table_rows, tiles_.back().tokens->vocabulary().size());
  }
  token_scores_ = View::allocate(stream_, ElementType(BELAY_F32), table_rows, columns, Purpose::kTemporary);
}

void Comparison::run(const Tile& tile, const ScoreSinks& sink, const Access& output) const {
  const Engine& engine = engine_for(stream_);
  if (!token_scores_) {
    const EditSinks same_sink = std::visit([](const auto& own) { return EditSinks(own); }, sink);
    engine.run(stream_, LevenshteinJob{left_.table(), tile.rows, right_.table(), same_sink, output});
    return;
  }
  const StringTable& vocabulary = tile.tokens->vocabulary();
  const View scores = token_scores_->slice_rows(0, vocabulary.size());
  if (!scores.empty()) {
    engine.run(stream_, LevenshteinJob{vocabulary,
                                       {0, vocabulary.size()},
                                       right_tokens_->vocabulary(),
                                       kernels::ScoreSink{scores.strided<float>()},
                                       scores.overwrite()});
  }
  engine.run(stream_, MongeElkanJob{*tile.tokens, *right_tokens_, scores, sink, output});
}

}  // namespace belay::similarity
