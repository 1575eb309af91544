#include <algorithm>
#include <bit>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "support/arrays.h"
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/every_call.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kNeedsTheHost = "needs the host";

constexpr std::string_view kRecordedKernels = R"(
  __global__ void tally(int* turn, float* seen) { seen[(*turn)++] += 1; }
  __global__ void follow(const int* turn, float* seen) { seen[*turn / 2] += 0; }
  __global__ void swap_rows(float** rows) { *rows[0] += 1; float* first = rows[0]; rows[0] = rows[1]; rows[1] = first; }
  __global__ void add_scratch(float* total, float* scratch) { *scratch += 1; *total += *scratch; })";

std::vector<uint64_t> outcome_bits(const CallArguments& arguments, const Objects& objects) {
  std::vector<uint64_t> bits;
  for (const std::vector<double>& values : {arguments.result(), objects.contents()}) {
    std::ranges::transform(values, std::back_inserter(bits), [](double own) { return std::bit_cast<uint64_t>(own); });
  }
  return bits;
}

belay_error* add_to(belay_stream stream, belay_view target, double amount) {
  const belay_node nodes[] = {
      {BELAY_OP_OPERAND, {0}, 0, 0}, {BELAY_OP_SCALAR, {}, 0, amount}, {BELAY_OP_ADD, {0, 1}, 0, 0}};
  return belay_evaluate_into(stream, target, {nodes, std::size(nodes), &target, 1});
}

class RecordingFixture : public DeviceTest {
 public:
  static belay_stream begin(belay_context own) {
    belay_stream recorder{};
    check(belay_recording_begin(own, &recorder));
    return recorder;
  }

  static belay_recording end(belay_stream recorder) {
    belay_recording recording{};
    check(belay_recording_end(recorder, &recording));
    check(belay_stream_destroy(recorder));
    return recording;
  }

  belay_recording record(const std::function<void(belay_stream)>& calls) {
    const belay_stream recorder = begin(context);
    calls(recorder);
    return end(recorder);
  }

  void launch(belay_stream on, const char* name, std::vector<belay_argument> arguments) {
    if (module.id == 0) {
      check(belay_module_create(stream, BELAY_CODE_CUDA, kRecordedKernels.data(), kRecordedKernels.size(), nullptr,
                                &module));
    }
    belay_kernel kernel{};
    check(belay_module_find_kernel(module, name, &kernel));
    const belay_grid grid = BELAY_GRID_INIT;
    check(belay_launch(on, kernel, &grid, arguments.data(), arguments.size()));
  }

  // Each replay marks one more element of `seen`, and the one after the last overruns it.
  belay_recording record_tally(belay_view turn, belay_view seen) {
    return record([&](belay_stream recorder) {
      launch(recorder, "follow", {belay_argument_view(turn), belay_argument_view(seen)});
      launch(recorder, "tally", {belay_argument_view(turn), belay_argument_view(seen)});
    });
  }

  // Returns whether the call could be recorded.
  bool expect_replay_to_match(const Call& call, Objects::Sizes sizes) {
    const OpenContext own = open_context();
    const Objects called(own.context, own.stream, call.extras(), sizes);
    Objects replayed(own.context, own.stream, call.extras(), sizes);
    const std::vector<double> before = replayed.contents();

    const belay_stream recorder = begin(own.context);
    replayed.ids[Objects::kStream] = recorder.id;
    CallArguments recorded(replayed);
    belay_error* const error = call.make(recorded);
    const belay_recording recording = end(recorder);
    EXPECT_EQ(replayed.contents(), before) << "recording it ran something";
    if (error != nullptr) {
      EXPECT_THAT(error, FailsWith(BELAY_ERROR_ARGUMENT,
                                   AllOf(HasSubstr(kNeedsTheHost), testing::StartsWith(call.function + 6))));
      EXPECT_TRUE(recorded.outputs_are_untouched());
    }

    // The second replay finds what the first left in its results and temporaries.
    for (uint64_t turn = 0; turn < 2 && error == nullptr; ++turn) {
      CallArguments direct(called);
      direct.draw_as_after(turn);
      check(call.make(direct));
      check(belay_replay(new_stream(own.context), recording, 1));
      EXPECT_EQ(outcome_bits(recorded, replayed), outcome_bits(direct, called))
          << "replay " << turn << "; a row's seed must be a.seed()";
    }
    check(belay_context_destroy(own.context));
    return error == nullptr;
  }

