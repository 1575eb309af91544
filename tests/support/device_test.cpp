#include "support/device_test.h"

#include <algorithm>
#include <map>

#include "support/environment.h"

namespace belay::test {
namespace {

// The driver shuts a GPU down with its last context, and starting it again takes longer than most tests.
class GpuKeeper : public testing::Environment {
 public:
  void keep_open(const std::string& device) {
    if (belay_context& context = contexts_[device]; context.id == 0) {
      check(belay_context_create(device.c_str(), nullptr, &context));
    }
  }

  void TearDown() override {
    for (const auto& [device, context] : contexts_) {
      EXPECT_THAT(belay_context_destroy(context), Succeeds()) << device;
    }
    contexts_.clear();
  }

 private:
  std::map<std::string, belay_context> contexts_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it registers itself before main(), as tests do
auto* const gpu_keeper = static_cast<GpuKeeper*>(testing::AddGlobalTestEnvironment(new GpuKeeper));

}  // namespace

belay_stream new_stream(belay_context context) {
  belay_stream stream{};
  check(belay_stream_create(context, &stream));
  return stream;
}

belay_memory_stats settled_memory_stats(belay_context context) {
  check(belay_context_wait(context));
  belay_memory_stats stats = BELAY_MEMORY_STATS_INIT;
  check(belay_context_get_memory_stats(context, &stats));
  return stats;
}

void DeviceTest::SetUp() {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  check(belay_device_find(device(), &info));
  if (!info.usable) {
    ASSERT_NE(environment("BELAY_REQUIRE_GPU"), "1")
        << "a GPU is required, but " << device() << " is unusable: " << info.reason;
    GTEST_SKIP() << device() << " is unusable: " << info.reason;
  }
  if (on_gpu()) {
    gpu_keeper->keep_open(device());
  }
  check(belay_context_create(device(), nullptr, &context));
  stream = new_stream(context);
}

void DeviceTest::TearDown() {
  for (const belay_context opened : opened_) {
    succeeds_unless(BELAY_ERROR_HANDLE, belay_context_destroy(opened));
  }
  if (context.id != 0) {
    // Whatever the test did wrong on purpose, the device must still work.
    EXPECT_THAT(belay_context_wait(context), Succeeds());
    EXPECT_THAT(belay_context_check_health(context), Succeeds());
    EXPECT_THAT(belay_context_destroy(context), Succeeds());
  }
}

OpenContext DeviceTest::open_context(const char* device_id, ContextOptions options) {
  belay_context_options c_options = BELAY_CONTEXT_OPTIONS_INIT;
  c_options.memory_limit_bytes = options.memory_limit_bytes;
  c_options.cpu_threads = options.cpu_threads;
  belay_context opened{};
  check(belay_context_create(device_id, &c_options, &opened));
  opened_.push_back(opened);
  return {opened, new_stream(opened)};
}

std::vector<std::string> device_ids() {
  uint64_t count = 0;
  check(belay_device_get_count(&count));
  std::vector<std::string> ids;
  for (uint64_t index = 0; index < count; ++index) {
    belay_device_info info = BELAY_DEVICE_INFO_INIT;
    check(belay_device_get(index, &info));
    ids.emplace_back(info.id);
  }
  return ids;
}

std::string device_test_suffix(const testing::TestParamInfo<std::string>& info) {
  std::string suffix = info.param;
  std::replace(suffix.begin(), suffix.end(), ':', '_');
  return suffix;
}

}  // namespace belay::test
