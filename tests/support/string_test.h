// The reference results for strings, and a fixture that checks the library against them.
#pragma once

#include <span>

#include "reference/matches.h"
#include "support/device_test.h"
#include "support/string_sets.h"

namespace belay::test {

float reference_score(belay_similarity metric, const Text& left, const Text& right);
Matrix reference_distances(belay_distance metric, const Texts& left, const Texts& right);

// How far a score may be from the reference: 0, but Monge-Elkan may sum in fixed point and so round to the next float.
double tolerance_for(belay_similarity metric);

// The matrix must outlive the result.
reference::Pairs pairs_of(const Matrix& scores, Groups left_groups = {}, Groups right_groups = {});

// What a query must find, in the order that it must give them.
Matches matches_among(const reference::Pairs& pairs, const belay_match_query& query);
Matches matches_within(const reference::Pairs& pairs, const belay_match_query& query);

struct Scrutiny {
  std::span<const belay_similarity> metrics = kSimilarities;
  // Without it only the similarity matrix is asked for. A GPU compiles kernels for each kind of query.
  bool every_query = true;
  // The sets also change sides, since a back end may treat left and right quite differently.
  bool both_ways = true;
  // For sets too large for the reference: it scores only each string's counterpart at the same index, and one random
  // partner of each string.
  bool spot_check = false;
  double threshold = 0.6;
};

class StringTest : public DeviceTest {
 protected:
  // The library's matrix, once it has been checked against the reference, and on a GPU against the CPU's bits.
  Matrix checked_scores(const Texts& left, const Texts& right, belay_similarity metric, bool spot_check = false);

  // Checks that matrix, and then against it the distances, the paired rows and the matches by threshold and by rank.
  void expect_right_scores(const Texts& left, const Texts& right, Scrutiny scrutiny = {});

 private:
  Matrix scores_on_every_device(const Texts& left, const Texts& right, belay_similarity metric);

  belay_stream cpu_stream_{};  // opened at first need
};

}  // namespace belay::test
