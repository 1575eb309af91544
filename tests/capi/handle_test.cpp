// Destroying and sharing handles of every kind. How functions refuse bad handles is in argument_test.cpp.
#include <atomic>
#include <set>
#include <vector>

#include "support/call_arguments.h"
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/networks.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

template <class Handle, belay_error* (*kDestroy)(Handle)>
belay_error* destroy_id(uint64_t id) {
  return kDestroy(Handle{id});
}

template <class Handle, belay_error* (*kShare)(Handle, Handle*)>
belay_error* share_id(uint64_t id, uint64_t& shared_id) {
  Handle shared{shared_id};
  belay_error* error = kShare(Handle{id}, &shared);
  shared_id = shared.id;
  return error;
}

struct Kind {
  const char* name;
  Objects::Role role;
  belay_error* (*destroy)(uint64_t);
  belay_error* (*share)(uint64_t, uint64_t&) = nullptr;
};

// The context is last, since destroying it destroys the rest.
constexpr Kind kKinds[] = {
    {"stream", Objects::kStream, destroy_id<belay_stream, belay_stream_destroy>,
     share_id<belay_stream, belay_stream_share>},
    {"event", Objects::kEvent, destroy_id<belay_event, belay_event_destroy>},
    {"buffer", Objects::kBuffer, destroy_id<belay_buffer, belay_buffer_destroy>,
     share_id<belay_buffer, belay_buffer_share>},
    {"matrix", Objects::kMatrix, destroy_id<belay_matrix, belay_matrix_destroy>,
     share_id<belay_matrix, belay_matrix_share>},
    {"sparse matrix", Objects::kSparseMatrix, destroy_id<belay_sparse_matrix, belay_sparse_matrix_destroy>,
     share_id<belay_sparse_matrix, belay_sparse_matrix_share>},
    {"network", Objects::kNetwork, destroy_id<belay_network, belay_network_destroy>,
     share_id<belay_network, belay_network_share>},
    {"population", Objects::kPopulation, destroy_id<belay_population, belay_population_destroy>,
     share_id<belay_population, belay_population_share>},
    {"string set", Objects::kSet, destroy_id<belay_string_set, belay_string_set_destroy>,
     share_id<belay_string_set, belay_string_set_share>},
    {"match list", Objects::kMatchList, destroy_id<belay_match_list, belay_match_list_destroy>},
    {"join", Objects::kJoin, destroy_id<belay_join, belay_join_destroy>},
    {"search index", Objects::kSearchIndex, destroy_id<belay_search_index, belay_search_index_destroy>},
    {"hit list", Objects::kHitList, destroy_id<belay_hit_list, belay_hit_list_destroy>},
    {"module", Objects::kModule, destroy_id<belay_module, belay_module_destroy>,
     share_id<belay_module, belay_module_share>},
    {"context", Objects::kContext, destroy_id<belay_context, belay_context_destroy>},
};

class HandleFixture : public DeviceTest {
 protected:
  Objects new_objects() {
    const OpenContext opened = open_context();
    return {opened.context, opened.stream};
  }
};

BELAY_DEVICE_SUITE(HandleTest, HandleFixture);

TEST_P(HandleTest, DestroyingTheZeroHandleDoesNothing) {
  for (const Kind& kind : kKinds) {
    EXPECT_THAT(kind.destroy(0), Succeeds()) << kind.name;
  }
}

TEST_P(HandleTest, DestroyingTwiceIsAnError) {
  const Objects objects = new_objects();
  for (const Kind& kind : kKinds) {
    EXPECT_THAT(kind.destroy(objects.ids[kind.role]), Succeeds()) << kind.name;
    EXPECT_THAT(kind.destroy(objects.ids[kind.role]), FailsWith(BELAY_ERROR_HANDLE, "closed")) << kind.name;
  }
}

TEST_P(HandleTest, DestroyingAsAnotherKindIsAnErrorThatSparesTheObject) {
  const Objects objects = new_objects();
  for (const Kind& kind : kKinds) {
    for (const Kind& other : kKinds) {
      if (&other != &kind) {
        EXPECT_THAT(other.destroy(objects.ids[kind.role]), FailsWith(BELAY_ERROR_HANDLE, kind.name)) << other.name;
      }
    }
    EXPECT_THAT(kind.destroy(objects.ids[kind.role]), Succeeds()) << kind.name;
  }
}

TEST_P(HandleTest, AHandleWithOneBitFlippedIsRefused) {
  // With a single matrix alive, no other value can be a matrix's handle.
  const belay_view view = new_matrix(stream, BELAY_F32, 1, 1);
  for (int bit = 0; bit < 64; ++bit) {
    EXPECT_THAT(belay_matrix_destroy({view.matrix.id ^ uint64_t{1} << bit}), FailsWith(BELAY_ERROR_HANDLE)) << bit;
  }
  EXPECT_THAT(belay_matrix_destroy(view.matrix), Succeeds());
}

