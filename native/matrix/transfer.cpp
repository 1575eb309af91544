#include "matrix/transfer.h"

#include <algorithm>

#include "core/context.h"
#include "core/transfer.h"
#include "matrix/copy.h"

namespace belay::matrix {
namespace {

constexpr uint64_t kMaxBandBytes = 64 * kMiB;

// Column by column is the transpose, row by row.
View in_host_order(const View& view, const HostArray& host) {
  return host.is_column_major() ? view.transposed() : view;
}

// Only contiguous memory crosses the bus, so any other view goes through a temporary, a band of rows at a time. Calls
// move(band, temporary, offset), where `offset` is the band's first byte in the host array.
void for_each_band(Stream& stream, const View& view, FunctionRef<void(const View&, const View&, size_t)> move) {
  const uint64_t row_bytes = view.columns() * view.type().bytes();
  const uint64_t band_bytes = std::min(kMaxBandBytes, stream.context().device_pool().limit_bytes() / 8);
  const uint64_t band_rows = std::clamp<uint64_t>(band_bytes / row_bytes, 1, view.rows());
  const View temporary = View::allocate(stream, view.type(), band_rows, view.columns(), Purpose::kTemporary);
  for (uint64_t first = 0; first < view.rows(); first += band_rows) {
    const uint64_t rows = std::min(band_rows, view.rows() - first);
    move(view.slice_rows(first, rows), temporary.slice_rows(0, rows), first * row_bytes);
  }
}

void write_contiguous(Stream& stream, const View& target, const Source& source, size_t start) {
  const auto fill = [&](std::byte* piece, size_t offset, size_t bytes) {
    source.copy_to(piece, start + offset, bytes);
  };
  upload(stream, target.allocation(), target.byte_range(), fill, source.is_concurrent());
}

void read_contiguous(Stream& stream, const View& source, const Sink& sink, size_t start) {
  const auto drain = [&](const std::byte* piece, size_t offset, size_t bytes) {
    sink.copy_from(piece, start + offset, bytes);
  };
  download(stream, source.allocation(), source.byte_range(), drain, sink.is_concurrent());
}

}  // namespace

void write(Stream& stream, const View& target, const Source& source) {
  const View view = in_host_order(target, source);
  if (view.is_contiguous()) {
    write_contiguous(stream, view, source, 0);
    return;
  }
  for_each_band(stream, view, [&](const View& band, const View& temporary, size_t offset) {
    write_contiguous(stream, temporary, source, offset);
    copy(stream, band, temporary);
  });
}

void read(const View& source, const Sink& sink) {
  const View view = in_host_order(source, sink);
  const ReadingStream reading(view.allocation(), view.byte_range());
  Stream& stream = reading.get();
  if (view.is_contiguous()) {
    read_contiguous(stream, view, sink, 0);
    return;
  }
  for_each_band(stream, view, [&](const View& band, const View& temporary, size_t offset) {
    copy(stream, temporary, band);
    read_contiguous(stream, temporary, sink, offset);
  });
}

}  // namespace belay::matrix
