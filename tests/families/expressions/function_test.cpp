// The accuracy of each element-wise function. BELAY_PRINT_ERRORS=1 prints the largest errors that were seen.
#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <limits>
#include <numbers>
#include <vector>

#include "families/expressions/expressions.h"
#include "families/expressions/function_table.h"
#include "families/matrices/helpers.h"
#include "support/environment.h"

namespace belay::test {
namespace {

constexpr size_t kRandomSamples = 6001;

template <class Real>
std::vector<double> special_values() {
  using Limits = std::numeric_limits<Real>;
  constexpr double kEpsilon = Limits::epsilon();
  std::vector<double> values = {kNaN};
  for (const double magnitude : std::initializer_list<double>{
           0, Limits::denorm_min(), Limits::min() / 3, Limits::min(), kEpsilon, 0.5 - kEpsilon / 4, 0.5,
           1 - kEpsilon / 2, 1, 1 + kEpsilon, 1.5, 2, 2.5, 3, std::numbers::pi_v<Real>, 0.5 / kEpsilon + 0.5,
           1 / kEpsilon + 1, Limits::max(), kInfinity}) {
    values.insert(values.end(), {magnitude, -magnitude});
  }
  return values;
}

double sample(Random& random, belay_type type, const Interval& busiest) {
  const double fraction = static_cast<double>(random.bits() >> 11) * 0x1p-53;
  const double inside = busiest.low + fraction * (busiest.high - busiest.low);
  const auto shrunk = [&](double x, size_t most_halvings) {
    return std::ldexp(x, -static_cast<int>(random.between(0, most_halvings)));
  };
  switch (random.between(0, 5)) {
    case 0: {  // any number at all
      const double any = type == BELAY_F32 ? std::bit_cast<float>(static_cast<uint32_t>(random.bits()))
                                           : std::bit_cast<double>(random.bits());
      return std::isnan(any) ? kNaN : any;  // C's fmax and pow treat a signalling NaN differently
    }
    case 1:  // zeros, poles and ties lie at whole numbers and halves
      return std::round(2 * inside) / 2;
    case 2:
      return std::round(inside) + shrunk(fraction - 0.5, type == BELAY_F32 ? 24 : 53);
    case 3:
      return shrunk(inside, 12);
    case 4:  // where f32 overflows and underflows, when the interval is as wide as f64 needs
      return inside / 7;
    default:
      return inside;
  }
}

// A row for each input: every combination of the special values, and then random ones.
Matrix arguments_for(const FunctionRow& function, belay_type type) {
  const std::vector<double> special = type == BELAY_F32 ? special_values<float>() : special_values<double>();
  std::vector<size_t> periods = {1};
  for (size_t input = 0; input < function.inputs; ++input) {
    periods.push_back(periods.back() * special.size());
  }
  Random random(static_cast<uint64_t>(function.op));
  return matrix_of({function.inputs, periods.back() + kRandomSamples}, [&](size_t input, size_t i) {
    return i < periods.back() ? special[i / periods[input] % special.size()]
                              : rounded(type, sample(random, type, function.busiest));
  });
}

// How many numbers of the type lie from one to the other.
uint64_t ulps_between(belay_type type, double x, double y) {
  const auto rank = [&](double value) -> uint64_t {
    return type == BELAY_F32 ? std::bit_cast<uint32_t>(static_cast<float>(std::abs(value)))
                             : std::bit_cast<uint64_t>(std::abs(value));
  };
  return std::signbit(x) == std::signbit(y) ? std::max(rank(x), rank(y)) - std::min(rank(x), rank(y))
                                            : rank(x) + rank(y);
}

bool zero_has_a_defined_sign(const FunctionRow& function, double a) {
  switch (function.op) {
    case BELAY_OP_MAX:  // as in C and NumPy, either of two equal zeros will do
    case BELAY_OP_MIN:
    case BELAY_OP_FMAX:
    case BELAY_OP_FMIN:
    case BELAY_OP_RELU:
    case BELAY_OP_CLAMP:
    case BELAY_OP_BIPOLAR_SIGMOID:
      return false;
    default:
      return function.ulps.f64 == 0 || a == 0;
  }
}

// Judges a function's results, and remembers the worst that passed.
class Judge {
 public:
  Judge(const FunctionRow& function, belay_type type, bool on_gpu)
      : function_(function), type_(type), allowed_ulps_(function.ulps.of(type)) {
    if (!on_gpu && allowed_ulps_ != 0) {
      allowed_ulps_ = std::max(allowed_ulps_, kLeastCpuUlps);
    }
  }