  belay_module module{};
};

BELAY_DEVICE_SUITE(RecordingTest, RecordingFixture);
BELAY_DEVICE_SUITE(RecordingThreadTest, RecordingFixture);

TEST_P(RecordingTest, EveryCallReplaysWithItsOwnBitsOrIsRefusedByName) {
  const Objects objects(context, stream);
  std::set<std::string> recordable;
  for (const Call& call : every_call()) {
    SCOPED_TRACE(call.function);
    CallArguments arguments(objects);
    check(call.make(arguments));
    if (arguments.has_used(Objects::kStream) && expect_replay_to_match(call, Objects::kSmall)) {
      recordable.insert(call.function);
      if (arguments.has_used(Objects::kPopulation) || arguments.has_used(Objects::kSet)) {
        EXPECT_TRUE(expect_replay_to_match(call, Objects::kMixed));
      }
    }
  }
  EXPECT_THAT(recordable,
              testing::IsSupersetOf({"belay_matmul", "belay_evaluate", "belay_reduce", "belay_nearest_rows",
                                     "belay_matrix_fill_normal", "belay_population_step_into", "belay_population_breed",
                                     "belay_mlp_errors", "belay_select_parents", "belay_population_breed_into",
                                     "belay_mlp_step_into", "belay_similarities", "belay_launch", "belay_replay"}));
}

TEST_P(RecordingTest, RunsAsManyTimesAsItIsTold) {
  const belay_view count = new_matrix(stream, BELAY_F32, 1, 1);
  const belay_recording recording = record([&](belay_stream recorder) {
    check(add_to(recorder, count, 3));
    check(add_to(recorder, count, -2));
  });
  double expected = 0;
  for (const uint64_t times : {0U, 1U, 63U, 64U, 65U, 200U}) {
    check(belay_replay(stream, recording, times));
    expected += static_cast<double>(times);
    EXPECT_THAT(download(count), Equals(row_of({expected})));
  }
  EXPECT_THAT(belay_replay(stream, record([](belay_stream) {}), UINT64_MAX), Succeeds());
}

TEST_P(RecordingTest, TakesMoreCallsThanOneGraphHolds) {
  const belay_view count = new_matrix(stream, BELAY_F32, 1, 1);
  const belay_recording recording = record([&](belay_stream recorder) {
    for (int call = 0; call < 1100; ++call) {
      check(add_to(recorder, count, 1));
    }
  });
  check(belay_replay(stream, recording, 2));
  EXPECT_THAT(download(count), Equals(row_of({2200})));
}

TEST_P(RecordingTest, ReadsItsOperandsAtEachReplay) {
  const belay_view left = upload(stream, BELAY_F32, row_of({1, 2}));
  const belay_view right = upload(stream, BELAY_F32, Matrix::from_rows({{3}, {4}}));
  belay_view product{};
  const belay_recording recording = record([&](belay_stream recorder) {
    product = multiply(recorder, left, right);
    check(add_to(recorder, product, 1));
    check(add_to(recorder, product, 1));
  });
  EXPECT_THAT(download(product), Equals(row_of({0})));
  check(belay_replay(stream, recording, 1));
  EXPECT_THAT(download(product), Equals(row_of({13})));
  write(new_stream(context), left, row_of({5, 6}));
  check(belay_replay(new_stream(context), recording, 3));
  EXPECT_THAT(download(product), Equals(row_of({41})));
}

