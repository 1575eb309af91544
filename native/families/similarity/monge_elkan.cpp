#include "families/similarity/monge_elkan.h"

#include <algorithm>

#include "backends/tasks.h"
#include "families/similarity/engine.h"
#include "families/similarity/uploads.h"

namespace belay::similarity {
namespace {

constexpr uint64_t kMaxTableBytes = 256 * kMiB;

// With more distinct tokens than this, a string's pairs are too much work for one thread each.
constexpr uint32_t kMaxThreadTokens = 1024;

// The scores of some left tokens against the right ones that have their keys.
class Table {
 public:
  Table(Stream& stream, SymbolMetric metric, const Tokens& right, bool has_keys, uint64_t cells)
      : stream_(stream),
        metric_(metric),
        right_(right),
        selection_{has_keys ? kernels::Pairing::kByGroup : kernels::Pairing::kAll, {}, {}, {}},
        cells_(Allocation::on_device(stream, cells * sizeof(uint32_t), Purpose::kTemporary)) {}

  // Replaces what it held. Work that reads the result needs reads().
  kernels::TokenTable fill(const Tokens& left, Rows tokens) {
    std::vector<int64_t> row_starts(tokens.end());
    uint64_t cells = 0;
    for (uint32_t token = tokens.first; token < tokens.end(); ++token) {
      const kernels::Range columns = right_.tokens_of(left.vocabulary().group_of(token));
      row_starts[token] = static_cast<int64_t>(cells) - columns.first;
      cells += columns.size();
    }
    row_starts_ = uploaded(stream_, row_starts, Purpose::kTemporary);
    used_ = {0, cells * sizeof(uint32_t)};

    const kernels::SparseSink sink{cells_->as<uint32_t>(), row_starts_->as<const int64_t>(),
                                   kernels::CellFormat::kFixedPointScore};
    if (cells > 0) {
      SymbolJob job(stream_, metric_, left.vocabulary(), tokens, right_.vocabulary(), selection_,
                    {sink, {{cells_.get(), used_, Access::kOverwrite}, row_starts_->whole(Access::kRead)}});
      engine_for(stream_).run(stream_, job);
    }
    return {sink.cells, sink.row_starts};
  }

  [[nodiscard]] std::vector<Access> reads() const {
    return {{cells_.get(), used_, Access::kRead}, row_starts_->whole(Access::kRead)};
  }

 private:
  Stream& stream_;
  SymbolMetric metric_;
  const Tokens& right_;
  kernels::Selection selection_;
  std::shared_ptr<Allocation> cells_;
  std::shared_ptr<Allocation> row_starts_;
  ByteRange used_{};
};

// Some left strings whose tokens fit the table together, or one whose tokens are folded a chunk at a time.
struct Piece {
  std::shared_ptr<const Tokens> tokens;
  uint32_t chunk_tokens;  // 0 if they fit
  uint64_t cells;
};

std::vector<Piece> plan_pieces(Stream& stream, const std::shared_ptr<const Tokens>& left, Rows rows,
                               const Tokens& right) {
  const uint64_t budget = std::min(kMaxTableBytes, stream.context().device_pool().limit_bytes() / 8) / sizeof(uint32_t);
  const auto columns_of = [&](uint64_t key) { return uint64_t{right.tokens_of(key).size()}; };

  std::vector<Piece> pieces;
  for (Rows rest = rows; rest.count > 0;) {
    const auto [fitting, cells] = left->strings_within(rest, kMaxThreadTokens, budget, columns_of);
    const uint32_t count = std::max(fitting, 1U);
    Piece piece{Tokens::part_of(stream, left, {rest.first, count}), 0, cells};
    if (fitting == 0) {
      const StringTable& vocabulary = piece.tokens->vocabulary();
      const uint64_t columns = columns_of(vocabulary.group_of(0));
      piece.chunk_tokens =
          static_cast<uint32_t>(std::clamp<uint64_t>(budget / std::max<uint64_t>(columns, 1), 1, vocabulary.size()));
      piece.cells = piece.chunk_tokens * columns;
    }
    pieces.push_back(std::move(piece));
    rest = {rest.first + count, rest.count - count};
  }
  return pieces;
}

void run_fitting(Stream& stream, const Tokens& left, const Tokens& right, Table& table, TokenJob job) {
  job.scorer = kernels::MongeElkan{left.lists(), right.lists(), table.fill(left, {0, left.vocabulary().size()})};
  std::ranges::copy(table.reads(), std::back_inserter(job.accesses));
  engine_for(stream).run(stream, job);
}

// The string's list is its whole vocabulary, in order.
void run_folded(Stream& stream, const Piece& piece, const Tokens& right, Table& table, TokenJob job) {
  const Tokens& left = *piece.tokens;
  const size_t sums_bytes = job.rights.count * sizeof(uint64_t);
  const auto memory =
      Allocation::on_device(stream, sums_bytes + right.vocabulary().size() * sizeof(uint32_t), Purpose::kTemporary);
  const kernels::FoldedTable folded{memory->as<uint32_t>(sums_bytes), memory->as<uint64_t>()};

  const uint32_t tokens = left.vocabulary().size();
  const uint64_t key = left.vocabulary().group_of(0);
  const kernels::Range columns = right.tokens_of(key);
  for (uint32_t first = 0; first < tokens; first += piece.chunk_tokens) {
    const uint32_t count = std::min(piece.chunk_tokens, tokens - first);
    const kernels::FoldTokenTable fold{table.fill(left, {first, count}),
                                       {left.lists().entries + first, count},
                                       columns,
                                       key,
                                       job.selection,
                                       job.rights,
                                       right.lists(),
                                       folded};
    std::vector<Access> accesses = table.reads();
    left.add_reads(accesses);
    right.add_reads(accesses);
    accesses.push_back(memory->whole(Access::kWrite));
    tasks::run(stream, fold, {uint64_t{count} + 1, std::max(columns.size(), job.rights.count)}, accesses);
  }
  job.scorer = kernels::FoldedMongeElkan{right.lists(), folded, left.occurrences()};
  job.accesses.push_back(memory->whole(Access::kRead));
  engine_for(stream).run(stream, job);
}

}  // namespace

// The large allocations come before any result is written.
void run_monge_elkan(Stream& stream, SymbolMetric metric, const std::shared_ptr<const Tokens>& left, Rows rows,
                     const Tokens& right, const kernels::Selection& selection, Output output) {
  const std::vector<Piece> pieces = plan_pieces(stream, left, rows, right);
  Table table(stream, metric, right, selection.pairing != kernels::Pairing::kAll,
              std::ranges::max(pieces, {}, &Piece::cells).cells);

  for (Access& access : output.accesses) {
    if (access.mode == Access::kOverwrite && pieces.size() > 1) {
      clear(stream, *access.allocation, access.range);  // no one piece sets it all
      access.mode = Access::kScatter;
    }
  }
  for (const Piece& piece : pieces) {
    TokenJob job(*piece.tokens, right, selection, output);
    if (piece.chunk_tokens == 0) {
      run_fitting(stream, *piece.tokens, right, table, std::move(job));
    } else {
      run_folded(stream, piece, right, table, std::move(job));
    }
  }
}

}  // namespace belay::similarity
