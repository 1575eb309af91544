#include "families/matrices/fill.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "base/error.h"
#include "core/transfer.h"
#include "families/matrices/engine.h"
#include "kernels/expressions/functions.h"

namespace belay::matrices {
namespace {

// A long double holds every value of every element type.
template <class A, class B>
bool is_same_number(A a, B b) {
  return static_cast<long double>(a) == static_cast<long double>(b);
}

uint64_t bits_of(ElementType type, double value) {
  const std::optional<uint64_t> bits = element_bits(type, value);
  if (!bits) {
    fail(BELAY_ERROR_ARGUMENT, "the matrix holds {}, which cannot represent {}", type.name(), value);
  }
  return *bits;
}

// Whether an integer type holds the number, which is an integer.
bool holds(ElementType type, long double number) {
  const auto greatest = static_cast<long double>(type.greatest_integer());
  return number <= greatest && number >= (type.kind() == ElementType::kSigned ? -greatest - 1 : 0);
}

// The neighbour of `from` on the side of `toward`.
template <class T>
kernels::Computed<T> next_after(T from, T toward) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::nextafter(from, toward);
  } else if (from == toward || from == 0) {
    return from == toward ? from : std::copysign(std::bit_cast<T>(uint16_t{1}), toward);
  } else {
    return std::bit_cast<T>(static_cast<uint16_t>(from.bits + ((toward > from) == (from > 0) ? 1 : -1)));
  }
}

void generate(Work& work, const View& target, const Generator& generator) {
  if (!target.empty()) {
    engine_for<Engine>(work).generate(work, target, generator, std::array{target.overwrite()});
  }
}

void fill_constants(Work& work, const View& target, double on_diagonal, double elsewhere) {
  static_assert(std::endian::native == std::endian::little);
  with_unsigned_of_width(target.type().bytes(), [&]<class T>(T) {
    generate(work, target,
             kernels::Constant<T>{static_cast<T>(bits_of(target.type(), on_diagonal)),
                                  static_cast<T>(bits_of(target.type(), elsewhere))});
  });
}

void require_floating(const View& target) {
  if (!target.type().is_floating()) {
    fail(BELAY_ERROR_TYPE,
         "the target holds {}, but these random numbers need a floating-point type, such as f32 or f64",
         target.type().name());
  }
}

View element_of(const View& matrix, uint64_t row, uint64_t column) {
  if (row >= matrix.rows() || column >= matrix.columns()) {
    fail(BELAY_ERROR_INDEX, "row {}, column {} is outside the {} matrix", row, column, matrix.shape());
  }
  return matrix.slice_rows(row, 1).slice_columns(column, 1);
}

}  // namespace

std::optional<uint64_t> element_bits(ElementType type, double value) {
  return with_element(type, [&]<class T>(T) {
    const T element = kernels::op_cast<T>(value);
    uint64_t bits = 0;
    std::memcpy(&bits, &element, sizeof element);
    return type.is_floating() || is_same_number(element, value) ? std::optional(bits) : std::nullopt;
  });
}

void fill(Work& work, const View& target, double value) { fill_constants(work, target, value, value); }

void fill_identity(Work& work, const View& target) { fill_constants(work, target, 1, 0); }

void fill_range(Work& work, const View& target, double start, double step) {
  const ElementType type = target.type();
  if (!std::isfinite(start) || !std::isfinite(step)) {
    fail(BELAY_ERROR_ARGUMENT, "the start is {} and the step {}; both must be finite", start, step);
  }
  if (type.is_floating()) {
    with_any_floating(type, [&]<class T>(T) { generate(work, target, kernels::Progression<T>{start, step}); });
    return;
  }
  if (std::max(std::fabs(start), std::fabs(step)) >= 0x1p53) {
    fail(BELAY_ERROR_ARGUMENT,
         "the start is {} and the step {}, but from 2^53 a double may have rounded an integer; scale and shift a "
         "range from 0 in an expression",
         start, step);
  }
  // In integers, since Windows rounds long double arithmetic to a double's precision.
  const auto last = [&] {
    return static_cast<long double>(static_cast<__int128_t>(start) +
                                    (target.count() - 1) * static_cast<__int128_t>(step));
  };
  if (std::trunc(start) != start || std::trunc(step) != step ||
      (!target.empty() && (!holds(type, start) || !holds(type, last())))) {
    fail(BELAY_ERROR_ARGUMENT,
         "the target holds {}, which cannot represent all of the {} numbers from {} in steps of {}", type.name(),
         target.count(), start, step);
  }
  with_unsigned_of_width(type.bytes(), [&]<class T>(T) {
    generate(work, target,
             kernels::Progression<T>{element_bits(type, start).value_or(0),
                                     static_cast<uint64_t>(static_cast<int64_t>(step))});
  });
}