TEST_P(RecordingTest, NewMatricesAndScratchAreZerosInEachReplay) {
  const belay_view total = new_matrix(stream, BELAY_F32, 1, 1);
  belay_view made{};
  const belay_recording recording = record([&](belay_stream recorder) {
    made = new_matrix(recorder, BELAY_F32, 1, 3);
    check(belay_matrix_fill(recorder, sliced(made, {0, 1, 0, 1}), 5));
    check(add_to(recorder, made, 1));
    launch(recorder, "add_scratch", {belay_argument_view(total), belay_argument_scratch(sizeof(float))});
  });
  check(belay_replay(stream, recording, 70));
  EXPECT_THAT(download(made), Equals(row_of({6, 1, 1})));
  EXPECT_THAT(download(total), Equals(row_of({70})));
}

// A GPU's graph may not hold a copy of no bytes.
TEST_P(RecordingTest, ReplaysCallsWhoseTemporariesAreEmpty) {
  const belay_view count = new_matrix(stream, BELAY_F32, 1, 1);
  const belay_view no_indices = new_matrix(stream, BELAY_I32, 0, 1);
  const belay_recording recording = record([&](belay_stream recorder) {
    belay_matrix nothing{};
    check(belay_gather_rows(recorder, count, no_indices, &nothing));
    check(add_to(recorder, count, 1));
  });
  check(belay_replay(stream, recording, 3));
  EXPECT_THAT(download(count), Equals(row_of({3})));
}

TEST_P(RecordingTest, ATableThatItsKernelChangesIsAsGivenInEachReplay) {
  const belay_view values = new_matrix(stream, BELAY_F32, 2, 1);
  const belay_argument rows[] = {belay_argument_view(sliced(values, {0, 1, 0, 1})),
                                 belay_argument_view(sliced(values, {1, 1, 0, 1}))};
  const belay_recording recording =
      record([&](belay_stream recorder) { launch(recorder, "swap_rows", {belay_argument_table(rows, 2)}); });
  check(belay_replay(stream, recording, 4));
  EXPECT_THAT(download(transposed(values)), Equals(row_of({4, 0})));
}

TEST_P(RecordingTest, DrawsNewNumbersInEachReplayAsDocumented) {
  const belay_view drawn = new_matrix(stream, BELAY_F64, 2, 3);
  const belay_view expected = new_matrix(stream, BELAY_F64, 2, 3);
  const belay_recording recording =
      record([&](belay_stream recorder) { check(belay_matrix_fill_uniform(recorder, drawn, 0, 1, 7)); });
  uint64_t replays = 0;
  for (const uint64_t times : {1U, 1U, 150U}) {
    check(belay_replay(stream, recording, times));
    replays += times;
    check(belay_matrix_fill_uniform(stream, expected, 0, 1, 7 + (replays - 1) * BELAY_REPLAY_SEED_STEP));
    EXPECT_THAT(download(drawn), Equals(download(expected)));
  }
}

TEST_P(RecordingTest, KeepsAllThatItUsesAliveAndThenLetsGo) {
  const belay_view turn = new_matrix(stream, BELAY_I32, 1, 1);
  const belay_view seen = new_matrix(stream, BELAY_F32, 1, 4);
  const belay_recording first = record_tally(turn, seen);
  belay_recording second{};
  check(belay_recording_share(first, &second));
  check(belay_recording_destroy(first));
  destroy(turn);
  check(belay_module_destroy(module));
  check(belay_context_trim(context));
  leave_nans_in_the_pool(stream, sizeof(int32_t));

  EXPECT_THAT(belay_replay(stream, first, 1), FailsWith(BELAY_ERROR_HANDLE, "closed"));
  check(belay_replay(stream, second, 3));
  check(belay_recording_destroy(second));
  EXPECT_THAT(download(seen), Equals(row_of({1, 1, 1, 0})));
  destroy(seen);
  EXPECT_EQ(settled_memory_stats(context).allocations, 0U);
}

