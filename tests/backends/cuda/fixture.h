#pragma once

#include <belay.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "backends/cuda/fake/control.h"
#include "support/arrays.h"
#include "support/device_test.h"
#include "support/errors.h"
#include "support/random.h"

namespace belay::test {

// Where the fake libraries are. Belay looks there first in every test of this program.
std::filesystem::path fake_folder();

// A test on the fake GPU. It also fails if the fake has seen a problem, or if anything is left once the context has
// closed.
class FakeGpuTest : public testing::Test {
 public:
  // Closes the context with those checks, and starts again with a new one on a clean fake.
  void reopen(ContextOptions options = {});

  // Does the checks, and leaves the fake clean.
  void close();

  // The fake's calls since the last time, without those that only manage the thread's context.
  static fake::Counts take_calls();

  belay_context context{};
  belay_stream stream{};
  Random random;

 protected:
  void SetUp() override { reopen(); }
  void TearDown() override { close(); }
};

// Buffers of u32, for data too large to compare as a Matrix.
using Words = std::vector<uint32_t>;

inline constexpr uint64_t kWordsPerMiB = fake::kMiB / sizeof(uint32_t);

// first, first + 1, and so on.
Words counting(uint32_t first, uint64_t count);

inline belay_source source_of(const Words& words) { return belay_source_of(BELAY_U32, words.data(), words.size()); }
inline belay_sink sink_of(Words& words) { return belay_sink_of(BELAY_U32, words.data(), words.size()); }

belay_span upload_words(belay_stream stream, const Words& words);
Words download_words(belay_span span);

// Copies into a new buffer.
belay_span clone(belay_stream stream, belay_span source);

}  // namespace belay::test
