#include "compiler/nvjitlink.h"
#include "compiler/nvrtc.h"
#include "support.h"
#include "system/system.h"
#include "user_kernels/images/limits.h"

namespace belay::images {
namespace {

using CompileErrors = ModuleTest;

std::string ptx_with(std::string_view version, std::string_view body) {
  return format_text(".version {}\n.target sm_80\n.address_size 64\n.entry k()\n{{\n  {}\n}}\n", version, body);
}

std::string kernel_with(const std::string& statement) {
  return "__device__ float f(float x) { return x + 1; }\n__global__ void k(float* v) { float x = *v; " + statement +
         "; *v = x; }";
}

TEST_F(CompileErrors, LeadWithTheFirstErrorAndItsLine) {
  Source source = source_of(
      "__global__ void distance(const char* src, int* out) {\n"
      "  int unused = 1 / 0;\n"
      "  for (int j = 0; j < 4; j++)\n"
      "    out[j] = src.charAt(j);\n"
      "  out[0] = src.length();\n"
      "}\n");
  source.name = "my \"strings\" (2).cu";
  const compiler::CompileError error = compile_error_of([&] { compile(source); });
  EXPECT_EQ(error.code(), BELAY_ERROR_COMPILE);
  EXPECT_EQ(error.diagnostic().file, source.name);
  EXPECT_EQ(error.diagnostic().line, 4);
  EXPECT_EQ(error.diagnostic().source_line, "out[j] = src.charAt(j);");
  EXPECT_TRUE(contains(error.diagnostic().log, {"division by zero", "src.charAt(j)", "src.length()"}));
  EXPECT_TRUE(std::string_view(error.what()).starts_with(source.name + ", line 4: expression must have class type"))
      << error.what();
  EXPECT_TRUE(contains(error.what(), {"src.charAt(j)", "the first of 2 errors"}));
}

TEST_F(CompileErrors, PointIntoAHeader) {
  Source source = source_of("\xef\xbb\xbf#include \"bad.h\"");
  source.headers = {
      {"bad.h", "__device__ int f(int);\n__device__ int f(long);\n__device__ int g() { return f(1.F); }"}};
  const compiler::Diagnostic diagnostic = compile_error_of([&] { compile(source); }).diagnostic();
  EXPECT_EQ(diagnostic.file, "bad.h");
  EXPECT_EQ(diagnostic.line, 3);
  EXPECT_EQ(diagnostic.source_line, "__device__ int g() { return f(1.F); }");
}

TEST_F(CompileErrors, NameAnInstanceThatDoesNotExist) {
  Source source = source_of("template <class T> __global__ void k(T*) {}");
  source.instances = {"k<int>", "k<flaot>"};
  EXPECT_TRUE(fails(BELAY_ERROR_COMPILE, {R"(the instance "k<flaot>")"}, [&] { compile(source); }));
}

TEST_F(CompileErrors, NameAFunctionThatIsNeverDefined) {
  const auto image = compile("__device__ void missing(); __global__ void k() { missing(); }");
  EXPECT_TRUE(fails(BELAY_ERROR_COMPILE, {"missing"}, [&] { static_cast<void>(image->unchecked()); }));
}

TEST_F(CompileErrors, GiveTheLineOfBadPtx) {
  const auto unparsable =
      compile_error_of([] { Image::from_code("k.ptx", ptx_with("8.0", "ld.u32 %r1, [;"), kHopper); });
  EXPECT_EQ(unparsable.diagnostic().line, 6);
  EXPECT_EQ(unparsable.diagnostic().source_line, "ld.u32 %r1, [;");

  const auto image = Image::from_code("k.ptx", ptx_with("8.0", "rat;"), kHopper);
  for (const auto& error : {compile_error_of([&] { static_cast<void>(image->unchecked()); }),
                            compile_error_of([&] { static_cast<void>(image->checked()); })}) {
    EXPECT_EQ(error.diagnostic().file, "k.ptx");
    EXPECT_EQ(error.diagnostic().line, 6);
    EXPECT_EQ(error.diagnostic().source_line, "rat;");
  }
}

TEST_F(CompileErrors, NameBothVersionsWhenPtxIsTooNew) {
  const auto image = Image::from_code("k.ptx", ptx_with("19.9", "ret;"), kHopper);
  EXPECT_TRUE(fails(BELAY_ERROR_COMPILE, {"19.9", "current version is", "nvJitLink 1"},
                    [&] { static_cast<void>(image->unchecked()); }));
}

TEST_F(CompileErrors, RefuseWhatIsNotText) {
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"byte 2 is NUL"}, [] { compile(std::string("//\0x", 4)); }));
  EXPECT_TRUE(fails(BELAY_ERROR_LIMIT, {"limit"}, [] { compile(std::string(limits::kSourceBytes + 1, ' ')); }));
  Source source;
  source.name = "two\nlines";
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"one line"}, [&] { compile(source); }));
}

