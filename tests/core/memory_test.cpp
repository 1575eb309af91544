// Memory statistics, the limit, the pool, and sizes that overflow.
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/environment.h"
#include "support/every_call.h"
#include "support/networks.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr uint64_t kMiB = 1 << 20;

BELAY_DEVICE_SUITE(MemoryTest, DeviceTest);

TEST_P(MemoryTest, StatisticsFollowLiveObjects) {
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);

  const belay_span buffer = new_buffer(stream, BELAY_U16, kMiB);
  const belay_view matrix = new_matrix(stream, BELAY_F32, 1024, 1024);
  belay_memory_stats stats = settled_memory_stats(context);
  EXPECT_EQ(stats.used_bytes, 6 * kMiB);
  EXPECT_EQ(stats.allocations, 2U);

  destroy(matrix);
  stats = settled_memory_stats(context);
  EXPECT_EQ(stats.used_bytes, 2 * kMiB);
  EXPECT_EQ(stats.allocations, 1U);

  destroy(buffer);
  stats = settled_memory_stats(context);
  EXPECT_EQ(stats.used_bytes, 0U);
  EXPECT_EQ(stats.peak_used_bytes, 6 * kMiB);
}

TEST_P(MemoryTest, IsHeldOnceByAllSharesAndUntilTheLastCloses) {
  const belay_span buffer = new_buffer(stream, BELAY_U8, kMiB);
  belay_buffer shared{};
  check(belay_buffer_share(buffer.buffer, &shared));
  EXPECT_EQ(settled_memory_stats(context).used_bytes, kMiB);
  destroy(buffer);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, kMiB);
  check(belay_buffer_destroy(shared));
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(MemoryTest, LimitIsTheOptionOrElseAllOfAGpuAndMostOfTheHost) {
  belay_device_info info = BELAY_DEVICE_INFO_INIT;
  check(belay_context_get_device(context, &info));
  EXPECT_EQ(settled_memory_stats(context).limit_bytes,
            info.kind == BELAY_DEVICE_CPU ? info.memory_bytes / 4 * 3 : info.memory_bytes);
  EXPECT_EQ(settled_memory_stats(open_context({.memory_limit_bytes = 3 * kMiB}).context).limit_bytes, 3 * kMiB);
}

TEST_P(MemoryTest, ATallThinMatrixIsReadByColumnsInLittleRoom) {
  const OpenContext limited = open_context({.memory_limit_bytes = 4 * kMiB});
  constexpr size_t kRows = 400'000;
  const Matrix values = random.small_integers(kRows, 2);
  const belay_view tall = upload(limited.stream, BELAY_F32, values);

  const Matrix wide = download(belay_view_transpose(tall));
  size_t wrong = 0;
  for (size_t row = 0; row < kRows; ++row) {
    wrong += wide(0, row) == values(row, 0) && wide(1, row) == values(row, 1) ? 0U : 1U;
  }
  EXPECT_EQ(wrong, 0U);
}

TEST_P(MemoryTest, RunningOutSaysWhatHoldsTheMemoryAndLosesNothing) {
  const OpenContext limited = open_context({.memory_limit_bytes = 8 * kMiB});
  const Matrix values = random.uniform(512, 512);
  const belay_view kept = upload(limited.stream, BELAY_F32, values);
  new_matrix(limited.stream, BELAY_F32, 512, 512);
  const belay_span hog = new_buffer(limited.stream, BELAY_U8, 6 * kMiB);

  belay_buffer refused{};
  EXPECT_THAT(belay_buffer_create(limited.stream, BELAY_U8, 1, &refused),
              FailsWith(BELAY_ERROR_OUT_OF_MEMORY,
                        AllOf(HasSubstr("limit"), HasSubstr("1 buffer"), HasSubstr("2 matrices"), HasSubstr("MiB"))));
  EXPECT_EQ(refused.id, 0U);
  const belay_memory_stats stats = settled_memory_stats(limited.context);
  EXPECT_EQ(stats.used_bytes, 8 * kMiB);
  EXPECT_EQ(stats.peak_used_bytes, 8 * kMiB);
  EXPECT_EQ(stats.allocations, 3U);
  EXPECT_THAT(download(kept), Equals(values));

  destroy(hog);
  EXPECT_THAT(belay_buffer_create(limited.stream, BELAY_U8, 5 * kMiB, &refused), Succeeds());
}

