#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "support/arrays.h"
#include "support/concurrency.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

template <class Get, class Which>
std::string text_from(Get get, belay_profile profile, Which which) {
  uint64_t length = 0;
  check(get(profile, which, nullptr, 0, &length));
  std::string text(length, '\0');
  check(get(profile, which, text.data(), length + 1, &length));
  return text;
}

using Rows = std::map<std::pair<belay_activity, std::string>, belay_profile_row>;

Rows rows_of(belay_profile profile) {
  uint64_t count = 0;
  check(belay_profile_get_row_count(profile, &count));
  Rows rows;
  for (uint64_t index = 0; index < count; ++index) {
    belay_profile_row row = BELAY_PROFILE_ROW_INIT;
    check(belay_profile_get_row(profile, index, &row));
    rows[{row.activity, text_from(belay_profile_get_row_name, profile, index)}] = row;
  }
  return rows;
}

class ProfileFixture : public DeviceTest {
 protected:
  belay_profile profile(const std::function<void()>& work) {
    belay_profile own{};
    check(belay_profile_begin(context, &own));
    work();
    check(belay_profile_end(own));
    return own;
  }

  // Its source is new each time, so that the cache cannot answer.
  void compile_and_launch(const char* module_name) {
    const std::string source =
        "__global__ void mark(float* values) { *values = " + std::to_string(std::random_device()()) + "u; }";
    belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
    options.name = module_name;
    belay_module module{};
    belay_kernel kernel{};
    check(belay_module_create(stream, BELAY_CODE_CUDA, source.data(), source.size(), &options, &module));
    check(belay_module_find_kernel(module, "mark", &kernel));
    const belay_grid grid = BELAY_GRID_INIT;
    const belay_argument argument = belay_argument_view(new_matrix(stream, BELAY_F32, 1, 1));
    check(belay_launch(stream, kernel, &grid, &argument, 1));
  }
};

BELAY_DEVICE_SUITE(ProfileTest, ProfileFixture);
BELAY_DEVICE_SUITE(ProfileThreadTest, ProfileFixture);

TEST_P(ProfileTest, CountsCallsLaunchesCompilesAndTheirTimes) {
  const belay_view matrix = upload(stream, BELAY_F32, Matrix(32, 32, 1));
  multiply(stream, matrix, matrix);
  Rows rows = rows_of(profile([&] {
    multiply(stream, matrix, matrix);
    multiply(stream, matrix, matrix);
    compile_and_launch("marks.cu");
  }));
  const belay_profile_row call = rows[{BELAY_ACTIVITY_CALL, "matmul"}];
  const belay_profile_row launch = rows[{BELAY_ACTIVITY_LAUNCH, "matmul"}];
  EXPECT_EQ(call.count, 2U);
  EXPECT_EQ(launch.count, 2U);
  EXPECT_GT(launch.device_nanoseconds, 0U);
  EXPECT_GE(call.device_nanoseconds, launch.device_nanoseconds);
  EXPECT_GT(call.host_nanoseconds, launch.host_nanoseconds);
  EXPECT_EQ((rows[{BELAY_ACTIVITY_LAUNCH, "mark"}].count), 1U);
  const belay_profile_row compile = rows[{BELAY_ACTIVITY_COMPILE, "marks.cu"}];
  EXPECT_GT(compile.host_nanoseconds, 0U);
  EXPECT_LT(compile.host_nanoseconds, (rows[{BELAY_ACTIVITY_CALL, "module_create"}].host_nanoseconds +
                                       rows[{BELAY_ACTIVITY_CALL, "launch"}].host_nanoseconds));
}

