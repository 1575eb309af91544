// A call is one step in the order of calls, however many launches and temporaries it takes.
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <latch>
#include <thread>
#include <vector>

#include "support/arrays.h"
#include "support/concurrency.h"
#include "support/device_test.h"
#include "support/every_call.h"
#include "support/networks.h"

namespace belay::test {
namespace {

using Role = Objects::Role;
using Outcome = std::vector<double>;

constexpr Role kWritableRoles[] = {Objects::kBuffer,  Objects::kOtherBuffer, Objects::kIndices,       Objects::kMatrix,
                                   Objects::kTarget,  Objects::kOtherMatrix, Objects::kIntegerTarget, Objects::kWeights,
                                   Objects::kNetwork, Objects::kPopulation};

// Replaces an object's values, or a network's weights, in one call. They are valid as indices, and differ by `version`.
// `midway` runs in the transfer's callback; on the CPU the write then already has its place in the order of calls.
void overwrite(
    belay_stream stream, const Objects& objects, Role role, int version, const std::function<void()>& midway = [] {}) {
  const bool is_integer = role == Objects::kIndices || role == Objects::kIntegerTarget;
  std::function fill = [&](uint64_t count, void* elements) {
    midway();
    for (uint64_t index = 0; index < count; ++index) {
      const auto value = static_cast<int32_t>((index * index + static_cast<uint64_t>(version)) % Objects::kExtent);
      if (is_integer) {
        static_cast<int32_t*>(elements)[index] = value;
      } else {
        static_cast<float*>(elements)[index] = static_cast<float>(value + version) / 8;
      }
    }
  };
  const auto source = [&](uint64_t count) {
    belay_source own = belay_source_of(is_integer ? BELAY_I32 : BELAY_F32, nullptr, count);
    own.user = &fill;
    own.fill = [](void* user, uint64_t /*first*/, uint64_t size, void* elements) {
      (*static_cast<decltype(fill)*>(user))(size, elements);
      return true;
    };
    return own;
  };

  const uint64_t id = objects.ids[role];
  if (role == Objects::kNetwork || role == Objects::kPopulation) {
    const belay_network network = role == Objects::kNetwork ? belay_network{id} : member_of({id}, 1);
    uint64_t count = 0;
    check(belay_network_get_part_length(network, BELAY_PART_WEIGHTS, &count));
    check(belay_network_write(stream, network, BELAY_PART_WEIGHTS, source(count)));
  } else if (role == Objects::kBuffer || role == Objects::kOtherBuffer || role == Objects::kIndices) {
    check(belay_buffer_write(stream, belay_span_of({id}), source(Objects::kExtent)));
  } else {
    const belay_view_info info = info_of(belay_view_of({id}));
    check(belay_matrix_write(stream, belay_view_of({id}), source(info.rows * info.columns)));
  }
}

void spin_for(std::chrono::nanoseconds time) {
  for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
  }
}

// One call against two writes of one of its operands, of which the first comes before it.
class Race {
 public:
  Race(belay_context context, const Call& call, Role role, bool is_in_place)
      : context_(context), call_(call), role_(role), is_in_place_(is_in_place) {}

  Outcome write_then_call() const {
    return outcome_of([&](const Objects& objects, const std::function<void()>& make_call) {
      overwrite(streams_[1], objects, role_, 1);
      overwrite(streams_[2], objects, role_, 2);
      make_call();
    });
  }

  Outcome call_then_write() const {
    return outcome_of([&](const Objects& objects, const std::function<void()>& make_call) {
      overwrite(streams_[1], objects, role_, 1);
      make_call();
      overwrite(streams_[2], objects, role_, 2);
    });
  }

  // On the CPU the first write holds the operand until the call, and then the second write, have lined up behind it.
  // Were the call in several steps, the second write would thus come right after the first that touches the operand.
  Outcome lined_up() const {
    return outcome_of([&](const Objects& objects, const std::function<void()>& make_call) {
      constexpr std::chrono::milliseconds kTimeToLineUp(2);
      std::latch is_held(1);
      run_on_threads(3, [&](size_t thread) {
        if (thread == 0) {
          overwrite(streams_[1], objects, role_, 1, [&] {
            is_held.count_down();
            std::this_thread::sleep_for(2 * kTimeToLineUp);
          });
          return;
        }
        is_held.wait();
        if (thread == 1) {
          make_call();
        } else {
          std::this_thread::sleep_for(kTimeToLineUp);
          overwrite(streams_[2], objects, role_, 2);
        }
      });
    });
  }