TEST_P(MemoryTest, OneContextsLimitDoesNotBindAnother) {
  const OpenContext limited = open_context({.memory_limit_bytes = kMiB});
  new_buffer(limited.stream, BELAY_U8, kMiB);
  belay_buffer buffer{};
  EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, 2 * kMiB, &buffer), Succeeds());
  EXPECT_EQ(settled_memory_stats(limited.context).used_bytes, kMiB);
}

TEST_P(MemoryTest, MoreThanTheDeviceHasIsRefused) {
  belay_buffer buffer{};
  EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, settled_memory_stats(context).limit_bytes + 1, &buffer),
              FailsWith(BELAY_ERROR_OUT_OF_MEMORY, device()));
}

TEST_P(MemoryTest, ThreadsCannotPassTheLimitTogether) {
  const OpenContext limited = open_context({.memory_limit_bytes = 10 * kMiB});
  run_on_threads(8, [&](size_t) {
    belay_buffer buffer{};
    while (succeeds_unless(BELAY_ERROR_OUT_OF_MEMORY, belay_buffer_create(limited.stream, BELAY_U8, kMiB, &buffer))) {
    }
  });
  EXPECT_EQ(settled_memory_stats(limited.context).allocations, 10U);
}

TEST_P(MemoryTest, AtTheLimitEveryCallSucceedsOrIsRefusedCleanly) {
  const OpenContext limited = open_context({.memory_limit_bytes = 256 * kMiB});
  const Objects objects(limited.context, limited.stream);
  size_t refusals = 0;
  for (const Call& call : every_call()) {
    const belay_memory_stats stats = settled_memory_stats(limited.context);
    const belay_span hog = new_buffer(limited.stream, BELAY_U8, stats.limit_bytes - stats.used_bytes);
    CallArguments arguments(objects);
    if (!succeeds_unless(BELAY_ERROR_OUT_OF_MEMORY, call.make(arguments))) {
      EXPECT_TRUE(arguments.outputs_are_untouched()) << call.function;
      ++refusals;
    }
    destroy(hog);
  }
  EXPECT_GE(refusals, 7U) << "that many functions make an object that needs memory";
}

TEST_P(MemoryTest, RunningOutNamesThePlacesThatHoldTheMost) {
  std::string site;
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  options.memory_limit_bytes = 64 * 1024;
  options.allocation_site_user = &site;
  options.allocation_site = [](void* user, char* text, uint64_t capacity) {
    static_cast<std::string*>(user)->copy(text, capacity);
  };
  belay_context own{};
  check(belay_context_create(device(), &options, &own));
  const belay_stream on = new_stream(own);
  site = "freed.c:1";
  destroy(new_matrix(on, BELAY_U8, 32, 1024));
  site = "leak.c:7";
  new_matrix(on, BELAY_U8, 16, 1024);
  new_matrix(on, BELAY_U8, 16, 1024);
  for (uint64_t line = 1; line <= 12; ++line) {
    site = "small.c:" + std::to_string(line) + std::string(line == 1 ? 1000 : 0, '!');
    new_buffer(on, BELAY_U8, line);
  }
  belay_matrix matrix{};
  EXPECT_THAT(belay_matrix_create(on, BELAY_U8, 32, 1024, &matrix),
              FailsWith(BELAY_ERROR_OUT_OF_MEMORY,
                        testing::AllOf(testing::HasSubstr("holds 32.0 KiB in 2 matrices from leak.c:7, 12 bytes in 1 "
                                                          "buffer from small.c:12, "),
                                       testing::EndsWith("from small.c:4, and 6 bytes more"))));
  check(belay_context_destroy(own));
}

// Each rise of the limit lets the work get a little further, so it fails at many different allocations.
TEST_P(MemoryTest, MatchingThatRunsOutPartWayLeaksNothingAndCanBeRetried) {
  constexpr uint64_t kLimit = 256 * kMiB;
  const Texts labels = random_labels(random, random_texts(random, kLetters, 200, 2, 40), 100, 4);
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    const belay_match_query query = query_for(metric, 0.5);
    const belay_string_set unlimited = new_set(stream, labels);
    const Matches expected = find_matches(stream, unlimited, unlimited, query);

    const OpenContext limited = open_context({.memory_limit_bytes = kLimit});
    const belay_string_set set = new_set(limited.stream, labels);
    belay_match_list list{};
    for (uint64_t room = 0; list.id == 0; room = 2 * room + 256) {
      const uint64_t available = kLimit - settled_memory_stats(limited.context).used_bytes;
      ASSERT_LE(room, available);
      const belay_span hog = new_buffer(limited.stream, BELAY_U8, available - room);
      succeeds_unless(BELAY_ERROR_OUT_OF_MEMORY, belay_find_matches(limited.stream, set, set, &query, &list));
      destroy(hog);
    }
    EXPECT_THAT(download(list), AreMatches(expected));

    check(belay_string_set_destroy(set));
    check(belay_match_list_destroy(list));
    EXPECT_EQ(settled_memory_stats(limited.context).used_bytes, 0U);
  }
}

