#include <cmath>
#include <vector>

#include "families/matrices/helpers.h"
#include "reference/ordering.h"

namespace belay::test {
namespace {

BELAY_DEVICE_SUITE(AccumulateTest, DeviceTest);

TEST_P(AccumulateTest, RunningSumsOfEveryTypeAreWideAndRoundedOnce) {
  for (const belay_type type : kAllTypes) {
    SCOPED_TRACE(name_of(type));
    const bool is_unsigned = name_of(type)[0] == 'u';
    const Matrix values =
        is_unsigned ? magnitudes_of(random.small_integers(2, 1100, 99)) : random.small_integers(2, 1100, 99);
    const belay_view sums = made_by(belay_cumulative_sum, stream, upload(stream, type, values), BELAY_PER_ROW);
    const belay_type wide = is_unsigned ? BELAY_U64 : BELAY_I64;
    EXPECT_EQ(info_of(sums).type, is_floating(type) ? type : wide);
    EXPECT_THAT(download(sums), Equals(rounded(info_of(sums).type, reference::running_sums(values))));
  }
}

TEST_P(AccumulateTest, RunningSumsTreatRowsColumnsOrTheWholeBehindAnyView) {
  for (const Shape shape : {Shape{0, 3}, Shape{1, 1}, Shape{1, 5}, Shape{41, 9}, Shape{3, 1024}, Shape{1025, 2}}) {
    const Matrix values = random.small_integers(shape.rows, shape.columns);
    for (const Placement& placement : kPlacements) {
      const PlacedMatrix source(stream, BELAY_F32, values, placement);
      for (const belay_per per : kEveryPer) {
        SCOPED_TRACE(describe(BELAY_F32, shape) + ", " + placement.name + ", per " + std::to_string(per));
        EXPECT_THAT(download(made_by(belay_cumulative_sum, stream, source.view(), per)),
                    Equals(from_lines(reference::running_sums(lines_of(values, per)), values, per)));
      }
    }
  }
}

TEST_P(AccumulateTest, RunningSumsCarryNaNOnwardAndWrapIntegers) {
  EXPECT_THAT(download(made_by(belay_cumulative_sum, stream, upload(stream, BELAY_F32, row_of({1, kInfinity, kNaN, 2})),
                               BELAY_PER_MATRIX)),
              Equals(row_of({1, kInfinity, kNaN, kNaN})));
  EXPECT_THAT(download(made_by(belay_cumulative_sum, stream,
                               upload(stream, BELAY_I64, row_of({0x1p62, 0x1p62, 0x1p62})), BELAY_PER_MATRIX)),
              Equals(row_of({0x1p62, -0x1p63, -0x1p62})));
}

TEST_P(AccumulateTest, RunningSumsOfMillionsAreAccurateAndIgnoreTheThreadCount) {
  const Matrix values = random.values(BELAY_F64, 1, 2'100'001);
  const auto sums_on = [&](belay_stream on) {
    return download(made_by(belay_cumulative_sum, on, upload(on, BELAY_F64, values), BELAY_PER_MATRIX));
  };
  const Matrix sums = sums_on(stream);
  EXPECT_THAT(sums, IsNear(reference::running_sums(values), 1e-8));
  EXPECT_THAT(sums_on(open_context({.cpu_threads = 3}).stream), Equals(sums));
}

TEST_P(AccumulateTest, HistogramsCountEveryType) {
  for (const belay_type type : kAllTypes) {
    SCOPED_TRACE(name_of(type));
    const Matrix values = magnitudes_of(random.small_integers(3, 200, 120));
    EXPECT_THAT(
        download(made_by(belay_histogram, stream, upload(stream, type, values), 9U, 10.0, 100.0, BELAY_PER_ROW)),
        Equals(reference::histogram(values, 9, 10, 100)));
  }
}

TEST_P(AccumulateTest, HistogramsTreatRowsColumnsOrTheWholeWithFewBinsOrMany) {
  for (const Shape shape : {Shape{0, 2}, Shape{5, 3}, Shape{2, 16'385}}) {
    const Matrix values = random.uniform(shape.rows, shape.columns);
    const PlacedMatrix source(stream, BELAY_F32, values, kPlacements[shape.rows % 4]);
    for (const belay_per per : kEveryPer) {
      for (const size_t bins : {1U, 7U, 8192U, 8193U}) {
        SCOPED_TRACE(describe(BELAY_F32, shape) + ", per " + std::to_string(per) + ", " + std::to_string(bins));
        if (lines_of(values, per).rows() < 100) {
          EXPECT_THAT(download(made_by(belay_histogram, stream, source.view(), bins, -0.9, 0.7, per)),
                      Equals(from_lines(reference::histogram(lines_of(values, per), bins, -0.9, 0.7), values, per)));
        }
      }
    }
  }
}

TEST_P(AccumulateTest, AValueOnOrBesideAnEdgeFallsOnItsSide) {
  constexpr size_t kBins = 1000;
  std::vector<double> values{kNaN, kInfinity, -kInfinity, 0.7};
  for (size_t bin = 0; bin <= kBins; ++bin) {
    const double edge = static_cast<double>(bin) * ((0.7 - 0.1) / kBins) + 0.1;
    values.insert(values.end(), {edge, edge, std::nextafter(edge, 0), std::nextafter(edge, 1)});
  }
  const Matrix row(1, values.size(), values);
  EXPECT_THAT(
      download(made_by(belay_histogram, stream, upload(stream, BELAY_F64, row), kBins, 0.1, 0.7, BELAY_PER_ROW)),
      Equals(reference::histogram(row, kBins, 0.1, 0.7)));
}

TEST_P(AccumulateTest, HistogramsRefuseBadBinsAndRanges) {
  const belay_view source = new_matrix(stream, BELAY_F32, 2, 2);
  const auto refusal = [&](uint64_t bins, double low, double high) {
    return error_of(belay_histogram, stream, source, bins, low, high, BELAY_PER_MATRIX);
  };
  EXPECT_THAT(refusal(0, 0, 1), FailsWith(BELAY_ERROR_ARGUMENT, "0 bins"));
  EXPECT_THAT(refusal(uint64_t{1} << 31, 0, 1), FailsWith(BELAY_ERROR_LIMIT, "2147483648 bins"));
  for (const double high : {1.0, 0.0, kNaN, kInfinity, 1 + 1e-15}) {
    EXPECT_THAT(refusal(10, 1, high), FailsWith(BELAY_ERROR_ARGUMENT, "the range is from 1 to"));
  }
}

}  // namespace
}  // namespace belay::test
