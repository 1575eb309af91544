// A driver call fails, and the device still works.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "backends/cuda/fixture.h"
#include "backends/cuda/process.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

using Call = std::function<belay_error*()>;

constexpr uint64_t kWorkloadCount = 100;
constexpr uint64_t kThreeChunks = 4 * kWordsPerMiB + 1;

// Some of everything, on two streams. A call that fails is made again, and must then succeed, so that the results are
// the same wherever the failure falls.
class Workload {
 public:
  Workload(belay_context context, belay_error_code expected) : context_(context), expected_(expected) {}

  // A long transfer is by itself, since it would make every other part's many runs slow.
  enum Part : uint8_t { kSmallWork, kLongTransfer };

  // Returns the number of calls that failed.
  int run(Part part) {
    attempt([&] { return belay_stream_create(context_, &first_); });
    attempt([&] { return belay_stream_create(context_, &second_); });
    if (part == kLongTransfer) {
      transfer_chunks();
      return errors_;
    }
    copy_buffers();
    multiply_matrices();
    step_network();
    compare_strings();
    use_events();
    return errors_;
  }

 private:
  // `inspect` looks at what the failed call left behind.
  void attempt(const Call& call, const std::function<void()>& inspect = {}) {
    belay_error* const error = call();
    if (error == nullptr) {
      return;
    }
    ++errors_;
    // A step that has started is not reported as out of memory, since a caller would then repeat it.
    const bool had_started = std::string_view(belay_error_get_message(error)).ends_with("had already started");
    EXPECT_THAT(error, FailsWith(had_started ? BELAY_ERROR_DRIVER : expected_, "cuda:0"));
    if (inspect) {
      inspect();
    }
    check(call());
  }

  belay_span create_buffer(belay_stream stream, uint64_t count) {
    belay_buffer buffer{};
    attempt([&] { return belay_buffer_create(stream, BELAY_U32, count, &buffer); }, [&] { EXPECT_EQ(buffer.id, 0); });
    return belay_span_of(buffer);
  }

  // `call` sets every element of a new buffer to `value`. If it fails, each is that or still 0.
  void fill(belay_span target, uint32_t value, const Call& call) {
    const auto is_old_or_new = [&](uint32_t word) { return word == 0 || word == value; };
    attempt(call, [&] { EXPECT_TRUE(std::ranges::all_of(download_words(target), is_old_or_new)); });
  }

  void expect_all(belay_span source, uint32_t value) {
    Words words(info_of(source).count, value + 1);
    attempt([&] { return belay_buffer_read(source, sink_of(words)); });
    EXPECT_EQ(words, Words(words.size(), value));
  }

  void copy_buffers() {
    const belay_span stale = create_buffer(first_, kWorkloadCount);
    fill(stale, 9, [&] { return belay_buffer_write(first_, stale, source_of(Words(kWorkloadCount, 9))); });
    destroy(stale);

    const belay_span source = create_buffer(first_, kWorkloadCount);
    const belay_span half = sliced(source, kWorkloadCount / 2, kWorkloadCount / 2);
    fill(source, 1, [&] { return belay_buffer_write(first_, half, source_of(Words(kWorkloadCount / 2, 1))); });
    const belay_span copy = create_buffer(second_, kWorkloadCount);
    fill(copy, 1, [&] { return belay_buffer_copy(second_, copy, source); });
    expect_all(sliced(copy, 0, kWorkloadCount / 2), 0);
    expect_all(sliced(copy, kWorkloadCount / 2, kWorkloadCount / 2), 1);
    expect_all(create_buffer(second_, kWorkloadCount), 0);
  }

  void transfer_chunks() {
    static const Words twos(kThreeChunks, 2);
    const belay_span buffer = create_buffer(first_, kThreeChunks);
    fill(buffer, 2, [&] { return belay_buffer_write(first_, buffer, source_of(twos)); });
    expect_all(buffer, 2);
  }

