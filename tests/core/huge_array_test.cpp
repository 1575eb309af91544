// Arrays with more elements than a signed 32-bit index can reach. Each test takes a little over 2 GiB on the device.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "support/arrays.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

constexpr uint64_t k2To31 = uint64_t{1} << 31;

// The pattern is constant within a run, which keeps it cheap to write and to check.
constexpr uint64_t kRun = 100'003;

uint8_t pattern_at(uint64_t index) { return static_cast<uint8_t>(index / kRun % 251 + 1); }

uint64_t rest_of_run(uint64_t index, uint64_t end) { return std::min(kRun - index % kRun, end - index); }

bool fill_pattern(void* /*user*/, uint64_t first, uint64_t count, void* staging) {
  for (uint64_t index = first, end = first + count; index < end; index += rest_of_run(index, end)) {
    std::memset(static_cast<uint8_t*>(staging) + (index - first), pattern_at(index), rest_of_run(index, end));
  }
  return true;
}

// `user` counts the elements that were right.
bool check_pattern(void* user, uint64_t first, uint64_t count, const void* staging) {
  for (uint64_t index = first, end = first + count; index < end; index += rest_of_run(index, end)) {
    const uint8_t* run = static_cast<const uint8_t*>(staging) + (index - first);
    const uint64_t length = rest_of_run(index, end);
    if (run[0] == pattern_at(index) && std::memcmp(run, run + 1, length - 1) == 0) {
      *static_cast<std::atomic<uint64_t>*>(user) += length;
    }
  }
  return true;
}

BELAY_DEVICE_SUITE(HugeArrayTest, DeviceTest);

TEST_P(HugeArrayTest, ABufferIsTransferredToItsLastElement) {
  constexpr uint64_t kCount = k2To31 + 1;
  const belay_span span = new_buffer(stream, BELAY_U8, kCount);
  ASSERT_EQ(info_of(span).count, kCount);

  belay_source source = belay_source_of(BELAY_U8, nullptr, kCount);
  source.fill = fill_pattern;
  source.flags = BELAY_TRANSFER_CONCURRENT;
  ASSERT_THAT(belay_buffer_write(stream, span, source), Succeeds());

  std::atomic<uint64_t> right = 0;
  belay_sink sink = belay_sink_of(BELAY_U8, nullptr, kCount);
  sink.drain = check_pattern;
  sink.user = &right;
  sink.flags = BELAY_TRANSFER_CONCURRENT;
  ASSERT_THAT(belay_buffer_read(span, sink), Succeeds());
  EXPECT_EQ(right, kCount);

  write(stream, sliced(span, 0, 1), row_of({255}));
  ASSERT_THAT(belay_buffer_copy(stream, sliced(span, k2To31, 1), sliced(span, 0, 1)), Succeeds());
  EXPECT_THAT(download(sliced(span, k2To31 - 1, 2)), Equals(row_of({1.0 * pattern_at(k2To31 - 1), 255})));
}

TEST_P(HugeArrayTest, AColumnOfAMatrixReachesItsLastRow) {
  constexpr size_t kRows = 1027;
  constexpr size_t kColumns = k2To31 / 1024;
  const belay_view whole = new_matrix(stream, BELAY_U8, kRows, kColumns);
  const Matrix column = random.values(BELAY_U8, kRows, 1);
  write(stream, sliced(whole, {0, kRows, kColumns - 1, 1}), column);

  EXPECT_THAT(download(sliced(whole, {kRows - 1, 1, kColumns - 2, 2})), Equals(row_of({0, column(kRows - 1, 0)})));
  Matrix expected(2, kRows);
  expected.paste(1, 0, column.transposed());
  EXPECT_THAT(download(sliced(transposed(whole), {kColumns - 2, 2, 0, kRows})), Equals(expected));
}

}  // namespace
}  // namespace belay::test
