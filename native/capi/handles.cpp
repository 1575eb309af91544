#include "capi/handles.h"

namespace belay::capi {
namespace {

void require_known_flags(uint64_t flags, uint64_t known) {
  if ((flags & ~known) != 0) {
    fail(BELAY_ERROR_ARGUMENT, "a view or span has unknown flags ({:#x})", flags);
  }
}

}  // namespace

View apply(const belay_view& view, View matrix) {
  require_known_flags(view.flags, BELAY_VIEW_SLICED | BELAY_VIEW_TRANSPOSED);
  const bool is_whole =
      view.first_row == 0 && view.first_column == 0 && view.rows == matrix.rows() && view.columns == matrix.columns();
  if ((view.flags & BELAY_VIEW_SLICED) != 0 && !is_whole) {
    matrix = matrix.slice_rows(view.first_row, view.rows).slice_columns(view.first_column, view.columns);
  }
  return (view.flags & BELAY_VIEW_TRANSPOSED) != 0 ? matrix.transposed() : std::move(matrix);
}

View apply(const belay_span& span, const View& buffer) {
  require_known_flags(span.flags, BELAY_SPAN_SLICED);
  if (span.flags == 0) {
    return buffer;
  }
  require_within(span.first, span.count, buffer.count(), "elements");
  return buffer.slice_columns(span.first, span.count);
}

View OnStream::view(const belay_view& view, std::string_view role) const {
  return apply(view, *resolve(view.matrix, role));
}
View OnStream::view(const belay_span& span, std::string_view role) const {
  return apply(span, *resolve(span.buffer, role));
}

View resolve_view(const belay_view& view, std::string_view role) { return apply(view, *Resolved(view.matrix, role)); }
View resolve_view(const belay_span& span, std::string_view role) { return apply(span, *Resolved(span.buffer, role)); }

}  // namespace belay::capi
