#include "support.h"

namespace belay::images {
namespace {

using Lookup = ModuleTest;

std::shared_ptr<const Image> library() {
  Source source = source_of(R"(
    namespace a { __global__ void step(int* p) {} __global__ void only(int* p) {} __device__ int count; }
    namespace b { __global__ void step(int* p) {} __global__ void fill(int* p) {} __device__ int count; }
    __global__ void fill(int* p) {}
    extern "C" __global__ void scale(float* v) {}
    __global__ void scale(double* v, int n) {}
    enum class Mode { kFast };
    template <class T> struct Box {};
    namespace a { template <class T, unsigned N> __global__ void reduce(T* v) {} }
    template <Mode M> __global__ void run() {}
    template <class T> __global__ void unasked(T* v) {})");
  source.instances = {"a::reduce<unsigned, 256u>", "a::reduce<Box<Box<int>>, 1>", "run<Mode::kFast>"};
  return compile(source);
}

std::string name_found(const Image& image, std::string_view name) {
  return image.kernels()[image.find_kernel(name)].name;
}

TEST_F(Lookup, TakesAsManyNamespacesAsMakeANameUnique) {
  const auto image = library();
  EXPECT_EQ(name_found(*image, "only"), "a::only");
  EXPECT_EQ(name_found(*image, "b :: step"), "b::step");
  EXPECT_EQ(name_found(*image, "fill"), "fill");
  EXPECT_EQ(name_found(*image, "::fill"), "fill");
  EXPECT_EQ(name_found(*image, "_ZN1a4stepEPi"), "a::step");
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"2 kernels", "a::step(int* p)", "b::step(int* p)"},
                    [&] { name_found(*image, "step"); }));
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"no kernel"}, [&] { name_found(*image, "::only"); }));
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"no kernel"}, [&] { name_found(*image, "nly"); }));
}

TEST_F(Lookup, TellsOverloadsApartByTheirTypes) {
  const auto image = library();
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"scale(float* v)", "scale(double* v, int n)"},
                    [&] { name_found(*image, "scale"); }));
  EXPECT_EQ(signature(*image, "scale(double *, int)"), "scale(double* v, int n)");
  EXPECT_EQ(signature(*image, "scale(float* v)"), "scale(float* v)");
}

TEST_F(Lookup, FindsAnInstanceHoweverItIsSpaced) {
  const auto image = library();
  EXPECT_EQ(name_found(*image, "reduce<unsigned,256u>"), "a::reduce<unsigned int, 256>");
  EXPECT_EQ(name_found(*image, " a::reduce < unsigned  int,256 > "), "a::reduce<unsigned int, 256>");
  EXPECT_EQ(name_found(*image, "reduce<Box<Box<int> >,1>"), "a::reduce<Box<Box<int>>, 1>");
  EXPECT_EQ(name_found(*image, "run<Mode::kFast>"), "run<(Mode)0>");
  EXPECT_EQ(name_found(*image, "run"), "run<(Mode)0>");
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"2 kernels"}, [&] { name_found(*image, "reduce"); }));
}

TEST_F(Lookup, SaysHowToRequestAnInstance) {
  const auto image = library();
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {R"(add "reduce<float, 2>" to the instances)"},
                    [&] { name_found(*image, "reduce<float, 2>"); }));
  EXPECT_TRUE(
      fails(BELAY_ERROR_ARGUMENT, {R"(add "unasked<...>" to the instances)"}, [&] { name_found(*image, "unasked"); }));
}

TEST_F(Lookup, ListsWhatExistsOnAMiss) {
  const auto image = library();
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {R"(kernel.cu has no kernel "scael"; it has:)", "scale(float* v)", "a::only"},
                    [&] { name_found(*image, "scael"); }));
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"no kernel"}, [&] { name_found(*image, ""); }));
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"it has none"}, [&] { name_found(*compile(""), "k"); }));
  EXPECT_TRUE(
      fails(BELAY_ERROR_ARGUMENT, {"a::count", "b::count"}, [&] { static_cast<void>(image->find_variable("count")); }));
  EXPECT_EQ(image->variables()[image->find_variable("b::count")].name, "b::count");
}

}  // namespace
}  // namespace belay::images
