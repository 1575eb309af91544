#include "families/matrices/copy.h"

#include "base/error.h"
#include "families/matrices/engine.h"

namespace belay::matrices {
namespace {

void copy_apart(Stream& stream, const View& target, const View& source) {
  if (target.empty()) {
    return;
  }
  const bool lie_alike = (target.is_contiguous() && source.is_contiguous()) ||
                         (target.transposed().is_contiguous() && source.transposed().is_contiguous());
  if (lie_alike) {
    stream.submit({source.read(), target.overwrite()},
                  [&](Queue& queue) { queue.copy(target.data(), source.data(), target.byte_range().size()); });
  } else if (target.has_contiguous_rows()) {
    engine_for(stream).copy(stream, target, source);
  } else {
    engine_for(stream).copy(stream, target.transposed(), source.transposed());
  }
}

}  // namespace

void copy(Stream& stream, const View& target, const View& source) {
  require_same_type("the target", target, "the source", source);
  if (target.rows() != source.rows() || target.columns() != source.columns()) {
    fail(BELAY_ERROR_SHAPE, "the target is {} and the source is {}; their shapes must be equal", target.shape(),
         source.shape());
  }
  copy_apart(stream, target, target.may_overlap(source) ? snapshot(stream, source) : source);
}

View snapshot(Stream& stream, const View& source) {
  View copy = View::allocate(stream, source.type(), source.rows(), source.columns(), Purpose::kTemporary);
  copy_apart(stream, copy, source);
  return copy;
}

void require_floating_pair(const View& left, const View& right) {
  require_same_type("left", left, "right", right);
  if (!left.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "left and right hold {}, but a product needs f32 or f64", left.type().name());
  }
}

void require_same_type(std::string_view first_name, const View& first, std::string_view second_name,
                       const View& second) {
  if (first.type() != second.type()) {
    fail(BELAY_ERROR_TYPE, "{} holds {} and {} holds {}; their types must be equal", first_name, first.type().name(),
         second_name, second.type().name());
  }
}

}  // namespace belay::matrices
