// A fault lasts as long as its process, so each test has its own.
#include <chrono>
#include <future>
#include <string>

#include "backends/cuda/fixture.h"
#include "backends/cuda/process.h"
#include "support/done.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using DeviceLossTest = FakeGpuTest;

void fault_at(const char* function) {
  fake::fail({.function = function, .result = CUDA_ERROR_ILLEGAL_ADDRESS, .sticky = true});
}

belay_error* step(belay_stream stream, belay_network network) {
  float value = 0;
  return belay_network_step_into(stream, belay_sink_of(BELAY_F32, &value, 1), network,
                                 belay_source_of(BELAY_F32, &value, 1));
}

// The message, without the operation's name that starts it.
std::string cause_of(belay_error* error) {
  const std::string message = belay_error_get_message(error);
  EXPECT_THAT(error, FailsWith(BELAY_ERROR_DEVICE_LOST));
  return message.substr(message.find(':') + 1);
}

TEST_F(DeviceLossTest, ACallbackThatIsWaitingForWorkGetsTheLoss) {
  in_new_process([&] {
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2));
    multiply(stream, matrix, matrix);
    auto done = when_done(stream);
    EXPECT_EQ(done.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout) << "nothing has run yet";
    fake::fault_now(CUDA_ERROR_ILLEGAL_ADDRESS);
    EXPECT_THAT(done.get(), FailsWith(BELAY_ERROR_DEVICE_LOST, "SGEMM"));
  });
}

TEST_F(DeviceLossTest, EveryLaterCallGivesOneErrorThatNamesTheUnfinishedLaunches) {
  in_new_process([&] {
    belay_context neighbour{};
    check(belay_context_create("cuda:0", nullptr, &neighbour));
    const belay_view finished = upload(stream, BELAY_F64, Matrix(2, 2));
    download(multiply(stream, finished, finished));
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2));
    multiply(new_stream(context), matrix, matrix);
    const belay_network network = new_network(stream, 1, 1, 1);

    fault_at("cuStreamSynchronize");
    const std::string cause = cause_of(step(stream, network));
    EXPECT_THAT(cause, AllOf(HasSubstr("cuda:0"), HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"), HasSubstr("new process"),
                             HasSubstr("step_network"), HasSubstr("SGEMM"), Not(HasSubstr("DGEMM"))));

    const ErrorMatcher is_the_same = FailsWith(BELAY_ERROR_DEVICE_LOST, EndsWith(cause));
    belay_matrix product{};
    belay_buffer buffer{};
    belay_stream another_stream{};
    belay_context another_context{};
    fake::take_calls();
    EXPECT_THAT(step(stream, network), is_the_same);
    EXPECT_THAT(belay_matmul(stream, matrix, matrix, &product), is_the_same);
    EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, 1, &buffer), is_the_same);
    EXPECT_THAT(belay_stream_wait(stream), is_the_same);
    EXPECT_THAT(belay_context_check_health(context), is_the_same);
    EXPECT_THAT(belay_context_check_health(neighbour), is_the_same);
    EXPECT_THAT(belay_stream_create(neighbour, &another_stream), is_the_same);
    EXPECT_THAT(belay_context_create("cuda:0", nullptr, &another_context), is_the_same);
    EXPECT_THAT(fake::take_calls(), IsEmpty());
  });
}

TEST_F(DeviceLossTest, ClosingStaysQuietAndTheCpuStillWorks) {
  in_new_process([&] {
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2));
    const belay_view product = multiply(stream, matrix, matrix);
    belay_event event{};
    check(belay_event_record(stream, &event));

    fake::fault_now(CUDA_ERROR_ILLEGAL_ADDRESS);
    EXPECT_THAT(belay_event_wait(event), FailsWith(BELAY_ERROR_DEVICE_LOST));
    EXPECT_THAT(belay_event_destroy(event), Succeeds());
    EXPECT_THAT(belay_matrix_destroy(product.matrix), Succeeds());
    EXPECT_THAT(belay_stream_destroy(stream), Succeeds());
    EXPECT_THAT(belay_context_destroy(context), Succeeds());
    EXPECT_THAT(fake::take_problems(), IsEmpty());

    belay_context cpu{};
    check(belay_context_create("cpu", nullptr, &cpu));
    EXPECT_EQ(download_words(upload_words(new_stream(cpu), counting(1, 10))), counting(1, 10));
  });
}

TEST_F(DeviceLossTest, AFaultThatOnlyClosingMetIsReportedByTheNextCall) {
  in_new_process([&] {
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2));
    multiply(stream, matrix, matrix);
    fault_at("cuStreamSynchronize");
    EXPECT_THAT(belay_context_destroy(context), Succeeds());
    EXPECT_THAT(belay_context_create("cuda:0", nullptr, &context), FailsWith(BELAY_ERROR_DEVICE_LOST, "SGEMM"));
  });
}

TEST_F(DeviceLossTest, TheHealthQueryFindsAnotherLibrarysFault) {
  in_new_process([&] {
    belay_context unused{};
    check(belay_context_create("cuda:0", nullptr, &unused));
    fake::fault_now(CUDA_ERROR_ILLEGAL_ADDRESS);
    EXPECT_THAT(belay_context_check_health(unused), FailsWith(BELAY_ERROR_DEVICE_LOST, "other GPU code"));
  });
}

TEST_F(DeviceLossTest, AFaultThatCublasMeetsIsALossToo) {
  in_new_process([&] {
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(2, 2));
    belay_matrix product{};
    fault_at("cublasSgemm");
    EXPECT_THAT(belay_matmul(stream, matrix, matrix, &product),
                FailsWith(BELAY_ERROR_DEVICE_LOST, "CUDA_ERROR_ILLEGAL_ADDRESS"));
  });
}

// As every fault does under CUDA_LAUNCH_BLOCKING=1.
TEST_F(DeviceLossTest, ALaunchThatReturnsItsOwnFaultIsASuspect) {
  in_new_process([&] {
    fault_at("cuLaunchKernel");
    EXPECT_THAT(step(stream, new_network(stream, 1, 1, 1)), FailsWith(BELAY_ERROR_DEVICE_LOST, "step_network"));
  });
}

TEST_F(DeviceLossTest, ALaunchWhoseResultWasReadInChunksIsNoSuspect) {
  in_new_process([&] {
    const belay_view column = upload(stream, BELAY_F32, Matrix(1024, 1));
    download(multiply(stream, column, transposed(column)));
    fake::fault_now(CUDA_ERROR_ILLEGAL_ADDRESS);
    EXPECT_THAT(belay_context_check_health(context), FailsWith(BELAY_ERROR_DEVICE_LOST, Not(HasSubstr("SGEMM"))));
  });
}

}  // namespace
}  // namespace belay::test
