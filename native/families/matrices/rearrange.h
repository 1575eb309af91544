// New matrices from the elements of others. See belay/rearrange.h.
#pragma once

#include <span>

#include "core/view.h"

namespace belay::matrices {

enum class Axis : uint8_t { kRows, kColumns };

// Lets code for rows serve columns too. It is its own inverse.
inline View along(Axis axis, const View& view) { return axis == Axis::kRows ? view : view.transposed(); }

inline const char* name_of(Axis axis) { return axis == Axis::kRows ? "rows" : "columns"; }

// The source may be of another context.
View clone(Work& work, const View& source, const Purpose& purpose);

View concatenate(Work& work, Axis axis, std::span<const View> parts);
View insert(Work& work, const View& source, Axis axis, uint64_t index, const View& inserted);
View remove(Work& work, const View& source, Axis axis, uint64_t first, uint64_t count);

}  // namespace belay::matrices
