#include "support.h"

namespace belay::images {
namespace {

using Signatures = ModuleTest;

TEST_F(Signatures, ComeFromTheCompilerEvenForExternC) {
  const auto image = compile(R"(extern "C" __global__ void scale(const float* __restrict__ v, double k, size_t n) {})");
  ASSERT_EQ(image->kernels().size(), 1);
  EXPECT_EQ(image->kernels()[0].symbol, "scale");
  EXPECT_EQ(image->kernels()[0].origin, SignatureOrigin::kCompiler);
  EXPECT_EQ(signature(*image, "scale"), "scale(const float* v, double k, unsigned long n)");
  EXPECT_EQ(summaries(*image, "scale"), "const* f32 4; f64 8; u64 8");
}

TEST_F(Signatures, ClassifyEveryKindOfParameter) {
  const auto image = compile(R"(
    #include <cuda_fp16.h>
    struct Padded { char a; double b; };
    struct Hidden;
    enum class Mode : short { kA };
    extern "C" {
    __global__ void numbers(char, signed char, unsigned char, short, unsigned short, int, unsigned, long, long long,
                            unsigned long long, float, double) {}
    __global__ void values(bool, Mode, Padded, float4, uchar3, __half) {}
    __global__ void pointers(void*, const Padded*, Hidden*, Mode*, const int2*, __half*, bool*, volatile int*) {}
    __global__ void indirect(const float**, float* const*, Padded* __restrict__*, const float (*)[4], int&, int (*)(int)) {}
    __global__ void none() {}
    })");
  EXPECT_EQ(summaries(*image, "numbers"),
            "i8 1; i8 1; u8 1; i16 2; u16 2; i32 4; u32 4; i64 8; i64 8; u64 8; f32 4; f64 8");
  EXPECT_EQ(summaries(*image, "values"), "bool u8 1; enum i16 2; struct 16; f32x4 16; u8x3 3; struct 2");
  EXPECT_EQ(summaries(*image, "pointers"),
            "* void 0; const* struct 16; * struct 0; * enum i16 2; const* i32x2 8; * struct 2; * bool u8 1; * i32 4");
  EXPECT_EQ(summaries(*image, "indirect"),
            "* const* f32 4; const* * f32 4; * * struct 16; const* f32 4; * i32 4; * function 0");
  EXPECT_EQ(signature(*image, "none"), "none()");
  for (const KernelInfo& kernel : image->kernels()) {
    EXPECT_EQ(kernel.origin, SignatureOrigin::kCompiler) << kernel.name;
  }
}

TEST_F(Signatures, GiveSizesAlignmentsAndOffsets) {
  const auto image =
      compile("struct alignas(16) S { char c[20]; }; __global__ void k(char a, S s, short b, int* p) {}");
  std::string layout;
  for (const Parameter& parameter : image->kernels()[0].parameters) {
    layout += format_text("{}/{}@{} ", parameter.bytes, parameter.alignment, parameter.offset);
  }
  EXPECT_EQ(layout, "1/1@0 32/16@16 2/2@48 8/8@56 ");
}

TEST_F(Signatures, CoverAKernelWithVeryManyParameters) {
  std::string text = "namespace deep { struct Record { int a[3]; }; } extern \"C\" __global__ void k(int first";
  for (int i = 0; i < 300; ++i) {
    text += format_text(", const deep::Record (*p{0})[{0} + 1]", i);
  }
  const auto image = compile(text + ") {}");
  const Parameter& last = image->kernels()[0].parameters.at(300);
  EXPECT_EQ(last.name, "p299");
  EXPECT_EQ(last.type.text, "const deep::Record (*)[300]");
  EXPECT_EQ(summary(last.type), "const* struct 12");
}

TEST_F(Signatures, ResolveTheDependentTypesOfAnInstance) {
  Source source = source_of(R"(
    template <class T> struct Wide { using type = double; };
    template <bool> struct When {};
    template <> struct When<true> { using type = void; };
    template <class T, int N> __global__ typename When<(N > 0)>::type sum(const T* in, typename Wide<T>::type* out) {}
    template <class... T> __global__ void all(const T*... each) {})");
  source.instances = {"sum<float, 4>", "all<int, char>", "sum<float, 4>"};
  const auto image = compile(source);
  EXPECT_EQ(signature(*image, "sum<float, 4>"), "sum<float, 4>(const float* in, double* out)");
  EXPECT_EQ(signature(*image, "all<int, char>"), "all<int, char>(const int*, const char*)");
}

TEST_F(Signatures, ComeFromTheCompilerForAwkwardlyDeclaredKernels) {
  const auto image = compile(R"(
    struct S { int a, b, c; };
    namespace outer::inner { extern "C" __global__ void c_in_namespace(S* s) {} }
    namespace { __global__ void anonymous(S* s) {} }
    static __global__ void internal(S* s) {}
    __global__ void overloaded(S* s) {}
    __global__ void overloaded(S* s, int n) {}
    template <class T> __global__ void shadowed(T* a, T* b) {}
    __global__ void shadowed(S* s) {}
    extern "C" __global__ void overloaded(S* s, float x) {}
    template <class T> __global__ void instantiated(T* s) {}
    template __global__ void instantiated<S>(S*);
    #define T 1
    #define type 2
  )");
  ASSERT_EQ(image->kernels().size(), 8);
  for (const KernelInfo& kernel : image->kernels()) {
    EXPECT_EQ(kernel.origin, SignatureOrigin::kCompiler) << kernel.name;
    EXPECT_EQ(summary(kernel.parameters[0].type), "* struct 12") << kernel.name;
    EXPECT_EQ(kernel.parameters[0].name, "s") << kernel.name;
  }
  EXPECT_EQ(signature(*image, "c_in_namespace"), "outer::inner::c_in_namespace(S* s)");
  EXPECT_EQ(signature(*image, "anonymous"), "anonymous(S* s)");
}

TEST_F(Signatures, SayWhenTheCompilerCouldNotBeAsked) {
  const auto image = compile(R"(
    #define HIDE namespace hidden {
    HIDE struct S {}; extern "C" __global__ void lost(S* v) {} }
    extern "C" __global__ void found(float* v) {})");
  EXPECT_EQ(image->kernels()[image->find_kernel("lost")].origin, SignatureOrigin::kSizes);
  EXPECT_EQ(image->kernels()[image->find_kernel("found")].origin, SignatureOrigin::kCompiler);
}

TEST_F(Signatures, NameParametersOnlyBeyondDoubt) {
  const auto image = compile(R"(
    #define UNUSED
    #define PAIR(x) int x##0, int x##1
    #define MAKE(name) __global__ void name(int made) {}
    namespace n { struct S {}; }
    template <class, int> struct Two {};
    using n::S;
    __global__ void plain(float* declared);
    __global__ void __launch_bounds__(128)
    plain(float* /* not, this */ defined  // nor (this
    ) {}
    __global__ void odd(Two<int, (3 > 2)> two, float rows[][4], int (*call)(int x), [[maybe_unused]] int a, int n = 1 < 2) {}
    __global__ void unnamed(unsigned int, const S, n::S, float* __restrict__, int* UNUSED) {}
    __global__ void paired(PAIR(p), int last) {}
    __global__ void chosen(
    #if 1
      int taken
    #else
      int skipped
    #endif
    ) {}
    MAKE(generated))");
  EXPECT_EQ(signature(*image, "plain"), "plain(float* defined)");
  EXPECT_EQ(signature(*image, "odd"), "odd(Two<int, 1> two, float (*rows)[4], int (*call)(int), int a, int n)");
  EXPECT_EQ(signature(*image, "unnamed"), "unnamed(unsigned int, n::S, n::S, float*, int*)");
  EXPECT_EQ(signature(*image, "paired"), "paired(int, int, int)");
  EXPECT_EQ(signature(*image, "chosen"), "chosen(int)");
  EXPECT_EQ(signature(*image, "generated"), "generated(int)");
}

TEST_F(Signatures, DescribeVariablesAndLeaveOutTheCompilersOwn) {
  const auto image = compile(R"(
    struct Body { float4 at; int id; };
    namespace physics { __constant__ float gravity[2][3]; __device__ Body bodies[10]; }
    namespace { __device__ unsigned hits; }
    __device__ int* cursor;
    __managed__ double total;
    __global__ void k(float* v) {
      static __device__ short calls;
      printf("%d", ++calls + ++hits);
      assert(v);
      *v = sinf(*v);
    })");
  std::string all;
  for (const VariableInfo& variable : image->variables()) {
    all += format_text("{} {} {} ({}) {}\n", variable.space == MemorySpace::kConstant ? "constant" : "global",
                       variable.name, variable.bytes, variable.type.text, summary(variable.type));
  }
  EXPECT_EQ(all,
            "global cursor 8 (int*) * i32 4\n"
            "global hits 4 (unsigned int) u32 4\n"
            "global k::calls 2 (2 bytes) unknown 0\n"
            "global physics::bodies 320 (Body[10]) struct 32\n"
            "constant physics::gravity 24 (float[2][3]) f32 4\n"
            "global total 8 (double) f64 8\n");
  EXPECT_EQ(image->variables()[image->find_variable("gravity")].symbol, "_ZN7physics7gravityE");
}

TEST_F(Signatures, OfPtxUseTheMangledNameOrElseSizes) {
  const auto compiled = compile(R"(
    struct S { int a[3]; };
    enum E { kA };
    __global__ void mangled(const float* v, S* p, S s, E e, float2 f) {}
    extern "C" __global__ void bare(const float* v, float k, short n, S s) {})");
  const auto image = Image::from_code("k.ptx", compiled->ptx(), kHopper);
  EXPECT_EQ(image->kernels()[image->find_kernel("mangled")].origin, SignatureOrigin::kMangledName);
  EXPECT_EQ(signature(*image, "mangled"), "mangled(const float*, S*, S, E, float2)");
  EXPECT_EQ(summaries(*image, "mangled"), "const* f32 4; * struct 0; struct 12; integer u32 4; f32x2 8");
  EXPECT_EQ(image->kernels()[image->find_kernel("bare")].origin, SignatureOrigin::kSizes);
  EXPECT_EQ(signature(*image, "bare"), "bare(.u64, .f32, .u16, .b8[12])");
  EXPECT_EQ(summaries(*image, "bare"), "integer u64 8; f32 4; integer u16 2; struct 12");
}

TEST_F(Signatures, DistrustAMangledNameThatDoesNotFitItsParameters) {
  const auto image = Image::from_code(
      "k.ptx", ".version 8.0\n.target sm_80\n.address_size 64\n.entry _Z1kPf(.param .u32 p) { ret; }", kHopper);
  EXPECT_EQ(image->kernels()[0].origin, SignatureOrigin::kSizes);
}

}  // namespace
}  // namespace belay::images
