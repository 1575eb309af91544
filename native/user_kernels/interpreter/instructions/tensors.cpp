// The tensor cores' instructions, in which a warp's registers hold tiles of matrices.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "user_kernels/interpreter/instructions/accesses.h"

namespace belay::interpreter {
namespace {

struct TileShape {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
};

// From a modifier such as .m16n8k16.
TileShape take_shape(Lowering& in) {
  constexpr uint32_t kMaxEdge = 32;
  const std::string_view name = in.take_starting(".m");
  const auto edge = [&](char letter) {
    uint32_t value = 0;
    const size_t start = std::min(name.find(letter), name.size() - 1) + 1;
    std::from_chars(name.data() + start, name.data() + name.size(), value);
    Lowering::require(std::has_single_bit(value) && value >= 4 && value <= kMaxEdge);
    return value;
  };
  Lowering::require(!name.empty() && in.accept(".sync") && in.accept(".aligned"));
  return {edge('m'), edge('n'), edge('k')};
}

// A matrix in the registers of a warp. That of B is held as its transpose.
//
// Four neighbouring lanes share a row of an 8-row band, each with a run of neighbouring columns. A lane's next run is
// in the next band or, after the last, further to the right. A fragment with more registers than it needs starts again.
class Fragment {
 public:
  Fragment(std::vector<Row> registers, const Scalar& type, uint32_t rows, uint32_t columns, bool is_accumulator)
      : registers_(std::move(registers)),
        type_(type),
        rows_(rows),
        columns_(columns),
        per_register_(std::max(32 / type.bits, 1U)),
        run_(is_accumulator ? 2 : per_register_) {
    Lowering::require(type.bits >= 8 && type.count == 1 && rows >= 8 && columns >= 4 * run_ &&
                      registers_.size() * per_register_ * kWarpSize >= size_t{rows} * columns);
  }

  [[nodiscard]] const Scalar& type() const { return type_; }
  [[nodiscard]] uint32_t rows() const { return rows_; }
  [[nodiscard]] uint32_t columns() const { return columns_; }

  // The elements' bits, row by row.
  [[nodiscard]] std::vector<uint64_t> read(const Warp& warp) const {
    std::vector<uint64_t> elements(size_t{rows_} * columns_);
    for_each_place([&](Row row, uint32_t lane, uint32_t shift, size_t element) {
      elements[element] = type_.extend(warp.read(row).at[lane] >> shift);
    });
    return elements;
  }

  void write(Warp& warp, const std::vector<uint64_t>& elements) const {
    for_each_place([&](Row row, uint32_t lane, uint32_t shift, size_t element) {
      uint64_t& bits = warp.write(row).at[lane];
      bits = (bits & ~(type_.all_ones() << shift)) | (elements[element] & type_.all_ones()) << shift;
    });
  }

 private:
  // The first copy of an element is last.
  void for_each_place(FunctionRef<void(Row, uint32_t lane, uint32_t shift, size_t element)> visit) const {
    const uint32_t bands = rows_ / 8;
    for (auto index = static_cast<uint32_t>(registers_.size()) * per_register_; index-- > 0;) {
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        const uint32_t row = lane / 4 + 8 * (index / run_ % bands);
        const uint32_t column = (lane % 4 + 4 * (index / run_ / bands)) * run_ + index % run_;
        visit(registers_[index / per_register_], lane, index % per_register_ * type_.bits,
              size_t{row} * columns_ + column % columns_);
      }
    }
  }

  std::vector<Row> registers_;
  Scalar type_;
  uint32_t rows_;
  uint32_t columns_;
  uint32_t per_register_;
  uint32_t run_;
};

void emit_for_whole_warp(Lowering& in, Effect effect) {
  in.emit({.kind = Instruction::Kind::kWholeWarp, .sources = {in.constant(kAllLanes)}, .effect = std::move(effect)});
}

// Where a fragment lies in memory: as lines, which are its rows or its columns.
struct Lines {
  Access access;  // of one
  Address address;
  Row stride;
  uint32_t count;
  bool are_rows;

