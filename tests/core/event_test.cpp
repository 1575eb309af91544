// Events and waits. Times are only compared with zero and with each other.
#include "support/concurrency.h"
#include "support/device_test.h"

namespace belay::test {
namespace {

belay_event record(belay_stream stream) {
  belay_event event{};
  check(belay_event_record(stream, &event));
  return event;
}

belay_event record_all(belay_context context) {
  belay_event event{};
  check(belay_event_record_all(context, &event));
  return event;
}

bool is_done(belay_event event) {
  bool done = false;
  check(belay_event_is_done(event, &done));
  return done;
}

int64_t elapsed(belay_event start, belay_event end) {
  int64_t nanoseconds = INT64_MIN;
  check(belay_event_get_elapsed(start, end, &nanoseconds));
  return nanoseconds;
}

BELAY_DEVICE_SUITE(EventTest, DeviceTest);

TEST_P(EventTest, IsDoneAfterEachKindOfWait) {
  const SlowWork slow(stream, on_gpu());
  const auto after_slow_work = [&](belay_stream on) {
    slow.occupy(on);
    return record(on);
  };

  belay_event event = after_slow_work(stream);
  ASSERT_THAT(belay_event_wait(event), Succeeds());
  EXPECT_TRUE(is_done(event));

  event = after_slow_work(stream);
  ASSERT_THAT(belay_stream_wait(stream), Succeeds());
  EXPECT_TRUE(is_done(event));

  event = after_slow_work(new_stream(context));
  ASSERT_THAT(belay_context_wait(context), Succeeds());
  EXPECT_TRUE(is_done(event));
}

TEST_P(EventTest, BecomesDoneWithoutAnyWait) {
  SlowWork(stream, on_gpu()).occupy(stream);
  const belay_event earlier = record(stream);
  const belay_event later = record(stream);
  while (!is_done(later)) {
  }
  EXPECT_TRUE(is_done(earlier));
}

TEST_P(EventTest, ElapsedTimeHasTheSignOfTheOrder) {
  const SlowWork slow(stream, on_gpu());
  const belay_event start = record(stream);
  slow.occupy(stream);
  const belay_event middle = record(stream);
  slow.occupy(stream);
  const belay_event end = record(stream);

  EXPECT_GT(elapsed(start, end), elapsed(start, middle));
  EXPECT_GT(elapsed(start, middle), 0);
  EXPECT_LT(elapsed(end, start), 0);
  EXPECT_EQ(elapsed(middle, middle), 0);
}

TEST_P(EventTest, OnAllStreamsEnclosesTheWorkOfEach) {
  const SlowWork slow(stream, on_gpu());
  const belay_event start = record_all(context);
  check(belay_event_wait(start));
  std::vector<belay_event> parts;
  for (int part = 0; part < 3; ++part) {
    const belay_stream own = new_stream(context);
    slow.occupy(own);
    parts.push_back(record(own));
  }
  const belay_event end = record_all(context);

  ASSERT_THAT(belay_event_wait(end), Succeeds());
  for (const belay_event part : parts) {
    EXPECT_TRUE(is_done(part));
    EXPECT_GT(elapsed(start, part), 0);
    EXPECT_GE(elapsed(part, end), 0);
  }
}

TEST_P(EventTest, HoldsBackAnotherStreamEvenIfDestroyedAtOnce) {
  const SlowWork slow(stream, on_gpu());
  const belay_stream follower = new_stream(context);
  slow.occupy(stream);
  const belay_event witness = record(stream);
  const belay_event gate = record(stream);
  ASSERT_THAT(belay_stream_run_after(follower, gate), Succeeds());
  ASSERT_THAT(belay_event_destroy(gate), Succeeds());

  const belay_event followed = record(follower);
  check(belay_event_wait(followed));
  EXPECT_TRUE(is_done(witness));
  EXPECT_GE(elapsed(witness, followed), 0);
}

TEST_P(EventTest, MayHoldBackItsOwnStreamAndOutliveIt) {
  const belay_stream doomed = new_stream(context);
  const belay_event event = record(doomed);
  EXPECT_THAT(belay_stream_run_after(doomed, event), Succeeds());
  check(belay_stream_destroy(doomed));
  EXPECT_THAT(belay_event_wait(event), Succeeds());
  EXPECT_TRUE(is_done(event));
}

TEST_P(EventTest, ASharedStreamIsTheSameQueue) {
  belay_stream shared{};
  check(belay_stream_share(stream, &shared));
  SlowWork(stream, on_gpu()).occupy(stream);
  const belay_event event = record(stream);
  ASSERT_THAT(belay_stream_wait(shared), Succeeds());
  EXPECT_TRUE(is_done(event));
}

}  // namespace
}  // namespace belay::test
