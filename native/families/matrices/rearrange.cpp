#include "families/matrices/rearrange.h"

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <optional>

#include "base/error.h"
#include "core/transfer.h"
#include "families/matrices/copy.h"
#include "families/matrices/engine.h"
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

// Returns the position of the first index that is outside the source, if any is. The kernel that uses an index is the
// one that checks it, so no other thread can change it in between.
std::optional<uint64_t> try_gather(Work& work, const View& result, const View& source, const View& indices) {
  Allocation& first_bad = work.temporary(sizeof(uint64_t));
  work.zero(first_bad, {0, sizeof(uint64_t)});
  const Generator rows = with_unsigned_of_width(source.type().bytes(), [&]<class T>(T) {
    return Generator(kernels::GatheredRows<T>{source.strided<const T>(), source.rows(), indices.data(),
                                              static_cast<uint32_t>(indices.type().bytes()),
                                              indices.type().greatest_integer(), first_bad.as<uint64_t>()});
  });
  engine_for<Engine>(work).generate(work, result, rows, {source.read(), indices.read(), result.overwrite()});
  work.submit();

  uint64_t complement = 0;
  download(work.stream(), first_bad, {0, sizeof complement}, &complement);
  return complement == kernels::GatheredRows<uint8_t>::kNoBadIndex ? std::nullopt : std::optional(~complement);
}

void gather(Stream& stream, const View& result, const View& source, const View& indices) {
  if (Work work(stream); !try_gather(work, result, source, indices)) {
    return;
  }
  // The message names the index, which another thread may have changed by now. So the call is made again, on a copy.
  Work work(stream);
  const View kept = snapshot(work, indices);
  if (const std::optional<uint64_t> position = try_gather(work, result, source, kept)) {
    const std::string value = with_element(indices.type(), [&]<class T>(T index) {
      download(stream, kept.allocation(), kept.slice_columns(*position, 1).byte_range(), &index);
      return format_text("{}", index);
    });
    fail(BELAY_ERROR_INDEX, "the index at position {} is {}, but the {} source has {} rows", *position, value,
         source.shape(), source.rows());
  }
}

// So that code for rows serves columns too. It undoes itself.
View along(Axis axis, const View& view) { return axis == Axis::kRows ? view : view.transposed(); }

const char* name_of(Axis axis) { return axis == Axis::kRows ? "rows" : "columns"; }

// The parts are in terms of along().
View join(Work& work, Axis axis, std::initializer_list<View> parts) {
  uint64_t length = 0;
  for (const View& part : parts) {
    length += part.rows();
  }
  const View& first = *parts.begin();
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

View gather_rows(Stream& stream, const View& source, const View& indices) {
  if (indices.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "the indices hold {}, but must be integers", indices.type().name());
  }
  View result = View::allocate(stream, source.type(), indices.count(), source.columns(), purposes::kMatrix);
  if (!result.empty()) {
    gather(stream, result, source, indices);
  } else if (!indices.empty()) {
    // There is nothing to copy, but the indices are to be checked all the same.
    gather_rows(stream, View::allocate(stream, ElementType(BELAY_U8), source.rows(), 1, purposes::kTemporary), indices);
  }
  return result;
}

View insert(Work& work, const View& source, Axis axis, uint64_t index, const View& inserted) {
  require_same_type("the source", source, "the inserted matrix", inserted);
  const View lines = along(axis, source);
  if (along(axis, inserted).columns() != lines.columns()) {
    fail(BELAY_ERROR_SHAPE, "the source is {} and the inserted matrix is {}; they must have equally many {}",
         source.shape(), inserted.shape(), name_of(axis == Axis::kRows ? Axis::kColumns : Axis::kRows));
  }
  if (index > lines.rows()) {
    fail(BELAY_ERROR_INDEX, "the index is {}, but the source has {} {}", index, lines.rows(), name_of(axis));
  }
  return join(work, axis,
              {lines.slice_rows(0, index), along(axis, inserted), lines.slice_rows(index, lines.rows() - index)});
}

View remove(Work& work, const View& source, Axis axis, uint64_t first, uint64_t count) {
  const View lines = along(axis, source);
  require_within(first, count, lines.rows(), name_of(axis));
  return join(work, axis, {lines.slice_rows(0, first), lines.slice_rows(first + count, lines.rows() - first - count)});
}

}  // namespace belay::matrices
