// Users' kernels as a C caller meets them. The Java tests cover the feature in breadth.
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "support/arrays.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kScale = R"(__global__ void scale(float* v, float k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= k;
})";

class KernelFixture : public DeviceTest {
 protected:
  belay_kernel compile_scale() {
    belay_module module{};
    check(belay_module_create(stream, BELAY_CODE_CUDA, kScale.data(), kScale.size(), nullptr, &module));
    belay_kernel kernel{};
    check(belay_module_find_kernel(module, "scale", &kernel));
    return kernel;
  }

  belay_error* launch(belay_kernel kernel, const std::vector<belay_argument>& arguments) {
    const belay_grid grid = BELAY_GRID_INIT_COVERING(5);
    return belay_launch(stream, kernel, &grid, arguments.data(), arguments.size());
  }

  static std::vector<belay_argument> doubling(belay_span values, int64_t count) {
    return {belay_argument_span(values), belay_argument_f32(2), belay_argument_integer(count)};
  }
};

BELAY_DEVICE_SUITE(KernelTest, KernelFixture);

TEST_P(KernelTest, TextIsCutToItsRoomAndGivesItsWholeLength) {
  const belay_kernel kernel = compile_scale();
  std::string text(8, '?');
  uint64_t length = 0;
  EXPECT_THAT(belay_kernel_get_text(kernel, BELAY_KERNEL_SIGNATURE, text.data(), 7, &length), Succeeds());
  EXPECT_EQ(text, std::string("scale(\0?", 8));
  EXPECT_EQ(length, std::string_view("scale(float* v, float k, int n)").size());
  EXPECT_THAT(belay_kernel_get_text(kernel, BELAY_KERNEL_NAME, nullptr, 1, &length),
              FailsWith(BELAY_ERROR_ARGUMENT, "NULL"));
}

TEST_P(KernelTest, ACompileErrorCarriesItsPlace) {
  constexpr std::string_view kJava = "__global__ void k(const char* src, char* out) {\n  *out = src.charAt(0);\n}";
  belay_module module{};
  belay_error* error = belay_module_create(stream, BELAY_CODE_CUDA, kJava.data(), kJava.size(), nullptr, &module);
  const belay_diagnostic diagnostic = belay_error_get_diagnostic(error);
  EXPECT_EQ(diagnostic.line, 2U);
  EXPECT_THAT(diagnostic.source_line, HasSubstr("src.charAt(0)"));
  EXPECT_THAT(error, FailsWith(BELAY_ERROR_COMPILE));
  EXPECT_EQ(module.id, 0U);
}

TEST_P(KernelTest, ForgedKernelsAndArgumentsAreRefused) {
  const belay_kernel kernel = compile_scale();
  const belay_span values = new_buffer(stream, BELAY_F32, 4);
  EXPECT_THAT(launch({kernel.module, 1}, doubling(values, 4)), FailsWith(BELAY_ERROR_INDEX, "kernel 1"));
  EXPECT_THAT(launch({{values.buffer.id}, 0}, doubling(values, 4)), FailsWith(BELAY_ERROR_HANDLE, "a buffer"));
  EXPECT_THAT(launch(kernel, {belay_argument{}}), FailsWith(BELAY_ERROR_ARGUMENT, "kind of argument"));
  EXPECT_THAT(launch(kernel, {belay_argument_table(nullptr, 1)}), FailsWith(BELAY_ERROR_ARGUMENT, "NULL"));
  EXPECT_THAT(launch(kernel, doubling(new_buffer(open_context().stream, BELAY_F32, 4), 4)),
              FailsWith(BELAY_ERROR_WRONG_CONTEXT));

  belay_argument own_member{};
  own_member = belay_argument_table(&own_member, 1);
  EXPECT_THAT(launch(kernel, {own_member}), FailsWith(BELAY_ERROR_ARGUMENT, "entries"));

  check(belay_module_destroy(kernel.module));
  EXPECT_THAT(launch(kernel, doubling(values, 4)), FailsWith(BELAY_ERROR_HANDLE, "closed"));
}

TEST_P(KernelTest, AnOverrunPoisonsItsSliceUntilThatIsOverwritten) {
  const belay_kernel kernel = compile_scale();
  const belay_span all = upload_buffer(stream, BELAY_F32, row_of({1, 2, 3, 4, 5, 6}));
  const belay_span head = sliced(all, 0, 4);
  ASSERT_THAT(launch(kernel, doubling(head, 5)), Succeeds());
  const auto fault = AllOf(HasSubstr("scale, line 3, thread (4,0,0) of block (0,0,0)"),
                           HasSubstr("read of v[4], but v has 4 elements"));
  std::array<float, 4> untouched{};
  EXPECT_THAT(belay_buffer_read(head, belay_sink_of(BELAY_F32, untouched.data(), 4)),
              FailsWith(BELAY_ERROR_KERNEL_FAULT, fault));
  EXPECT_EQ(untouched, (std::array<float, 4>{}));
  EXPECT_THAT(download(sliced(all, 4, 2)), Equals(row_of({5, 6})));
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, fault));
  EXPECT_THAT(belay_stream_wait(stream), Succeeds());

  write(stream, head, row_of({1, 2, 3, 4}));
  ASSERT_THAT(launch(kernel, doubling(head, 4)), Succeeds());
  EXPECT_THAT(download(all), Equals(row_of({2, 4, 6, 8, 5, 6})));
  EXPECT_THAT(belay_context_check_health(context), Succeeds());
}

}  // namespace
}  // namespace belay::test
