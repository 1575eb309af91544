#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "backends/cpu/backend.h"
#include "core/context.h"
#include "core/work.h"

namespace belay::test {

// A stream on the CPU, for tests below the C API.
class CpuStreamTest : public testing::Test {
 protected:
  static constexpr uint64_t kLimitBytes = 4096;

  [[nodiscard]] Stream& stream() const { return lease_.stream(); }

 private:
  std::shared_ptr<Context> context_ =
      std::make_shared<Context>(cpu::make_backend(cpu::device()), Context::Options{.memory_limit_bytes = kLimitBytes});
  StreamPool::Lease lease_{context_->work_streams()};
};

}  // namespace belay::test
