// Constants, random numbers and single elements. See belay/fill.h.
#pragma once

#include <optional>

#include "core/view.h"
#include "kernels/common/random.h"

namespace belay::matrices {

void fill(Work& work, const View& target, double value);
void fill_identity(Work& work, const View& target);
void fill_range(Work& work, const View& target, double start, double step);
void fill_uniform(Work& work, const View& target, double low, double high, uint64_t seed);
void fill_normal(Work& work, const View& target, double mean, double deviation, uint64_t seed);
void fill_uniform_integers(Work& work, const View& target, int64_t low, int64_t high, uint64_t seed);

double get(const View& source, uint64_t row, uint64_t column);
void set(Stream& stream, const View& target, uint64_t row, uint64_t column, double value);

// Refuses bounds that are out of order or too far apart.
template <class T>
kernels::UniformRange<kernels::Computed<T>> uniform_range(double low, double high);

// The nearest element's bytes, at the start of the result. None if the type is an integer type that cannot represent
// the value.
std::optional<uint64_t> element_bits(ElementType type, double value);

}  // namespace belay::matrices
