// The device list, and opening a device by its id.
#include <algorithm>
#include <string>
#include <vector>

#include "support/errors.h"

namespace belay::test {
namespace {

std::vector<belay_device_info> list_devices() {
  uint64_t count = 0;
  check(belay_device_get_count(&count));
  std::vector<belay_device_info> devices(count, BELAY_DEVICE_INFO_INIT);
  for (uint64_t index = 0; index < count; ++index) {
    check(belay_device_get(index, &devices[index]));
  }
  return devices;
}

belay_device_info find(const char* id) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  check(belay_device_find(id, &info));
  return info;
}

TEST(DeviceListTest, HoldsAtLeastOneGpuAndThenTheCpu) {
  const std::vector<belay_device_info> devices = list_devices();
  ASSERT_GE(devices.size(), 2U);
  for (size_t index = 0; index + 1 < devices.size(); ++index) {
    EXPECT_EQ(devices[index].id, "cuda:" + std::to_string(index));
    EXPECT_EQ(devices[index].kind, BELAY_DEVICE_CUDA);
  }
  EXPECT_STREQ(devices.back().id, "cpu");
  EXPECT_EQ(devices.back().kind, BELAY_DEVICE_CPU);
  EXPECT_TRUE(devices.back().usable);
}

TEST(DeviceListTest, DescribesUsableDevicesAndExplainsTheRest) {
  for (const belay_device_info& device : list_devices()) {
    SCOPED_TRACE(device.id);
    ASSERT_TRUE(device.name != nullptr && device.details != nullptr && device.reason != nullptr);
    EXPECT_EQ(device.size, sizeof(device));
    if (device.usable) {
      EXPECT_STRNE(device.name, "");
      EXPECT_STRNE(device.details, "");
      EXPECT_GT(device.memory_bytes, 0U);
      EXPECT_GT(device.processors, 0U);
    } else {
      EXPECT_STRNE(device.reason, "");
    }
  }
}

TEST(DeviceListTest, RefusesAnIndexPastItsEnd) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  EXPECT_THAT(belay_device_get(list_devices().size(), &info), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_device_get(uint64_t{1} << 32, &info), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_STREQ(info.id, "");
}

TEST(DeviceListTest, FindsEachDeviceByItsId) {
  for (const belay_device_info& device : list_devices()) {
    const belay_device_info found = find(device.id);
    EXPECT_STREQ(found.id, device.id);
    EXPECT_STREQ(found.name, device.name);
    EXPECT_EQ(found.usable, device.usable);
  }
  EXPECT_STREQ(find("cuda").id, "cuda:0");
}

TEST(DeviceListTest, BestIsTheLargestUsableGpuElseTheCpuAndSaysWhy) {
  uint64_t most_processors = 0;
  for (const belay_device_info& device : list_devices()) {
    if (device.usable && device.kind == BELAY_DEVICE_CUDA) {
      most_processors = std::max(most_processors, device.processors);
    }
  }
  const belay_device_info best = find("best");
  EXPECT_TRUE(best.usable);
  EXPECT_STRNE(best.reason, "");
  EXPECT_EQ(best.kind, most_processors == 0 ? BELAY_DEVICE_CPU : BELAY_DEVICE_CUDA);
  EXPECT_TRUE(best.kind == BELAY_DEVICE_CPU || best.processors == most_processors);
}

TEST(DeviceListTest, AContextOnTheBestDeviceSaysWhichItGotAndWhy) {
  belay_context context{};
  ASSERT_THAT(belay_context_create("best", nullptr, &context), Succeeds());
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  EXPECT_THAT(belay_context_get_device(context, &info), Succeeds());
  EXPECT_THAT(belay_context_destroy(context), Succeeds());

  // The strings outlive the context.
  EXPECT_STREQ(info.id, find("best").id);
  EXPECT_STREQ(info.reason, find("best").reason);
}

TEST(DeviceListTest, RefusesMalformedIds) {
  for (const char* id : {"", "gpu", "cpu:0", "cuda:", "cuda:-1", "cuda:0x", "cuda: 0", "cuda0"}) {
    belay_device_info info = BELAY_DEVICE_INFO_INIT;
    belay_context context{};
    EXPECT_THAT(belay_device_find(id, &info), FailsWith(BELAY_ERROR_ARGUMENT, id)) << id;
    EXPECT_THAT(belay_context_create(id, nullptr, &context), FailsWith(BELAY_ERROR_ARGUMENT, id)) << id;
    EXPECT_EQ(context.id, 0U);
  }
}

TEST(DeviceListTest, NeverFallsBackFromAGpuThatWasAskedFor) {
  belay_context context{};
  EXPECT_THAT(belay_context_create("cuda:999", nullptr, &context), FailsWith(BELAY_ERROR_UNAVAILABLE, "cuda:999"));
  for (const belay_device_info& device : list_devices()) {
    if (!device.usable) {
      EXPECT_THAT(belay_context_create(device.id, nullptr, &context),
                  FailsWith(BELAY_ERROR_UNAVAILABLE, device.reason));
    }
  }
  EXPECT_EQ(context.id, 0U);
}

}  // namespace
}  // namespace belay::test
