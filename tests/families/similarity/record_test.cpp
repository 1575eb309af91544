// Records against a weighted mean of their fields' matrices, and clusters.
#include <array>
#include <cmath>

#include "support/string_test.h"

namespace belay::test {
namespace {

using testing::ElementsAre;

struct Column {
  Texts left;
  Texts right;
  belay_similarity metric;
  double weight;
};

class RecordFixture : public StringTest {
 public:
  // Near copies of a few originals. One in `blank_one_in` is missing.
  Texts values(const Texts& originals, const std::vector<size_t>& people, size_t blank_one_in) {
    Texts texts;
    for (const size_t person : people) {
      const Text& original = originals[person % originals.size()];
      texts.push_back(random.between(1, blank_one_in) == 1 ? U" "
                      : random.between(0, 1) == 0          ? original
                                                           : relative_of(random, kLetters, original));
    }
    return texts;
  }

  // A name, a street, and a country of which there are only two.
  void make_people(size_t count, size_t blank_one_in, std::array<belay_similarity, 3> metrics) {
    std::array<std::vector<size_t>, 2> sides;
    for (std::vector<size_t>& people : sides) {
      std::generate_n(std::back_inserter(people), count, [&] { return random.between(0, count / 2); });
    }
    const std::array<Texts, 3> originals{random_texts(random, kLetters, count, 8, 14),
                                         random_labels(random, distinct_words(random, count), count, 3),
                                         Texts{U"uk", U"france"}};
    const std::array weights{2.0, 1.5, 0.7};
    columns.clear();
    for (size_t field = 0; field < originals.size(); ++field) {
      columns.push_back({values(originals.at(field), sides[0], blank_one_in),
                         values(originals.at(field), sides[1], blank_one_in), metrics.at(field), weights.at(field)});
    }
  }

  std::vector<belay_record_field> fields_on(belay_stream own, bool is_within, const Groups& groups = {}) const {
    const auto set_of = [&](const Texts& texts) {
      return groups.empty() ? new_set(own, texts) : new_grouped_set(own, texts, groups);
    };
    std::vector<belay_record_field> fields;
    for (const Column& column : columns) {
      const belay_string_set left = set_of(column.left);
      fields.push_back({left, is_within ? left : set_of(column.right), column.weight, column.metric, 0});
    }
    return fields;
  }

  // -1 for records with no field in common.
  Matrix mean_scores(bool is_within) {
    const belay_stream cpu = open_context("cpu").stream;
    const std::vector<belay_record_field> fields = fields_on(cpu, is_within);
    Matrix sums(columns.front().left.size(), columns.front().left.size());
    Matrix weights = sums;
    for (size_t field = 0; field < fields.size(); ++field) {
      const Column& column = columns[field];
      const Matrix scores = similarity_matrix(cpu, fields[field].left, fields[field].right, column.metric);
      for (size_t i = 0; i < sums.rows(); ++i) {
        for (size_t j = 0; j < sums.columns(); ++j) {
          if (column.left[i] != U" " && (is_within ? column.left : column.right)[j] != U" ") {
            sums(i, j) += column.weight * scores(i, j);
            weights(i, j) += column.weight;
          }
        }
      }
    }
    for (size_t i = 0; i < sums.rows(); ++i) {
      for (size_t j = 0; j < sums.columns(); ++j) {
        sums(i, j) = weights(i, j) == 0 ? -1 : static_cast<float>(sums(i, j) / weights(i, j));
      }
    }
    return sums;
  }

