// Constants, random numbers and single elements. See belay/fill.h.
#pragma once

#include "core/view.h"
#include "kernels/common/random.h"

namespace belay::matrices {

void fill(Work& work, const View& target, double value);
void fill_identity(Work& work, const View& target);
void fill_uniform(Work& work, const View& target, double low, double high, uint64_t seed);
void fill_normal(Work& work, const View& target, double mean, double deviation, uint64_t seed);

double get(const View& source, uint64_t row, uint64_t column);
void set(Stream& stream, const View& target, uint64_t row, uint64_t column, double value);

// Refuses bounds that are out of order or too far apart.
template <class T>
kernels::UniformRange<T> uniform_range(double low, double high);

}  // namespace belay::matrices
