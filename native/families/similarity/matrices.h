// Distances and similarities as matrices. belay/similarity.h gives their shapes.
#pragma once

#include "belay/similarity.h"
#include "core/view.h"
#include "families/similarity/string_set.h"

namespace belay::similarity {

View distances(Stream& stream, const StringSet& left, const StringSet& right, belay_distance metric);
void distances_into(Stream& stream, const View& target, const StringSet& left, const StringSet& right,
                    belay_distance metric);
View paired_distances(Stream& stream, const StringSet& left, const StringSet& right, belay_distance metric);

View similarities(Stream& stream, const StringSet& left, const StringSet& right, belay_similarity metric);
void similarities_into(Stream& stream, const View& target, const StringSet& left, const StringSet& right,
                       belay_similarity metric);
View paired_similarities(Stream& stream, const StringSet& left, const StringSet& right, belay_similarity metric);

}  // namespace belay::similarity