TEST_P(RecordingTest, AFaultInThe300thReplayIsReportedAndPoisons) {
  const belay_view turn = new_matrix(stream, BELAY_I32, 1, 1);
  const belay_view seen = new_matrix(stream, BELAY_F32, 1, 299);
  const belay_recording recording = record_tally(turn, seen);

  // Nothing waits in between, so each call's outcome must be told from the others'.
  const auto copy_of_seen = [&] {
    const belay_view copy = new_matrix(stream, BELAY_F32, 1, 299);
    check(belay_matrix_copy(stream, copy, seen));
    return copy;
  };
  check(belay_replay(stream, recording, 100));
  const belay_view before = copy_of_seen();
  check(belay_replay(stream, recording, 900));
  const belay_view spoiled = copy_of_seen();
  check(belay_matrix_fill(stream, turn, 0));
  check(belay_matrix_fill(stream, seen, 0));
  check(belay_replay(stream, recording, 299));

  // Had the replays gone on, the earlier kernel would have faulted too.
  const auto fault = AllOf(HasSubstr("tally, line 2"), HasSubstr("seen[299], but seen has 299 elements"));
  double value = 0;
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, fault));
  EXPECT_THAT(belay_stream_wait(stream), Succeeds());
  EXPECT_THAT(belay_matrix_get(spoiled, 0, 0, &value), FailsWith(BELAY_ERROR_KERNEL_FAULT, fault));
  EXPECT_THAT(download(sliced(before, {0, 1, 99, 2})), Equals(row_of({1, 0})));
  EXPECT_THAT(download(seen), Equals(Matrix(1, 299, 1.0)));
}

TEST_P(RecordingTest, AReplayMayBeRecordedAndKeepsItsChecks) {
  const belay_view turn = new_matrix(stream, BELAY_I32, 1, 1);
  const belay_view seen = new_matrix(stream, BELAY_F32, 1, 12);
  const belay_view total = new_matrix(stream, BELAY_F32, 1, 1);
  const belay_recording inner = record_tally(turn, seen);
  const belay_recording outer = record([&](belay_stream recorder) {
    launch(recorder, "add_scratch", {belay_argument_view(total), belay_argument_scratch(sizeof(float))});
    check(belay_replay(recorder, inner, 3));
  });
  check(belay_recording_destroy(inner));
  check(belay_replay(stream, outer, 4));
  EXPECT_THAT(download(seen), Equals(Matrix(1, 12, 1.0)));
  EXPECT_THAT(download(total), Equals(row_of({4})));
  check(belay_replay(stream, outer, 2));
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, "seen[12], but seen has 12"));
}

TEST_P(RecordingTest, AFaultStopsTheReplaysThatAreRecordedAfterIt) {
  const belay_view turns[] = {new_matrix(stream, BELAY_I32, 1, 1), new_matrix(stream, BELAY_I32, 1, 1)};
  const belay_view seen = new_matrix(stream, BELAY_F32, 1, 100);
  const belay_recording inner[] = {record_tally(turns[0], seen), record_tally(turns[1], seen)};
  const belay_recording outer = record([&](belay_stream recorder) {
    check(belay_replay(recorder, inner[0], 1));
    check(belay_replay(recorder, inner[1], 1));
  });
  const auto replay_from = [&](double first, double second) {
    check(belay_matrix_fill(stream, turns[0], first));
    check(belay_matrix_fill(stream, turns[1], second));
    check(belay_matrix_fill(stream, seen, 0));
    check(belay_replay(stream, outer, 1));
    return belay_stream_wait(stream);
  };
  EXPECT_THAT(replay_from(111, 177), FailsWith(BELAY_ERROR_KERNEL_FAULT, "seen[111]"));
  EXPECT_THAT(replay_from(0, 155), FailsWith(BELAY_ERROR_KERNEL_FAULT, "seen[155]"));
  EXPECT_THAT(replay_from(0, 1), Succeeds());
  EXPECT_THAT(download(sliced(seen, {0, 1, 0, 3})), Equals(row_of({1, 1, 0})));
}

