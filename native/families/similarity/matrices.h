// Distances and similarities as matrices. belay/similarity.h gives their shapes.
#pragma once

#include "belay/similarity.h"
#include "core/view.h"
#include "families/similarity/string_set.h"

namespace belay::similarity {

View distances(Work& work, const StringSet& left, const StringSet& right, belay_distance metric);
void distances_into(Work& work, const View& target, const StringSet& left, const StringSet& right,
                    belay_distance metric);
View paired_distances(Work& work, const StringSet& left, const StringSet& right, belay_distance metric);

View similarities(Work& work, const StringSet& left, const StringSet& right, belay_similarity metric);
void similarities_into(Work& work, const View& target, const StringSet& left, const StringSet& right,
                       belay_similarity metric);
View paired_similarities(Work& work, const StringSet& left, const StringSet& right, belay_similarity metric);

}  // namespace belay::similarity