  bool accepts(double a, double actual, double expected) {
    if (std::isnan(expected) || std::isnan(actual)) {
      return std::isnan(expected) && std::isnan(actual);
    }
    if (std::isinf(expected)) {
      return actual == expected;
    }
    if (expected == 0 && zero_has_a_defined_sign(function_, a)) {
      return actual == 0 && std::signbit(actual) == std::signbit(expected);
    }
    const uint64_t ulps = ulps_between(type_, actual, expected);
    const AbsoluteBound& absolute = function_.absolute;
    if (ulps > allowed_ulps_ && absolute.applies_to != nullptr && absolute.applies_to(a)) {
      largest_absolute_ = std::max(largest_absolute_, std::abs(actual - expected));
      return std::abs(actual - expected) <= absolute.error.of(type_);
    }
    largest_ulps_ = std::max(largest_ulps_, ulps);
    return ulps <= allowed_ulps_;
  }

  void print(const char* device) const {
    std::printf("%-7s %-16s %s  %2" PRIu64 " ulp of %2" PRIu64 " allowed; beyond that, %.2g absolute of %.2g\n", device,
                function_.name, name_of(type_), largest_ulps_, allowed_ulps_, largest_absolute_,
                function_.absolute.error.of(type_));
  }

 private:
  const FunctionRow& function_;
  belay_type type_;
  uint64_t allowed_ulps_;
  uint64_t largest_ulps_ = 0;
  double largest_absolute_ = 0;
};

void expect_accurate(belay_stream stream, const FunctionRow& function, belay_type type, Judge& judge) {
  constexpr size_t kMostReported = 4;
  const Matrix arguments = arguments_for(function, type);
  const belay_view uploaded = upload(stream, type, arguments);
  std::vector<Expression> inputs;
  inputs.reserve(function.inputs);
  for (size_t input = 0; input < function.inputs; ++input) {
    inputs.emplace_back(sliced(uploaded, {input, 1, 0, arguments.columns()}));
  }
  const belay_view result = evaluate(stream, call(function.op, inputs));
  EXPECT_EQ(info_of(result).type, type) << function.name;
  const Matrix actual = download(result);
  ASSERT_EQ(actual.columns(), arguments.columns()) << function.name;

  const reference::Function reference = reference::function_named(function.name, precision_of(type));
  size_t wrong = 0;
  testing::Message examples;
  for (size_t i = 0; i < arguments.columns(); ++i) {
    const auto argument = [&](size_t input) { return input < function.inputs ? arguments(input, i) : 0; };
    const double expected = reference(argument(0), argument(1), argument(2));
    if (!judge.accepts(argument(0), actual(0, i), expected) && wrong++ < kMostReported) {
      examples << "\n  of " << argument(0) << ", " << argument(1) << ", " << argument(2) << " is " << actual(0, i)
               << " and not " << expected;
    }
  }
  EXPECT_EQ(wrong, 0U) << function.name << examples;
}

BELAY_DEVICE_SUITE(FunctionTest, DeviceTest);

TEST_P(FunctionTest, EachIsWithinItsBoundOverAllNumbers) {
  std::vector<Judge> judges;
  for (const FunctionRow& function : kFunctions) {
    ASSERT_EQ(&row_for(function.op), &function) << function.name << " is out of order in the table";
    for (const belay_type type : kFloatTypes) {
      judges.emplace_back(function, type, on_gpu());
    }
  }
  in_parallel_for_floats(std::size(kFunctions), [&](size_t index, belay_type type) {
    expect_accurate(stream, kFunctions[index], type, judges[2 * index + (type == BELAY_F32 ? 0 : 1)]);
  });
  if (environment("BELAY_PRINT_ERRORS") == "1") {
    for (const Judge& judge : judges) {
      judge.print(device());
    }
  }
}

// Vector code and the code for what is left over must agree, or a result would depend on how a matrix is sliced.
TEST_P(FunctionTest, AResultDoesNotDependOnWhereItsElementLies) {
  constexpr Shape kShape{3, 67};
  in_parallel_for_floats(std::size(kFunctions), [&](size_t index, belay_type type) {
    const FunctionRow& function = kFunctions[index];
    Random draws(index);
    std::vector<Expression> whole;
    std::vector<Expression> turned;
    for (size_t input = 0; input < function.inputs; ++input) {
      const Matrix values = matrix_of(kShape, [&](size_t, size_t) { return sample(draws, type, function.busiest); });
      whole.emplace_back(upload(stream, type, values));
      turned.emplace_back(PlacedMatrix(stream, type, values.transposed(), kPlacements[2 + input % 2]).view());
    }
    EXPECT_THAT(download(evaluate(stream, call(function.op, turned))).transposed(),
                Equals(download(evaluate(stream, call(function.op, whole)))))
        << function.name;
  });
}

}  // namespace
}  // namespace belay::test
