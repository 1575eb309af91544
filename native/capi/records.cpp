#include "belay/records.h"

#include "capi/string_sides.h"
#include "families/similarity/records/record_join.h"

using namespace belay;
using namespace belay::capi;

namespace {

std::unique_ptr<similarity::Join> join_fields(const OnStream& on, const belay_record_field* fields, uint64_t count,
                                              const belay_match_query& query, bool is_within) {
  if (count == 0 || count > similarity::kMostFields) {
    fail(count == 0 ? BELAY_ERROR_ARGUMENT : BELAY_ERROR_LIMIT, "there are {} fields, but a record has from 1 to {}",
         count, similarity::kMostFields);
  }
  const similarity::Metric of_query = similarity::similarity_metric(query.metric);
  std::vector<similarity::Field> resolved;
  for (const belay_record_field& field : required(fields, count, "fields")) {
    if (field.reserved != 0) {
      fail(BELAY_ERROR_ARGUMENT, "fields[{}].reserved is not 0", resolved.size());
    }
    const auto set_of = [&](belay_string_set set, std::string_view side) {
      return on.resolve(set, format_text("the {} string set of field {}", side, resolved.size())).owner();
    };
    resolved.push_back({set_of(field.left, "left"), set_of(field.right, "right"),
                        field.metric == 0 ? of_query : similarity::similarity_metric(field.metric), field.weight});
  }
  return similarity::join_records(on.stream(), resolved, query, is_within);
}

belay_error* find_record_matches(const char* operation, belay_stream stream, const belay_record_field* fields,
                                 uint64_t count, const belay_match_query* query, bool is_within,
                                 belay_match_list* matches) {
  return guarded(operation, [&] {
    belay_match_list& result = required(matches, "matches");
    const belay_match_query given = similarity::Request::limited(read_query(query));
    const OnStream on(stream);
    const Interruption interruption = on.interruptible();
    result = publish_list(on, join_fields(on, fields, count, given, is_within)->finish());
  });
}

belay_error* create_record_join(const char* operation, belay_stream stream, const belay_record_field* fields,
                                uint64_t count, const belay_match_query* query, bool is_within, belay_join* join) {
  return guarded(operation, [&] {
    belay_join& result = required(join, "join");
    const belay_match_query given = read_query(query);
    const OnStream on(stream);
    result = on.publish<belay_join>(join_fields(on, fields, count, given, is_within));
  });
}

}  // namespace

belay_error* belay_find_record_matches(belay_stream stream, const belay_record_field* fields, uint64_t count,
                                       const belay_match_query* query, belay_match_list* matches) {
  return find_record_matches("find_record_matches", stream, fields, count, query, false, matches);
}

belay_error* belay_find_record_matches_within(belay_stream stream, const belay_record_field* fields, uint64_t count,
                                              const belay_match_query* query, belay_match_list* matches) {
  return find_record_matches("find_record_matches_within", stream, fields, count, query, true, matches);
}

belay_error* belay_record_join_create(belay_stream stream, const belay_record_field* fields, uint64_t count,
                                      const belay_match_query* query, belay_join* join) {
  return create_record_join("record_join_create", stream, fields, count, query, false, join);
}

belay_error* belay_record_join_create_within(belay_stream stream, const belay_record_field* fields, uint64_t count,
                                             const belay_match_query* query, belay_join* join) {
  return create_record_join("record_join_create_within", stream, fields, count, query, true, join);
}
