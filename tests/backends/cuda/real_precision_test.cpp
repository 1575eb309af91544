// cuBLAS reads its settings from the environment once, so the test has a process of its own.
#include <cstdlib>

#include "backends/cuda/process.h"
#include "support/arrays.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

class RealPrecisionTest : public DeviceTest {};

INSTANTIATE_TEST_SUITE_P(, RealPrecisionTest, testing::Values("cuda:0"), device_test_suffix);

TEST_P(RealPrecisionTest, F32ProductsIgnoreTheTf32Override) {
  // The new process inherits it, and so has it before the driver starts.
  setenv("NVIDIA_TF32_OVERRIDE", "1", 1);  // NOLINT(concurrency-mt-unsafe): Belay's threads are idle
  in_new_process([&] {
    constexpr size_t kSize = 512;
    constexpr double kBeyondTf32 = 1 + 0x1p-12;
    const belay_view left = upload(stream, BELAY_F32, Matrix(kSize, kSize, kBeyondTf32));
    const belay_view right = upload(stream, BELAY_F32, Matrix(kSize, kSize, 1));
    EXPECT_THAT(download(multiply(stream, left, right)), Equals(Matrix(kSize, kSize, kSize * kBeyondTf32)));
  });
}

}  // namespace
}  // namespace belay::test
