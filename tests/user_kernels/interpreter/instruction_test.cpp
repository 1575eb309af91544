// Every exact instruction gives an H100's bits, for the edge cases of each type and for random values.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/arrays.h"
#include "support/device_test.h"
#include "user_kernels/interpreter/forms.h"

namespace belay::test {
namespace {

constexpr size_t kThreads = 2048;
constexpr size_t kOperands = 4;
constexpr size_t kEdgeCases = 32;

// The standard fixes the generator's bits, but not those of its distributions.
using Generator = std::mt19937_64;

uint64_t integer_input(size_t edge_case, Generator& random) {
  constexpr std::array<uint64_t, 8> kBoundaries{0,          1 << 7,     1 << 15,    1 << 23,
                                                1ULL << 31, 1ULL << 32, 1ULL << 53, 1ULL << 63};
  if (edge_case < kEdgeCases) {
    const uint64_t boundary = kBoundaries.at(edge_case / 4);
    return std::array{boundary, boundary - 1, boundary + 1, -boundary - 2}.at(edge_case % 4);
  }
  const uint64_t shift = random() % 64;
  return static_cast<uint64_t>(static_cast<int64_t>(random()) >> shift);
}

// Random ones are mostly near 1, so that sums and conversions round, and have short fractions, so that they tie.
uint64_t float_input(uint64_t exponent_bits, uint64_t fraction_bits, size_t edge_case, Generator& random) {
  const uint64_t top = (1ULL << exponent_bits) - 1;
  const uint64_t fraction = (1ULL << fraction_bits) - 1;
  const auto number = [&](uint64_t sign, uint64_t exponent, uint64_t bits) {
    return (sign % 2 << exponent_bits | (exponent & top)) << fraction_bits | (bits & fraction);
  };
  if (edge_case < kEdgeCases) {
    const std::array<uint64_t, 4> exponents{0, top / 2, top - 1, top};
    const std::array<uint64_t, 4> fractions{0, 1, fraction / 2 + 1, fraction};
    return number(edge_case, exponents.at(edge_case / 2 % 4), fractions.at(edge_case / 8));
  }
  const std::array draws{random(), random(), random(), random()};
  const uint64_t spread = std::array<uint64_t, 4>{4, 30, 140, top}.at(draws[0] % 4);
  return number(draws[0] / 4, top / 2 - spread / 2 + draws[1] % spread, draws[2] << (draws[3] % fraction_bits));
}

// For each thread and operand: an integer, a float, a double, and two f16 below two bf16.
std::vector<uint64_t> inputs() {
  Generator random;  // NOLINT(*-random-*): the digests need the same values every time
  std::vector<uint64_t> words;
  for (size_t thread = 0; thread < kThreads; ++thread) {
    for (size_t operand = 0; operand < kOperands; ++operand) {
      const size_t any = random() % (2 * kEdgeCases);
      const size_t paired = std::array{thread % kEdgeCases, thread / kEdgeCases, any, any}.at(operand);
      const size_t edge_case = thread < kEdgeCases * kEdgeCases ? paired : kEdgeCases;
      const std::array narrow{float_input(5, 10, edge_case, random), float_input(5, 10, any, random),
                              float_input(8, 7, edge_case, random), float_input(8, 7, any, random)};
      words.insert(words.end(), {integer_input(edge_case, random), float_input(8, 23, edge_case, random),
                                 float_input(11, 52, edge_case, random),
                                 narrow[0] | narrow[1] << 16 | narrow[2] << 32 | narrow[3] << 48});
    }
  }
  return words;
}

std::vector<std::string> expand(const std::string& pattern) {
  const size_t open = pattern.find('<');
  if (open == std::string::npos) {
    return {pattern};
  }
  const size_t close = pattern.find('>');
  std::vector<std::string> all;
  std::istringstream choices(pattern.substr(open + 1, close - open - 1));
  for (std::string choice; choices >> choice;) {
    std::ranges::copy(expand(pattern.substr(0, open) + choice + pattern.substr(close + 1)), std::back_inserter(all));
  }
  return all;
}

// Each thread stores a word for each instruction. PTX leaves the bits of a NaN open, so all count as one.
std::string kernel_with(const std::vector<std::string>& instructions) {
  std::ostringstream text;
  text << R"(.version 8.5
.target sm_90
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out) {
  .reg .pred %p<5>, %q0, %nan;
  .reg .b16 %h<5>, %u<5>, %v<5>;
  .reg .b32 %r<5>, %s<5>, %f<5>, %x<5>, %y<5>, %own, %block;
  .reg .b64 %l<5>, %d<5>, %in, %out, %word;
  ld.param.u64 %in, [in];  ld.param.u64 %out, [out];
  mov.u32 %own, %tid.x;  mov.u32 %block, %ctaid.x;  mad.lo.u32 %own, %block, 64, %own;
  mad.wide.u32 %in, %own, 128, %in;  mad.wide.u32 %out, %own, 8, %out;
)";
  for (size_t operand = 1; operand <= kOperands; ++operand) {
    std::string loads = R"(
  ld.b64 %l#, [%in];  ld.b32 %r#, [%in];  ld.b16 %h#, [%in];  ld.b32 %f#, [%in+8];  ld.b64 %d#, [%in+16];
  ld.b32 %x#, [%in+24];  ld.b32 %y#, [%in+28];  ld.b16 %u#, [%in+24];  ld.b16 %v#, [%in+28];
  rem.u32 %s#, %x#, 72;  setp.lt.u32 %p#, %s#, 36;  add.u64 %in, %in, 32;
)";
    std::ranges::replace(loads, '#', static_cast<char>('0' + operand));
    text << loads;
  }
  for (const std::string& instruction : instructions) {
    text << "  mov.pred %p0, 0; mov.pred %q0, 0; mov.b16 %h0, 0; mov.b32 %r0, 0; mov.b32 %f0, 0;\n"
         << "  mov.b64 %l0, 0; mov.b64 %d0, 0;\n  " << instruction << R"(
  setp.nan.f32 %nan, %f0, %f0;  selp.b32 %f0, -1, %f0, %nan;  setp.nan.f64 %nan, %d0, %d0;  selp.b64 %d0, -1, %d0, %nan;
  cvt.u32.u16 %own, %h0;  @%p0 xor.b32 %own, %own, 1;  @%q0 xor.b32 %own, %own, 2;  xor.b32 %r0, %r0, %f0;
  mov.b64 %word, {%r0, %own};  xor.b64 %word, %word, %l0;  xor.b64 %word, %word, %d0;
  st.b64 [%out], %word;  add.u64 %out, %out, )"
         << 8 * kThreads << ";\n";
  }
  return text.str() + "}\n";
}

