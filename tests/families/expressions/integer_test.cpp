// Integers in expressions and reductions, against arithmetic in 128 bits.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "families/expressions/expressions.h"
#include "families/matrices/helpers.h"

namespace belay::test {
namespace {

__extension__ using Wide = __int128;
__extension__ using WideBits = unsigned __int128;

int width_of(belay_type type) { return static_cast<int>(8 * size_of(type)); }

// The type's value that is congruent to the number.
Wide wrapped(belay_type type, Wide number) {
  const Wide modulus = Wide{1} << width_of(type);
  const Wide rest = number & (modulus - 1);
  return name_of(type)[0] == 'i' && rest >= modulus / 2 ? rest - modulus : rest;
}

belay_view upload_exactly(belay_stream stream, belay_type type, const std::vector<Wide>& values, const Shape& shape) {
  HostArray host(type, values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    std::memcpy(&host.bytes()[i * size_of(type)], &values[i], size_of(type));
  }
  const belay_view matrix = new_matrix(stream, type, shape.rows, shape.columns);
  check(belay_matrix_write(stream, matrix, host.source()));
  return matrix;
}

std::vector<Wide> download_exactly(belay_view view) {
  const belay_view_info info = info_of(view);
  HostArray host(info.type, info.rows * info.columns);
  check(belay_matrix_read(view, host.sink()));
  std::vector<Wide> values(host.count());
  for (size_t i = 0; i < values.size(); ++i) {
    std::memcpy(&values[i], &host.bytes()[i * size_of(info.type)], size_of(info.type));
    values[i] = wrapped(info.type, values[i]);
  }
  return values;
}

Wide floored(Wide a, Wide b) {
  const Wide rest = (a % b + b) % b;
  return (a - rest) / b;
}

WideBits raised(Wide base, Wide exponent) {
  if (exponent <= 0) {
    return exponent == 0 || base == 1 || base == -1 ? static_cast<WideBits>(exponent % 2 == 0 ? 1 : base) : 0;
  }
  const WideBits root = raised(base, exponent / 2);
  return root * root * static_cast<WideBits>(exponent % 2 == 0 ? 1 : base);
}

struct IntegerFunction {
  belay_op op;
  size_t inputs;
  Wide (*of)(Wide a, Wide b, int width);
};

// A third input is always 9.
#define BELAY_ROW(op, inputs, value) \
  {BELAY_OP_##op, inputs, [](Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] int width) -> Wide { return value; }}
constexpr IntegerFunction kIntegerFunctions[] = {
    BELAY_ROW(NEGATE, 1, -a),
    BELAY_ROW(ADD, 2, a + b),
    BELAY_ROW(SUBTRACT, 2, a - b),
    BELAY_ROW(MULTIPLY, 2, static_cast<Wide>(static_cast<WideBits>(a) * static_cast<WideBits>(b))),
    BELAY_ROW(DIVIDE, 2, b == 0 ? 0 : a / b),
    BELAY_ROW(FMOD, 2, b == 0 ? 0 : a % b),
    BELAY_ROW(FLOOR_DIV, 2, b == 0 ? 0 : floored(a, b)),
    BELAY_ROW(FLOOR_MOD, 2, b == 0 ? 0 : a - floored(a, b) * b),
    BELAY_ROW(POW, 2, static_cast<Wide>(raised(a, b))),
    BELAY_ROW(LESS, 2, a < b),
    BELAY_ROW(LESS_EQUAL, 2, a <= b),
    BELAY_ROW(EQUAL, 2, a == b),
    BELAY_ROW(NOT_EQUAL, 2, a != b),
    BELAY_ROW(GREATER, 2, a > b),
    BELAY_ROW(GREATER_EQUAL, 2, a >= b),
    BELAY_ROW(ABS, 1, std::max(a, -a)),
    BELAY_ROW(RELU, 1, std::max<Wide>(a, 0)),
    BELAY_ROW(MAX, 2, std::max(a, b)),
    BELAY_ROW(MIN, 2, std::min(a, b)),
    BELAY_ROW(CLAMP, 3, std::min<Wide>(std::max(a, b), 9)),
    BELAY_ROW(SELECT, 3, a != 0 ? b : 9),
    BELAY_ROW(BIT_NOT, 1, -1 - a),
    BELAY_ROW(BIT_AND, 2, (a & b)),
    BELAY_ROW(BIT_OR, 2, a | b),
    BELAY_ROW(BIT_XOR, 2, a ^ b),
    BELAY_ROW(SHIFT_LEFT, 2, b < 0 || b >= width ? 0 : a * (Wide{1} << b)),
    BELAY_ROW(SHIFT_RIGHT, 2, floored(a, Wide{1} << (b < 0 || b >= width ? width : b))),
    BELAY_ROW(BIT_COUNT, 1, __builtin_popcountll(static_cast<uint64_t>(a&((Wide{1} << width) - 1)))),
};
#undef BELAY_ROW

Expression integer(belay_type type, uint64_t bits) {
  Expression scalar;
  scalar.nodes.push_back({BELAY_OP_INTEGER, {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)}, type, 0});
  return scalar;
}

BELAY_DEVICE_SUITE(IntegerTest, DeviceTest);

// One expression for each type, in which a row chooses its function, so that a GPU compiles little.
TEST_P(IntegerTest, EveryFunctionIsExactForEveryType) {
  in_parallel(std::size(kIntegerTypes), [&](size_t index) {
    const belay_type type = kIntegerTypes[index];
    const int width = width_of(type);
    const Wide half = Wide{1} << (width - 1);
    Random draws(index);
    std::vector<Wide> samples{0,     1,    -1,       2,        -2,           3,           -7, width - 1,
                              width, half, half - 1, half + 1, draws.bits(), draws.bits()};
    std::ranges::transform(samples, samples.begin(), [&](Wide number) { return wrapped(type, number); });
    std::vector<Wide> lefts;
    std::vector<Wide> rights;
    for (const Wide a : samples) {
      lefts.insert(lefts.end(), samples.size(), a);
      rights.insert(rights.end(), samples.begin(), samples.end());
    }

    Expression all;
    const belay_view rows = new_matrix(stream, type, std::size(kIntegerFunctions), 1);
    check(belay_matrix_fill_range(stream, rows, 0, 1));
    const std::vector<uint32_t> inputs{all.add_operand(upload_exactly(stream, type, lefts, {1, lefts.size()})),
                                       all.add_operand(upload_exactly(stream, type, rights, {1, lefts.size()})),
                                       all.add_scalar(9)};
    const uint32_t row = all.add_operand(rows);
    uint32_t chosen = row;
    for (const IntegerFunction& function : kIntegerFunctions) {
      const uint32_t value = all.add_call(function.op, {inputs.data(), inputs.data() + function.inputs});
      const uint32_t is_own =
          all.add_call(BELAY_OP_EQUAL, {row, all.add_scalar(static_cast<double>(&function - kIntegerFunctions))});
      chosen = all.add_call(BELAY_OP_SELECT, {is_own, value, chosen});
    }

    const std::vector<Wide> results = download_exactly(evaluate(stream, all));
    for (size_t i = 0; i < results.size(); ++i) {
      const IntegerFunction& function = kIntegerFunctions[i / lefts.size()];
      const Wide a = lefts[i % lefts.size()];
      const Wide b = rights[i % lefts.size()];
      ASSERT_TRUE(results[i] == wrapped(type, function.of(a, b, width)))
          << name_of(type) << ", operation " << function.op << " of " << static_cast<int64_t>(a) << " and "
          << static_cast<int64_t>(b) << " gave " << static_cast<int64_t>(results[i]);
    }
  });
}

TEST_P(IntegerTest, AScalarKeepsAll64BitsOrIsRefused) {
  constexpr uint64_t kOdd = 0x9E37'79B9'7F4A'7C15;
  const belay_view one = upload(stream, BELAY_U64, row_of({1}));
  EXPECT_TRUE(download_exactly(evaluate(stream, call(BELAY_OP_MULTIPLY, {one, integer(BELAY_I64, kOdd)})))[0] == kOdd);
  EXPECT_TRUE(download_exactly(evaluate(stream, cast(integer(BELAY_U64, kOdd), BELAY_U64)))[0] == kOdd);
  EXPECT_THAT(
      download(evaluate(stream, call(BELAY_OP_ADD, {cast(one, BELAY_F32), integer(BELAY_I64, 0 - uint64_t{3})}))),
      Equals(row_of({-2})));

  const auto refusal = [&](const Expression& left, const Expression& scalar) {
    return error_of(belay_evaluate, stream, call(BELAY_OP_ADD, {left, scalar}));
  };
  EXPECT_THAT(refusal(one, 0x1p53), FailsWith(BELAY_ERROR_TYPE, "give it as an integer"));
  EXPECT_THAT(refusal(one, 0.5), FailsWith(BELAY_ERROR_TYPE, "u64, which cannot represent 0.5"));
  EXPECT_THAT(refusal(cast(one, BELAY_I8), integer(BELAY_I64, 128)),
              FailsWith(BELAY_ERROR_TYPE, "i8, which cannot represent 128"));
  EXPECT_THAT(refusal(one, integer(BELAY_F32, 1)), FailsWith(BELAY_ERROR_ARGUMENT, "neither i64 nor u64"));
}

TEST_P(IntegerTest, EachKindOfTypeLacksTheOthersFunctions) {
  const belay_view integers = new_matrix(stream, BELAY_I32, 1, 1);
  EXPECT_THAT(error_of(belay_evaluate, stream, call(BELAY_OP_SQRT, {integers})),
              FailsWith(BELAY_ERROR_TYPE, "sqrt needs f32 or f64, but its input holds i32"));
  EXPECT_THAT(error_of(belay_evaluate, stream, call(BELAY_OP_BIT_NOT, {cast(integers, BELAY_F32)})),
              FailsWith(BELAY_ERROR_TYPE, "bit_not needs integers, but its input holds f32"));
}

TEST_P(IntegerTest, ReductionsAreExactIn64Bits) {
  in_parallel(std::size(kIntegerTypes), [&](size_t index) {
    const belay_type type = kIntegerTypes[index];
    SCOPED_TRACE(name_of(type));
    Random draws(index);
    std::vector<Wide> values(5003);
    std::ranges::generate(values, [&] { return wrapped(type, draws.bits() % 3 == 0 ? 0 : draws.bits() | 1); });
    const belay_view source = upload_exactly(stream, type, values, {values.size(), 1});
    const auto expect = [&](belay_reduction reduction, belay_type result_type, Wide expected) {
      const belay_view result =
          made_by(belay_reduce, stream, source, reduction, index % 2 == 0 ? BELAY_PER_MATRIX : BELAY_PER_COLUMN);
      EXPECT_EQ(info_of(result).type, result_type);
      EXPECT_TRUE(download_exactly(result)[0] == wrapped(result_type, expected)) << "reduction " << reduction;
    };
    expect(BELAY_REDUCE_SUM, name_of(type)[0] == 'i' ? BELAY_I64 : BELAY_U64,
           std::accumulate(values.begin(), values.end(), Wide{0}));
    expect(BELAY_REDUCE_MAX, type, *std::ranges::max_element(values));
    expect(BELAY_REDUCE_ARGMIN, BELAY_I64, std::ranges::min_element(values) - values.begin());
    expect(BELAY_REDUCE_COUNT_NON_ZERO, BELAY_I64, std::ssize(values) - std::ranges::count(values, 0));
  });
}

TEST_P(IntegerTest, MeansVariancesAndNormsAreF64) {
  const belay_view values = upload(stream, BELAY_I8, row_of({-120, 119}));
  for (const auto& [reduction, expected] :
       {std::pair{BELAY_REDUCE_MEAN, -0.5}, {BELAY_REDUCE_VARIANCE, 119.5 * 119.5}, {BELAY_REDUCE_NORM, 169}}) {
    const belay_view result = made_by(belay_reduce, stream, values, reduction, BELAY_PER_ROW);
    EXPECT_EQ(info_of(result).type, BELAY_F64);
    EXPECT_THAT(download(result), Equals(row_of({expected})));
  }
}

}  // namespace
}  // namespace belay::test
