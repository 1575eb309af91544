// The fixture that runs a test once on each device:
//
//   BELAY_DEVICE_SUITE(BufferTest, DeviceTest);
//   TEST_P(BufferTest, StartsAsZeros) { ... uses context and stream ... }
//
// gives BufferTest.StartsAsZeros/cuda_0 and BufferTest.StartsAsZeros/cpu. On an unusable GPU the test is skipped with
// the reason, or fails if BELAY_REQUIRE_GPU=1. A test need destroy nothing: its contexts are closed after it.
#pragma once

#include <belay.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/errors.h"
#include "support/random.h"

namespace belay::test {

struct ContextOptions {
  uint64_t memory_limit_bytes = 0;
  uint64_t cpu_threads = 0;
};

struct OpenContext {
  belay_context context{};
  belay_stream stream{};
};

belay_stream new_stream(belay_context context);

// Waits for queued work first, since memory is held until its last use.
belay_memory_stats settled_memory_stats(belay_context context);

// The parameter is the device's id.
class DeviceTest : public testing::TestWithParam<std::string> {
 public:
  static const char* device() { return GetParam().c_str(); }
  static bool on_gpu() { return GetParam() != "cpu"; }

  // One more context, on the test's device or another. The test may close it early.
  OpenContext open_context(ContextOptions options = {}) { return open_context(device(), options); }
  OpenContext open_context(const char* device_id, ContextOptions options = {});

  belay_context context{};
  belay_stream stream{};
  Random random;  // seeded alike in every test

 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  std::vector<belay_context> opened_;
};

std::vector<std::string> device_ids();
std::string device_test_suffix(const testing::TestParamInfo<std::string>& info);

}  // namespace belay::test

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are class names
#define BELAY_DEVICE_SUITE(Suite, Fixture) \
  class Suite : public Fixture {};         \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::belay::test::device_ids()), ::belay::test::device_test_suffix)
// NOLINTEND(bugprone-macro-parentheses)
