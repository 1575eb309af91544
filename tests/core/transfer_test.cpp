// Transfers through callbacks, and transfers long enough to go in many pieces.
#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "support/callbacks.h"
#include "support/device_test.h"
#include "support/placed_matrix.h"

namespace belay::test {
namespace {

// 24 MB, and not a whole number of pieces of any likely size.
constexpr size_t kLongCount = 6'000'011;

// Elements that are all different, so that none can be misplaced unnoticed.
using Words = std::vector<uint32_t>;

Words counting(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 1U);
  return words;
}

belay_source source_of(const Words& words) { return belay_source_of(BELAY_U32, words.data(), words.size()); }
belay_sink sink_of(Words& words) { return belay_sink_of(BELAY_U32, words.data(), words.size()); }

testing::AssertionResult are_equal(const Words& actual, const Words& expected) {
  if (actual == expected) {
    return testing::AssertionSuccess();
  }
  const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
  return testing::AssertionFailure() << "element " << got - actual.begin() << " is " << *got << " and not " << *wanted;
}

class TransferFixture : public DeviceTest {
 protected:
  // Writes and reads a rectangle of a new matrix, and checks the write by reading the whole matrix plainly.
  void expect_long_transfers_work(size_t rows, size_t columns, const Rectangle& part, belay_layout layout) {
    // There is no room for a second copy, so whatever is rearranged on the device must go in bands.
    const OpenContext limited = open_context({.memory_limit_bytes = rows * columns * sizeof(uint32_t) * 3 / 2});
    const belay_view whole = new_matrix(limited.stream, BELAY_U32, rows, columns);
    const belay_view view = sliced(whole, part);
    const Words written = counting(part.rows * part.columns);

    CallbackTransfer fill;
    belay_source source = fill.serve(source_of(written), BELAY_TRANSFER_CONCURRENT);
    source.layout = layout;
    ASSERT_THAT(belay_matrix_write(limited.stream, view, source), Succeeds());
    EXPECT_TRUE(fill.moved_each_element_once());

    Words expected(rows * columns);
    for (size_t i = 0; i < part.rows; ++i) {
      for (size_t j = 0; j < part.columns; ++j) {
        const size_t index = layout == BELAY_ROW_MAJOR ? i * part.columns + j : j * part.rows + i;
        expected[(part.first_row + i) * columns + part.first_column + j] = written[index];
      }
    }
    Words read(expected.size(), UINT32_MAX);
    ASSERT_THAT(belay_matrix_read(whole, sink_of(read)), Succeeds());
    EXPECT_TRUE(are_equal(read, expected));

    read.assign(written.size(), UINT32_MAX);
    belay_sink sink = sink_of(read);
    sink.layout = layout;
    ASSERT_THAT(belay_matrix_read(view, sink), Succeeds());
    EXPECT_TRUE(are_equal(read, written));
    check(belay_context_destroy(limited.context));
  }
};

BELAY_DEVICE_SUITE(TransferTest, TransferFixture);

TEST_P(TransferTest, CallbacksMoveEachElementOfAnyTypeThroughAnyView) {
  for (const belay_type type : kAllTypes) {
    for (const Placement& placement : kPlacements) {
      SCOPED_TRACE(std::string(name_of(type)) + ", " + placement.name);
      const Matrix values = random.values(type, 13, 21);
      const PlacedMatrix placed(stream, type, Matrix(13, 21), placement);
      const HostArray written(type, values.values());
      HostArray read(type, written.count());
      CallbackTransfer fill;
      CallbackTransfer drain;
      ASSERT_THAT(belay_matrix_write(stream, placed.view(), fill.serve(written.source())), Succeeds());
      ASSERT_THAT(belay_matrix_read(placed.view(), drain.serve(read.sink())), Succeeds());

      EXPECT_THAT(placed.contents(), Equals(values));
      EXPECT_EQ(read.values(), values.values());
      EXPECT_TRUE(fill.moved_each_element_once());
      EXPECT_TRUE(drain.moved_each_element_once());
    }
  }
}

TEST_P(TransferTest, CallbacksOfALongTransferStayOnTheCallingThreadUnlessConcurrent) {
  const OpenContext threaded = open_context({.cpu_threads = 4});
  const Words written = counting(kLongCount);
  for (const uint64_t flags : {uint64_t{0}, uint64_t{BELAY_TRANSFER_CONCURRENT}}) {
    SCOPED_TRACE(flags == 0 ? "not concurrent" : "concurrent");
    // A callback's positions are the host array's, wherever the slice starts.
    const belay_span span = sliced(new_buffer(threaded.stream, BELAY_U32, kLongCount + 3), 3, kLongCount);
    Words read(kLongCount);
    CallbackTransfer fill;
    CallbackTransfer drain;
    ASSERT_THAT(belay_buffer_write(threaded.stream, span, fill.serve(source_of(written), flags)), Succeeds());
    ASSERT_THAT(belay_buffer_read(span, drain.serve(sink_of(read), flags)), Succeeds());

    EXPECT_TRUE(are_equal(read, written));
    for (const CallbackTransfer* transfer : {&fill, &drain}) {
      EXPECT_TRUE(transfer->moved_each_element_once());
      EXPECT_GT(transfer->pieces(), 1U);
      EXPECT_TRUE(flags != 0 || transfer->stayed_on_the_calling_thread());
    }
  }
}

TEST_P(TransferTest, CallbacksOfALongStridedTransferStayOnTheCallingThread) {
  const OpenContext threaded = open_context({.cpu_threads = 4});
  const belay_view view = transposed(sliced(new_matrix(threaded.stream, BELAY_U32, 1500, 1500), {1, 1400, 3, 1450}));
  const Words written = counting(1400 * 1450);
  Words read(written.size());
  CallbackTransfer fill;
  CallbackTransfer drain;
  ASSERT_THAT(belay_matrix_write(threaded.stream, view, fill.serve(source_of(written))), Succeeds());
  ASSERT_THAT(belay_matrix_read(view, drain.serve(sink_of(read))), Succeeds());

  EXPECT_TRUE(are_equal(read, written));
  for (const CallbackTransfer* transfer : {&fill, &drain}) {
    EXPECT_TRUE(transfer->moved_each_element_once());
    EXPECT_TRUE(transfer->stayed_on_the_calling_thread());
  }
}

TEST_P(TransferTest, AFailedFillExposesNoOldMemory) {
  for (const size_t count : {size_t{1000}, size_t{2'000'003}}) {
    const Words written = counting(count);
    for (const uint64_t flags : {uint64_t{0}, uint64_t{BELAY_TRANSFER_CONCURRENT}}) {
      for (const size_t failing : {size_t{0}, count / 2, count - 1}) {
        SCOPED_TRACE(testing::Message() << "failing at " << failing << " of " << count << ", flags " << flags);
        leave_nans_in_the_pool(stream, count * sizeof(uint32_t));
        const belay_span span = new_buffer(stream, BELAY_U32, count);
        CallbackTransfer fill;
        fill.fail_at(failing);
        ASSERT_THAT(belay_buffer_write(stream, span, fill.serve(source_of(written), flags)),
                    FailsWith(BELAY_ERROR_CALLBACK));

        Words read(count);
        ASSERT_THAT(belay_buffer_read(span, sink_of(read)), Succeeds());
        for (size_t i = 0; i < count; ++i) {
          if (read[i] != 0 && read[i] != written[i]) {
            FAIL() << "element " << i << " is " << read[i];
          }
        }
        destroy(span);
      }
    }
  }
}

TEST_P(TransferTest, AFailedFillOfAViewLeavesEachElementOldOrNew) {
  for (const Placement& placement : kPlacements) {
    const PlacedMatrix placed(stream, BELAY_F32, Matrix(1000, 900, 1.0), placement);
    const HostArray twos(BELAY_F32, Matrix(1000, 900, 2.0).values());
    leave_nans_in_the_pool(stream, twos.count() * sizeof(float));
    CallbackTransfer fill;
    fill.fail_at(twos.count() - 1);
    ASSERT_THAT(belay_matrix_write(stream, placed.view(), fill.serve(twos.source())), FailsWith(BELAY_ERROR_CALLBACK));
    EXPECT_THAT(placed.contents(), IsNear(Matrix(1000, 900, 1.5), 0.5)) << placement.name;
  }
}

TEST_P(TransferTest, AFailedDrainLeavesTheSourceReadable) {
  const Words written = counting(kLongCount);
  const belay_span span = new_buffer(stream, BELAY_U32, kLongCount);
  check(belay_buffer_write(stream, span, source_of(written)));
  Words read(kLongCount);
  for (const uint64_t flags : {uint64_t{0}, uint64_t{BELAY_TRANSFER_CONCURRENT}}) {
    CallbackTransfer drain;
    drain.fail_at(kLongCount / 2);
    EXPECT_THAT(belay_buffer_read(span, drain.serve(sink_of(read), flags)), FailsWith(BELAY_ERROR_CALLBACK));
  }
  ASSERT_THAT(belay_buffer_read(span, sink_of(read)), Succeeds());
  EXPECT_TRUE(are_equal(read, written));
}

TEST_P(TransferTest, MovesALongDenseMatrix) {
  expect_long_transfers_work(2503, 2399, {0, 2503, 0, 2399}, BELAY_ROW_MAJOR);
  expect_long_transfers_work(2503, 2399, {0, 2503, 0, 2399}, BELAY_COLUMN_MAJOR);
}

TEST_P(TransferTest, MovesALongStridedMatrix) {
  expect_long_transfers_work(2503, 2399, {2, 2500, 5, 2391}, BELAY_ROW_MAJOR);
  expect_long_transfers_work(2503, 2399, {2, 2500, 5, 2391}, BELAY_COLUMN_MAJOR);
}

TEST_P(TransferTest, MovesRowsThatAreLongerThanAPiece) {
  expect_long_transfers_work(3, 2'200'000, {1, 2, 1, 2'199'997}, BELAY_ROW_MAJOR);
  expect_long_transfers_work(3, 2'200'000, {1, 2, 1, 2'199'997}, BELAY_COLUMN_MAJOR);
}

TEST_P(TransferTest, MovesMillionsOfShortRows) {
  expect_long_transfers_work(2'200'000, 3, {1, 2'199'997, 1, 2}, BELAY_ROW_MAJOR);
  expect_long_transfers_work(2'200'000, 3, {1, 2'199'997, 1, 2}, BELAY_COLUMN_MAJOR);
}

}  // namespace
}  // namespace belay::test
