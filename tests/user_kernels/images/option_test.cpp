#include "support.h"

namespace belay::images {
namespace {

using Options = ModuleTest;

std::shared_ptr<const Image> compile_with(std::vector<std::string> options, const Target& target = kHopper) {
  Source source = source_of("extern \"C\" __global__ void k(float* v, int n) { v[n] = sinf(v[0]) / v[1]; }");
  source.options = std::move(options);
  return Image::from_source(source, target);
}

TEST_F(Options, ThatWouldBreakTheSchemeAreRefusedByName) {
  for (const char* option :
       {"-arch=sm_80", "--gpu-architecture=compute_100", "-arch=native", "-dlto", "--dlink-time-opt", "-rdc=true",
        "-dc", "--optix-ir", "--pch", "--time=times.csv", "--modify-stack-limit=true", "-std=c++03",
        "-Xptxas=--fmad=true", "--maxrregcount=many", "-I"}) {
    EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {option, "cannot be used"}, [&] { compile_with({option}); }));
  }
  EXPECT_TRUE(fails(BELAY_ERROR_ARGUMENT, {"-arch sm_80", "sm_90"}, [&] { compile_with({"-arch", "sm_80"}); }));
}

TEST_F(Options, ThatAreUnknownAreNamed) {
  EXPECT_TRUE(fails(BELAY_ERROR_COMPILE, {"--fast"}, [&] { compile_with({"--fast"}); }));
}

TEST_F(Options, ThatTuneTheCodeKeepSignaturesAndBothCubins) {
  for (const char* option : {"-G", "--use_fast_math", "-lineinfo", "-std=c++11", "-arch=sm_90a", "-rdc=false", "-w",
                             "-Xptxas -O1,-dlcm=cg", "--restrict", "-default-device"}) {
    const auto image = compile_with({option});
    EXPECT_EQ(signature(*image, "k"), "k(float* v, int n)") << option;
    EXPECT_EQ(image->log(), "") << option;
    EXPECT_NE(image->checked().bytes, image->unchecked().bytes) << option;
  }
}

TEST_F(Options, ReachTheCompiler) {
  EXPECT_TRUE(contains(compile_with({"--use_fast_math"})->ptx(), {"sin.approx"}));
  EXPECT_TRUE(contains(compile_with({"-G"})->ptx(), {"sm_90, debug"}));

  Source source = source_of("__global__ void k(FIRST, SECOND) {}");
  source.options = {"-D", "FIRST=double", "-DSECOND=long long"};
  EXPECT_EQ(signature(*compile(source), "k"), "k(double, long long)");
}

TEST_F(Options, ChooseTheArchitectureWhereThereIsNoDevice) {
  EXPECT_EQ(compile_with({}, {})->architecture(), kDefaultArchitecture);
  EXPECT_EQ(compile_with({"-arch=sm_80"}, {})->architecture(), 80);
}

}  // namespace
}  // namespace belay::images
