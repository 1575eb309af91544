// The references judge the product, so they are themselves held to answers that can be worked out on paper.
#include <gtest/gtest.h>

#include <cmath>

#include "reference/matrix.h"
#include "reference/strings.h"
#include "reference/summed_gate.h"

namespace belay::reference {
namespace {

TEST(ReferenceTest, MultipliesRowsByColumns) {
  const Matrix left = Matrix::from_rows({{1, 2, 3}, {4, 5, 6}});
  const Matrix right = Matrix::from_rows({{7, 8}, {9, 10}, {11, 12}});
  EXPECT_EQ(product_of(left, right).values(), (std::vector<double>{58, 64, 139, 154}));
}

TEST(ReferenceTest, CornerProductsEqualPlainOnes) {
  const Matrix left = Matrix::from_rows({{1, 2, 3}, {4, 5, 6}, {7, 8, 10}});
  const Matrix right = Matrix::from_rows({{2, 0, -1}, {1, 3, 5}, {-2, 4, 1}});
  CornerProducts corners(left, right);
  for (size_t n = 1; n <= 3; ++n) {
    EXPECT_EQ(corners.next().values(), product_of(left.sliced({0, n, 0, n}), right.sliced({0, n, 0, n})).values());
  }
}

TEST(ReferenceTest, StepsOneNeuron) {
  const double three_quarters = std::log(3.0);  // the logit
  SummedGateNetwork network(1, 1, 1);
  network.hidden(0, 0) = 2;
  network.w_out(0, 0) = three_quarters / 2;      // out = 3/4 + 1/2
  network.u_in(0, 0) = -three_quarters;          // in = 1/2 + 1/4
  network.u_change(0, 0) = three_quarters;       // change = 1/2 + 3/4
  network.cell(0, 0) = three_quarters - 0.9375;  // so that s(c) becomes 3/4
  network.readout(0, 0) = 4;
  EXPECT_NEAR(network.step(Matrix(1, 1, 1.0))(0, 0), 4 * 1.25 * 0.75, 1e-12);
}

TEST(ReferenceTest, CountsEdits) {
  EXPECT_EQ(levenshtein_distance(U"kitten", U"sitting"), 3U);
  EXPECT_EQ(levenshtein_distance(U"flaw", U"lawn"), 2U);
  EXPECT_EQ(levenshtein_distance(U"ab", U"ba"), 2U);
  EXPECT_EQ(levenshtein_distance(U"", U"abc"), 3U);
  EXPECT_EQ(levenshtein_distance(U"abc", U""), 3U);
}

TEST(ReferenceTest, AveragesBestTokensInBothDirections) {
  EXPECT_DOUBLE_EQ(monge_elkan(U"spinal cord", U" cord\tspinal "), 1);
  EXPECT_DOUBLE_EQ(monge_elkan(U"cord", U"chord xyz"), (0.8 + (0.8 + 0) / 2) / 2);
  EXPECT_DOUBLE_EQ(monge_elkan(U" ", U""), 1);
  EXPECT_DOUBLE_EQ(monge_elkan(U" ", U"a"), 0);
}

}  // namespace
}  // namespace belay::reference
