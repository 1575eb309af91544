// The rows of every_call(), in a file for each family, and what they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "support/every_call.h"

#define CALL(function, ...) {#function, [](CallArguments& a) { return function(__VA_ARGS__); }}
#define CALL_ACROSS_CONTEXTS(function, ...) {#function, [](CallArguments& a) { return function(__VA_ARGS__); }, true}

namespace belay::test {

constexpr uint64_t kExtent = Objects::kExtent;

inline belay_view first_row_of(belay_view view) { return {view.matrix, BELAY_VIEW_SLICED, 0, 1, 0, kExtent}; }
inline belay_view first_column_of(belay_view view) { return {view.matrix, BELAY_VIEW_SLICED, 0, kExtent, 0, 1}; }

std::span<const Call> core_calls();
std::span<const Call> matrix_calls();
std::span<const Call> sparse_calls();
std::span<const Call> network_calls();
std::span<const Call> similarity_calls();
std::span<const Call> kernel_calls();

}  // namespace belay::test
