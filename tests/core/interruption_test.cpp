// Long calls on the CPU end when their thread is interrupted or their context is closed. Each call here would otherwise
// compute for seconds at least, and then succeed.
#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "support/arrays.h"
#include "support/networks.h"
#include "support/sparse.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

class InterruptionTest : public testing::Test {
 protected:
  void SetUp() override { open(); }
  void TearDown() override { belay_error_destroy(belay_context_destroy(context_)); }

  void open() {
    belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
    options.cpu_threads = 3;
    options.interrupt_user = this;
    options.interrupt_check = [](void* user) {
      auto& test = *static_cast<InterruptionTest*>(user);
      test.was_asked_elsewhere_ = test.was_asked_elsewhere_ || std::this_thread::get_id() != test.caller_;
      ++test.times_asked_;
      return test.is_interrupted_.load();
    };
    check(belay_context_create("cpu", &options, &context_));
    check(belay_stream_create(context_, &stream_));
  }

  belay_string_set random_set(size_t strings, size_t length) {
    Texts texts;
    while (texts.size() < strings) {
      texts.push_back(random_text(random_, U"abcdefghijklmnopqrstuvwxyz ", length));
    }
    return new_set(stream_, texts);
  }

  // Each prepares its operands, and returns the call.
  using LongCall = std::function<belay_error*()>;

  LongCall product() {
    const belay_view square = new_matrix(stream_, BELAY_F32, 6000, 6000);
    return [this, square] { return belay_matmul(stream_, square, square, &matrix_); };
  }

  LongCall sort() {
    const belay_view line = new_matrix(stream_, BELAY_F64, 1, 30'000'000);
    return [this, line] { return belay_arg_sort(stream_, line, BELAY_ORDER_ASCENDING, BELAY_PER_ROW, &matrix_); };
  }

  LongCall singular_values() {
    const belay_view square = new_matrix(stream_, BELAY_F32, 1500, 1500);
    check(belay_matrix_fill_uniform(stream_, square, -1, 1, 1));
    return [this, square] {
      belay_svd_factors factors{};
      return belay_svd(stream_, square, &factors);
    };
  }

  LongCall sparse_product(bool is_sampled) {
    constexpr size_t kEdge = 700;
    constexpr size_t kWidth = 50'000;
    const belay_sparse_view full =
        upload(stream_, BELAY_F32, rows_of_lengths(random_, std::vector(kEdge, kEdge), kEdge));
    const belay_view wide = new_matrix(stream_, BELAY_F32, kEdge, kWidth);
    return [this, full, wide, is_sampled] {
      return is_sampled ? belay_sampled_matmul(stream_, full, wide, transposed(wide), &matrix_)
                        : belay_sparse_matmul(stream_, full, wide, &matrix_);
    };
  }

  LongCall sequence(belay_population population) {
    const belay_view steps = new_matrix(stream_, BELAY_F32, 20'000'000, 1);
    return [this, population, steps] {
      return belay_population_errors(stream_, population, steps, steps, nullptr, &matrix_);
    };
  }

