// NVRTC declares most of C's functions by itself, so these supply mainly types, macros and the names in std. The
// toolkit's headers define some of the same, so those are spelt here as they are there, which avoids a warning.
#include "user_kernels/images/standard_headers.h"

#include <sstream>

#include "base/text.h"

namespace belay::images {
namespace {

struct StandIn {
  std::string_view stem;  // "stdio"
  std::string_view text;
  std::string_view in_std;  // the names that its <cx> form adds to std
};

constexpr StandIn kStddef{"stddef", R"(
#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
)",
                          "size_t ptrdiff_t"};

constexpr StandIn kAssert{"assert", "", ""};

constexpr StandIn kStdio{"stdio", R"(
#include <stddef.h>
#define EOF (-1)
)",
                         "size_t printf"};

constexpr StandIn kStdlib{"stdlib", R"(
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff
)",
                          "size_t malloc free abs labs llabs"};

// The functions are templates so that a kernel's own version of one, written for want of it, wins.
constexpr StandIn kString{"string", R"(
#include <stddef.h>
template <int = 0> __device__ inline size_t strlen(const char* __s) {
  size_t __n = 0;
  while (__s[__n] != 0) ++__n;
  return __n;
}
template <int = 0> __device__ inline int memcmp(const void* __a, const void* __b, size_t __n) {
  for (size_t __i = 0; __i < __n; ++__i) {
    const int __d = ((const unsigned char*)__a)[__i] - ((const unsigned char*)__b)[__i];
    if (__d != 0) return __d;
  }
  return 0;
}
template <int = 0> __device__ inline int strncmp(const char* __a, const char* __b, size_t __n) {
  for (size_t __i = 0; __i < __n; ++__i) {
    const int __d = (unsigned char)__a[__i] - (unsigned char)__b[__i];
    if (__d != 0 || __a[__i] == 0) return __d;
  }
  return 0;
}
template <int = 0> __device__ inline int strcmp(const char* __a, const char* __b) {
  return strncmp<>(__a, __b, ~(size_t)0);
}
)",
                          "size_t memcpy memset memcmp strlen strcmp strncmp"};

constexpr StandIn kLimits{"limits", R"(
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-SHRT_MAX - 1)
#define SHRT_MAX 0x7fff
#define USHRT_MAX 0xffff
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffff
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX LLONG_MAX
#define ULONG_MAX ULLONG_MAX
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7fffffffffffffffLL
#define ULLONG_MAX 0xffffffffffffffffUL
)",
                          ""};

constexpr StandIn kStdint{
    "stdint", R"(
#include <limits.h>
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t, int_fast16_t;
typedef int int32_t, int_least32_t, int_fast32_t;
typedef long long int64_t, int_least64_t, int_fast64_t, intptr_t, intmax_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t, uint_fast16_t;
typedef unsigned int uint32_t, uint_least32_t, uint_fast32_t;
typedef unsigned long long uint64_t, uint_least64_t, uint_fast64_t, uintptr_t, uintmax_t;
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(X) ((::int_least8_t)(X))
#define INT16_C(X) ((::int_least16_t)(X))
#define INT32_C(X) ((::int_least32_t)(X))
#define INT64_C(X) ((::int_least64_t)(X))
#define INTMAX_C(X) ((::intmax_t)(X))
#define UINT8_C(X) ((::uint_least8_t)(X))
#define UINT16_C(X) ((::uint_least16_t)(X))
#define UINT32_C(X) ((::uint_least32_t)(X))
#define UINT64_C(X) ((::uint_least64_t)(X))
#define UINTMAX_C(X) ((::uintmax_t)(X))
)",
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t "
    "int_least8_t int_least16_t int_least32_t int_least64_t uint_least8_t uint_least16_t uint_least32_t "
    "uint_least64_t int_fast8_t int_fast16_t int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t "
    "uint_fast64_t"};

constexpr StandIn kFloat{"float", R"(
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_TRUE_MIN 1.4012984643248171e-45F
#define FLT_MIN 1.1754943508222875e-38F
#define FLT_MAX 3.4028234663852886e+38F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_TRUE_MIN 4.9406564584124654e-324
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
)",
                         ""};

constexpr StandIn kMath{
    "math", R"(
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL __builtin_bit_cast(double, 0x7ff0000000000000LL)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
)",
    "abs isfinite isinf isnan signbit acos acosf acosh acoshf asin asinf asinh asinhf atan atanf atan2 atan2f atanh "
    "atanhf cbrt cbrtf ceil ceilf copysign copysignf cos cosf cosh coshf erf erff erfc erfcf exp expf exp2 exp2f "
    "expm1 expm1f fabs fabsf fdim fdimf floor floorf fma fmaf fmax fmaxf fmin fminf fmod fmodf frexp frexpf hypot "
    "hypotf ilogb ilogbf ldexp ldexpf lgamma lgammaf llrint llrintf llround llroundf log logf log10 log10f log1p "
    "log1pf log2 log2f logb logbf lrint lrintf lround lroundf modf modff nearbyint nearbyintf nextafter nextafterf "
    "pow powf remainder remainderf remquo remquof rint rintf round roundf scalbn scalbnf sin sinf sinh sinhf sqrt "
    "sqrtf tan tanf tanh tanhf tgamma tgammaf trunc truncf"};

// Kernels written for nvcc often include this out of habit. The real one declares host functions, which NVRTC refuses.
constexpr StandIn kDriver{"cuda", R"(
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
)",
                          ""};

std::string c_form(const StandIn& stand_in) {
  constexpr std::string_view kDefine = "#define ";
  std::string text;
  std::istringstream lines{std::string(stand_in.text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kDefine)) {
      const std::string macro = line.substr(kDefine.size(), line.find_first_of(" (", kDefine.size()) - kDefine.size());
      line = format_text("#ifndef {}\n{}\n#endif", macro, line);
    }
    text += line + '\n';
  }
  return format_text("#ifndef __belay_{0}_h\n#define __belay_{0}_h\n{1}#endif\n", stand_in.stem, text);
}

std::string cpp_form(const StandIn& stand_in) {
  std::string text = format_text("#include <{}.h>\nnamespace std {{\n", stand_in.stem);
  std::istringstream names{std::string(stand_in.in_std)};
  for (std::string name; names >> name;) {
    text += format_text("using ::{};\n", name);
  }
  return text + "}\n";
}

}  // namespace

const std::vector<compiler::Header>& standard_headers() {
  static const auto* const headers = [] {
    auto* all = new std::vector<compiler::Header>{{"cuda.h", c_form(kDriver)}};
    for (const StandIn& stand_in : {kAssert, kFloat, kLimits, kMath, kStddef, kStdint, kStdio, kStdlib, kString}) {
      all->push_back({format_text("{}.h", stand_in.stem), c_form(stand_in)});
      all->push_back({format_text("c{}", stand_in.stem), cpp_form(stand_in)});
    }
    return all;
  }();
  return *headers;
}

}  // namespace belay::images