TEST_P(RecordingTest, ATemporaryThatIsSetInPiecesCarriesNoPoisonIntoTheNextReplay) {
  const belay_view turn = new_matrix(stream, BELAY_I32, 1, 1);
  const belay_view copy = new_matrix(stream, BELAY_F32, 3, 1);
  const belay_recording recording = record([&](belay_stream recorder) {
    const belay_view seen = new_matrix(recorder, BELAY_F32, 3, 1);
    check(belay_matrix_fill(recorder, sliced(seen, {0, 1, 0, 1}), 5));
    check(belay_matrix_fill(recorder, sliced(seen, {2, 1, 0, 1}), 5));
    launch(recorder, "tally", {belay_argument_view(turn), belay_argument_view(seen)});
    check(belay_matrix_copy(recorder, copy, seen));
  });
  check(belay_replay(stream, recording, 4));
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, "seen[3]"));
  check(belay_matrix_fill(stream, turn, 0));
  check(belay_replay(stream, recording, 1));
  EXPECT_THAT(download(copy).values(), testing::ElementsAre(6, 0, 5));
}

TEST_P(RecordingTest, RefusesRecordingsThatLieTooDeepOrAreTooLong) {
  const belay_view count = new_matrix(stream, BELAY_F32, 1, 1);
  belay_recording deepest = record([&](belay_stream recorder) { check(add_to(recorder, count, 1)); });
  for (int depth = 1; depth < 8; ++depth) {
    deepest = record([&](belay_stream recorder) { check(belay_replay(recorder, deepest, 2)); });
  }
  check(belay_replay(stream, deepest, 1));
  EXPECT_THAT(download(count), Equals(row_of({128})));

  const belay_stream recorder = begin(context);
  EXPECT_THAT(belay_replay(recorder, deepest, 1), FailsWith(BELAY_ERROR_LIMIT, "8 deep"));
  for (int call = 0; call < 65'536; ++call) {
    check(belay_replay(recorder, deepest, 0));
  }
  EXPECT_THAT(add_to(recorder, count, 1), FailsWith(BELAY_ERROR_LIMIT, "65536 calls"));
  check(belay_stream_destroy(recorder));
}

TEST_P(RecordingTest, OnlyTheRecordingThreadIsRefusedReadsAndWaits) {
  const belay_view values = upload(stream, BELAY_F32, row_of({1}));
  const belay_stream recorder = begin(context);
  double value = 0;
  EXPECT_THAT(belay_matrix_get(values, 0, 0, &value), FailsWith(BELAY_ERROR_ARGUMENT, "matrix_get: this call needs"));
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_ARGUMENT, kNeedsTheHost));
  EXPECT_THAT(belay_context_wait(context), FailsWith(BELAY_ERROR_ARGUMENT, kNeedsTheHost));
  std::thread([&] {
    EXPECT_THAT(download(values), Equals(row_of({1})));
    belay_matrix copy{};
    EXPECT_THAT(belay_matrix_clone(recorder, new_matrix(open_context().stream, BELAY_F32, 1, 1), &copy),
                FailsWith(BELAY_ERROR_ARGUMENT, kNeedsTheHost));
  }).join();
  check(belay_stream_destroy(recorder));
  EXPECT_THAT(download(values), Equals(row_of({1})));
}