  // Nothing holds a GPU's calls back, so there the second write is let go at that time after the call's start.
  Outcome with_delay(std::chrono::nanoseconds delay) const {
    return outcome_of([&](const Objects& objects, const std::function<void()>& make_call) {
      overwrite(streams_[1], objects, role_, 1);
      std::atomic<int> ready = 0;
      const auto start_together = [&] {
        for (++ready; ready < 2;) {
        }
      };
      run_on_threads(2, [&](size_t thread) {
        if (thread == 0) {
          start_together();
          make_call();
        } else {
          overwrite(streams_[2], objects, role_, 2, [&] {
            start_together();
            spin_for(delay);
          });
        }
      });
    });
  }

 private:
  template <class Schedule>
  Outcome outcome_of(const Schedule& schedule) const {
    Objects objects(context_, streams_[0], call_.extras(), Objects::kMixed);
    if (is_in_place_) {
      objects.ids[Objects::kTarget] = objects.ids[Objects::kMatrix];
    }
    CallArguments arguments(objects);
    schedule(objects, [&] { check(call_.make(arguments)); });
    Outcome outcome = arguments.result();
    const Outcome contents = objects.contents();
    outcome.insert(outcome.end(), contents.begin(), contents.end());
    return outcome;
  }

  belay_context context_;
  const Call& call_;
  Role role_;
  bool is_in_place_;
  std::array<belay_stream, 3> streams_{new_stream(context_), new_stream(context_), new_stream(context_)};
};

class WholeCallFixture : public DeviceTest {
 protected:
  void expect_one_of_the_two_orders(const Call& call, Role role, bool is_in_place) {
    SCOPED_TRACE(testing::Message() << call.function << (is_in_place ? " in place" : "") << ", role " << role);
    const belay_context own = open_context().context;
    const Race race(own, call, role, is_in_place);
    const Outcome first = race.write_then_call();
    const Outcome second = race.call_then_write();
    for (int turn = 0; turn < (on_gpu() ? 12 : 1); ++turn) {
      const Outcome seen = on_gpu() ? race.with_delay(std::chrono::microseconds(turn * turn / 2)) : race.lined_up();
      ASSERT_TRUE(seen == first || seen == second) << "no order of the calls gives this result";
    }
    check(belay_context_destroy(own));
  }
};

BELAY_DEVICE_SUITE(WholeCallThreadTest, WholeCallFixture);

TEST_P(WholeCallThreadTest, AWriteOnAnotherThreadComesWhollyBeforeOrAfterEveryCall) {
  for (const Call& call : every_call()) {
    const Objects objects(context, stream, call.extras());
    CallArguments arguments(objects);
    check(call.make(arguments));
    for (const Role role : kWritableRoles) {
      if (arguments.has_used(role)) {
        expect_one_of_the_two_orders(call, role, false);
      }
    }
    if (arguments.has_used(Objects::kTarget) && arguments.has_used(Objects::kMatrix)) {
      expect_one_of_the_two_orders(call, Objects::kMatrix, true);
    }
  }
}

TEST_P(WholeCallThreadTest, NoUpdateIsLostWhenTheTargetOverlapsAViewOfItself) {
  constexpr size_t kThreads = 4;
  constexpr size_t kTurns = 1000;
  const belay_node nodes[] = {{BELAY_OP_OPERAND, {0}, 0, 0}, {BELAY_OP_SCALAR, {}, 0, 1}, {BELAY_OP_ADD, {0, 1}, 0, 0}};
  const belay_view target = new_matrix(stream, BELAY_F32, 64, 64);
  const belay_view views[] = {transposed(target), sliced(target, {0, 1, 0, 64})};
  run_on_threads(kThreads, [&](size_t) {
    const belay_stream own = new_stream(context);
    for (size_t turn = 0; turn < kTurns; ++turn) {
      check(belay_evaluate_into(own, target, {nodes, std::size(nodes), &views[turn % 2], 1}));
    }
  });
  EXPECT_THAT(download(target), Equals(Matrix(64, 64, kThreads * kTurns)));
}

}  // namespace
}  // namespace belay::test