  // Calls visit(place, index) for each element. The last line is first, since it is the likeliest to be outside.
  void for_each_element(Warp& warp, FunctionRef<void(std::byte*, size_t)> visit) const {
    const uint32_t length = access.bytes / access.element_bytes;
    const uint64_t step = kS32.extend(warp.read(stride).at[0]) * access.element_bytes;
    for (uint32_t line = count; line-- > 0;) {
      access_memory(warp, 1, access, {address.base, address.offset + line * step}, [&](uint32_t, std::byte* place) {
        for (uint32_t along = 0; along < length; ++along) {
          visit(place + size_t{along} * access.element_bytes, are_rows ? line * length + along : along * count + line);
        }
      });
    }
  }
};

void lower_fragment_transfer(Lowering& in, bool is_load) {
  const std::string_view matrix = in.take(".a .b .c .d");
  const bool is_accumulator = matrix != ".a" && matrix != ".b";
  const TileShape shape = take_shape(in);
  const bool are_rows = (in.take(".row .col") == ".row") != (matrix == ".b");
  const Scalar& type = in.type();
  const Address address = in.address(is_load ? 1 : 0);
  const Fragment fragment(is_load ? in.outputs(0) : in.inputs(1, type), type, matrix == ".b" ? shape.n : shape.m,
                          is_accumulator ? shape.n : shape.k, is_accumulator);
  const uint32_t length = are_rows ? fragment.columns() : fragment.rows();
  Access access = access_of(is_load ? checks::Action::kRead : checks::Action::kWrite, in.space(), type.bytes(), length);
  access.alignment = std::min(access.bytes, 16U);
  const Lines lines{access, address, in.operand_count() > 2 ? in.input(2, kS32) : in.constant(length),
                    are_rows ? fragment.rows() : fragment.columns(), are_rows};
  emit_for_whole_warp(in, [=](Warp& warp, Mask) {
    std::vector<uint64_t> elements = fragment.read(warp);
    lines.for_each_element(warp, [&](std::byte* place, size_t index) {
      if (is_load) {
        elements[index] = load_word(place, access.element_bytes);
      } else {
        store_word(place, access.element_bytes, elements[index]);
      }
    });
    if (is_load) {
      fragment.write(warp, elements);
    }
  });
}

// Adds as Hopper does (Khattak and Mikaitis, 2025). The products are exact. Every term is truncated to a multiple of
// 2^(e - 25), where e is the largest exponent of any term, and a product's exponent is the sum of its factors'
// exponents.
double add_products(const FloatFormat& format, std::span<const uint64_t> a, std::span<const uint64_t> b,
                    const FloatFormat& sum_format, double sum) {
  constexpr int kKeptBits = 25;
  const auto exponent_of = [](const FloatFormat& own, double value) {
    return std::max(std::ilogb(value), own.least_exponent());
  };
  std::vector<double> terms{sum};
  int largest = sum == 0 || !std::isfinite(sum) ? 2 * kF32.least_exponent() : exponent_of(sum_format, sum);
  for (size_t index = 0; index < a.size(); ++index) {
    const double left = format.decode(a[index]);
    const double right = format.decode(b[index]);
    if (const double product = terms.emplace_back(left * right); product != 0 && std::isfinite(product)) {
      largest = std::max(largest, exponent_of(format, left) + exponent_of(format, right));
    }
  }
  const double unit = std::ldexp(1.0, largest - kKeptBits);
  double units = 0;
  for (const double term : terms) {
    units += std::trunc(term / unit);
  }
  return units * unit;
}

struct Product {
  Fragment d;
  Fragment a;
  Fragment b;
  Fragment c;
  uint32_t terms_per_rounding;
  bool saturates;

