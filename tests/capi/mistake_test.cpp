// Mistakes that people have made with raw CUDA and cuBLAS, where they cost corrupted memory or an error far from its
// cause. Here each gets a clear error, or cannot happen.
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

BELAY_DEVICE_SUITE(MistakeTest, DeviceTest);

// U has a row for each neuron and a column for each input.
TEST_P(MistakeTest, ANeuronCountReadFromTheColumnsOfUIsRefusedWhileOtherThreadsCarryOn) {
  constexpr size_t kNeurons = 17;
  constexpr size_t kInputs = 800;
  const GatedNetwork weights = random_network(random, kNeurons, kInputs, 5);
  const Matrix input = random.uniform(kInputs, 1);

  const auto make_the_mistake = [&] {
    const belay_network_shape shape = network_shape(weights.u_out.columns(), kInputs, 5);
    const HostArray u(BELAY_F32, weights.u_out.transposed().values());
    belay_part_source part{BELAY_PART_U_OUT, u.source()};
    part.source.layout = BELAY_COLUMN_MAJOR;
    part.source.line_length = kNeurons;
    belay_network network{};
    EXPECT_THAT(belay_network_create(stream, &shape, &part, 1, &network),
                FailsWith(BELAY_ERROR_SHAPE, AllOf(HasSubstr("U_out"), HasSubstr("800x800"), HasSubstr("17x800"))));
    EXPECT_THAT(belay_context_check_health(context), Succeeds());
  };

  run_on_threads(8, [&](size_t thread) {
    if (thread % 2 == 0) {
      make_the_mistake();
    } else {
      const belay_stream own = new_stream(context);
      EXPECT_THAT(step_once(own, upload(own, weights), input), IsNear(GatedNetwork(weights).step(input), 1e-4));
    }
  });
}

TEST_P(MistakeTest, AProductWithTheWrongVectorNamesBothShapes) {
  belay_matrix product{};
  EXPECT_THAT(
      belay_matmul(stream, new_matrix(stream, BELAY_F32, 17, 800), new_matrix(stream, BELAY_F32, 17, 1), &product),
      FailsWith(BELAY_ERROR_SHAPE,
                "matmul: left is 17x800 and right is 17x1; the left's columns (800) must equal the "
                "right's rows (17)"));
}

// With SGEMM this overran the result, which from 17 neurons up reached the next buffer.
TEST_P(MistakeTest, SwappedExtentsAreRefusedAndHarmNoNeighbour) {
  for (const size_t neurons : {size_t{16}, size_t{17}, size_t{100}}) {
    const Matrix weights = random.small_integers(neurons, 130);
    const Matrix input = random.small_integers(130, 1);
    const Matrix ones(neurons, 1, 1.0);
    const belay_view w = upload(stream, BELAY_F32, weights);
    const belay_view x = upload(stream, BELAY_F32, input);
    const belay_view result = upload(stream, BELAY_F32, ones);
    const belay_view neighbour = upload(stream, BELAY_F32, ones);

    EXPECT_THAT(belay_matmul_into(stream, result, transposed(w), x, nullptr), FailsWith(BELAY_ERROR_SHAPE, "130x1"));
    EXPECT_THAT(belay_matmul_into(stream, result, transposed(w), neighbour, nullptr), FailsWith(BELAY_ERROR_SHAPE));
    EXPECT_THAT(download(result), Equals(ones));

    EXPECT_THAT(belay_matmul_into(stream, result, w, x, nullptr), Succeeds());
    EXPECT_THAT(download(result), Equals(product_of(weights, input)));
    EXPECT_THAT(download(neighbour), Equals(ones));
  }
}

TEST_P(MistakeTest, FloatsCannotBeCopiedIntoAnArrayOfLayerSizes) {
  const belay_span sizes = upload_buffer(stream, BELAY_I32, row_of({2, 6, 12, 3}));
  const float as_floats[] = {2, 6, 12, 3};
  EXPECT_THAT(belay_buffer_write(stream, sizes, belay_source_of(BELAY_F32, as_floats, 4)),
              FailsWith(BELAY_ERROR_TYPE, AllOf(HasSubstr("i32"), HasSubstr("f32"))));
  EXPECT_THAT(download(sizes), Equals(row_of({2, 6, 12, 3})));
}

TEST_P(MistakeTest, ANewProductOfColumnMajorDoublesHasNoStrayNaNs) {
  for (const size_t size : {size_t{144}, size_t{145}, size_t{146}}) {
    const Matrix values = random.small_integers(size, size);
    const HostArray by_columns(BELAY_F64, values.transposed().values());
    belay_source source = by_columns.source();
    source.layout = BELAY_COLUMN_MAJOR;
    const belay_view operand = new_matrix(stream, BELAY_F64, size, size);
    ASSERT_THAT(belay_matrix_write(stream, operand, source), Succeeds());

    leave_nans_in_the_pool(stream, size * size * sizeof(double));
    EXPECT_THAT(download(multiply(stream, operand, operand)), Equals(product_of(values, values)));
  }
}

}  // namespace
}  // namespace belay::test
