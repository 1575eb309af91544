#include "backends/cuda/fixture.h"

#include <cstdlib>
#include <numeric>
#include <utility>

#include "backends/cuda/process.h"

namespace belay::test {
namespace {

class FakeDriver : public testing::Environment {
 public:
  void SetUp() override {
    // Without these files Belay would go on to find the real ones.
    ASSERT_TRUE(std::filesystem::exists(fake_folder() / "libcuda.so.1")) << fake_folder();
    ASSERT_TRUE(std::filesystem::exists(fake_folder() / "libcublas.so.13")) << fake_folder();
    search_first(fake_folder());
    unsetenv("BELAY_MEMORY_POOL");  // NOLINT(concurrency-mt-unsafe): no other thread has started
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it registers itself before main(), as tests do
const testing::Environment* const kFakeDriver = testing::AddGlobalTestEnvironment(new FakeDriver);

}  // namespace

std::filesystem::path fake_folder() { return build_folder() / "lib" / "fake-cuda"; }

void FakeGpuTest::reopen(ContextOptions options) {
  close();
  belay_context_options c_options = BELAY_CONTEXT_OPTIONS_INIT;
  c_options.memory_limit_bytes = options.memory_limit_bytes;
  c_options.cpu_threads = options.cpu_threads;
  check(belay_context_create("cuda:0", &c_options, &context));
  stream = new_stream(context);
}

void FakeGpuTest::close() {
  EXPECT_THAT(belay_context_destroy(std::exchange(context, {})), Succeeds());
  EXPECT_THAT(fake::take_problems(), testing::IsEmpty());
  EXPECT_THAT(fake::live_resources(), testing::IsEmpty());
  fake::reset();
}

fake::Counts FakeGpuTest::take_calls() {
  fake::Counts calls = fake::take_calls();
  std::erase_if(calls, [](const auto& entry) { return entry.first.starts_with("cuCtx"); });
  return calls;
}

Words counting(uint32_t first, uint64_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

belay_span upload_words(belay_stream stream, const Words& words) {
  const belay_span buffer = new_buffer(stream, BELAY_U32, words.size());
  check(belay_buffer_write(stream, buffer, source_of(words)));
  return buffer;
}

Words download_words(belay_span span) {
  Words words(info_of(span).count, 1);
  check(belay_buffer_read(span, sink_of(words)));
  return words;
}

belay_span clone(belay_stream stream, belay_span source) {
  const belay_span_info info = info_of(source);
  const belay_span copy = new_buffer(stream, info.type, info.count);
  check(belay_buffer_copy(stream, copy, source));
  return copy;
}

}  // namespace belay::test