TEST_P(MemoryTest, StaysFlatOverManyRoundsOfEveryKindOfWork) {
  const GatedNetwork weights = random_network(random, 20, 30, 4);
  const auto work = [&] {
    const belay_view matrix = upload(stream, BELAY_F32, Matrix(40, 40, 1.0));
    check(belay_matmul_into(stream, transposed(matrix), matrix, matrix, nullptr));
    download(transposed(matrix));
    destroy(matrix);

    const belay_network network = upload(stream, weights, BELAY_COLUMN_MAJOR);
    step_once(stream, network, Matrix(30, 1, 0.5));
    check(belay_network_destroy(network));

    const belay_string_set set = new_set(stream, {U"left lung", U"right lung"});
    find_matches(stream, set, set, query_for(BELAY_SIMILARITY_MONGE_ELKAN, 0.5));
    check(belay_string_set_destroy(set));
    return settled_memory_stats(context);
  };

  belay_memory_stats warm{};
  for (int round = 0; round < 10; ++round) {
    warm = work();
  }
  for (int round = 0; round < 30; ++round) {
    const belay_memory_stats stats = work();
    ASSERT_EQ(stats.used_bytes, 0U);
    ASSERT_EQ(stats.allocations, 0U);
    // How many blocks the pools need depends a little on how far the device lags behind.
    ASSERT_LE(stats.pooled_bytes + stats.staging_bytes, 2 * (warm.pooled_bytes + warm.staging_bytes));
  }
}

TEST_P(MemoryTest, FreedMemoryIsPooledAndReusedUnlessThePoolIsOff) {
  destroy(new_buffer(stream, BELAY_U8, kMiB));
  EXPECT_EQ(settled_memory_stats(context).pooled_bytes, environment("BELAY_MEMORY_POOL") == "0" ? 0 : kMiB);
  new_buffer(stream, BELAY_U8, kMiB);
  EXPECT_EQ(settled_memory_stats(context).pooled_bytes, 0U);
}

TEST_P(MemoryTest, TrimmingEmptiesThePoolsAndSparesLiveObjectsAndQueuedWork) {
  const SlowWork slow(stream, on_gpu());
  const belay_view freed = slow.new_target(stream);
  const belay_view kept = slow.new_target(stream);
  slow.add_one(stream, freed);
  check(belay_matrix_copy(stream, kept, freed));
  destroy(freed);

  ASSERT_THAT(belay_context_trim(context), Succeeds());
  const belay_memory_stats stats = settled_memory_stats(context);
  EXPECT_EQ(stats.pooled_bytes, 0U);
  EXPECT_EQ(stats.staging_bytes, 0U);
  EXPECT_THAT(download(kept), Equals(slow.filled(1)));
}

TEST_P(MemoryTest, SizesThatOverflowAreRefused) {
  constexpr uint64_t k2To32 = uint64_t{1} << 32;
  belay_buffer buffer{};
  belay_matrix matrix{};
  EXPECT_THAT(belay_buffer_create(stream, BELAY_U8, UINT64_MAX, &buffer), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(belay_buffer_create(stream, BELAY_F64, (uint64_t{1} << 61) + 1, &buffer), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(belay_matrix_create(stream, BELAY_U8, k2To32, k2To32, &matrix),
              FailsWith(BELAY_ERROR_LIMIT, "4294967296x4294967296"));
  EXPECT_THAT(belay_matrix_create(stream, BELAY_F32, k2To32 / 2, k2To32 / 2, &matrix), FailsWith(BELAY_ERROR_LIMIT));
  EXPECT_THAT(belay_matrix_create(stream, BELAY_U8, UINT64_MAX, UINT64_MAX, &matrix), FailsWith(BELAY_ERROR_LIMIT));

  // Empty operands can ask for a product of any size.
  const belay_view tall = new_matrix(stream, BELAY_F32, k2To32, 0);
  EXPECT_THAT(belay_matmul(stream, tall, transposed(tall), &matrix), FailsWith(BELAY_ERROR_LIMIT));

  EXPECT_EQ(buffer.id, 0U);
  EXPECT_EQ(matrix.id, 0U);
  EXPECT_EQ(settled_memory_stats(context).peak_used_bytes, 0U);
}

}  // namespace
}  // namespace belay::test