  void multiply_matrices() {
    const std::array<float, 4> values{1, 2, 3, 4};
    belay_matrix matrix{};
    belay_matrix product{};
    attempt([&] { return belay_matrix_create(first_, BELAY_F32, 2, 2, &matrix); });
    const belay_view view = belay_view_of(matrix);
    attempt([&] { return belay_matrix_write(first_, view, belay_source_of(BELAY_F32, values.data(), 4)); });
    attempt([&] { return belay_matmul(second_, view, view, &product); }, [&] { EXPECT_EQ(product.id, 0); });

    std::array<float, 4> turned{};
    attempt([&] {
      return belay_matrix_read(transposed(belay_view_of(product)), belay_sink_of(BELAY_F32, turned.data(), 4));
    });
    EXPECT_THAT(turned, testing::ElementsAre(7, 15, 10, 22));
  }

  void step_network() {
    const belay_network_shape shape = network_shape(1, 1, 1);
    float value = 1;
    const belay_part_source part{BELAY_PART_READOUT, belay_source_of(BELAY_F32, &value, 1)};
    belay_network network{};
    attempt([&] { return belay_network_create(first_, &shape, &part, 1, &network); });
    attempt(
        [&] { return belay_network_step_into(second_, belay_sink_of(BELAY_F32, &value, 1), network, part.source); });
    EXPECT_EQ(value, 0) << "which is what the fake's step gives";
  }

  // The fake runs none of these kernels, so there is no result to check.
  void compare_strings() {
    const std::array<belay_string, 2> strings{{{"left arm", 8}, {"arm", 3}}};
    belay_match_query query = BELAY_MATCH_QUERY_INIT;
    query.metric = BELAY_SIMILARITY_MONGE_ELKAN;
    belay_string_set set{};
    belay_match_list matches{};
    attempt([&] { return belay_string_set_create(first_, BELAY_UTF8, strings.data(), strings.size(), nullptr, &set); });
    attempt([&] { return belay_find_matches(second_, set, set, &query, &matches); });
  }

  void use_events() {
    const belay_span buffer = create_buffer(first_, kWorkloadCount);
    fill(buffer, 3, [&] { return belay_buffer_write(first_, buffer, source_of(Words(kWorkloadCount, 3))); });
    belay_event start{};
    belay_event end{};
    bool done = false;
    int64_t nanoseconds = 0;
    attempt([&] { return belay_event_record(first_, &start); });
    attempt([&] { return belay_stream_run_after(second_, start); });
    attempt([&] { return belay_event_record_all(context_, &end); });
    attempt([&] { return belay_event_is_done(end, &done); });
    attempt([&] { return belay_context_check_health(context_); });
    attempt([&] { return belay_event_get_elapsed(start, end, &nanoseconds); });
    attempt([&] { return belay_context_wait(context_); });
  }

  const belay_context context_;
  const belay_error_code expected_;
  belay_stream first_{};
  belay_stream second_{};
  int errors_ = 0;
};

// Whether the caller need not hear that the function failed.
using IsAbsorbed = bool (*)(const std::string& function);

class FailureTest : public FakeGpuTest {
 protected:
  // Fails the first call of the workload and of closing its context, then the second, and so on to the last.
  void fail_each_call(CUresult result, belay_error_code code, IsAbsorbed is_absorbed) {
    reopen();
    Workload(context, code).run(Workload::kSmallWork);  // loads the kernels, which happens once in a process

    std::set<std::string> failed;
    for (const Workload::Part part : {Workload::kSmallWork, Workload::kLongTransfer}) {
      for (uint64_t nth = 1; !HasFailure(); ++nth) {
        SCOPED_TRACE(testing::Message() << "call " << nth << " of part " << int{part});
        reopen({.cpu_threads = 1});  // so that the calls come in one order
        fake::fail({.nth = nth, .result = result});
        const int errors = Workload(context, code).run(part);
        check(belay_context_destroy(std::exchange(context, {})));
        const std::string function = fake::stop_failing();
        close();
        if (function.empty()) {
          break;
        }
        failed.insert(function);
        EXPECT_TRUE(errors == 1 || (errors == 0 && is_absorbed(function))) << errors << " errors from " << function;
      }
    }
    for (const char* function : {"cuMemAlloc", "cuMemHostAlloc", "cuMemsetD8Async", "cuStreamWaitEvent",
                                 "cuEventSynchronize", "cuLaunchKernel", "cublasSgemm", "cuStreamDestroy"}) {
      EXPECT_TRUE(HasFailure() || failed.contains(function)) << "the workload never calls " << function;
    }
  }
};

