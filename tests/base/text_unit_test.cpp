#include "base/text.h"

#include <gtest/gtest.h>

#include "base/basics.h"

namespace belay::test {
namespace {

TEST(TextTest, TwoSizesAreRoundedUnlessTheyWouldReadAlike) {
  EXPECT_EQ(describe_bytes(3 * kMiB / 2, kMiB), "1.5 MiB");
  EXPECT_EQ(describe_bytes(kMiB, kMiB), "1.0 MiB");
  EXPECT_EQ(describe_bytes(kMiB + 1, kMiB), "1048577 bytes");
  EXPECT_EQ(describe_bytes(kMiB, kMiB + 1), "1048576 bytes");
}

}  // namespace
}  // namespace belay::test
