#pragma once

#include <cstdint>

#include "belay/similarity.h"
#include "kernels/similarity/edit_column.h"
#include "kernels/similarity/selection.h"

namespace belay::similarity {

// How two strings, or two tokens, are compared symbol by symbol.
struct SymbolMetric {
  enum Family : uint8_t { kEdits, kJaro, kJaroWinkler };

  Family family;
  kernels::Edits edits;  // for kEdits
};

struct Metric {
  enum Unit : uint8_t { kSymbols, kTokenSets, kBestTokens };

  Unit unit;
  SymbolMetric symbols;  // not for kTokenSets
  kernels::Overlap overlap;
};

// These refuse an unknown code.
Metric distance_metric(belay_distance code);
Metric similarity_metric(belay_similarity code);

}  // namespace belay::similarity