bool releases(const std::string& function) {
  return function.ends_with("Destroy") || function.starts_with("cuMemFree");
}

// Without a pool, freeing waits for the memory's last use, and has no one to report to.
bool releases_or_waits(const std::string& function) { return releases(function) || function == "cuStreamSynchronize"; }

// An allocation is tried again after making room, and so is an operation's whole submission.
bool releases_or_is_retried(const std::string& function) {
  const std::set<std::string> submitting{"cuStreamCreate",  "cuEventCreate", "cuEventRecord", "cuStreamWaitEvent",
                                         "cuMemsetD8Async", "cuMemcpyAsync", "cuLaunchKernel"};
  return releases(function) || function.ends_with("Alloc") || function.starts_with("cublas") ||
         submitting.contains(function);
}

TEST_F(FailureTest, AnyCallMayFail) { fail_each_call(CUDA_ERROR_OPERATING_SYSTEM, BELAY_ERROR_DRIVER, releases); }

TEST_F(FailureTest, AnyCallMayRunOutOfMemory) {
  fail_each_call(CUDA_ERROR_OUT_OF_MEMORY, BELAY_ERROR_OUT_OF_MEMORY, releases_or_is_retried);
}

// Each allocation is then exact and its own, so the fake also sees any overrun or use after free.
TEST_F(FailureTest, AnyCallMayFailWithoutAPool) {
  in_new_process([&] {
    setenv("BELAY_MEMORY_POOL", "0", 1);  // NOLINT(concurrency-mt-unsafe): no other thread has started
    fail_each_call(CUDA_ERROR_OPERATING_SYSTEM, BELAY_ERROR_DRIVER, releases_or_waits);
  });
}

TEST_F(FailureTest, AnErrorNamesTheOperationTheDeviceAndTheDriversResult) {
  const belay_span buffer = new_buffer(stream, BELAY_U32, 1);
  for (const char* function : {"cuCtxGetCurrent", "cuCtxPushCurrent", "cuMemcpyAsync"}) {
    fake::fail({.function = function});
    EXPECT_THAT(belay_buffer_write(stream, buffer, source_of(Words{1})),
                FailsWith(BELAY_ERROR_DRIVER, AllOf(HasSubstr("buffer_write"), HasSubstr("cuda:0"),
                                                    HasSubstr("CUDA_ERROR_OPERATING_SYSTEM"))));
  }
  EXPECT_THAT(download_words(buffer), Each(0));
}

TEST_F(FailureTest, AFailureThatPersistsNeverExposesTheLastOwnersData) {
  // With room for one buffer, the second has to take the first one's memory while that is still being written.
  reopen({.memory_limit_bytes = kWorkloadCount * sizeof(uint32_t)});
  const belay_stream second = new_stream(context);
  destroy(upload_words(stream, Words(kWorkloadCount, 9)));
  const belay_span buffer = new_buffer(second, BELAY_U32, kWorkloadCount);

  fake::fail({.function = "cuEventCreate", .times = UINT64_MAX});
  EXPECT_THAT(belay_buffer_write(second, buffer, source_of(Words(kWorkloadCount, 1))), FailsWith(BELAY_ERROR_DRIVER));
  fake::stop_failing();
  EXPECT_EQ(download_words(buffer), Words(kWorkloadCount));
}

TEST_F(FailureTest, AKernelThatFailedToLoadIsLoadedByTheNextCall) {
  in_new_process([&] {
    const belay_network network = new_network(stream, 1, 1, 1);
    float value = 0;
    const auto step = [&] {
      return belay_network_step_into(stream, belay_sink_of(BELAY_F32, &value, 1), network,
                                     belay_source_of(BELAY_F32, &value, 1));
    };
    for (const char* function : {"cuModuleLoadData", "cuModuleGetFunction"}) {
      fake::fail({.function = function});
      EXPECT_THAT(step(), FailsWith(BELAY_ERROR_DRIVER, "kernel"));
    }
    EXPECT_EQ(take_calls()["cuModuleUnload"], 1);
    EXPECT_THAT(step(), Succeeds());
    EXPECT_THAT(step(), Succeeds());
    EXPECT_EQ(take_calls()["cuModuleLoadData"], 1);
    close();
  });
}

}  // namespace
}  // namespace belay::test
