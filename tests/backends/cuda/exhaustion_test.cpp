// Every function, with each of its allocations and each of its driver calls failing in turn. The call must give a clear
// error or manage without; leave its outputs, and all state that a retry would build on, as they were; succeed when it
// is made again, with the usual result; and leak nothing.
#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "backends/cuda/fixture.h"
#include "backends/cuda/scarce_memory.h"
#include "support/every_call.h"
#include "support/networks.h"

namespace belay::test {
namespace {

// One way for a call to fail part-way.
struct Shortage {
  void (*begin)(uint64_t nth);
  bool (*end)();  // whether the call got that far
  belay_error_code code;
  std::string_view message_part;
};

bool end_driver_failure() { return !fake::stop_failing().empty(); }

constexpr Shortage kOneAllocation{[](uint64_t nth) { belay_test_fail_allocations(nth, 1); },
                                  belay_test_stop_failing_allocations, BELAY_ERROR_OUT_OF_MEMORY, "out of memory"};

// Then cleaning up and reporting find no memory either.
constexpr Shortage kAllLaterAllocations{[](uint64_t nth) { belay_test_fail_allocations(nth, UINT64_MAX); },
                                        belay_test_stop_failing_allocations, BELAY_ERROR_OUT_OF_MEMORY,
                                        "out of memory"};

constexpr Shortage kOneDriverCall{[](uint64_t nth) { fake::fail({.nth = nth}); }, end_driver_failure,
                                  BELAY_ERROR_DRIVER, "failed on cuda:0"};

// More than once, since Belay frees what it can and asks again.
constexpr Shortage kDriverMemory{
    [](uint64_t nth) { fake::fail({.nth = nth, .times = UINT64_MAX, .result = CUDA_ERROR_OUT_OF_MEMORY}); },
    end_driver_failure, BELAY_ERROR_OUT_OF_MEMORY, ""};

// Each attempt starts from new objects, so that what a call makes at first need fails too. Only files and modules take
// more allocations than this, and making their objects so often would be slow.
constexpr uint64_t kMaxFreshAttempts = 24;

struct Case {
  Call call;
  Objects::Sizes sizes = Objects::kSmall;
};

template <belay_similarity Metric, uint64_t Best>
belay_error* match_by(CallArguments& a) {
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = Metric;
  query.best = Best;
  return belay_find_matches_within(a.stream(), a.set(), &query, a.out<belay_match_list>());
}

// Too wide to be one kernel. The population's weights are merely a matrix of enough columns.
belay_error* wide_perceptron_errors(CallArguments& a) {
  const belay_layer layers[] = {{400, BELAY_ACTIVATION_TANH, 0, 0}, {Objects::kExtent, BELAY_ACTIVATION_LINEAR, 0, 0}};
  belay_mlp mlp = BELAY_MLP_INIT;
  mlp.inputs = Objects::kExtent;
  mlp.layers = layers;
  mlp.layer_count = std::size(layers);
  const belay_view weights{a.weights().matrix, BELAY_VIEW_SLICED, 0, 2, 0, 2 * Objects::kExtent * layers[0].neurons};
  return belay_mlp_errors(a.stream(), &mlp, weights, a.view(), a.other_view(), BELAY_LOSS_MEAN_SQUARE,
                          a.out<belay_matrix>());
}

std::vector<Case> all_cases() {
  std::vector<Case> cases{
      {{"belay_find_matches_within, Jaro", match_by<BELAY_SIMILARITY_JARO_WINKLER, 1>}, Objects::kMixed},
      {{"belay_find_matches_within, Jaccard", match_by<BELAY_SIMILARITY_TOKEN_JACCARD, 0>}, Objects::kMixed},
      {{"belay_find_matches_within, Monge-Elkan", match_by<BELAY_SIMILARITY_MONGE_ELKAN, 1>}, Objects::kMixed},
      {{"belay_mlp_errors, wide", wide_perceptron_errors}, Objects::kMixed}};
  for (const Call& call : every_call()) {
    cases.push_back({call});
    if (call.mentions({"population_step", "population_errors", "population_breed", "join_next"})) {
      cases.push_back({call, Objects::kMixed});
    }
  }
  return cases;
}

// The fake runs few kernels, and leaves NaNs that would equal nothing.
std::vector<uint64_t> bits_of(const std::vector<double>& values) {
  std::vector<uint64_t> bits(values.size());
  std::ranges::transform(values, bits.begin(), [](double value) { return std::bit_cast<uint64_t>(value); });
  return bits;
}

// The fake does not run these kernels, so a launch of one counts as a change of a network's state.
bool has_advanced_a_network() {
  return std::ranges::any_of(fake::take_launches(), [](const auto& entry) {
    return std::ranges::any_of(std::array{"step_network", "run_resident", "run_streamed", "step_small"},
                               [&](const char* kernel) { return entry.first.find(kernel) != std::string::npos; });
  });
}

// A context with one case's objects, which checks as it closes that nothing has leaked.
class Scene {
 public:
  Scene(const char* device, const Case& own)
      : context_(open(device)), objects_(context_, new_stream(context_), own.call.extras(), own.sizes) {}
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  ~Scene() {
    EXPECT_THAT(belay_context_destroy(context_), Succeeds());
    EXPECT_THAT(fake::take_problems(), testing::IsEmpty());
    EXPECT_THAT(fake::live_resources(), testing::IsEmpty());
    fake::reset();
  }

  [[nodiscard]] const Objects& objects() const { return objects_; }

  // With empty pools, so that the call has to allocate.
  void trim() const { check(belay_context_trim(context_)); }

  // What is still held once the objects have gone, which is what the call made.
  [[nodiscard]] uint64_t allocations_left() const {
    objects_.destroy_all_but_context();
    return settled_memory_stats(context_).allocations;
  }

