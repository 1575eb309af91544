// Transfers between host arrays and views, in either layout. The host array must already fit the view.
#pragma once

#include "core/host_array.h"
#include "core/view.h"

namespace belay::matrix {

void write(Stream& stream, const View& target, const Source& source);
void read(const View& source, const Sink& sink);

}  // namespace belay::matrix
