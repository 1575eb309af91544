// The device list is fixed at its first use, so each test has a process of its own.
#include "backends/cuda/fixture.h"
#include "backends/cuda/process.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

belay_device_info find(const char* id) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  check(belay_device_find(id, &info));
  return info;
}

// The list, the choice of the best device and the attempt to open the GPU all give the reason.
void expect_only_the_cpu_because(const testing::Matcher<const std::string&>& reason) {
  EXPECT_THAT(device_ids(), ElementsAre("cuda:0", "cpu"));
  EXPECT_FALSE(find("cuda:0").usable);
  EXPECT_THAT(find("cuda:0").reason, reason);
  EXPECT_STREQ(find("best").id, "cpu");
  EXPECT_THAT(find("best").reason, reason);
  belay_context context{};
  EXPECT_THAT(belay_context_create("cuda:0", nullptr, &context), FailsWith(BELAY_ERROR_UNAVAILABLE, reason));
  EXPECT_THAT(fake::take_problems(), IsEmpty());
}

TEST(DeviceListTest, DescribesAGpuWithoutOpeningIt) {
  in_new_process([] {
    fake::install({{.name = "Card", .architecture = 86, .multiprocessors = 28, .memory_bytes = 12 * fake::kMiB}});
    const belay_device_info gpu = find("best");
    EXPECT_STREQ(gpu.id, "cuda:0");
    EXPECT_STREQ(gpu.name, "Card");
    EXPECT_THAT(gpu.details, AllOf(HasSubstr("sm_86"), HasSubstr("CUDA 13.0"), HasSubstr("NVRTC")));
    EXPECT_THAT(gpu.reason, HasSubstr("only usable GPU"));
    EXPECT_EQ(gpu.processors, 28);
    EXPECT_EQ(gpu.memory_bytes, 12 * fake::kMiB);
    EXPECT_EQ(fake::take_calls()["cuDevicePrimaryCtxRetain"], 0);
  });
}

TEST(DeviceListTest, UsingTheCpuDoesNotStartTheDriver) {
  in_new_process([] {
    belay_context context{};
    check(belay_context_create("cpu", nullptr, &context));
    EXPECT_THAT(fake::take_calls(), IsEmpty());
  });
}

TEST(DeviceListTest, SaysThatTheDriverSeesNoGpu) {
  in_new_process([] {
    fake::install({});
    expect_only_the_cpu_because(AllOf(HasSubstr("no GPU"), HasSubstr("CUDA_VISIBLE_DEVICES")));
  });
}

TEST(DeviceListTest, SaysThatTheDriverIsTooOld) {
  in_new_process([] {
    search_first(fake_folder() / "old-driver");
    expect_only_the_cpu_because(AllOf(HasSubstr("older than CUDA 12"), HasSubstr("525")));
  });
}

TEST(DeviceListTest, SaysWhyTheDriverDoesNotStart) {
  in_new_process([] {
    fake::fail({.function = "cuInit", .result = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH});
    expect_only_the_cpu_because(HasSubstr("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"));
  });
}

TEST(DeviceListTest, GivesTheNumberOfAResultThatTheDriverCannotName) {
  in_new_process([] {
    fake::fail({.function = "cuDeviceGetAttribute", .result = CUDA_ERROR_NOT_PERMITTED});
    expect_only_the_cpu_because(HasSubstr("CUDA error 800"));
  });
}

TEST(DeviceListTest, SaysThatComputingIsProhibited) {
  in_new_process([] {
    fake::install({{.mode = CU_COMPUTEMODE_PROHIBITED}});
    expect_only_the_cpu_because(AllOf(HasSubstr("prohibited"), HasSubstr("nvidia-smi")));
  });
}

TEST(DeviceListTest, SaysThatTheCardIsTooOld) {
  in_new_process([] {
    fake::install({{.architecture = 30}});
    expect_only_the_cpu_because(AllOf(HasSubstr("sm_50 or later"), HasSubstr("sm_30")));
  });
}

// CUDA 12 may or may not be installed here.
TEST(DeviceListTest, NeitherChoosesNorAdvisesCuda13ForACardThatItCannotServe) {
  in_new_process([] {
    fake::install({{.architecture = 61}});
    const belay_device_info gpu = find("cuda:0");
    EXPECT_THAT(gpu.usable ? gpu.details : gpu.reason, HasSubstr(gpu.usable ? "NVRTC 12." : "cuda-12"));
    EXPECT_THAT(gpu.reason, testing::Not(HasSubstr("cuda-13")));
  });
}

TEST(DeviceListTest, SaysThatTheCardIsTooNewForNvrtc) {
  in_new_process([] {
    fake::install({{.architecture = 990}});
    expect_only_the_cpu_because(AllOf(HasSubstr("this card's sm_990"), HasSubstr("newer")));
  });
}

TEST(DeviceListTest, TheBestGpuIsTheUsableOneWithTheMostMultiprocessors) {
  in_new_process([] {
    fake::install({{.multiprocessors = 20},
                   {.multiprocessors = 132},
                   {.multiprocessors = 500, .mode = CU_COMPUTEMODE_PROHIBITED}});
    EXPECT_THAT(device_ids(), ElementsAre("cuda:0", "cuda:1", "cuda:2", "cpu"));
    EXPECT_STREQ(find("best").id, "cuda:1");
    EXPECT_THAT(find("best").reason, HasSubstr("multiprocessors"));
    belay_device_info info = BELAY_DEVICE_INFO_INIT;
    EXPECT_THAT(belay_device_find("cuda:3", &info), FailsWith(BELAY_ERROR_UNAVAILABLE, "cuda:2"));
  });
}

TEST(DeviceListTest, TwoGpusWorkSideBySideEachInItsOwnContext) {
  in_new_process([] {
    fake::install({{}, {}});
    belay_context first{};
    belay_context second{};
    check(belay_context_create("cuda:0", nullptr, &first));
    check(belay_context_create("cuda:1", nullptr, &second));
    const belay_span here = upload_words(new_stream(first), counting(1, 10));
    const belay_span there = upload_words(new_stream(second), counting(2, 10));

    EXPECT_THAT(belay_buffer_copy(new_stream(first), here, there), FailsWith(BELAY_ERROR_WRONG_CONTEXT, "cuda:1"));
    EXPECT_EQ(download_words(here), counting(1, 10));
    EXPECT_EQ(download_words(there), counting(2, 10));
    check(belay_context_destroy(first));
    check(belay_context_destroy(second));
    EXPECT_THAT(fake::take_problems(), IsEmpty());
    EXPECT_THAT(fake::live_resources(), IsEmpty());
  });
}

TEST(DeviceListTest, AGpuThatFailedToOpenOpensTheNextTime) {
  in_new_process([] {
    belay_context context{};
    fake::fail({.function = "cuDevicePrimaryCtxRetain", .result = CUDA_ERROR_OUT_OF_MEMORY});
    EXPECT_THAT(belay_context_create("cuda:0", nullptr, &context), FailsWith(BELAY_ERROR_OUT_OF_MEMORY, "cuda:0"));
    check(belay_context_create("cuda:0", nullptr, &context));
    EXPECT_THAT(belay_context_check_health(context), Succeeds());
  });
}

}  // namespace
}  // namespace belay::test
