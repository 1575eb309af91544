// Chooses how to find the pairs of records that reach a cutoff t. The choice changes only the time.
//
// A weighted mean reaches t only if one of its terms does, so joining each field at t yields every match as a
// candidate. But a field with few values, such as a country, yields far too many. Such fields can be left out. If the
// fields left out have total weight S and all score 1, the others, of total weight P, must still average
// t - (1 - t) S / P, so they are joined at that cutoff. Missing fields change S and P, so the cutoff is the minimum
// over all the sets of fields that pairs have in common. To keep a few sparse records from lowering it for all, the
// records with the rarest sets may be compared with every other record.
//
// A sample of pairs shows how many candidates each choice yields. If all yield too many, all pairs are compared.
#pragma once

#include <optional>
#include <vector>

#include "families/similarity/records/record_pairs.h"

namespace belay::similarity {

struct FieldJoins {
  kernels::FieldMask fields;
  float cutoff;
  std::vector<kernels::FieldMask> rare{};  // in order. The joins may miss the pairs of a record with just these fields
};

// Nothing for all pairs. The records have been prepared.
std::optional<FieldJoins> plan_field_joins(const RecordPairs& records, float cutoff);

}  // namespace belay::similarity
