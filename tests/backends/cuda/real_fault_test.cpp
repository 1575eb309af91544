// Faults a real GPU, which this process can then never use again. So this is a program of its own, with one test.
#include <array>

#include "backends/cuda/driver_function.h"
#include "support/arrays.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The driver compiles it for whatever card is present.
constexpr const char* kStorePtx = R"(
.version 6.3
.target sm_50
.address_size 64

.visible .entry store(.param .u64 address) {
  .reg .u64 %target;
  .reg .u32 %value;
  ld.param.u64 %target, [address];
  mov.u32 %value, 1;
  st.global.u32 [%target], %value;
  ret;
}
)";

// As another library might: on the primary context, and unknown to Belay.
void store_to_an_illegal_address() {
  CUdevice device = 0;
  CUcontext primary = nullptr;
  CUmodule module = nullptr;
  CUfunction store = nullptr;
  ASSERT_EQ(BELAY_DRIVER(cuDeviceGet, 2000)(&device, 0), CUDA_SUCCESS);
  ASSERT_EQ(BELAY_DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary, device), CUDA_SUCCESS);
  ASSERT_EQ(BELAY_DRIVER(cuCtxPushCurrent, 4000)(primary), CUDA_SUCCESS);
  ASSERT_EQ(BELAY_DRIVER(cuModuleLoadData, 2000)(&module, kStorePtx), CUDA_SUCCESS);
  ASSERT_EQ(BELAY_DRIVER(cuModuleGetFunction, 2000)(&store, module, "store"), CUDA_SUCCESS);

  CUdeviceptr unmapped = 0x100;
  std::array<void*, 1> parameters{&unmapped};
  ASSERT_EQ(BELAY_DRIVER(cuLaunchKernel, 4000)(store, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters.data(), nullptr),
            CUDA_SUCCESS);
  ASSERT_EQ(BELAY_DRIVER(cuStreamSynchronize, 2000)(nullptr), CUDA_ERROR_ILLEGAL_ADDRESS);
  BELAY_DRIVER(cuCtxPopCurrent, 4000)(&primary);
}

void expect_a_product(belay_stream stream) {
  const belay_view matrix = upload(stream, BELAY_F32, Matrix::from_rows({{1, 2}, {3, 4}}));
  EXPECT_THAT(download(multiply(stream, matrix, matrix)), Equals(Matrix::from_rows({{7, 10}, {15, 22}})));
}

// The fixture skips without a GPU. Its last check, that the device still works, does not apply.
class RealFaultTest : public DeviceTest {
 protected:
  void TearDown() override {}
};

INSTANTIATE_TEST_SUITE_P(, RealFaultTest, testing::Values("cuda:0"), device_test_suffix);

TEST_P(RealFaultTest, LosesTheGpuButNotTheCpu) {
  expect_a_product(stream);
  const belay_view matrix = new_matrix(stream, BELAY_F32, 2, 2);
  ASSERT_THAT(belay_context_check_health(context), Succeeds());

  ASSERT_NO_FATAL_FAILURE(store_to_an_illegal_address());

  const ErrorMatcher is_lost =
      FailsWith(BELAY_ERROR_DEVICE_LOST, AllOf(HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"), HasSubstr("other GPU code")));
  belay_matrix product{};
  belay_context another{};
  EXPECT_THAT(belay_context_check_health(context), is_lost);
  EXPECT_THAT(belay_matmul(stream, matrix, matrix, &product), is_lost);
  EXPECT_THAT(belay_context_wait(context), is_lost);
  EXPECT_THAT(belay_context_create(device(), nullptr, &another), is_lost);

  EXPECT_THAT(belay_matrix_destroy(matrix.matrix), Succeeds());
  EXPECT_THAT(belay_stream_destroy(stream), Succeeds());
  EXPECT_THAT(belay_context_destroy(context), Succeeds());

  const OpenContext cpu = open_context("cpu");
  expect_a_product(cpu.stream);
  EXPECT_THAT(belay_context_destroy(cpu.context), Succeeds());
}

}  // namespace
}  // namespace belay::test