TEST_P(ProfileThreadTest, CountsEveryByteOfTransfersOnAllThreads) {
  constexpr uint64_t kBytes = 9 << 20;
  Rows rows = rows_of(profile([&] {
    run_on_threads(2, [&](size_t) {
      std::vector<uint8_t> host(kBytes);
      const belay_stream own = new_stream(context);
      const belay_span buffer = new_buffer(own, BELAY_U8, kBytes);
      check(belay_buffer_read(sliced(buffer, 0, 100), belay_sink_of(BELAY_U8, host.data(), 100)));
      check(belay_buffer_write(own, buffer, belay_source_of(BELAY_U8, host.data(), kBytes)));
    });
  }));
  EXPECT_EQ((rows[{BELAY_ACTIVITY_UPLOAD, "buffer_write"}].bytes), 2 * kBytes);
  EXPECT_EQ((rows[{BELAY_ACTIVITY_CALL, "buffer_write"}].bytes), 2 * kBytes);
  EXPECT_EQ((rows[{BELAY_ACTIVITY_DOWNLOAD, "buffer_read"}].bytes), 200U);
  EXPECT_EQ((rows[{BELAY_ACTIVITY_ZERO, "buffer_read"}].bytes), 200U);
}

TEST_P(ProfileTest, LeavesOutOtherContextsAndWhatComesAfterItsEnd) {
  const OpenContext other = open_context();
  const belay_profile own = profile([&] { upload(other.stream, BELAY_F32, row_of({1})); });
  upload(stream, BELAY_F32, row_of({1}));
  check(belay_profile_end(own));
  EXPECT_THAT(rows_of(own), testing::IsEmpty());
  belay_profile_row row = BELAY_PROFILE_ROW_INIT;
  EXPECT_THAT(belay_profile_get_row(own, 0, &row), FailsWith(BELAY_ERROR_INDEX));
}

TEST_P(ProfileTest, AContextTakesOneAtATimeWhichIsReadOnlyAfterItsEnd) {
  belay_profile first{};
  belay_profile second{};
  uint64_t count = 0;
  check(belay_profile_begin(context, &first));
  EXPECT_THAT(belay_profile_begin(context, &second), FailsWith(BELAY_ERROR_ARGUMENT, "already being profiled"));
  EXPECT_THAT(belay_profile_get_row_count(first, &count), FailsWith(BELAY_ERROR_ARGUMENT, "not ended"));

  belay_stream recorder{};
  check(belay_recording_begin(context, &recorder));
  EXPECT_THAT(belay_profile_end(first), FailsWith(BELAY_ERROR_ARGUMENT, "record"));
  check(belay_stream_destroy(recorder));
  check(belay_profile_destroy(first));
  EXPECT_THAT(belay_profile_begin(context, &second), Succeeds());
}

TEST_P(ProfileTest, TheTraceIsJsonWithEverySpanAndNamesStayText) {
  constexpr size_t kCopies = 600;  // more than stay queued until the end
  const belay_span source = upload_buffer(stream, BELAY_F32, row_of({1, 2}));
  const belay_span target = new_buffer(stream, BELAY_F32, 2);
  const belay_profile own = profile([&] {
    for (size_t copy = 0; copy < kCopies; ++copy) {
      check(belay_buffer_copy(stream, target, source));
    }
    compile_and_launch("{a},\n\"b\"\\c.cu");
  });
  EXPECT_THAT(text_from(belay_profile_get_text, own, BELAY_PROFILE_TABLE), HasSubstr("4.7 KiB  buffer_copy\n"));

  std::map<std::pair<std::string, std::string>, size_t> counts;
  std::map<int, double> ends;
  const auto trace = nlohmann::json::parse(text_from(belay_profile_get_text, own, BELAY_PROFILE_TRACE));
  for (const nlohmann::json& event : trace["traceEvents"]) {
    if (event["ph"] == "X") {
      ++counts[{event["cat"], event["name"]}];
      const double start = event["ts"];
      const double earlier_end = std::exchange(ends[event["tid"]], start + event["dur"].get<double>());
      EXPECT_TRUE(event["pid"] == 1 || start > earlier_end - 1e-4) << "it overlaps the one before: " << event;
    }
  }
  EXPECT_EQ((counts[{"call", "buffer_copy"}]), kCopies);
  EXPECT_EQ((counts[{"copy", "buffer_copy"}]), kCopies);
  EXPECT_GE((counts[{"compile", "{a}, 'b'\\c.cu"}]), 1U);
}

}  // namespace
}  // namespace belay::test
