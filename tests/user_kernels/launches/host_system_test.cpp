// Where users' kernels depend on the host: device code has the host's `long`, `wchar_t` and `char`, and NVRTC opens the
// host's files.
#include <climits>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/arrays.h"
#include "support/device_test.h"
#include "support/scratch_folder.h"

namespace belay::test {
namespace {

class HostSystemFixture : public DeviceTest {
 protected:
  belay_kernel kernel_of(belay_code_format format, std::string_view code,
                         const belay_module_options* options = nullptr) {
    belay_module module{};
    check(belay_module_create(stream, format, code.data(), code.size(), options, &module));
    return {module, 0};
  }

  belay_error* launch_once(belay_kernel kernel, const std::vector<belay_argument>& arguments) {
    const belay_grid grid = BELAY_GRID_INIT_COVERING(1);
    return belay_launch(stream, kernel, &grid, arguments.data(), arguments.size());
  }
};

BELAY_DEVICE_SUITE(HostSystemTest, HostSystemFixture);

TEST_P(HostSystemTest, SourceHasTheHostsTypesAndLimits) {
  const belay_kernel kernel = kernel_of(BELAY_CODE_CUDA, R"(
    #include <limits.h>
    #include <stdint.h>
    __global__ void k(long* out, long given, const wchar_t*) {
      out[0] = given;
      out[1] = sizeof(long);
      out[2] = static_cast<char>(given) < 0;
      out[3] = CHAR_MIN;
      out[4] = CHAR_MAX;
      out[5] = __popcll(LONG_MAX);
      out[6] = __popcll(ULONG_MAX);
      out[7] = __popcll(SIZE_MAX);
    })");
  // NOLINTNEXTLINE(google-runtime-int): it is what is under test
  constexpr double kLongBytes = sizeof(long);
  const belay_span out = new_buffer(stream, kLongBytes == 8 ? BELAY_I64 : BELAY_I32, 8);
  const belay_span other = new_buffer(stream, kLongBytes == 8 ? BELAY_I32 : BELAY_I64, 16);
  const belay_argument text = belay_argument_span(new_buffer(stream, sizeof(wchar_t) == 4 ? BELAY_I32 : BELAY_U16, 1));

  ASSERT_THAT(launch_once(kernel, {belay_argument_span(out), belay_argument_integer(-3), text}), Succeeds());
  EXPECT_THAT(
      download(out),
      Equals(row_of({-3, kLongBytes, CHAR_MIN < 0, CHAR_MIN, CHAR_MAX, 8 * kLongBytes - 1, 8 * kLongBytes, 64})));
  EXPECT_THAT(launch_once(kernel, {belay_argument_span(other), belay_argument_integer(-3), text}),
              FailsWith(BELAY_ERROR_TYPE, "long*"));
}

// Both are k(long*, long), as Linux and Windows compile it.
TEST_P(HostSystemTest, PtxHasTheLongOfTheSystemThatMadeIt) {
  for (const auto& [bits, type] : {std::pair("64", BELAY_I64), std::pair("32", BELAY_I32)}) {
    std::string ptx = R"(.version 7.0
      .target sm_50
      .address_size 64
      .visible .entry _Z1kPll(.param .u64 out, .param .u## given) {
        .reg .u64 %address;
        .reg .u## %value;
        ld.param.u64 %address, [out];
        ld.param.u## %value, [given];
        cvta.to.global.u64 %address, %address;
        st.global.u## [%address], %value;
        ret;
      })";
    for (size_t at = ptx.find("##"); at != std::string::npos; at = ptx.find("##")) {
      ptx.replace(at, 2, bits);
    }
    const belay_kernel kernel = kernel_of(BELAY_CODE_COMPILED, ptx);
    const belay_span out = new_buffer(stream, type, 1);
    ASSERT_THAT(launch_once(kernel, {belay_argument_span(out), belay_argument_integer(-3)}), Succeeds());
    EXPECT_THAT(download(out), Equals(row_of({-3})));
    EXPECT_THAT(launch_once(kernel, {belay_argument_span(new_buffer(stream, BELAY_I16, 4)), belay_argument_integer(0)}),
                FailsWith(BELAY_ERROR_TYPE, "long*"));
  }
}

TEST_P(HostSystemTest, AHeaderIsFoundAndNamedInAFolderOfAnyScript) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / U"réseau 网";
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "put.h") << "__device__ void put(int* out, int at) {\n  out[at] = 7;\n}\n";
  const std::string name = folder.string();
  const char* const folders = name.c_str();
  belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
  options.name = "r\u00e9seau.cu";
  options.include_folders = &folders;
  options.include_folder_count = 1;
  const belay_kernel kernel =
      kernel_of(BELAY_CODE_CUDA, "#include \"put.h\"\n__global__ void k(int* out, int at) { put(out, at); }", &options);

  const belay_span out = new_buffer(stream, BELAY_I32, 1);
  check(launch_once(kernel, {belay_argument_span(out), belay_argument_integer(0)}));
  EXPECT_THAT(download(out), Equals(row_of({7})));
  belay_error* fault = launch_once(kernel, {belay_argument_span(out), belay_argument_integer(1)});
  EXPECT_THAT(fault != nullptr ? fault : belay_stream_wait(stream),
              FailsWith(BELAY_ERROR_KERNEL_FAULT,
                        testing::AllOf(testing::HasSubstr("line 2 of "), testing::HasSubstr("réseau 网"),
                                       testing::HasSubstr("out[at] = 7;"), testing::HasSubstr("out has 1 element"))));
}

}  // namespace
}  // namespace belay::test
