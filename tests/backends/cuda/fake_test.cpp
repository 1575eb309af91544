// The other tests rely on the fake to report mistakes, so here each mistake is made on purpose.
#include <array>

#include "backends/cuda/driver_function.h"
#include "backends/cuda/fixture.h"

namespace belay::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class FakeTest : public FakeGpuTest {
 protected:
  static constexpr size_t kBytes = 16;

  void SetUp() override {
    FakeGpuTest::SetUp();
    CUcontext primary = nullptr;
    BELAY_DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary, 0);
    BELAY_DRIVER(cuCtxPushCurrent, 4000)(primary);
    BELAY_DRIVER(cuStreamCreate, 2000)(&first_, CU_STREAM_NON_BLOCKING);
    BELAY_DRIVER(cuStreamCreate, 2000)(&second_, CU_STREAM_NON_BLOCKING);
    BELAY_DRIVER(cuMemHostAlloc, 2020)(&pinned_, kBytes, 0);
  }

  void TearDown() override {
    BELAY_DRIVER(cuStreamSynchronize, 2000)(first_);
    BELAY_DRIVER(cuStreamSynchronize, 2000)(second_);
    BELAY_DRIVER(cuMemFreeHost, 2000)(pinned_);
    BELAY_DRIVER(cuStreamDestroy, 4000)(first_);
    BELAY_DRIVER(cuStreamDestroy, 4000)(second_);
    CUcontext popped = nullptr;
    BELAY_DRIVER(cuCtxPopCurrent, 4000)(&popped);
    FakeGpuTest::TearDown();
  }

  static CUresult set(CUstream on, CUdeviceptr target, unsigned char value) {
    return BELAY_DRIVER(cuMemsetD8Async, 3020)(target, value, kBytes, on);
  }

  static void order(CUstream earlier, CUstream later) {
    CUevent event = nullptr;
    BELAY_DRIVER(cuEventCreate, 2000)(&event, 0);
    BELAY_DRIVER(cuEventRecord, 2000)(event, earlier);
    BELAY_DRIVER(cuStreamWaitEvent, 3020)(later, event, 0);
    BELAY_DRIVER(cuEventDestroy, 4000)(event);
  }

  [[nodiscard]] CUdeviceptr pinned() const { return reinterpret_cast<CUdeviceptr>(pinned_); }
  [[nodiscard]] std::vector<int> contents() const {
    const auto* const bytes = static_cast<const unsigned char*>(pinned_);
    return {bytes, bytes + kBytes};
  }

  CUstream first_ = nullptr;
  CUstream second_ = nullptr;
  void* pinned_ = nullptr;
};

TEST_F(FakeTest, RunsWorkOnlyWhenItIsWaitedFor) {
  set(first_, pinned(), 1);
  BELAY_DRIVER(cuStreamSynchronize, 2000)(second_);
  EXPECT_EQ(BELAY_DRIVER(cuStreamQuery, 2000)(first_), CUDA_ERROR_NOT_READY);
  EXPECT_THAT(contents(), Each(0xff));

  BELAY_DRIVER(cuStreamSynchronize, 2000)(first_);
  EXPECT_THAT(contents(), Each(1));
}

TEST_F(FakeTest, ReportsUnorderedWritesAndRunsThemTheWrongWayRound) {
  set(first_, pinned(), 1);
  set(second_, pinned(), 2);
  order(first_, second_);
  BELAY_DRIVER(cuStreamSynchronize, 2000)(second_);

  EXPECT_THAT(fake::take_problems(), ElementsAre(HasSubstr("races with a memset")));
  EXPECT_THAT(contents(), Each(1));
}

TEST_F(FakeTest, AcceptsWritesThatAnEventOrders) {
  set(first_, pinned(), 1);
  order(first_, second_);
  set(second_, pinned(), 2);
  BELAY_DRIVER(cuStreamSynchronize, 2000)(second_);
  EXPECT_THAT(contents(), Each(2));
}

TEST_F(FakeTest, ReportsMemoryThatIsFreedTooEarlyOrUsedAfterwards) {
  CUdeviceptr memory = 0;
  BELAY_DRIVER(cuMemAlloc, 3020)(&memory, kBytes);
  EXPECT_EQ(fake::live_resources()["device memory"], 1);
  set(first_, memory, 1);
  BELAY_DRIVER(cuMemFree, 3020)(memory);
  set(first_, memory, 1);
  EXPECT_THAT(fake::take_problems(), ElementsAre(HasSubstr("freed before a memset"), HasSubstr("is freed, or")));
}

TEST_F(FakeTest, RefusesAnOverrunAndTheCallersOwnMemory) {
  std::array<char, kBytes> own{};
  EXPECT_NE(set(first_, pinned() + 1, 1), CUDA_SUCCESS);
  EXPECT_NE(set(first_, reinterpret_cast<CUdeviceptr>(own.data()), 1), CUDA_SUCCESS);
  EXPECT_THAT(fake::take_problems(), ElementsAre(HasSubstr("past the end"), HasSubstr("never allocated")));
}

TEST_F(FakeTest, RefusesWorkInAnotherContext) {
  CUcontext popped = nullptr;
  BELAY_DRIVER(cuCtxPushCurrent, 4000)(fake::foreign_context());
  EXPECT_NE(set(first_, pinned(), 1), CUDA_SUCCESS);
  BELAY_DRIVER(cuCtxPopCurrent, 4000)(&popped);
  EXPECT_THAT(fake::take_problems(), ElementsAre(HasSubstr("no primary context")));
}

}  // namespace
}  // namespace belay::test