uint32_t digest_of(const std::vector<uint64_t>& words) {
  uint64_t digest = 0;
  for (const uint64_t word : words) {
    digest = (std::rotl(digest, 29) ^ word) * 0x9E3779B97F4A7C15 + 1;
  }
  return static_cast<uint32_t>(digest >> 32);
}

bool is_hopper(const std::string& device) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  check(belay_device_find(device.c_str(), &info));
  return std::string_view(info.details).find("sm_90") != std::string_view::npos;
}

class InstructionFixture : public DeviceTest {
 protected:
  std::vector<uint64_t> results_of(const std::vector<std::string>& instructions, belay_span in) {
    const std::string ptx = kernel_with(instructions);
    belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
    options.checks = BELAY_CHECKS_OFF;
    belay_module module{};
    check(belay_module_create(stream, BELAY_CODE_COMPILED, ptx.data(), ptx.size(), &options, &module));

    std::vector<uint64_t> words(instructions.size() * kThreads);
    const belay_span out = new_buffer(stream, BELAY_U64, words.size());
    const std::array arguments{belay_argument_span(in), belay_argument_span(out)};
    belay_grid grid = BELAY_GRID_INIT;
    grid.blocks[0] = kThreads / 64;
    grid.threads[0] = 64;
    check(belay_launch(stream, {module, 0}, &grid, arguments.data(), arguments.size()));
    check(belay_buffer_read(out, belay_sink_of(BELAY_U64, words.data(), words.size())));
    return words;
  }
};

BELAY_DEVICE_SUITE(InstructionTest, InstructionFixture);

TEST_P(InstructionTest, EachGivesTheBitsOfAnH100) {
  if (on_gpu() && !is_hopper(GetParam())) {
    GTEST_SKIP() << "the digests are Hopper's";
  }
  const std::vector<uint64_t> words = inputs();
  const belay_span in = new_buffer(stream, BELAY_U64, words.size());
  check(belay_buffer_write(stream, in, belay_source_of(BELAY_U64, words.data(), words.size())));
  for (const Forms& forms : all_forms()) {
    SCOPED_TRACE(forms.pattern);
    const std::vector<uint64_t> results = results_of(expand(std::string(forms.pattern)), in);
    EXPECT_EQ(digest_of(results), forms.digest);
  }
}

}  // namespace
}  // namespace belay::test
