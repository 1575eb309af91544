// Matching records of several fields. belay/records.h defines their scores.
#ifndef BELAY_RECORDS_HPP
#define BELAY_RECORDS_HPP

#include <vector>

#include "belay/join.hpp"
#include "belay/records.h"

namespace belay::inline v1 {

// A string for each record of either side. An immutable value, which does not keep its sets alive. By default it has
// the weight 1 and the query's metric.
class [[nodiscard]] RecordField {
 public:
  RecordField(const StringSet& left, const StringSet& right) : field_{left.raw(), right.raw(), 1, 0, 0} {}
  RecordField(const StringSet& left, const StringSet& right, Similarity metric) : RecordField(left, right) {
    field_.metric = detail::raw(metric);
  }

  // For records against themselves.
  explicit RecordField(const StringSet& set) : RecordField(set, set) {}
  RecordField(const StringSet& set, Similarity metric) : RecordField(set, set, metric) {}

  RecordField weighted(double weight) const {
    RecordField changed = *this;
    changed.field_.weight = weight;
    return changed;
  }

  const belay_record_field& raw() const { return field_; }

 private:
  belay_record_field field_;
};

inline std::vector<Match> match_records(const Stream& stream, List<RecordField> fields, const MatchQuery& query) {
  return detail::get_matches(belay_find_record_matches, stream.raw(), detail::each_raw(fields).data(), fields.size(),
                             &query.raw());
}

// Each pair comes once, with left < right.
inline std::vector<Match> match_records_within(const Stream& stream, List<RecordField> fields,
                                               const MatchQuery& query) {
  return detail::get_matches(belay_find_record_matches_within, stream.raw(), detail::each_raw(fields).data(),
                             fields.size(), &query.raw());
}

inline Join join_records(const Stream& stream, List<RecordField> fields, const MatchQuery& query) {
  return detail::make<Join>(belay_record_join_create, stream.raw(), detail::each_raw(fields).data(), fields.size(),
                            &query.raw());
}

inline Join join_records_within(const Stream& stream, List<RecordField> fields, const MatchQuery& query) {
  return detail::make<Join>(belay_record_join_create_within, stream.raw(), detail::each_raw(fields).data(),
                            fields.size(), &query.raw());
}

}  // namespace belay::inline v1

#endif
