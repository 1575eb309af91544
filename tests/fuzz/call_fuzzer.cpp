// Random sequences of calls to every fallible function of the C API, on the CPU.
//
// A round's calls follow from its seed alone. BELAY_FUZZ_SEED is the first round's, BELAY_FUZZ_ROUNDS is their number,
// and BELAY_FUZZ_TRACE=1 prints each seed and call beforehand, which finds the one that crashes or hangs.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <string>

#include "fuzz/random_call.h"
#include "support/call_arguments.h"
#include "support/device_test.h"
#include "support/environment.h"

namespace belay::test {
namespace {

constexpr uint64_t kUsualRounds = 300;
constexpr uint64_t kMostRoundsForCoverage = 3000;
constexpr int kCallsPerRound = 400;

struct Function {
  std::string_view name;
  belay_error* (*call)(RandomCall&);
};

constexpr Function kFunctions[] = {
#define BELAY_FUNCTION(name, parameters) {#name, [](RandomCall& call) { return call.make(name, parameters); }},
#include "functions.inc"
#undef BELAY_FUNCTION
};

// In the order of Objects::Role.
constexpr std::array<std::string_view, Objects::kRoles> kKindsOfRoles{
    "belay_context",    "belay_stream",     "belay_event",        "belay_event",      "belay_buffer",
    "belay_buffer",     "belay_buffer",     "belay_matrix",       "belay_matrix",     "belay_matrix",
    "belay_matrix",     "belay_matrix",     "belay_matrix",       "belay_matrix",     "belay_sparse_matrix",
    "belay_network",    "belay_population", "belay_population",   "belay_string_set", "belay_string_set",
    "belay_match_list", "belay_join",       "belay_search_index", "belay_hit_list",   "belay_module"};

uint64_t setting(const char* name, uint64_t usual) {
  const std::string text = environment(name);
  return text.empty() ? usual : std::stoull(text);
}

belay_error* destroy(const HandleModel::Record& record) {
  static const std::map<std::string_view, belay_error* (*)(uint64_t)> kDestroyers{
#define BELAY_KIND(kind)                                    \
  {                                                         \
    #kind, [](uint64_t id) { return kind##_destroy({id}); } \
  }
      BELAY_KIND(belay_context),      BELAY_KIND(belay_stream),     BELAY_KIND(belay_event),
      BELAY_KIND(belay_buffer),       BELAY_KIND(belay_matrix),     BELAY_KIND(belay_network),
      BELAY_KIND(belay_population),   BELAY_KIND(belay_join),       BELAY_KIND(belay_module),
      BELAY_KIND(belay_string_set),   BELAY_KIND(belay_match_list), BELAY_KIND(belay_search_index),
      BELAY_KIND(belay_hit_list),     BELAY_KIND(belay_profile),    BELAY_KIND(belay_recording),
      BELAY_KIND(belay_sparse_matrix)
#undef BELAY_KIND
  };
  return kDestroyers.at(record.kind)(record.id);
}

// The functions that have had each outcome.
struct Coverage {
  std::set<std::string_view> succeeded;
  std::set<std::string_view> failed;

  // Such as "belay_dot never failed".
  [[nodiscard]] std::vector<std::string> gaps() const {
    const std::set<std::string_view> need_a_gpu{"belay_context_set_kernel_heap_bytes", "belay_launch",
                                                "belay_module_read", "belay_module_write"};
    std::vector<std::string> gaps;
    for (const Function& function : kFunctions) {
      if (!succeeded.contains(function.name) && !need_a_gpu.contains(function.name)) {
        gaps.push_back(std::string(function.name) + " never succeeded");
      }
      if (!failed.contains(function.name)) {
        gaps.push_back(std::string(function.name) + " never failed");
      }
    }
    return gaps;
  }
};

class Round {
 public:
  Round(uint64_t seed, Coverage& coverage)
      : random_(seed), coverage_(coverage), home_(add_context(Objects::kAllExtras)) {
    add_context(Objects::kWithModule);
  }

  void run(bool traces) {
    for (int count = 0; count < kCallsPerRound && !testing::Test::HasFailure(); ++count) {
      const Function& function = choose_function();
      if (traces) {
        std::cerr << "  " << count << ' ' << function.name << '\n';
      }
      SCOPED_TRACE(testing::Message() << "call " << count << ", " << function.name);
      call(function);
    }
    close_all();
  }

 private:
  Objects add_context(Objects::Extras extras) {
    const belay_context_options options{sizeof options, RandomCall::kMemoryLimit, 2, nullptr, nullptr, nullptr,
                                        nullptr};
    belay_context context{};
    check(belay_context_create("cpu", &options, &context));
    Objects objects(context, new_stream(context), extras);
    for (size_t role = 0; role < Objects::kRoles; ++role) {
      model_.add({objects.ids[role], kKindsOfRoles[role], context.id});
    }
    add_recording(objects);
    add_profile(objects);
    return objects;
  }