  LongCall perceptron() {
    const belay_view weights = new_matrix(stream_, BELAY_F32, 20'000, 16);
    const belay_view rows = new_matrix(stream_, BELAY_F32, 1'000'000, 4);
    return [this, weights, rows] {
      const belay_layer layer{4, BELAY_ACTIVATION_TANH, 0, 0};
      belay_mlp mlp = BELAY_MLP_INIT;
      mlp.inputs = 4;
      mlp.layers = &layer;
      mlp.layer_count = 1;
      return belay_mlp_errors(stream_, &mlp, weights, rows, rows, BELAY_LOSS_MEAN_SQUARE, &matrix_);
    };
  }

  LongCall nearest_in_many_tiles() {
    const belay_view rows = new_matrix(stream_, BELAY_F32, 30'000'000, 1);
    return [this, rows] {
      belay_neighbors best{};
      return belay_nearest_rows(stream_, rows, rows, BELAY_VECTOR_DOT, 1, &best);
    };
  }

  LongCall similarities(size_t strings, size_t length, belay_similarity metric) {
    const belay_string_set set = random_set(strings, length);
    return [this, set, metric] { return belay_similarities(stream_, set, set, metric, &matrix_); };
  }

  LongCall search() {
    const belay_string_set set = random_set(20'000, 100);
    return [=] {
      const std::string text(100, 'a');
      const std::vector<belay_string> strings(100'000, {text.data(), text.size()});
      const belay_match_query query = query_for_best(BELAY_SIMILARITY_JARO_WINKLER, 2);
      belay_match_list matches{};
      return belay_string_set_search(set, BELAY_UTF8, strings.data(), strings.size(), nullptr, &query, &matches);
    };
  }

  std::vector<std::pair<const char*, std::function<LongCall()>>> long_calls() {
    return {{"a product", [this] { return product(); }},
            {"a sort", [this] { return sort(); }},
            {"singular values", [this] { return singular_values(); }},
            {"a sparse product", [this] { return sparse_product(false); }},
            {"a sampled product", [this] { return sparse_product(true); }},
            {"a sequence", [this] { return sequence(new_population(stream_, {3, network_shape(100, 1, 1)})); }},
            {"a perceptron", [this] { return perceptron(); }},
            {"millions of tiles", [this] { return nearest_in_many_tiles(); }},
            {"many edit distances", [this] { return similarities(2000, 2000, BELAY_SIMILARITY_LEVENSHTEIN); }},
            {"one long edit distance", [this] { return similarities(1, 2'000'000, BELAY_SIMILARITY_LEVENSHTEIN); }},
            {"long Jaro scores", [this] { return similarities(3000, 1000, BELAY_SIMILARITY_JARO); }},
            {"a search", [this] { return search(); }}};
  }

  void wait_until_asked() const {
    while (times_asked_ == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  belay_context context_{};
  belay_stream stream_{};
  belay_matrix matrix_{};
  Random random_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<bool> is_interrupted_ = false;
  std::atomic<bool> was_asked_elsewhere_ = false;
  std::atomic<int> times_asked_ = 0;
};

TEST_F(InterruptionTest, EndsEachLongCallAndAsksOnlyTheCallingThread) {
  for (const auto& [name, prepare] : long_calls()) {
    is_interrupted_ = false;
    const LongCall call = prepare();
    is_interrupted_ = true;
    EXPECT_THAT(call(), FailsWith(BELAY_ERROR_INTERRUPTED, "interrupted")) << name;
  }
  EXPECT_FALSE(was_asked_elsewhere_);
}

TEST_F(InterruptionTest, ClosingTheContextOnAnotherThreadEndsEachLongCall) {
  for (const auto& [name, prepare] : long_calls()) {
    const LongCall call = prepare();
    times_asked_ = 0;
    {
      const std::jthread closer([&] {
        wait_until_asked();
        check(belay_context_destroy(context_));
      });
      EXPECT_THAT(call(), FailsWith(BELAY_ERROR_HANDLE, "closed")) << name;
    }
    open();
  }
}

TEST_F(InterruptionTest, LeavesNetworksInTheirStates) {
  const Networks networks(3, random_network(random_, 100, 1, 1));
  const belay_population population = upload(stream_, networks);
  const LongCall call = sequence(population);
  is_interrupted_ = true;
  EXPECT_THAT(call(), FailsWith(BELAY_ERROR_INTERRUPTED));
  expect_members_equal(population, networks);
}

TEST_F(InterruptionTest, EndsAWaitForAnotherThreadsWorkAndChangesNothing) {
  const belay_view target = new_matrix(stream_, BELAY_F32, 1, 1);
  belay_stream own{};
  check(belay_stream_create(context_, &own));
  std::atomic<bool> is_holding = false;
  std::jthread writer([&] {
    belay_source source = belay_source_of(BELAY_F32, nullptr, 1);
    source.user = &is_holding;
    source.fill = [](void* user, uint64_t, uint64_t, void* element) {
      auto& holding = *static_cast<std::atomic<bool>*>(user);
      holding = true;
      holding.notify_all();
      holding.wait(true);
      *static_cast<float*>(element) = 1;
      return true;
    };
    check(belay_matrix_write(own, target, source));
  });
  is_holding.wait(false);
  is_interrupted_ = true;
  EXPECT_THAT(belay_matrix_fill(stream_, target, 2), FailsWith(BELAY_ERROR_INTERRUPTED));
  EXPECT_THAT(belay_matrix_fill(own, target, 2), FailsWith(BELAY_ERROR_INTERRUPTED)) << "on the writer's stream";
  is_holding = false;
  is_holding.notify_all();
  writer.join();
  EXPECT_THAT(download(target), Equals(Matrix(1, 1, 1)));
}

TEST_F(InterruptionTest, ASlowTransferNeverAsks) {
  constexpr uint64_t kBytes = 16 << 20;
  const belay_span buffer = new_buffer(stream_, BELAY_U8, kBytes);
  belay_sink sink = belay_sink_of(BELAY_U8, nullptr, kBytes);
  sink.drain = [](void*, uint64_t, uint64_t, const void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return true;
  };
  belay_source source = belay_source_of(BELAY_U8, nullptr, kBytes);
  source.fill = [](void*, uint64_t, uint64_t, void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return true;
  };
  is_interrupted_ = true;
  EXPECT_THAT(belay_buffer_write(stream_, buffer, source), Succeeds());
  EXPECT_THAT(belay_buffer_read(buffer, sink), Succeeds());
  EXPECT_EQ(times_asked_, 0);
}

}  // namespace
}  // namespace belay::test
