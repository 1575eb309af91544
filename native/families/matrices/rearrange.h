// New matrices from the elements of others. See belay/rearrange.h.
#pragma once

#include "core/view.h"

namespace belay::matrices {

enum class Axis : uint8_t { kRows, kColumns };

// The source may be of another context.
View clone(Work& work, const View& source, const Purpose& purpose);

// Waits, since a bad index is an error of this call.
View gather_rows(Stream& stream, const View& source, const View& indices);

View insert(Work& work, const View& source, Axis axis, uint64_t index, const View& inserted);
View remove(Work& work, const View& source, Axis axis, uint64_t first, uint64_t count);

}  // namespace belay::matrices