  void expect_right_matches(belay_stream own, const Groups& groups = {}) {
    for (const bool is_within : {false, true}) {
      const std::vector<belay_record_field> fields = fields_on(own, is_within, groups);
      const Matrix scores = mean_scores(is_within);
      for (const belay_match_query& query : {query_for(kOsa, 0.5), query_for(kOsa, 0.85), query_for(kOsa, 1),
                                             query_for_best(kOsa, 2), query_for_best(kOsa, 2, 0.9)}) {
        const Matches expected = (is_within ? matches_within : matches_among)(pairs_of(scores, groups, groups), query);
        belay_join join{};
        check((is_within ? belay_record_join_create_within : belay_record_join_create)(own, fields.data(),
                                                                                       fields.size(), &query, &join));
        EXPECT_THAT(finish(join), AreMatches(expected)) << describe(query) << (is_within ? ", within" : "");
      }
    }
  }

  belay_error* refusal_of(const std::vector<belay_record_field>& fields,
                          const belay_match_query& query = query_for(kOsa, 0)) {
    belay_match_list list{};
    return belay_find_record_matches(stream, fields.data(), fields.size(), &query, &list);
  }

  static constexpr belay_similarity kOsa = BELAY_SIMILARITY_OSA;
  static constexpr std::array<belay_similarity, 3> kEdits{BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_INDEL, kOsa};
  static constexpr std::array<belay_similarity, 3> kMixed{BELAY_SIMILARITY_NGRAM_COSINE, BELAY_SIMILARITY_MONGE_ELKAN,
                                                          BELAY_SIMILARITY_JARO_WINKLER};

