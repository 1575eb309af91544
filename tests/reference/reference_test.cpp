// The library is tested against the references, so they are tested against answers that can be worked out on paper.
#include <gtest/gtest.h>

#include <cmath>

#include "reference/gated_network.h"
#include "reference/matrix.h"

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

TEST(ReferenceTest, StepsOneLstmNeuron) {
  const double log_three = std::log(3.0);  // s gives 3/4 of it, and tanh gives 4/5
  GatedNetwork network(1, 1, 1, Cell::kLstm);
  network.hidden(0, 0) = 2;
  network.weight_ih(0, 0) = log_three;         // i = 3/4
  network.bias_hh(1, 0) = -log_three;          // f = 1/4
  network.weight_hh(2, 0) = log_three / 2;     // g = 4/5, and o = 1/2
  network.cell(0, 0) = 4 * (log_three - 0.6);  // so that tanh(c) becomes 4/5
  network.readout(0, 0) = 10;
  network.readout_bias(0, 0) = 1;
  EXPECT_NEAR(network.step(Matrix(1, 1, 1.0))(0, 0), 10 * 0.5 * 0.8 + 1, 1e-12);
}

TEST(ReferenceTest, StepsOneGruNeuron) {
  const double log_three = std::log(3.0);
  GatedNetwork network(1, 1, 1, Cell::kGru);
  network.hidden(0, 0) = 2;
  network.weight_ih(0, 0) = -log_three;   // r = 1/4
  network.bias_ih(1, 0) = log_three;      // z = 3/4
  network.bias_hh(2, 0) = 4 * log_three;  // r scales this bias too, so n = 4/5
  network.readout(0, 0) = 1;
  EXPECT_NEAR(network.step(Matrix(1, 1, 1.0))(0, 0), 0.25 * 0.8 + 0.75 * 2, 1e-12);
}

TEST(ReferenceTest, InsertsAndRemovesANeuronInEveryGate) {
  GatedNetwork network(1, 1, 1, Cell::kGru);
  network.weight_hh = Matrix::from_rows({{1}, {2}, {3}});
  const GatedNetwork grown = network.with_inserted(Axis::kNeurons, 0, 9);
  EXPECT_EQ(grown.weight_hh.values(), (std::vector<double>{9, 9, 9, 1, 9, 9, 9, 2, 9, 9, 9, 3}));
  EXPECT_EQ(grown.with_removed(Axis::kNeurons, 0).weights().values(), network.weights().values());
}

TEST(ReferenceTest, StepsOneSummedGateNeuron) {
  const double three_quarters = std::log(3.0);  // the logit
  GatedNetwork network(1, 1, 1);
  network.hidden(0, 0) = 2;
  network.w_out(0, 0) = three_quarters / 2;      // out = 3/4 + 1/2
  network.u_in(0, 0) = -three_quarters;          // in = 1/2 + 1/4
  network.u_change(0, 0) = three_quarters;       // change = 1/2 + 3/4
  network.cell(0, 0) = three_quarters - 0.9375;  // so that s(c) becomes 3/4
  network.readout(0, 0) = 4;
  EXPECT_NEAR(network.step(Matrix(1, 1, 1.0))(0, 0), 4 * 1.25 * 0.75, 1e-12);
}

}  // namespace
}  // namespace belay::reference
