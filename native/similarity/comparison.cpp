#include "similarity/comparison.h"

#include <algorithm>

#include "core/error.h"
#include "similarity/engine.h"
#include "similarity/unicode.h"
#include "similarity/uploads.h"

namespace belay::similarity {
namespace {

constexpr uint64_t kMaxTokenTableBytes = 256 * kMiB;

uint64_t size_of(kernels::Range range) { return range.end - range.first; }

// Where each left token's cells start, as kernels::SparseSink wants it, and how many there are in all.
struct TableLayout {
  TableLayout(const Tokens& left, const Tokens& right) : row_starts(left.vocabulary().size()) {
    for (uint32_t token = 0; token < row_starts.size(); ++token) {
      const kernels::Range own = right.tokens_of(left.vocabulary().group_of(token));
      row_starts[token] = static_cast<int64_t>(cells) - own.first;
      cells += size_of(own);
    }
  }

  std::vector<int64_t> row_starts;
  uint64_t cells = 0;
};

TokenJob token_job(const Tokens& left, const Tokens& right, const kernels::Selection& selection, const Output& output) {
  TokenJob job{{}, left.roster(), right.roster(), selection, output.sink, output.accesses};
  std::ranges::copy(left.reads(), std::back_inserter(job.accesses));
  std::ranges::copy(right.reads(), std::back_inserter(job.accesses));
  return job;
}

}  // namespace

Comparison::Comparison(const StringSet& left, const StringSet& right, Metric metric,
                       const kernels::Selection& selection)
    : left_(left), right_(right), metric_(metric), selection_(selection) {
  if (left.normalization() != right.normalization()) {
    fail(BELAY_ERROR_ARGUMENT, "the left set's normalisation is '{}' and the right set's is '{}'; they must be equal",
         name_of_normalization(left.normalization()), name_of_normalization(right.normalization()));
  }
}

void Comparison::run(Stream& stream, Rows rows, const Output& output) {
  if (rows.count == 0 || right_.size() == 0) {
    return;
  }
  if (metric_.unit == Metric::kSymbols) {
    SymbolJob job(stream, metric_.symbols, left_.table(), rows, right_.table(), selection_, output);
    engine_for(stream).run(stream, job);
    return;
  }
  if (!right_tokens_) {
    left_tokens_ = left_.tokens(stream, selection_.pairing);
    right_tokens_ = right_.tokens(stream, selection_.pairing);
  }
  if (metric_.unit == Metric::kTokenSets) {
    run_jaccard(stream, rows, output);
  } else {
    run_monge_elkan(stream, rows, output);
  }
}

std::shared_ptr<const Tokens> Comparison::left_tokens(Stream& stream, Rows rows) const {
  return rows.count == left_.size() ? left_tokens_
                                    : std::make_shared<const Tokens>(stream, left_.table(), rows, selection_.pairing);
}

void Comparison::run_jaccard(Stream& stream, Rows rows, const Output& output) const {
  const auto left = left_tokens(stream, rows);
  const auto places = uploaded(stream, left->places_in(*right_tokens_), Purpose::kTemporary);
  TokenJob job = token_job(*left, *right_tokens_, selection_, output);
  job.scorer = kernels::TokenJaccard{left->entries(), right_tokens_->entries(), places->as<const int64_t>()};
  job.accesses.push_back(places->whole(Access::kRead));
  engine_for(stream).run(stream, job);
}

// The left strings go in pieces, each with a vocabulary small enough that its scores against the right's fit the table.
// One that has too many tokens even by itself meets the right strings in pieces too. What the pieces need is allocated
// before any result is written.
void Comparison::run_monge_elkan(Stream& stream, Rows rows, Output output) const {
  const uint64_t budget =
      std::min(kMaxTokenTableBytes, stream.context().device_pool().limit_bytes() / 8) / sizeof(uint32_t);
  const auto cells_of_token = [&](uint64_t key) { return size_of(right_tokens_->tokens_of(key)); };

  std::vector<std::shared_ptr<const Tokens>> fitting;
  std::vector<std::shared_ptr<const Tokens>> oversized;
  uint64_t most_cells = 0;
  uint64_t most_oversized_tokens = 0;
  for (Rows rest = rows; rest.count > 0;) {
    const auto [count, cells] = left_tokens_->strings_within(rest, budget, cells_of_token);
    (cells <= budget ? fitting : oversized).push_back(left_tokens(stream, {rest.first, count}));
    if (cells <= budget) {
      most_cells = std::max(most_cells, cells);
    } else {
      most_oversized_tokens = std::max<uint64_t>(most_oversized_tokens, oversized.back()->vocabulary().size());
    }
    rest = {rest.first + count, rest.count - count};
  }
  std::vector<std::shared_ptr<const Tokens>> right_pieces;
  if (!oversized.empty()) {
    right_pieces = split_right(stream, budget / most_oversized_tokens);
  }
  for (const auto& right : right_pieces) {
    most_cells = std::max(most_cells, most_oversized_tokens * right->vocabulary().size());
  }
  const auto table = Allocation::on_device(stream, most_cells * sizeof(uint32_t), Purpose::kTemporary);

  for (Access& access : output.accesses) {
    if (access.mode == Access::kOverwrite && (fitting.size() != 1 || !oversized.empty())) {
      access.mode = Access::kScatter;  // no one piece sets it all
    }
  }
  for (const auto& left : fitting) {
    run_piece(stream, *left, *right_tokens_, *table, output);
  }
  for (const auto& left : oversized) {
    for (const auto& right : right_pieces) {
      run_piece(stream, *left, *right, *table, output);
    }
  }
}

std::vector<std::shared_ptr<const Tokens>> Comparison::split_right(Stream& stream, uint64_t max_tokens) const {
  std::vector<std::shared_ptr<const Tokens>> pieces;
  for (Rows rest{0, right_.size()}; rest.count > 0;) {
    const uint32_t count = right_tokens_->strings_within(rest, max_tokens, [](uint64_t) { return uint64_t{1}; }).first;
    pieces.push_back(
        std::make_shared<const Tokens>(stream, right_.table(), Rows{rest.first, count}, selection_.pairing));
    rest = {rest.first + count, rest.count - count};
  }
  return pieces;
}

void Comparison::run_piece(Stream& stream, const Tokens& left, const Tokens& right, Allocation& table,
                           const Output& output) const {
  const TableLayout layout(left, right);
  const auto row_starts = uploaded(stream, layout.row_starts, Purpose::kTemporary);
  const ByteRange cells{0, layout.cells * sizeof(uint32_t)};
  if (!cells.empty()) {
    const bool has_keys = selection_.pairing != kernels::Pairing::kAll;
    const kernels::Selection same_key{has_keys ? kernels::Pairing::kByGroup : kernels::Pairing::kAll, {}, {}, {}};
    const kernels::SparseSink sink{table.as<uint32_t>(), row_starts->as<const int64_t>(),
                                   kernels::CellFormat::kFixedPointScore};
    SymbolJob job(stream, metric_.symbols, left.vocabulary(), {0, left.vocabulary().size()}, right.vocabulary(),
                  same_key, {sink, {{&table, cells, Access::kOverwrite}, row_starts->whole(Access::kRead)}});
    engine_for(stream).run(stream, job);
  }
  TokenJob job = token_job(left, right, selection_, output);
  job.scorer =
      kernels::MongeElkan{left.entries(), right.entries(), table.as<const uint32_t>(), row_starts->as<const int64_t>()};
  job.accesses.insert(job.accesses.end(), {{&table, cells, Access::kRead}, row_starts->whole(Access::kRead)});
  engine_for(stream).run(stream, job);
}

}  // namespace belay::similarity