TEST_P(RecordingTest, RefusesMisuseAndKeepsNothingOfACallThatFailed) {
  const belay_view count = new_matrix(stream, BELAY_F32, 1, 1);
  const belay_stream recorder = begin(context);
  check(add_to(recorder, count, 1));
  EXPECT_THAT(belay_matrix_copy(recorder, count, new_matrix(stream, BELAY_F32, 2, 2)), FailsWith(BELAY_ERROR_SHAPE));
  belay_recording recording{};
  EXPECT_THAT(belay_recording_end(stream, &recording), FailsWith(BELAY_ERROR_ARGUMENT, "not a recorder"));
  check(belay_recording_end(recorder, &recording));
  EXPECT_THAT(belay_recording_end(recorder, &recording), FailsWith(BELAY_ERROR_ARGUMENT, "has ended"));
  EXPECT_THAT(add_to(recorder, count, 1), FailsWith(BELAY_ERROR_ARGUMENT, "has ended"));
  EXPECT_THAT(belay_replay(open_context().stream, recording, 1), FailsWith(BELAY_ERROR_WRONG_CONTEXT));
  EXPECT_THAT(belay_replay(stream, {count.matrix.id}, 1), FailsWith(BELAY_ERROR_HANDLE, "a recording"));
  check(belay_replay(stream, recording, 1));
  EXPECT_THAT(download(count), Equals(row_of({1})));
}

TEST_P(RecordingTest, AnInterruptEndsAnEndlessReplayAndItsFaultIsStillReported) {
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  static bool is_interrupted = false;
  options.interrupt_check = [](void*) { return is_interrupted; };
  const belay_context usual = context;
  check(belay_context_create(device(), &options, &context));
  stream = new_stream(context);
  const belay_view turn = new_matrix(stream, BELAY_I32, 1, 1);
  const belay_view seen = new_matrix(stream, BELAY_F32, 1, 2);
  const belay_recording recording = record_tally(turn, seen);
  const auto replay_until_interrupted = [&](belay_recording endless) {
    is_interrupted = true;
    EXPECT_THAT(belay_replay(stream, endless, UINT64_MAX), FailsWith(BELAY_ERROR_INTERRUPTED));
    is_interrupted = false;
  };

  const belay_recording outer = record([&](belay_stream on) { check(belay_replay(on, recording, UINT64_MAX)); });
  for (const belay_recording endless : {recording, outer}) {
    check(belay_matrix_fill(stream, turn, 0));
    replay_until_interrupted(endless);
    EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT, "seen[2]"));
    check(belay_matrix_fill(stream, turn, 0));
    check(belay_matrix_fill(stream, seen, 0));
    check(belay_replay(stream, recording, 2));
    EXPECT_THAT(download(seen), Equals(row_of({1, 1})));
  }

  // What it did stays, in memory that nothing had written too.
  const belay_view counts[] = {new_matrix(stream, BELAY_F32, 1, 1), upload(stream, BELAY_F32, row_of({0}))};
  replay_until_interrupted(record([&](belay_stream on) {
    check(add_to(on, counts[0], 1));
    check(add_to(on, counts[1], 1));
  }));
  EXPECT_GT(download(counts[1])(0, 0), 0);
  EXPECT_NEAR(download(counts[0])(0, 0), download(counts[1])(0, 0), 1);
  check(belay_context_destroy(std::exchange(context, usual)));
}

TEST_P(RecordingThreadTest, ReplaysAndCallsOnManyStreamsLoseNoUpdate) {
  constexpr size_t kThreads = 4;
  constexpr int kTurns = 50;
  const belay_view count = new_matrix(stream, BELAY_F32, 8, 8);
  const belay_recording recording = record([&](belay_stream recorder) {
    const belay_view between = new_matrix(recorder, BELAY_F32, 8, 8);
    check(belay_matrix_copy(recorder, between, count));
    check(add_to(recorder, between, 1));
    check(belay_matrix_copy(recorder, count, between));
  });
  run_on_threads(kThreads, [&](size_t) {
    const belay_stream own = new_stream(context);
    for (int turn = 0; turn < kTurns; ++turn) {
      check(belay_replay(own, recording, 2));
      check(add_to(own, count, 1));
    }
  });
  EXPECT_THAT(download(count), Equals(Matrix(8, 8, kThreads * kTurns * 3)));
}

}  // namespace
}  // namespace belay::test
