// The size of each growable struct when it was first released. A caller's may be of any later version, older or newer
// than ours. These are literals so that they stay as they are when a struct grows.
#pragma once

#include <cstddef>

#include "belay.h"

namespace belay::capi {

// A struct with no row here does not compile.
template <class T>
struct FirstSize;

#define BELAY_FIRST_SIZE(Struct, bytes)      \
  template <>                                \
  struct FirstSize<Struct> {                 \
    static constexpr size_t kBytes = bytes;  \
    static_assert(kBytes <= sizeof(Struct)); \
  }
BELAY_FIRST_SIZE(belay_context_options, 24);
BELAY_FIRST_SIZE(belay_device_info, 64);
BELAY_FIRST_SIZE(belay_exchange_options, 16);
BELAY_FIRST_SIZE(belay_grid, 72);
BELAY_FIRST_SIZE(belay_join_progress, 32);
BELAY_FIRST_SIZE(belay_kernel_info, 40);
BELAY_FIRST_SIZE(belay_match_query, 40);
BELAY_FIRST_SIZE(belay_matmul_options, 24);
BELAY_FIRST_SIZE(belay_memory_stats, 56);
BELAY_FIRST_SIZE(belay_mlp, 40);
BELAY_FIRST_SIZE(belay_module_options, 104);
BELAY_FIRST_SIZE(belay_network_shape, 40);
BELAY_FIRST_SIZE(belay_population_info, 40);
BELAY_FIRST_SIZE(belay_profile_row, 48);
BELAY_FIRST_SIZE(belay_selection, 32);
BELAY_FIRST_SIZE(belay_sequence_options, 16);
BELAY_FIRST_SIZE(belay_span_info, 24);
BELAY_FIRST_SIZE(belay_sparse_matrix_info, 40);
BELAY_FIRST_SIZE(belay_string_set_options, 24);
BELAY_FIRST_SIZE(belay_view_info, 32);
#undef BELAY_FIRST_SIZE

}  // namespace belay::capi
