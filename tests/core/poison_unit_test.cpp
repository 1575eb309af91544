// Only a GPU can fault, but how poison spreads and clears is the core's own work.
#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>
#include <vector>

#include "backends/cpu/backend.h"
#include "base/error.h"
#include "core/allocation.h"
#include "core/context.h"
#include "core/view.h"
#include "families/matrices/transfer.h"

namespace belay::test {
namespace {

class PoisonTest : public testing::Test {
 protected:
  PoisonTest() {
    const Access all = memory_->whole(Access::kWrite);
    stream().submit_checked({&all, 1}, {0, [] { return "a fault"; }}, [](Queue&) {});
  }

  [[nodiscard]] Stream& stream() const { return lease_.stream(); }

  void overwrite(ByteRange range, Stream::Work work) const {
    stream().submit({{memory_.get(), range, Access::kOverwrite}}, work);
  }

  [[nodiscard]] bool is_poisoned(ByteRange range) const {
    try {
      memory_->require_unpoisoned(range);
      return false;
    } catch (const Error& error) {
      return error.code() == BELAY_ERROR_KERNEL_FAULT;
    }
  }

 private:
  std::shared_ptr<Context> context_ = std::make_shared<Context>(cpu::make_backend(cpu::device()), Context::Options{});
  StreamPool::Lease lease_{context_->work_streams()};
  std::shared_ptr<Allocation> memory_ = Allocation::on_device(stream(), 16, purposes::kTemporary);
};

TEST_F(PoisonTest, AnOverwriteClearsItsOwnRange) {
  overwrite({0, 8}, [](Queue&) {});
  EXPECT_FALSE(is_poisoned({0, 8}));
  EXPECT_TRUE(is_poisoned({8, 16}));
}

TEST_F(PoisonTest, AnOverwriteThatFailsLeavesThePoison) {
  EXPECT_THROW(overwrite({0, 8}, [](Queue&) { throw std::runtime_error("refused"); }), std::runtime_error);
  EXPECT_TRUE(is_poisoned({0, 8}));
}

TEST(PoisonedMatrixTest, AColumnMajorWriteInManyPiecesClearsIt) {
  const auto context =
      std::make_shared<Context>(cpu::make_backend(cpu::device()), Context::Options{.memory_limit_bytes = 4096});
  const StreamPool::Lease lease(context->work_streams());
  const View target = View::allocate(lease.stream(), ElementType(BELAY_F32), 20, 20, purposes::kMatrix);
  const Access all = target.update();
  lease.stream().submit_checked({&all, 1}, {0, [] { return "a fault"; }}, [](Queue&) {});
  EXPECT_THROW(target.allocation().require_unpoisoned(all.range), Error);

  const std::vector<float> ones(target.count(), 1);
  matrices::write(lease.stream(), target,
                  Source({BELAY_F32, BELAY_COLUMN_MAJOR, ones.size(), 0, ones.data(), nullptr, nullptr, 0}));
  EXPECT_NO_THROW(target.allocation().require_unpoisoned(all.range));
}

}  // namespace
}  // namespace belay::test
