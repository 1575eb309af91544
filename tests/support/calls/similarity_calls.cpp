#include "support/calls/calls.h"

namespace belay::test {
namespace {

constexpr belay_join_progress kJoinProgress = BELAY_JOIN_PROGRESS_INIT;

belay_error* create_string_set(CallArguments& a) {
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.normalization = a.enumerator(BELAY_NORMALIZE_WORDS);
  const belay_string strings[] = {{a.required("jaw"), 3}, {a.required(""), 0}};
  return belay_string_set_create(a.stream(), a.enumerator(BELAY_UTF8), a.required(strings), 2, a.in(options),
                                 a.out<belay_string_set>());
}

const belay_match_query* query_in(CallArguments& a) {
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN);
  return a.required(a.in(query, offsetof(belay_match_query, flags)));
}

belay_error* search_string_set(CallArguments& a) {
  const belay_string strings[] = {{a.required("jaw"), 3}, {a.required(""), 0}};
  return belay_string_set_search(a.set(), a.enumerator(BELAY_UTF8), a.required(strings), 2, nullptr, query_in(a),
                                 a.out<belay_match_list>());
}

template <class Result>
using RecordFunction = belay_error*(belay_stream, const belay_record_field*, uint64_t, const belay_match_query*,
                                    Result*);

template <class Result, RecordFunction<Result>& Function, bool IsWithin>
belay_error* match_records(CallArguments& a) {
  const belay_record_field fields[] = {
      {a.set(), IsWithin ? a.set() : a.other_set(), 2, a.enumerator(BELAY_SIMILARITY_NGRAM_COSINE), 0},
      {a.other_set(), IsWithin ? a.other_set() : a.set(), 1, 0, 0}};
  return Function(a.stream(), a.required(fields), 2, query_in(a), a.out<Result>());
}

constexpr uint32_t kPairIndices[] = {2, 0};
constexpr belay_match kSomeMatches[] = {{0, 2, 1}};

belay_error* add_to_index(CallArguments& a) {
  const belay_string strings[] = {{a.required("jaw"), 3}, {a.required(""), 0}};
  return belay_search_index_add(a.search_index(), a.enumerator(BELAY_UTF8), a.required(strings), 2, a.out<uint64_t>());
}

constexpr Call kSimilarityCalls[] = {
    {"belay_string_set_create", create_string_set},
    CALL(belay_string_set_share, a.set(), a.out<belay_string_set>()),
    CALL(belay_string_set_get_count, a.set(), a.out<uint64_t>()),
    CALL(belay_string_set_get_length, a.set(), 0, a.out<uint64_t>()),
    CALL(belay_string_set_read, a.set(), 0, a.sink(kExtent, BELAY_U32)),

    CALL(belay_distances, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_DISTANCE_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_distances_into, a.stream(), a.integer_target(), a.set(), a.other_set(),
         a.enumerator(BELAY_DISTANCE_LEVENSHTEIN)),
    CALL(belay_similarities, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_similarities_into, a.stream(), a.target(), a.set(), a.other_set(),
         a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN)),
    CALL(belay_paired_distances, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_DISTANCE_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_paired_similarities, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN),
         a.out<belay_matrix>()),

    CALL(belay_paired_distances_at, a.stream(), a.set(), a.other_set(), a.required(kPairIndices),
         a.required(kPairIndices), 2, a.enumerator(BELAY_DISTANCE_LEVENSHTEIN), a.out<belay_matrix>()),
    CALL(belay_paired_similarities_at, a.stream(), a.set(), a.other_set(), a.required(kPairIndices),
         a.required(kPairIndices), 2, a.enumerator(BELAY_SIMILARITY_MONGE_ELKAN), a.out<belay_matrix>()),

    CALL(belay_find_matches, a.stream(), a.set(), a.other_set(), query_in(a), a.out<belay_match_list>()),
    CALL(belay_find_matches_within, a.stream(), a.set(), query_in(a), a.out<belay_match_list>()),
    {"belay_string_set_search", search_string_set},
    CALL(belay_match_list_get_count, a.match_list(), a.out<uint64_t>()),
    CALL(belay_match_list_read, a.match_list(), 0, 2, a.out<belay_match>()),
    CALL(belay_select_one_to_one, a.out<belay_match>(), 2, a.out<uint64_t>()),
    CALL(belay_cluster_matches, a.required(kSomeMatches), 1, a.out<uint32_t>(), 3),

    CALL(belay_join_create, a.stream(), a.set(), a.other_set(), query_in(a), a.out<belay_join>()),
    CALL(belay_join_create_within, a.stream(), a.set(), query_in(a), a.out<belay_join>()),
    CALL(belay_join_next, a.join(), a.out<belay_match_list>()),
    CALL(belay_join_get_progress, a.join(), a.out_struct(kJoinProgress)),

    {"belay_find_record_matches", match_records<belay_match_list, belay_find_record_matches, false>},
    {"belay_find_record_matches_within", match_records<belay_match_list, belay_find_record_matches_within, true>},
    {"belay_record_join_create", match_records<belay_join, belay_record_join_create, false>},
    {"belay_record_join_create_within", match_records<belay_join, belay_record_join_create_within, true>},

    CALL(belay_search_index_create, a.stream(), a.enumerator(BELAY_NORMALIZE_WORDS), a.out<belay_search_index>()),
    {"belay_search_index_add", add_to_index},
    CALL(belay_search_index_remove, a.search_index(), 1, a.out<bool>()),
    CALL(belay_search_index_get_count, a.search_index(), a.out<uint64_t>()),
    CALL(belay_search_index_search, a.search_index(), a.enumerator(BELAY_UTF8), belay_string{a.required("jaw"), 3},
         query_in(a), a.out<belay_hit_list>()),
    CALL(belay_hit_list_get_count, a.hit_list(), a.out<uint64_t>()),
    CALL(belay_hit_list_read, a.hit_list(), 0, 2, a.out<belay_hit>()),
};

}  // namespace

std::span<const Call> similarity_calls() { return kSimilarityCalls; }

}  // namespace belay::test
