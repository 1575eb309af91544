#include "core/work.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "core/allocation.h"
#include "core/cpu_stream.h"

namespace belay::test {
namespace {

class WorkTest : public CpuStreamTest {
 protected:
  static constexpr size_t kBytes = 8;

  // From a block whose last owner left it full of ones.
  [[nodiscard]] std::shared_ptr<Allocation> new_memory() const {
    std::memset(Allocation::on_device(stream(), kBytes, purposes::kBuffer)->address(), 1, kBytes);
    return Allocation::on_device(stream(), kBytes, purposes::kBuffer);
  }

  static commands::HostLoop increment(Allocation& memory) {
    return {[counter = memory.as<uint64_t>()](ThreadPool&) { ++*counter; }};
  }

  static belay_error_code failure_of(Work& work) {
    try {
      work.submit();
      return 0;
    } catch (const Error& error) {
      return error.code();
    }
  }
};

TEST_F(WorkTest, FreshMemoryIsZeroedForAReadWhereverTheListHasIt) {
  for (const bool is_read_first : {true, false}) {
    const auto memory = new_memory();
    Work work(stream());
    work.declare(memory->whole(is_read_first ? Access::kRead : Access::kOverwrite));
    work.add({memory->whole(is_read_first ? Access::kOverwrite : Access::kRead)}, increment(*memory));
    work.submit();
    EXPECT_EQ(*memory->as<uint64_t>(), 1) << is_read_first;
  }
}

TEST_F(WorkTest, WhatItHasOverwrittenIsNoInputOfIts) {
  const auto memory = new_memory();
  Work work(stream());
  work.zero(*memory, {0, kBytes / 2});
  work.zero(*memory, {kBytes / 2, kBytes});
  work.add({memory->whole(Access::kWrite)}, increment(*memory));
  EXPECT_EQ(work.overwrites().size(), 1);
  EXPECT_TRUE(work.other_accesses().empty());
}

TEST_F(WorkTest, RunsNothingUntilItIsSubmittedAndCanBeSubmittedAgain) {
  const auto memory = new_memory();
  *memory->as<uint64_t>() = 5;
  Work work(stream());
  work.add({memory->whole(Access::kWrite)}, increment(*memory));
  EXPECT_EQ(*memory->as<uint64_t>(), 5);
  work.submit();
  work.submit();
  EXPECT_EQ(*memory->as<uint64_t>(), 2) << "no work had written the memory, so the first submission zeroes it";
}

TEST_F(WorkTest, KeepsItsOperandsAlive) {
  std::weak_ptr<Allocation> watched;
  {
    Work work(stream());
    {
      const auto memory = new_memory();
      watched = memory;
      work.add({memory->whole(Access::kRead)}, increment(*memory));
    }
    EXPECT_FALSE(watched.expired());
  }
  EXPECT_TRUE(watched.expired());
}

TEST_F(WorkTest, ALoopNeedsOnlyOneTurnsTemporaries) {
  Work work(stream());
  const Allocation& outer = work.temporary(kLimitBytes / 4);
  for (size_t turn = 0; turn < 100; ++turn) {
    const Work::Frame frame(work);
    const Allocation& first = work.temporary(turn % 2 == 0 ? kLimitBytes / 2 : kBytes);
    const Allocation& second = work.temporary(turn % 2 == 0 ? kBytes : kLimitBytes / 2);
    EXPECT_EQ(std::max(first.bytes(), second.bytes()), kLimitBytes / 2);
    EXPECT_TRUE(&first != &second && &first != &outer && &second != &outer);
  }
}

TEST_F(WorkTest, RunningOutOfMemoryIsOfferedForRepeatingOnlyWhileNoInputHasChanged) {
  const commands::HostLoop run_out{[](ThreadPool&) { fail(BELAY_ERROR_OUT_OF_MEMORY, "no room"); }};
  const auto memory = new_memory();
  const Access read = memory->whole(Access::kRead);
  const Access overwrite = memory->whole(Access::kOverwrite);
  const auto failure_after = [&](Accesses earlier, Accesses own) {
    Work work(stream());
    work.add(earlier, increment(*memory));
    work.add(own, run_out);
    return failure_of(work);
  };
  EXPECT_EQ(failure_after({overwrite}, {read}), BELAY_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(failure_after({read}, {read}), BELAY_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(failure_after({memory->whole(Access::kScatter)}, {}), BELAY_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(failure_after({memory->whole(Access::kWrite)}, {}), BELAY_ERROR_DRIVER);
  EXPECT_EQ(failure_after({}, {memory->whole(Access::kWrite)}), BELAY_ERROR_DRIVER);
  EXPECT_EQ(failure_after({}, {overwrite, read}), BELAY_ERROR_DRIVER);
  EXPECT_EQ(failure_after({read}, {memory->whole(Access::kScatter)}), BELAY_ERROR_DRIVER);
}

TEST_F(WorkTest, StepsRunInOrderFromAFewCommandsAndShareTheirTemporaries) {
  constexpr uint64_t kSteps = 100;
  const auto memory = new_memory();
  Work work(stream());
  work.add_steps(kSteps, {memory->whole(Access::kWrite)}, [memory](Work& outer, uint64_t row) {
    const Allocation& kept = outer.temporary(kLimitBytes / 4);
    outer.add_steps(kSteps, {}, [=, kept = &kept](Work& inner, uint64_t column) {
      EXPECT_NE(&inner.temporary(kLimitBytes / 2), kept);
      inner.add(
          {}, commands::HostLoop{[=](ThreadPool&) { EXPECT_EQ((*memory->as<uint64_t>())++, row * kSteps + column); }});
    });
  });
  EXPECT_EQ(work.commands().size(), 3);
  work.submit();
  EXPECT_EQ(*memory->as<uint64_t>(), kSteps * kSteps);
}

}  // namespace
}  // namespace belay::test