 private:
  static belay_context open(const char* device) {
    belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
    options.cpu_threads = 2;
    belay_context context{};
    check(belay_context_create(device, &options, &context));
    return context;
  }

  belay_context context_;
  Objects objects_;
};

// All that a call which succeeded has left behind.
struct Outcome {
  std::vector<uint64_t> result;
  std::vector<uint64_t> contents;
  uint64_t allocations = 0;

  bool operator==(const Outcome&) const = default;
};

class Sweep {
 public:
  Sweep(const char* device, const Case& own, const Shortage& shortage)
      : device_(device), case_(own), shortage_(shortage) {
    // This also loads the kernels, which happens once in a process.
    scene_ = std::make_unique<Scene>(device_, case_);
    before_ = contents();
    CallArguments arguments(scene_->objects());
    check(case_.call.make(arguments));
    expected_ = finish(arguments);
  }

  // Returns how many attempts failed.
  uint64_t run() {
    for (uint64_t nth = 1; !testing::Test::HasFailure(); ++nth) {
      SCOPED_TRACE(testing::Message() << "failing from number " << nth);
      if (!attempt(nth)) {
        break;
      }
    }
    return errors_;
  }

 private:
  // Returns whether the call got as far as the shortage.
  bool attempt(uint64_t nth) {
    if (!scene_) {
      scene_ = std::make_unique<Scene>(device_, case_);
    }
    scene_->trim();
    fake::take_launches();
    CallArguments arguments(scene_->objects());
    shortage_.begin(nth);
    belay_error* const error = case_.call.make(arguments);
    const bool was_short = shortage_.end();
    if (error == nullptr) {
      EXPECT_TRUE(finish(arguments) == expected_) << "the call succeeded, but not as it usually does";
      return was_short;
    }

    ++errors_;
    inspect_failure(error, arguments);
    if (nth <= kMaxFreshAttempts || case_.call.extras() == Objects::kNoExtras) {
      CallArguments again(scene_->objects());
      check(case_.call.make(again));
      EXPECT_TRUE(finish(again) == expected_) << "the retry did not do what the call usually does";
    }
    return was_short;
  }

  // A loop that updates its operand may have done so in part, so the call must not be offered for repeating.
  [[nodiscard]] bool is_in_an_update(const belay_error* error) const {
    return belay_error_get_code(error) == BELAY_ERROR_DRIVER &&
           (case_.call.mentions({"_replay", "_scatter"}) ||
            (!scene_->objects().are_on_gpu && case_.call.mentions({"_into", "_step", "_errors", "_run"})));
  }

  void inspect_failure(belay_error* error, const CallArguments& arguments) const {
    if (has_advanced_a_network()) {
      EXPECT_THAT(error, FailsWith(BELAY_ERROR_DRIVER)) << "a retry would advance a network twice";
    } else if (is_in_an_update(error)) {
      EXPECT_THAT(error, FailsWith(BELAY_ERROR_DRIVER));
    } else {
      EXPECT_THAT(error, FailsWith(shortage_.code, testing::HasSubstr(shortage_.message_part)));
      EXPECT_TRUE(contents() == before_) << "the call failed, but changed an object";
    }
    EXPECT_TRUE(arguments.outputs_are_untouched());
    if (const auto& folder = scene_->objects().folder) {
      EXPECT_EQ(folder->files().size(), 4U) << "a file is lost, or a temporary one is left";
    }
  }

  [[nodiscard]] std::vector<uint64_t> contents() const { return bits_of(scene_->objects().contents()); }

  Outcome finish(const CallArguments& arguments) {
    Outcome outcome;
    if (!scene_->objects().are_on_gpu) {
      outcome = {bits_of(arguments.result()), contents()};
    }
    outcome.allocations = scene_->allocations_left();
    scene_.reset();
    return outcome;
  }

  const char* device_;
  const Case& case_;
  const Shortage& shortage_;
  std::unique_ptr<Scene> scene_;
  std::vector<uint64_t> before_;
  Outcome expected_;
  uint64_t errors_ = 0;
};

void sweep_every_call(const char* device, const Shortage& shortage) {
  const std::vector<Case> cases = all_cases();
  size_t cases_that_failed = 0;
  for (const Case& own : cases) {
    // The fake finds no matches to read, and counts nothing.
    if (!testing::Test::HasFailure() &&
        (std::string_view(device) == "cpu" ||
         (!own.call.needs_cusolver() && !own.call.mentions({"match_list_read", "hit_list_read", "_where"})))) {
      SCOPED_TRACE(testing::Message() << own.call.function << (own.sizes == Objects::kMixed ? ", mixed sizes" : ""));
      cases_that_failed += Sweep(device, own, shortage).run() > 0 ? 1U : 0U;
    }
  }
  EXPECT_TRUE(testing::Test::HasFailure() || cases_that_failed > cases.size() / 3)
      << "the shortage does not reach the library";
}

TEST(ExhaustionTest, AnyAllocationMayFailOnTheCpu) { sweep_every_call("cpu", kOneAllocation); }
TEST(ExhaustionTest, TheHostMayRunOutAtAnyPointOnTheCpu) { sweep_every_call("cpu", kAllLaterAllocations); }
TEST(ExhaustionTest, TheHostMayRunOutAtAnyPointOnAGpu) { sweep_every_call("cuda:0", kAllLaterAllocations); }
TEST(ExhaustionTest, AnyDriverCallMayFail) { sweep_every_call("cuda:0", kOneDriverCall); }
TEST(ExhaustionTest, TheDriverMayRunOutAtAnyPoint) { sweep_every_call("cuda:0", kDriverMemory); }

}  // namespace
}  // namespace belay::test
