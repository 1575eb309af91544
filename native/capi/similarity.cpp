#include <algorithm>

#include "capi/handles.h"
#include "similarity/all_pairs.h"
#include "similarity/matches.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kListRole = "the match list";
constexpr std::string_view kTargetRole = "the target matrix";

// The handles that every comparison has.
struct Sides {
  Sides(belay_stream stream, belay_string_set left_set, belay_string_set right_set)
      : on(stream),
        left(on.resolve(left_set, "the left string set")),
        right(on.resolve(right_set, "the right string set")) {}

  OnStream on;
  Resolved<belay_string_set> left;
  Resolved<belay_string_set> right;
};

}  // namespace

belay_error* belay_distances(belay_stream stream, belay_string_set left, belay_string_set right, belay_distance metric,
                             belay_matrix* distances) {
  return guarded("distances", [&] {
    belay_matrix& result = required(distances, "distances");
    const auto [on, a, b] = Sides(stream, left, right);
    result = on.publish_matrix(similarity::distances(on.stream(), *a, *b, metric));
  });
}

belay_error* belay_distances_into(belay_stream stream, belay_view target, belay_string_set left, belay_string_set right,
                                  belay_distance metric) {
  return guarded("distances_into", [&] {
    const auto [on, a, b] = Sides(stream, left, right);
    similarity::distances_into(on.stream(), on.view(target, kTargetRole), *a, *b, metric);
  });
}

belay_error* belay_similarities(belay_stream stream, belay_string_set left, belay_string_set right,
                                belay_similarity metric, belay_matrix* similarities) {
  return guarded("similarities", [&] {
    belay_matrix& result = required(similarities, "similarities");
    const auto [on, a, b] = Sides(stream, left, right);
    result = on.publish_matrix(similarity::similarities(on.stream(), *a, *b, metric));
  });
}

belay_error* belay_similarities_into(belay_stream stream, belay_view target, belay_string_set left,
                                     belay_string_set right, belay_similarity metric) {
  return guarded("similarities_into", [&] {
    const auto [on, a, b] = Sides(stream, left, right);
    similarity::similarities_into(on.stream(), on.view(target, kTargetRole), *a, *b, metric);
  });
}

belay_error* belay_find_matches(belay_stream stream, belay_string_set left, belay_string_set right,
                                const belay_match_query* query, belay_match_list* matches) {
  return guarded("find_matches", [&] {
    belay_match_list& result = required(matches, "matches");
    const auto given = read_required<belay_match_query>(query, BELAY_MATCH_QUERY_INIT, "query");
    const auto [on, a, b] = Sides(stream, left, right);
    result = on.publish<belay_match_list>(
        std::make_shared<similarity::MatchList>(similarity::find_matches(on.stream(), *a, *b, given)));
  });
}

belay_error* belay_match_list_destroy(belay_match_list list) { return destroy("match_list_destroy", list, kListRole); }

belay_error* belay_match_list_get_count(belay_match_list list, uint64_t* count) {
  return guarded("match_list_get_count", [&] { required(count, "count") = Resolved(list, kListRole)->size(); });
}

belay_error* belay_match_list_read(belay_match_list list, uint64_t first, uint64_t count, belay_match* matches) {
  return guarded("match_list_read", [&] {
    const Resolved own(list, kListRole);
    require_within(first, count, own->size(), "matches");
    std::ranges::copy(std::span(*own).subspan(first, count), required(matches, count, "matches").begin());
  });
}

belay_error* belay_select_one_to_one(belay_match* matches, uint64_t count, uint64_t* kept) {
  return guarded("select_one_to_one", [&] {
    uint64_t& result = required(kept, "kept");
    const std::span all = required(matches, count, "matches");
    const similarity::MatchList selected = similarity::select_one_to_one(all);
    std::ranges::copy(selected, all.begin());
    result = selected.size();
  });
}