TEST_F(CompileErrors, SayHowToGetAMissingLibrary) {
  EXPECT_TRUE(fails(BELAY_ERROR_UNAVAILABLE, {"libnvJitLink.so.99", "BELAY_CUDA_PATH", "its nvJitLink"},
                    [] { const compiler::NvJitLink linker(99); }));
  EXPECT_TRUE(
      fails(BELAY_ERROR_UNAVAILABLE, {"libnvrtc.so.99", "BELAY_CUDA_PATH"}, [] { const compiler::Nvrtc nvrtc(99); }));
}

// Of the forms measured, nested calls take the most stack for each token.
TEST_F(CompileErrors, DoNotIncludeNestingUpToTheLimitEvenOnASmallStack) {
  constexpr size_t kDepth = (limits::kSourceNesting / 2) - 20;
  const std::string text = kernel_with("x = " + repeated("f(", kDepth) + "x" + repeated(")", kDepth));
  system::run_with_stack(256 * kKiB, [&] { EXPECT_EQ(signature(*compile(text), "k"), "k(float* v)"); });
}

TEST_F(CompileErrors, IncludeNestingBeyondTheLimit) {
  constexpr size_t kDepth = limits::kSourceNesting + 1;
  for (const std::string& statement :
       {repeated("f(", kDepth), repeated("{", kDepth), repeated("- ", kDepth), repeated("x = ", kDepth),
        repeated("(float)", kDepth), repeated("if (x) x = 1; else ", kDepth), repeated("if (x) {} else ", kDepth),
        repeated("x,", kDepth * 16), "\n#define DEEP " + repeated("(", kDepth) + "\n"}) {
    EXPECT_TRUE(fails(BELAY_ERROR_LIMIT, {"kernel.cu, line ", "nested too deeply"}, [&] {
      compile(kernel_with(statement));
    })) << statement.substr(0, 20);
  }
}

TEST_F(CompileErrors, IncludeNestingThatMacrosMultiply) {
  std::string macros = "#define F0(x) f(x)\n";
  for (int level = 1; level <= 8; ++level) {
    macros += format_text("#define F{0}(x) F{1}(F{1}(x))\n", level, level - 1);
  }
  EXPECT_EQ(compile(macros + kernel_with("x = F8(x)"))->kernels().size(), 1);
  EXPECT_TRUE(fails(BELAY_ERROR_LIMIT, {"nested too deeply"},
                    [&] { compile(macros + kernel_with("x = " + repeated("F8(", 400) + "x" + repeated(")", 400))); }));
}

TEST_F(CompileErrors, DoNotMistakeLengthForNesting) {
  const auto image = compile("__device__ char table[] = {" + repeated("-1, ", limits::kSourceNesting) + "};\n#if 0\n" +
                             repeated("void f() {} int x; ", limits::kSourceNesting) + "\n#endif\n");
  EXPECT_EQ(image->variables().at(0).bytes, limits::kSourceNesting);
}

}  // namespace
}  // namespace belay::images
