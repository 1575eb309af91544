// The fixture for tests that differ only in the strings they compare.
#pragma once

#include <cstddef>

#include "support/device_test.h"
#include "support/string_sets.h"

namespace belay::test {

struct Scrutiny {
  // The sets also change sides, since a back end may treat left and right quite differently.
  bool both_ways = true;
  // For sets too large for the reference: it scores only each string's counterpart at the same index, and one random
  // partner of each string.
  bool spot_check = false;
  double threshold = 0.6;
};

class StringTest : public DeviceTest {
 protected:
  // Checks every metric: its matrix against the reference, its matches against its matrix, and on a GPU that the CPU
  // gives the same bits.
  void expect_right_scores(const Texts& left, const Texts& right, Scrutiny scrutiny = {});

 private:
  belay_stream cpu_stream_{};  // opened at first need
};

}  // namespace belay::test