template <class T>
kernels::UniformRange<kernels::Computed<T>> uniform_range(double low, double high) {
  const auto from = static_cast<T>(low);
  const auto to = static_cast<T>(high);
  if (low > high || !std::isfinite(to - from)) {
    fail(BELAY_ERROR_ARGUMENT,
         "the range is from {} to {}; low must not exceed high, and high - low must be a finite {}", low, high,
         ElementType::of<T>().name());
  }
  return {from, to - from, next_after(to, from)};
}

template kernels::UniformRange<float> uniform_range<float>(double low, double high);

void fill_uniform(Work& work, const View& target, double low, double high, uint64_t seed) {
  require_floating(target);
  with_any_floating(target.type(), [&]<class T>(T) {
    generate(work, target, kernels::Uniform<T>{work.seed(seed), uniform_range<T>(low, high)});
  });
}

void fill_normal(Work& work, const View& target, double mean, double deviation, uint64_t seed) {
  require_floating(target);
  with_any_floating(target.type(), [&]<class T>(T) {
    using Number = kernels::Computed<T>;
    if (!std::isfinite(Number{static_cast<T>(mean)}) || !std::isfinite(Number{static_cast<T>(deviation)}) ||
        deviation < 0) {
      fail(BELAY_ERROR_ARGUMENT,
           "the mean is {} and the deviation {}; both must be finite as {}, and the deviation must not be negative",
           mean, deviation, target.type().name());
    }
    generate(work, target,
             kernels::Normal<T>{work.seed(seed), static_cast<Number>(mean), static_cast<Number>(deviation)});
  });
}

void fill_uniform_integers(Work& work, const View& target, int64_t low, int64_t high, uint64_t seed) {
  const ElementType type = target.type();
  if (type.is_floating()) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, but random integers need an integer type", type.name());
  }
  if (low >= high || !holds(type, low) || !holds(type, high - 1)) {
    fail(BELAY_ERROR_ARGUMENT, "the range is [{}, {}); it must not be empty, and must fit the target's type, {}", low,
         high, type.name());
  }
  const auto start = static_cast<uint64_t>(low);
  with_unsigned_of_width(type.bytes(), [&]<class T>(T) {
    generate(work, target, kernels::UniformIntegers<T>{work.seed(seed), start, static_cast<uint64_t>(high) - start});
  });
}

double get(const View& source, uint64_t row, uint64_t column) {
  const View element = element_of(source, row, column);
  const ReadingStream reading(element.allocation(), element.byte_range());
  return with_element(source.type(), [&]<class T>(T value) {
    download(reading.get(), element.allocation(), element.byte_range(), &value);
    if constexpr (std::is_integral_v<T>) {
      if (!is_same_number(value, static_cast<double>(value))) {
        fail(BELAY_ERROR_TYPE, "the {} element is {}, which a double cannot hold exactly; read it with a transfer",
             source.type().name(), value);
      }
    }
    return static_cast<double>(value);
  });
}

void set(Stream& stream, const View& target, uint64_t row, uint64_t column, double value) {
  const View element = element_of(target, row, column);
  const uint64_t bits = bits_of(target.type(), value);
  upload(stream, element.allocation(), element.byte_range(), &bits);
}

}  // namespace belay::matrices
