#include "user_kernels/interpreter/lanes.h"

namespace belay::interpreter::BELAY_ISA {
namespace {

using u32 = uint32_t;
using u64 = uint64_t;
using i32 = int32_t;
using i64 = int64_t;
using f32 = float;
using f64 = double;

// A lane's bits, which convert to and from each type.
struct Value {
  u64 bits;

  // NOLINTBEGIN(google-explicit-constructor): the formulas' own types choose the conversions
  Value(u64 value) : bits(value) {}
  Value(u32 value) : bits(value) {}
  Value(i64 value) : bits(static_cast<u64>(value)) {}
  Value(bool value) : bits(value ? 1 : 0) {}
  Value(f32 value) : bits(__builtin_isnan(value) ? 0x7FFFFFFF : __builtin_bit_cast(u32, value)) {}
  Value(f64 value) : bits(__builtin_bit_cast(u64, value)) {}

  operator u64() const { return bits; }
  operator u32() const { return static_cast<u32>(bits); }
  operator i64() const { return static_cast<i64>(bits); }
  operator i32() const { return static_cast<i32>(bits); }
  operator f32() const { return __builtin_bit_cast(f32, static_cast<u32>(bits)); }
  operator f64() const { return __builtin_bit_cast(f64, bits); }
  // NOLINTEND(google-explicit-constructor)
};

[[gnu::noinline]] void blend(Lanes& __restrict target, const Lanes& __restrict source, Mask lanes) {
  for (u64 lane = 0; lane < kWarpSize; ++lane) {
    const u64 chosen = 0 - (u64{lanes} >> lane & 1);
    target.at[lane] = (source.at[lane] & chosen) | (target.at[lane] & ~chosen);
  }
}

template <auto kFormula>
Value apply(Value a, Value b, Value c) {
  if constexpr (requires { kFormula(a); }) {
    return kFormula(a);
  } else if constexpr (requires { kFormula(a, b); }) {
    return kFormula(a, b);
  } else {
    return kFormula(a, b, c);
  }
}

template <auto kFormula>
void each_lane(Lanes& target, const Lanes& a, const Lanes& b, const Lanes& c, Mask lanes) {
  Lanes scratch;
  Lanes& result = lanes == kAllLanes ? target : scratch;
#pragma GCC ivdep  // the target may be a source, but no lane reads another
#pragma GCC unroll 4
  for (u64 lane = 0; lane < kWarpSize; ++lane) {
    result.at[lane] = apply<kFormula>(a.at[lane], b.at[lane], c.at[lane]).bits;
  }
  if (lanes != kAllLanes) {
    blend(target, scratch, lanes);
  }
}

// Wider arithmetic has the same low bits, so several types share each of these.
constexpr FastFormula kCopy = each_lane<[](u64 a) { return a; }>;
constexpr FastFormula kAdd = each_lane<[](u64 a, u64 b) { return a + b; }>;
constexpr FastFormula kSubtract = each_lane<[](u64 a, u64 b) { return a - b; }>;
constexpr FastFormula kAnd = each_lane<[](u64 a, u64 b) { return a & b; }>;
constexpr FastFormula kOr = each_lane<[](u64 a, u64 b) { return a | b; }>;
constexpr FastFormula kXor = each_lane<[](u64 a, u64 b) { return a ^ b; }>;
constexpr FastFormula kNot = each_lane<[](u64 a) { return ~a; }>;
constexpr FastFormula kShiftLeft = each_lane<[](u64 a, u32 b) { return (b < 64) ? (a << b) : 0; }>;
constexpr FastFormula kSelect = each_lane<[](u64 a, u64 b, u64 c) { return (c & 1) != 0 ? a : b; }>;

template <class T>
constexpr FastFormula kSum = each_lane<[](T a, T b) { return a + b; }>;
template <class T>
constexpr FastFormula kDifference = each_lane<[](T a, T b) { return a - b; }>;
template <class T>
constexpr FastFormula kProduct = each_lane<[](T a, T b) { return a * b; }>;
template <class T>
constexpr FastFormula kEqual = each_lane<[](T a, T b) { return a == b; }>;
template <class T>
constexpr FastFormula kUnequal = each_lane<[](T a, T b) { return a != b; }>;
template <class T>
constexpr FastFormula kLess = each_lane<[](T a, T b) { return a < b; }>;
template <class T>
constexpr FastFormula kLessOrEqual = each_lane<[](T a, T b) { return a <= b; }>;
template <class T>
constexpr FastFormula kGreater = each_lane<[](T a, T b) { return b < a; }>;
template <class T>
constexpr FastFormula kGreaterOrEqual = each_lane<[](T a, T b) { return b <= a; }>;

constexpr FastPath kFastPaths[] = {
    {"mov.u32", kCopy},
    {"mov.b32", kCopy},
    {"mov.f32", kCopy},
    {"mov.u64", kCopy},
    {"mov.b64", kCopy},
    {"mov.f64", kCopy},
    {"mov.pred", kCopy},
    {"cvta.to.global.u64", kCopy},
    {"cvt.u32.u64", kCopy},
    {"cvt.u64.u32", each_lane<[](u32 a) { return a; }>},
    {"cvt.s64.s32", each_lane<[](i32 a) { return i64{a}; }>},
    {"cvt.rn.f32.s32", each_lane<[](i32 a) { return static_cast<f32>(a); }>},

    {"add.s32", kAdd},
    {"add.s64", kAdd},
    {"sub.s32", kSubtract},
    {"sub.s64", kSubtract},
    {"mul.lo.s32", each_lane<[](u32 a, u32 b) { return a * b; }>},
    {"mul.lo.s64", each_lane<[](u64 a, u64 b) { return a * b; }>},
    {"mad.lo.s32", each_lane<[](u32 a, u32 b, u32 c) { return a * b + c; }>},
    {"mul.hi.u32", each_lane<[](u32 a, u32 b) { return (u64{a} * b >> 32); }>},
    {"mul.wide.s32", each_lane<[](i32 a, i32 b) { return i64{a} * b; }>},
    {"mul.wide.u32", each_lane<[](u32 a, u32 b) { return u64{a} * b; }>},
    {"min.s32", each_lane<[](i32 a, i32 b) { return static_cast<u32>(a < b ? a : b); }>},
    {"max.s32", each_lane<[](i32 a, i32 b) { return static_cast<u32>(a > b ? a : b); }>},

    {"and.b32", kAnd},
    {"and.b64", kAnd},
    {"and.pred", kAnd},
    {"or.b32", kOr},
    {"or.b64", kOr},
    {"or.pred", kOr},
    {"xor.b32", kXor},
    {"xor.b64", kXor},
    {"xor.pred", kXor},
    {"not.b32", kNot},
    {"not.b64", kNot},
    {"not.pred", kNot},
    {"shl.b32", kShiftLeft},
    {"shl.b64", kShiftLeft},
    {"shr.u32", each_lane<[](u32 a, u32 b) { return (b < 32) ? (a >> b) : 0; }>},
    {"shr.s32", each_lane<[](i32 a, u32 b) { return static_cast<u32>(a >> (b < 31 ? b : 31)); }>},
    {"shr.u64", each_lane<[](u64 a, u32 b) { return (b < 64) ? (a >> b) : 0; }>},
    {"selp.b32", kSelect},
    {"selp.u32", kSelect},
    {"selp.f32", kSelect},
    {"selp.b64", kSelect},
    {"selp.f64", kSelect},

    {"setp.eq.s32", kEqual<u32>},
    {"setp.ne.s32", kUnequal<u32>},
    {"setp.lt.s32", kLess<i32>},
    {"setp.le.s32", kLessOrEqual<i32>},
    {"setp.gt.s32", kGreater<i32>},
    {"setp.ge.s32", kGreaterOrEqual<i32>},
    {"setp.lt.u32", kLess<u32>},
    {"setp.gt.u32", kGreater<u32>},
    {"setp.ge.u32", kGreaterOrEqual<u32>},
    {"setp.eq.s64", kEqual<u64>},
    {"setp.ne.s64", kUnequal<u64>},
    {"setp.lt.u64", kLess<u64>},
    {"setp.ge.u64", kGreaterOrEqual<u64>},
    {"setp.lt.f32", kLess<f32>},
    {"setp.gt.f32", kGreater<f32>},

    {"add.f32", kSum<f32>},
    {"add.rn.f32", kSum<f32>},
    {"sub.f32", kDifference<f32>},
    {"sub.rn.f32", kDifference<f32>},
    {"mul.f32", kProduct<f32>},
    {"mul.rn.f32", kProduct<f32>},
    {"div.rn.f32", each_lane<[](f32 a, f32 b) { return a / b; }>},
    {"fma.rn.f32", each_lane<[](f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }>},
    {"add.f64", kSum<f64>},
    {"add.rn.f64", kSum<f64>},
    {"sub.f64", kDifference<f64>},
    {"sub.rn.f64", kDifference<f64>},
    {"mul.f64", kProduct<f64>},
    {"mul.rn.f64", kProduct<f64>},
    {"fma.rn.f64", each_lane<[](f64 a, f64 b, f64 c) { return __builtin_fma(a, b, c); }>},
};

Mask true_lanes(const Lanes& predicate) {
  u64 lanes = 0;
  for (u64 lane = 0; lane < kWarpSize; ++lane) {
    lanes |= (predicate.at[lane] & 1) << lane;
  }
  return static_cast<Mask>(lanes);
}

Mask translate(Lanes& places, const Lanes& bases, Mask lanes, const Translation& translation) {
  const Translation own = translation;
  Lanes scratch;
  Lanes& result = lanes == kAllLanes ? places : scratch;
  u64 misfits = 0;
  u64 host = own.host;
#pragma GCC ivdep
  for (u64 lane = 0; lane < kWarpSize; ++lane, host += own.lane_bytes) {
    const u64 address = (bases.at[lane] + own.offset) & own.address_bits;
    result.at[lane] = host + (address - own.first);
    misfits |= (u64{address - own.first >= own.count} | u64{(address & own.misaligned_bits) != 0}) << lane;
  }
  if (lanes != kAllLanes) {
    blend(places, scratch, lanes);
  }
  return static_cast<Mask>(misfits) & lanes;
}

}  // namespace

const LaneLoops lane_loops{kFastPaths, sizeof kFastPaths / sizeof *kFastPaths, true_lanes, translate};

}  // namespace belay::interpreter::BELAY_ISA
