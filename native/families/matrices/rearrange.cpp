#include "families/matrices/rearrange.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/error.h"
#include "core/transfer.h"
#include "families/matrices/copy.h"
#include "families/matrices/transfer.h"

namespace belay::matrices {
namespace {

// Devices need not reach each other, so the elements pass through the host, a bounded piece at a time. The target
// is a whole, new matrix.
void copy_between_contexts(Stream& stream, const View& target, const View& source) {
  constexpr uint64_t kMaxPieceBytes = 32 * kMiB;
  const size_t element_bytes = source.type().bytes();
  const uint64_t most = std::min(kMaxPieceBytes / element_bytes, source.count());
  const auto host = std::make_unique_for_overwrite<std::byte[]>(most * element_bytes);
  for_each_piece(source, most, [&](const View& piece, uint64_t first) {
    read(piece, Sink({piece.type().code(), BELAY_ROW_MAJOR, piece.count(), 0, host.get(), nullptr, nullptr, 0}));
    upload(stream, target.allocation(), {first * element_bytes, (first + piece.count()) * element_bytes}, host.get());
  });
}

Axis other_than(Axis axis) { return axis == Axis::kRows ? Axis::kColumns : Axis::kRows; }

// The parts are in terms of along().
View join(Work& work, Axis axis, std::span<const View> parts) {
  uint64_t length = 0;
  for (const View& part : parts) {
    length = std::min(length + part.rows(), UINT64_MAX / 2);  // far beyond any limit
  }
  const View& first = parts.front();
  View result = axis == Axis::kRows
                    ? View::allocate(work.stream(), first.type(), length, first.columns(), purposes::kMatrix)
                    : View::allocate(work.stream(), first.type(), first.columns(), length, purposes::kMatrix);
  uint64_t done = 0;
  for (const View& part : parts) {
    copy(work, along(axis, result).slice_rows(done, part.rows()), part);
    done += part.rows();
  }
  return result;
}

}  // namespace

View clone(Work& work, const View& source, const Purpose& purpose) {
  View result = View::allocate(work.stream(), source.type(), source.rows(), source.columns(), purpose);
  if (&source.allocation().context() == &work.context()) {
    copy(work, result, source);
  } else if (!source.empty()) {
    copy_between_contexts(work.stream(), result, source);
  }
  return result;
}

View concatenate(Work& work, Axis axis, std::span<const View> parts) {
  if (parts.empty()) {
    fail(BELAY_ERROR_ARGUMENT, "there are no parts, so the result would have no type");
  }
  std::vector<View> lines;
  for (const View& part : parts) {
    require_same_type("part 0", parts.front(), format_text("part {}", lines.size()), part);
    if (along(axis, part).columns() != along(axis, parts.front()).columns()) {
      fail(BELAY_ERROR_SHAPE, "part 0 is {} and part {} is {}; they must have the same number of {}",
           parts.front().shape(), lines.size(), part.shape(), name_of(other_than(axis)));
    }
    lines.push_back(along(axis, part));
  }
  return join(work, axis, lines);
}

View insert(Work& work, const View& source, Axis axis, uint64_t index, const View& inserted) {
  require_same_type("the source", source, "the inserted matrix", inserted);
  const View lines = along(axis, source);
  if (along(axis, inserted).columns() != lines.columns()) {
    fail(BELAY_ERROR_SHAPE, "the source is {} and the inserted matrix is {}; they must have the same number of {}",
         source.shape(), inserted.shape(), name_of(other_than(axis)));
  }
  if (index > lines.rows()) {
    fail(BELAY_ERROR_INDEX, "the index is {}, but the source has {} {}", index, lines.rows(), name_of(axis));
  }
  return join(
      work, axis,
      std::array{lines.slice_rows(0, index), along(axis, inserted), lines.slice_rows(index, lines.rows() - index)});
}

View remove(Work& work, const View& source, Axis axis, uint64_t first, uint64_t count) {
  const View lines = along(axis, source);
  require_within(first, count, lines.rows(), name_of(axis));
  return join(work, axis,
              std::array{lines.slice_rows(0, first), lines.slice_rows(first + count, lines.rows() - first - count)});
}

}  // namespace belay::matrices
