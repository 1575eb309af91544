#include "user_kernels/images/mangling.h"

#include <cxxabi.h>

#include <algorithm>

#include "support.h"
#include "user_kernels/images/limits.h"

namespace belay::images {
namespace {

using Mangling = ModuleTest;

std::string read(std::string_view text) {
  const Symbol symbol(text);
  const auto& terms = symbol.parameters();
  if (!terms) {
    return symbol.name();
  }
  std::string parameters;
  for (const Term* term : *terms) {
    parameters += (parameters.empty() ? "" : ", ") + term->text();
  }
  return symbol.name() + "(" + parameters + ")";
}

// The runtime puts its consts and spaces elsewhere, and gives a template's result type.
std::string comparable(std::string text) {
  std::erase(text, ' ');
  for (size_t at = text.find("const"); at != std::string::npos; at = text.find("const")) {
    text.erase(at, std::string_view("const").size());
  }
  return text.substr(text.starts_with("void") ? std::string_view("void").size() : 0);
}

TEST_F(Mangling, AgreesWithTheRuntimesDemanglerOnWhatNvrtcWrites) {
  Source source = source_of(R"(
    namespace std { template <class T> struct span {}; struct byte {}; }
    namespace a::b {
    template <class T, int N> struct Tile { struct Row {}; };
    __global__ void repeats(Tile<float, 2>*, const Tile<float, 2>*, Tile<int, -3>::Row, Tile<float, 2>**, float*, float*) {}
    template <class T, class U, bool B> __global__ void mixed(T*, const U*, Tile<T, 1>, T*, U**) {}
    template <template <class, int> class C, int N> __global__ void higher(C<int, N>, float (*)[N], C<int, N>*) {}
    template <class... T> __global__ void packed(int, const T*...) {}
    }
    __global__ void standard(std::span<std::byte>, std::span<int>, std::byte*, float (*)(int, char*), char*) {})");
  source.instances = {"a::b::mixed<a::b::Tile<char, 7>, float, true>", "a::b::higher<a::b::Tile, 5>",
                      "a::b::packed<int, float2, int>"};
  const auto image = compile(source);
  ASSERT_EQ(image->kernels().size(), 5);
  for (const KernelInfo& kernel : image->kernels()) {
    const std::unique_ptr<char, void (*)(void*)> expected(
        abi::__cxa_demangle(kernel.symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    ASSERT_NE(expected, nullptr);
    EXPECT_EQ(comparable(read(kernel.symbol)), comparable(expected.get())) << kernel.symbol;
  }
}

TEST_F(Mangling, PutsQualifiersWhereTheyAreWritten) {
  EXPECT_EQ(read("_Z1kPKPKfPVKiRA3_A4_Kd"), "k(const float* const*, const volatile int*, const double (&)[3][4])");
}

TEST_F(Mangling, LeavesWhatItCannotReadAsItIs) {
  for (const char* symbol :
       {"scale", "", "_Z", "_Z9k", "_ZN1a", "_Z1kIT_Ev", "_Z99999999999999999999999k", "_ZTV4Base"}) {
    EXPECT_EQ(read(symbol), symbol);
  }
  EXPECT_EQ(read("_Z1kPS9_"), "k");
}

TEST_F(Mangling, StopsAtItsLimits) {
  EXPECT_EQ(read("_Z1k" + repeated("P", 20) + "f"), "k(float" + repeated("*", 20) + ")");
  EXPECT_EQ(read("_Z1k" + repeated("P", limits::kSymbolNesting) + "f"), "k");

  // Each parameter is a pair of the one before, so the last has 2^35 parts.
  std::string doubling = "_Z1k1pIiiE";
  for (const char digit : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    doubling += format_text("S_IS{0}_S{0}_E", digit);
  }
  EXPECT_EQ(read(doubling.substr(0, doubling.find("S_IS1"))), "k(p<int, int>, p<p<int, int>, p<int, int>>)");
  EXPECT_EQ(read(doubling), "k");
}

}  // namespace
}  // namespace belay::images