  [[nodiscard]] uint64_t element(std::span<const uint64_t> row, std::span<const uint64_t> column,
                                 uint64_t start) const {
    if (d.type().format == nullptr) {
      const auto sum = static_cast<int64_t>(std::inner_product(row.begin(), row.end(), column.begin(), start));
      return static_cast<uint64_t>(saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
    }
    const FloatFormat& format = *d.type().format;
    double sum = c.type().format->decode(start);
    for (size_t first = 0; first < row.size(); first += terms_per_rounding) {
      if (&format == &kF64) {
        sum = std::fma(kF64.decode(row[first]), kF64.decode(column[first]), sum);
      } else {
        sum = add_products(*a.type().format, row.subspan(first, terms_per_rounding),
                           column.subspan(first, terms_per_rounding), format, sum);
        sum = format.decode(format.encode(sum, &format == &kF32 ? Rounding::kTowardZero : Rounding::kNearestEven));
      }
    }
    return format.encode(sum);
  }

  void operator()(Warp& warp, Mask /*lanes*/) const {
    const std::vector<uint64_t> left = a.read(warp);
    const std::vector<uint64_t> right = b.read(warp);
    std::vector<uint64_t> sums = c.read(warp);
    const size_t depth = a.columns();
    for (size_t index = 0; index < sums.size(); ++index) {
      sums[index] = element(std::span(left).subspan(index / d.columns() * depth, depth),
                            std::span(right).subspan(index % d.columns() * depth, depth), sums[index]);
    }
    d.write(warp, sums);
  }
};

// d = a b + c. With factors of f16, wmma names only the types of d and c.
void lower_product(Lowering& in) {
  const TileShape shape = take_shape(in);
  const std::string_view left_layout = in.take(".row .col");
  const std::string_view right_layout = in.take(".row .col");
  in.accept(".rn");
  const bool saturates = in.accept(".satfinite");
  std::vector<Scalar> types;
  while (in.has_type()) {
    types.push_back(in.type());
  }
  if (types.size() == 2) {
    types.insert(types.begin() + 1, 2, *Scalar::named(".f16"));
  }
  Lowering::require(types.size() == 4 && (in.name() == "wmma" || (left_layout == ".row" && right_layout == ".col")));
  const bool is_floating = types[0].format != nullptr;
  Lowering::require(
      std::ranges::all_of(types, [&](const Scalar& own) { return (own.format != nullptr) == is_floating; }) &&
      !(is_floating && saturates));
  uint32_t terms = types[1].format == &kF64 ? 1 : shape.k;
  terms = types[1].format == &kTf32 && in.name() == "wmma" ? 4 : terms;
  emit_for_whole_warp(in, Product{{in.outputs(0), types[0], shape.m, shape.n, true},
                                  {in.inputs(1, types[1]), types[1], shape.m, shape.k, false},
                                  {in.inputs(2, types[2]), types[2], shape.n, shape.k, false},
                                  {in.inputs(3, types[3]), types[3], shape.m, shape.n, true},
                                  terms,
                                  saturates});
}

void lower_wmma(Lowering& in) {
  const std::string_view step = in.take(".load .store .mma");
  Lowering::require(!step.empty());
  if (step == ".mma") {
    lower_product(in);
  } else {
    lower_fragment_transfer(in, step == ".load");
  }
}

// Each register holds an 8x8 matrix, and each of the first lanes gives the address of one row.
void lower_matrix_transfer(Lowering& in) {
  constexpr uint32_t kEdge = 8;
  const bool is_load = in.name() == "ldmatrix";
  Lowering::require(in.accept(".sync") && in.accept(".aligned") && in.accept(".m8n8") && in.accept(".x1 .x2 .x4"));
  const bool transposes = in.accept(".trans");
  const Scalar& type = in.type();
  const Address address = in.address(is_load ? 1 : 0);
  const std::vector<Row> registers = is_load ? in.outputs(0) : in.inputs(1, kU32);
  Lowering::require(type.bits == 16 && registers.size() <= 4);
  const auto rows = static_cast<uint32_t>(registers.size()) * kEdge;
  const Fragment stack(registers, type, rows, kEdge, false);
  const Access access = access_of(is_load ? checks::Action::kRead : checks::Action::kWrite, in.space(), 2, kEdge);
  emit_for_whole_warp(in, [=](Warp& warp, Mask) {
    std::vector<uint64_t> elements = stack.read(warp);
    access_memory(warp, kAllLanes >> (kWarpSize - rows), access, address, [&](uint32_t row, std::byte* place) {
      for (uint32_t column = 0; column < kEdge; ++column, place += 2) {
        uint64_t& element =
            elements[transposes ? (row / kEdge * kEdge + column) * kEdge + row % kEdge : row * kEdge + column];
        if (is_load) {
          element = load_word(place, 2);
        } else {
          store_word(place, 2, element);
        }
      }
    });
    if (is_load) {
      stack.write(warp, elements);
    }
  });
}

constexpr Opcode kTensorOpcodes[] = {
    {"wmma", lower_wmma}, {"mma", lower_product}, {"ldmatrix stmatrix", lower_matrix_transfer}};

}  // namespace

std::span<const Opcode> tensor_opcodes() { return kTensorOpcodes; }

}  // namespace belay::interpreter
