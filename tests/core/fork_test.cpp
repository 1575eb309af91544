// A forked child, as Python's multiprocessing makes, has a copy of each context but none of its threads.
#include "support/arrays.h"
#include "support/device_test.h"
#include "support/forked_child.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(ForkTest, DeviceTest);

TEST_P(ForkTest, AChildIsRefusedItsParentsObjectsAndClosesThemQuietly) {
  const OpenContext parent = open_context({.cpu_threads = 4});
  const belay_view matrix = new_matrix(parent.stream, BELAY_F32, 1000, 1000);
  check(belay_matrix_fill(parent.stream, matrix, 1));

  in_forked_child([&] {
    EXPECT_THAT(belay_matrix_fill(parent.stream, matrix, 2), FailsWith(BELAY_ERROR_UNAVAILABLE, "forked"));
    EXPECT_THAT(belay_matrix_destroy(matrix.matrix), Succeeds());
    EXPECT_THAT(belay_context_destroy(parent.context), Succeeds());
    EXPECT_THAT(belay_stream_wait(parent.stream), FailsWith(BELAY_ERROR_HANDLE, "closed"));
  });

  EXPECT_THAT(download(matrix), Equals(Matrix(1000, 1000, 1)));
}

TEST_P(ForkTest, AChildMayOpenTheCpuButNotItsParentsGpu) {
  in_forked_child([&] {
    const belay_stream own = open_context("cpu").stream;
    const belay_view matrix = upload(own, BELAY_F32, Matrix(2, 2, 3));
    EXPECT_THAT(download(multiply(own, matrix, matrix)), Equals(Matrix(2, 2, 18)));
    if (belay_context gpu{}; on_gpu()) {
      EXPECT_THAT(belay_context_create(device(), nullptr, &gpu), FailsWith(BELAY_ERROR_UNAVAILABLE, "forked"));
    }
  });
}

}  // namespace
}  // namespace belay::test
