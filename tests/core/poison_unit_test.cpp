// How poison spreads and is cleared, below the C API. A host loop reports the fault, so no kernel is needed.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>
#include <vector>

#include "base/error.h"
#include "core/cpu_stream.h"
#include "core/transfer.h"
#include "core/view.h"
#include "families/matrices/transfer.h"

namespace belay::test {
namespace {

// Its matrix of sevens is poisoned, and is too large for a column-major write to go in one piece.
class PoisonTest : public CpuStreamTest {
 protected:
  PoisonTest() {
    Work work(stream());
    const kernels::FaultSlot slot = work.check_for_fault([](const kernels::FaultData&) { return "a fault"; });
    work.add({matrix_.overwrite()}, commands::HostLoop{[&](ThreadPool&) {
               std::ranges::fill(elements(), 7.0F);
               slot.data->words[0] = 1;
             }});
    work.submit();
  }

  [[nodiscard]] std::span<float> elements() const { return {matrix_.data<float>(), matrix_.count()}; }

  void overwrite(ByteRange range, const commands::HostLoop& loop) const {
    Work work(stream());
    work.add({{&matrix_.allocation(), range, Access::kOverwrite}}, loop);
    work.submit();
  }

  // Its callback fails from that element on.
  void write_ones_by_columns(uint64_t failing_element) const {
    const auto fill = [](void* user, uint64_t first, uint64_t count, void* target) {
      std::fill_n(static_cast<float*>(target), count, 1.0F);
      return first + count <= *static_cast<uint64_t*>(user);
    };
    matrices::write(stream(), matrix_,
                    Source({BELAY_F32, BELAY_COLUMN_MAJOR, matrix_.count(), 0, nullptr, fill, &failing_element, 0}));
  }

  [[nodiscard]] bool is_poisoned(ByteRange range) const {
    try {
      matrix_.allocation().require_unpoisoned(range);
      return false;
    } catch (const Error& error) {
      return error.code() == BELAY_ERROR_KERNEL_FAULT;
    }
  }

  const View matrix_ = View::allocate(stream(), ElementType(BELAY_F32), 20, 20, purposes::kMatrix);
};

TEST_F(PoisonTest, AnOverwriteClearsItsOwnRange) {
  overwrite({0, 8}, {[](ThreadPool&) {}});
  EXPECT_FALSE(is_poisoned({0, 8}));
  EXPECT_TRUE(is_poisoned({8, 16}));
}

TEST_F(PoisonTest, AnOverwriteThatFailsLeavesThePoison) {
  EXPECT_THROW(overwrite({0, 8}, {[](ThreadPool&) { throw std::runtime_error("refused"); }}), std::runtime_error);
  EXPECT_TRUE(is_poisoned({0, 8}));
}

TEST_F(PoisonTest, AColumnMajorWriteInManyPiecesClearsIt) {
  EXPECT_TRUE(is_poisoned(matrix_.byte_range()));
  write_ones_by_columns(UINT64_MAX);
  EXPECT_FALSE(is_poisoned(matrix_.byte_range()));
  EXPECT_THAT(elements(), testing::Each(1));
}

TEST_F(PoisonTest, AWriteThatFailsAfterItsFirstPieceLeavesTheRestAndItsPoison) {
  EXPECT_THROW(write_ones_by_columns(matrix_.count() / 2), Error);
  EXPECT_EQ(elements().front(), 1);
  EXPECT_EQ(elements().back(), 7);
  EXPECT_THAT(elements(), testing::Each(testing::AnyOf(1, 7)));
  EXPECT_TRUE(is_poisoned({matrix_.byte_range().end - 1, matrix_.byte_range().end}));
}

TEST_F(PoisonTest, ItPassesThroughATemporary) {
  const View target = View::allocate(stream(), ElementType(BELAY_F32), 1, 1, purposes::kMatrix);
  Work work(stream());
  Allocation& between = work.temporary(sizeof(float));
  work.add({matrix_.read()}, commands::Copy{between.address(), matrix_.data(), sizeof(float)});
  work.add({target.overwrite()}, commands::Copy{target.data(), between.address(), sizeof(float)});
  work.submit();
  EXPECT_THROW(target.allocation().require_unpoisoned(target.byte_range()), Error);
}

using ProvenanceTest = CpuStreamTest;

TEST_F(ProvenanceTest, AgreesWithASetForEachByte) {
  constexpr size_t kBytes = 40;
  std::mt19937 random(1);  // NOLINT(*-msc*, *-random-generator-seed): a test repeats
  Provenance provenance;
  std::array<unsigned, kBytes> model{};  // a bit for each launch

  const auto launches_in = [&](unsigned bits) {
    LaunchSet launches;
    for (Ticket ticket = 1; bits != 0; ++ticket, bits /= 2) {
      if (bits % 2 == 1) {
        launches.push_back({&stream(), ticket});
      }
    }
    return launches;
  };

  for (int turn = 0; turn < 5000; ++turn) {
    const auto [begin, end] = std::minmax({random() % (kBytes + 1), random() % (kBytes + 1)});
    const std::span bytes = std::span(model).subspan(begin, end - begin);
    const auto bits = static_cast<unsigned>(random() % 8);
    unsigned all = 0;
    std::ranges::for_each(bytes, [&](unsigned own) { all |= own; });

    LaunchSet collected;
    provenance.collect({begin, end}, collected);
    ASSERT_EQ(collected, launches_in(all)) << "at turn " << turn;

    if (turn % 3 == 0) {
      provenance.assign({begin, end}, launches_in(bits));
      std::ranges::fill(bytes, bits);
    } else if (turn % 3 == 1) {
      provenance.remove({begin, end}, launches_in(bits));
      std::ranges::for_each(bytes, [&](unsigned& own) { own &= ~bits; });
    } else if (bits != 0) {
      provenance.add({begin, end}, launches_in(bits));
      std::ranges::fill(bytes, all | bits);
    }
  }
}

}  // namespace
}  // namespace belay::test