TEST_P(HandleTest, AStaleHandleNeverNamesALaterObject) {
  const belay_span stale = new_buffer(stream, BELAY_U8, 0);
  destroy(stale);
  // More often than a 16-bit generation could count.
  for (int reuse = 0; reuse < 70'000; ++reuse) {
    const belay_span later = new_buffer(stream, BELAY_U8, 0);
    ASSERT_NE(later.buffer.id, stale.buffer.id);
    if (reuse % 4096 == 0) {
      ASSERT_THAT(belay_buffer_destroy(stale.buffer), FailsWith(BELAY_ERROR_HANDLE, "closed"));
    }
    destroy(later);
  }
}

TEST_P(HandleTest, ClosingAContextClosesAllThatItHolds) {
  const Objects objects = new_objects();
  uint64_t shared = 0;
  check(share_id<belay_matrix, belay_matrix_share>(objects.ids[Objects::kMatrix], shared));

  ASSERT_THAT(belay_context_destroy({objects.ids[Objects::kContext]}), Succeeds());
  for (const Kind& kind : kKinds) {
    EXPECT_THAT(kind.destroy(objects.ids[kind.role]), FailsWith(BELAY_ERROR_HANDLE, "closed")) << kind.name;
  }
  EXPECT_THAT(belay_matrix_destroy({shared}), FailsWith(BELAY_ERROR_HANDLE, "closed"));
}

TEST_P(HandleTest, SharedHandlesCloseSeparately) {
  const Objects objects = new_objects();
  for (const Kind& kind : kKinds) {
    if (kind.share == nullptr) {
      continue;
    }
    SCOPED_TRACE(kind.name);
    const uint64_t original = objects.ids[kind.role];
    uint64_t second = 0;
    uint64_t third = 0;
    ASSERT_THAT(kind.share(original, second), Succeeds());
    EXPECT_THAT(kind.destroy(original), Succeeds());
    EXPECT_THAT(kind.share(original, third), FailsWith(BELAY_ERROR_HANDLE));
    EXPECT_THAT(kind.share(second, third), Succeeds());
    EXPECT_EQ((std::set{original, second, third}).size(), 3U);
    EXPECT_THAT(kind.destroy(third), Succeeds());
    EXPECT_THAT(kind.destroy(second), Succeeds());
  }
}

TEST_P(HandleTest, SharedHandlesNameTheSameElements) {
  const belay_span buffer = new_buffer(stream, BELAY_I16, 2);
  belay_buffer shared_buffer{};
  check(belay_buffer_share(buffer.buffer, &shared_buffer));
  write(stream, buffer, row_of({1, 2}));
  destroy(buffer);

  const belay_view matrix = new_matrix(stream, BELAY_I16, 1, 2);
  belay_matrix shared_matrix{};
  check(belay_matrix_share(matrix.matrix, &shared_matrix));
  write(stream, matrix, row_of({3, 4}));
  destroy(matrix);

  EXPECT_THAT(download(belay_span_of(shared_buffer)), Equals(row_of({1, 2})));
  EXPECT_THAT(download(belay_view_of(shared_matrix)), Equals(row_of({3, 4})));
}

TEST_P(HandleTest, SharedHandlesNameTheSameNetworkAndSet) {
  GatedNetwork expected = random_network(random, 4, 3, 2);
  const Matrix input = random.uniform(3, 1);
  const belay_network network = upload(stream, expected);
  belay_network shared_network{};
  check(belay_network_share(network, &shared_network));
  step_once(stream, network, input);
  expected.step(input);
  check(belay_network_destroy(network));

  const belay_string_set set = new_set(stream, {U"ulna"});
  belay_string_set shared_set{};
  check(belay_string_set_share(set, &shared_set));
  check(belay_string_set_destroy(set));

  expect_parts_equal(shared_network, expected, 1e-4);
  EXPECT_THAT(distance_matrix(stream, shared_set, new_set(stream, {U"luna"})), Equals(row_of({2})));
}

TEST_P(HandleTest, OfThreadsThatDestroyOneHandleExactlyOneSucceeds) {
  std::vector<belay_buffer> buffers(200);
  for (belay_buffer& buffer : buffers) {
    buffer = new_buffer(stream, BELAY_U8, 1).buffer;
  }
  std::atomic<size_t> successes = 0;
  run_on_threads(4, [&](size_t) {
    for (const belay_buffer buffer : buffers) {
      successes += succeeds_unless(BELAY_ERROR_HANDLE, belay_buffer_destroy(buffer)) ? 1 : 0;
    }
  });
  EXPECT_EQ(successes, buffers.size());
  EXPECT_EQ(settled_memory_stats(context).allocations, 0U);
}

}  // namespace
}  // namespace belay::test
