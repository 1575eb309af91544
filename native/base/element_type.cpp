#include "base/element_type.h"

#include "base/error.h"

namespace belay {

void ElementType::refuse_code(belay_type code) { fail(BELAY_ERROR_ARGUMENT, "{} is not an element type", code); }

void refuse_element_type(ElementType type) {
  fail(BELAY_ERROR_TYPE, "this operation does not take elements of {}", type.name());
}

void refuse_element_width(size_t bytes) {
  fail(BELAY_ERROR_TYPE, "this operation does not take elements of {} bytes", bytes);
}

}  // namespace belay