  void add_recording(const Objects& objects) {
    const belay_context context{objects.ids[Objects::kContext]};
    belay_stream recorder{};
    belay_recording recording{};
    check(belay_recording_begin(context, &recorder));
    check(belay_matrix_fill_uniform(recorder, belay_view_of({objects.ids[Objects::kTarget]}), 0, 1, 1));
    check(belay_recording_end(recorder, &recording));
    check(belay_stream_destroy(recorder));
    model_.add({recording.id, "belay_recording", context.id});
  }

  void add_profile(const Objects& objects) {
    const belay_context context{objects.ids[Objects::kContext]};
    belay_profile profile{};
    check(belay_profile_begin(context, &profile));
    check(belay_stream_wait({objects.ids[Objects::kStream]}));
    check(belay_profile_end(profile));
    model_.add({profile.id, "belay_profile", context.id});
  }

  // Destroying is rarer, or little would be left to call anything with.
  const Function& choose_function() {
    while (true) {
      const Function& function = kFunctions[random_.between(0, std::size(kFunctions) - 1)];
      if (!function.name.ends_with("_destroy") ||
          random_.between(0, function.name == "belay_context_destroy" ? 15 : 5) == 0) {
        return function;
      }
    }
  }

  void call(const Function& function) {
    RandomCall call(random_, model_, home_.ids[Objects::kContext], home_.folder->path());
    belay_error* const error = function.call(call);
    (error == nullptr ? coverage_.succeeded : coverage_.failed).insert(function.name);
    if (error == nullptr) {
      note_success(function, call);
      return;
    }
    const belay_error_code code = belay_error_get_code(error);
    const std::string message = belay_error_get_message(error);
    belay_error_destroy(error);
    EXPECT_TRUE(code != BELAY_ERROR_INTERNAL && code != BELAY_ERROR_DRIVER && code != BELAY_ERROR_DEVICE_LOST)
        << message;
    EXPECT_TRUE(("belay_" + message).starts_with(std::string(function.name) + ": ")) << message;
    EXPECT_TRUE(call.outputs_are_untouched()) << message;
  }

  void note_success(const Function& function, const RandomCall& call) {
    const bool destroys = function.name.ends_with("_destroy");
    uint64_t context = 0;
    for (const auto& [id, kind] : call.handles()) {
      const HandleModel::Record* const record = model_.find(id, kind);
      if (destroys && id == 0) {
        return;
      }
      ASSERT_NE(record, nullptr) << "it took " << id << " for an open " << kind;
      context = context == 0 ? record->context : context;
      EXPECT_TRUE(record->context == context || function.name.ends_with("_clone")) << "it mixed two contexts";
    }
    if (destroys) {
      model_.close(call.handles().front().id);
    }
    for (const auto& [id, kind] : call.new_handles()) {
      EXPECT_EQ(std::ranges::count(model_.records(), id, &HandleModel::Record::id), 0) << "a handle is given twice";
      model_.add({id, kind, context == 0 ? id : context});
    }
  }

  // With the contexts last, so that they can show that nothing is left.
  void close_all() {
    for (const bool contexts : {false, true}) {
      for (const HandleModel::Record& record : model_.records()) {
        if ((record.kind == "belay_context") != contexts) {
          continue;
        }
        if (record.is_open && contexts) {
          // Each stream may have met a bad index on the device.
          while (!succeeds_unless(BELAY_ERROR_KERNEL_FAULT, belay_context_wait({record.id}))) {
          }
          EXPECT_EQ(settled_memory_stats({record.id}).allocations, 0U);
        }
        EXPECT_THAT(destroy(record), record.is_open ? Succeeds() : FailsWith(BELAY_ERROR_HANDLE)) << record.kind;
      }
    }
  }

  Random random_;
  Coverage& coverage_;
  HandleModel model_;
  Objects home_;
};

TEST(CallFuzzer, NoSequenceOfCallsBreaksTheLibrary) {
  const uint64_t first = setting("BELAY_FUZZ_SEED", 1);
  const uint64_t rounds = setting("BELAY_FUZZ_ROUNDS", kUsualRounds);
  const bool traces = setting("BELAY_FUZZ_TRACE", 0) != 0;
  Coverage coverage;

  // A fuzzer whose calls all fail validation tests nothing. Some outcomes are rare, so it goes on until each function
  // has both succeeded and failed.
  const bool must_cover = first == 1 && rounds >= kUsualRounds;
  const auto goes_on = [&](uint64_t done) {
    return done < rounds || (must_cover && done < kMostRoundsForCoverage && !coverage.gaps().empty());
  };
  for (uint64_t seed = first; goes_on(seed - first) && !HasFailure(); ++seed) {
    if (traces) {
      std::cerr << "seed " << seed << '\n';
    }
    SCOPED_TRACE(testing::Message() << "BELAY_FUZZ_SEED=" << seed << " BELAY_FUZZ_ROUNDS=1");
    Round(seed, coverage).run(traces);
  }
  if (must_cover && !HasFailure()) {
    EXPECT_THAT(coverage.gaps(), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace belay::test
