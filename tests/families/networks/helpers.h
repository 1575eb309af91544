// What the network suites share.
#pragma once

#include <belay.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "families/matrices/helpers.h"
#include "support/device_test.h"
#include "support/networks.h"

namespace belay::test {

// Each step adds the errors of up to seven activations, of 2e-6 at most, and of its f32 sums.
inline double tolerance_after(size_t steps) { return 2e-5 * static_cast<double>(steps); }

// The widest of mixed_networks.
inline constexpr size_t kMixedInputs = 40;
inline constexpr size_t kMixedOutputs = 6;

// Every cell, small and large, in no order of size.
Networks mixed_networks(Random& random);

// The test's own stream, another, and streams of contexts with fewer and with more threads.
std::vector<belay_stream> varied_streams(DeviceTest& test);

inline belay_view upload_floats(belay_stream stream, const Matrix& values) { return upload(stream, BELAY_F32, values); }

// Downloads a result, and destroys it.
Matrix take(belay_view result);

inline Matrix row_at(const Matrix& matrix, size_t row) { return matrix.sliced({row, 1, 0, matrix.columns()}); }

// Each element over the one in `expected`, for comparing sums of any size: a right answer gives ones.
Matrix ratios(const Matrix& actual, const Matrix& expected);

// The time that the queued work takes, in the quickest of several runs, which is the one that others disturbed least.
double least_seconds(belay_stream stream, const std::function<void()>& queue_work);

belay_population breed(belay_stream stream, belay_population parents, const std::vector<belay_offspring>& offspring,
                       uint64_t seed = 0);

}  // namespace belay::test
