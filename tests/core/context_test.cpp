// Contexts and their streams.
#include <vector>

#include "support/arrays.h"
#include "support/concurrency.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(ContextTest, DeviceTest);

TEST_P(ContextTest, NamesItsDevice) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  ASSERT_THAT(belay_context_get_device(context, &info), Succeeds());
  EXPECT_STREQ(info.id, device());
  EXPECT_EQ(info.kind, on_gpu() ? BELAY_DEVICE_CUDA : BELAY_DEVICE_CPU);
  EXPECT_TRUE(info.usable);
}

TEST_P(ContextTest, IsHealthyWhenIdleAndWhenBusy) {
  EXPECT_THAT(belay_context_check_health(context), Succeeds());
  SlowWork(stream, on_gpu()).occupy(stream);
  EXPECT_THAT(belay_context_check_health(context), Succeeds());
}

TEST_P(ContextTest, RefusesAnAbsurdThreadCount) {
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  options.cpu_threads = UINT64_MAX;
  belay_context refused{};
  EXPECT_THAT(belay_context_create(device(), &options, &refused), FailsWith(BELAY_ERROR_LIMIT, "threads"));
  EXPECT_EQ(refused.id, 0U);
}

TEST_P(ContextTest, ClosingOneLeavesAnotherAlone) {
  const Matrix values = random.small_integers(5, 5);
  const belay_view mine = upload(stream, BELAY_F32, values);
  const OpenContext other = open_context();
  const belay_view theirs = upload(other.stream, BELAY_F32, values);
  multiply(other.stream, theirs, theirs);

  ASSERT_THAT(belay_context_destroy(other.context), Succeeds());
  EXPECT_THAT(download(multiply(stream, mine, mine)), Equals(product_of(values, values)));
}

TEST_P(ContextTest, RefusesAnObjectOfTheCpuOrOfAnotherCpuContext) {
  const belay_view mine = new_matrix(stream, BELAY_F32, 2, 2);
  const OpenContext cpu = open_context("cpu");
  const belay_view theirs = new_matrix(cpu.stream, BELAY_F32, 2, 2);
  EXPECT_THAT(belay_matrix_copy(stream, mine, theirs), FailsWith(BELAY_ERROR_WRONG_CONTEXT));
  EXPECT_THAT(belay_matrix_copy(cpu.stream, theirs, mine), FailsWith(BELAY_ERROR_WRONG_CONTEXT));
}

TEST_P(ContextTest, HasRoomForTenThousandStreams) {
  std::vector<belay_stream> streams(10'000);
  for (belay_stream& each : streams) {
    ASSERT_THAT(belay_stream_create(context, &each), Succeeds());
  }
  const belay_span marks = new_buffer(stream, BELAY_I32, 100);
  for (size_t i = 0; i < 100; ++i) {
    write(streams[i * 101], sliced(marks, i, 1), row_of({7}));
  }
  EXPECT_THAT(download(marks), Equals(Matrix(1, 100, 7.0)));
}

}  // namespace
}  // namespace belay::test