  std::vector<Column> columns;
};

BELAY_DEVICE_SUITE(RecordTest, RecordFixture);
BELAY_DEVICE_SUITE(ScaleRecordTest, RecordFixture);

TEST_P(RecordTest, AScoreIsTheWeightedMeanOfTheFieldsThatBothHave) {
  const belay_record_field fields[] = {
      {new_set(stream, {U"anna", U""}), new_set(stream, {U"anne", U"anna", U""}), 3, 0, 0},
      {new_set(stream, {U"bath road", U""}), new_set(stream, {U"road", U" ", U"road bath"}), 1,
       BELAY_SIMILARITY_TOKEN_JACCARD, 0}};
  const belay_match_query query = query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0);
  belay_match_list list{};
  check(belay_find_record_matches(stream, fields, 2, &query, &list));
  EXPECT_THAT(download(list), AreMatches({{0, 1, 1}, {0, 2, 1}, {0, 0, (3 * 0.75F + 0.5F) / 4}}));
}

TEST_P(RecordTest, MatchesAreThoseOfAllPairs) {
  make_people(40, 4, kMixed);
  expect_right_matches(stream);
}

TEST_P(RecordTest, OnlyRecordsOfOneGroupAreCompared) {
  make_people(40, 5, kMixed);
  Groups groups(40);
  std::ranges::generate(groups, [&] { return random.between(0, 2); });
  expect_right_matches(stream, groups);
}

TEST_P(RecordTest, ASideMayHaveNoRecords) {
  const belay_string_set none = new_set(stream, {});
  const belay_string_set some = new_set(stream, {U"a"});
  const belay_match_query query = query_for(kOsa, 0.5);
  for (const belay_record_field& field :
       {belay_record_field{none, some, 1, 0, 0}, belay_record_field{some, none, 1, 0, 0}}) {
    belay_match_list list{};
    check(belay_find_record_matches(stream, &field, 1, &query, &list));
    EXPECT_THAT(download(list), AreMatches({}));
  }
}

TEST_P(RecordTest, RefusesFieldsThatMakeNoRecords) {
  const belay_string_set two = new_set(stream, {U"a", U"b"});
  const belay_record_field plain{two, two, 1, 0, 0};
  EXPECT_THAT(refusal_of({}), FailsWith(BELAY_ERROR_ARGUMENT, "there are 0 fields"));
  EXPECT_THAT(refusal_of(std::vector(64, plain)), Succeeds());
  EXPECT_THAT(refusal_of(std::vector(65, plain)), FailsWith(BELAY_ERROR_LIMIT, "there are 65 fields"));
  EXPECT_THAT(refusal_of({plain, {two, new_set(stream, {U"a"}), 1, 0, 0}}),
              FailsWith(BELAY_ERROR_SHAPE, "on the right, field 1 has 1 strings and field 0 has 2"));
  const belay_string_set keyed = new_grouped_set(stream, {U"a", U"b"}, {1, 2});
  EXPECT_THAT(refusal_of({{keyed, keyed, 1, 0, 0}, {new_grouped_set(stream, {U"a", U"b"}, {1, 3}), keyed, 1, 0, 0}}),
              FailsWith(BELAY_ERROR_ARGUMENT, "on the left, field 1 has different group keys"));
  for (const double weight : {0.0, -1.0, 1e10, std::nan("")}) {
    EXPECT_THAT(refusal_of({plain, {two, two, weight, 0, 0}}), FailsWith(BELAY_ERROR_ARGUMENT, "weight of field 1"));
  }
  EXPECT_THAT(refusal_of({plain}, query_for(kOsa, 0, 3)), FailsWith(BELAY_ERROR_LIMIT, "the limit of 3"));

  belay_match_query query = query_for(kOsa, 0);
  const belay_record_field across{two, new_set(stream, {U"a", U"b"}), 1, 0, 0};
  belay_match_list list{};
  EXPECT_THAT(belay_find_record_matches_within(stream, &across, 1, &query, &list),
              FailsWith(BELAY_ERROR_ARGUMENT, "field 0 has two different sets"));
  query.flags = BELAY_MATCH_WITHIN_EDITS;
  EXPECT_THAT(refusal_of({plain}, query), FailsWith(BELAY_ERROR_ARGUMENT, "not to records"));
}

// With every field present the country is not joined, and with many missing it must be.
TEST_P(ScaleRecordTest, JoiningFieldsLosesNoPair) {
  for (const size_t blank_one_in : {1000000U, 60U, 5U}) {
    make_people(500, blank_one_in, blank_one_in == 60 ? kMixed : kEdits);
    expect_right_matches(stream);
  }
}

TEST_P(ScaleRecordTest, AFewRecordsMayHaveNothingButTheCountry) {
  make_people(700, 1000000, kEdits);
  for (Column& column : std::span(columns).first(2)) {
    column.left[300] = column.right[11] = U" ";
  }
  expect_right_matches(stream);
}

TEST_P(ScaleRecordTest, AllPairsFitFarLessMemoryThanTheirScores) {
  make_people(700, 5, kEdits);
  expect_right_matches(open_context({.memory_limit_bytes = 3 << 20}).stream);
}

TEST(ClusterTest, ChainsOfMatchesMakeClustersThatCountFromTheirFirstMembers) {
  const Matches matches{{4, 6, 1}, {5, 1, 1}, {6, 1, 1}, {2, 3, 1}, {3, 3, 1}};
  std::vector<uint32_t> clusters(8);
  check(belay_cluster_matches(matches.data(), matches.size(), clusters.data(), clusters.size()));
  EXPECT_THAT(clusters, ElementsAre(0, 1, 2, 2, 1, 1, 1, 3));

  EXPECT_THAT(belay_cluster_matches(matches.data(), matches.size(), clusters.data(), 6),
              FailsWith(BELAY_ERROR_INDEX, "match 0 pairs 4 with 6, but there are 6 items"));
  EXPECT_THAT(clusters, ElementsAre(0, 1, 2, 2, 1, 1, 1, 3));
}

TEST(ClusterTest, ALongChainInTheWorstOrderIsOneCluster) {
  constexpr uint32_t kItems = 1'000'000;
  Matches matches;
  for (uint32_t item = kItems - 1; item > 0; --item) {
    matches.insert(matches.end(), {{item - 1, item, 1}, {item, kItems - 1, 1}});
  }
  std::vector<uint32_t> clusters(kItems, 1);
  check(belay_cluster_matches(matches.data(), matches.size(), clusters.data(), kItems));
  EXPECT_EQ(std::ranges::count(clusters, 0U), kItems);
}

}  // namespace
}  // namespace belay::test
