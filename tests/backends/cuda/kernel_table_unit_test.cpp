#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "backends/cuda/gpu.h"
#include "backends/cuda/process.h"

namespace belay::test {
namespace {

// A table of two kernels on the fake driver. Every key stands for the same program, so only one is compiled.
struct SmallTable {
  SmallTable() { gpu.activate(); }

  cuda::SharedKernel get(const std::string& key) {
    return table.get(key, [&] {
      loaded += key;
      return cuda::KernelTable::Recipe{key, cuda::KernelName{"matrices/copy.cu", "copy_elements<u32>"}.program()};
    });
  }

  cuda::Gpu gpu{0};
  cuda::KernelTable table{gpu, 2};
  std::string loaded;
};

TEST(KernelTableTest, KeepsOnlyTheMostRecentlyUsed) {
  in_new_process([] {
    search_first(build_folder() / "lib" / "fake-cuda");
    SmallTable own;
    own.get("a");
    const std::weak_ptr b = own.get("b");
    for (const char* key : {"a", "c", "a", "c"}) {
      own.get(key);
    }
    EXPECT_EQ(own.loaded, "abc");
    EXPECT_TRUE(b.expired());
    own.get("b");
    EXPECT_EQ(own.loaded, "abcb");
  });
}

TEST(KernelTableTest, ADroppedKernelStaysLoadedUntilItsLaunchHasFinished) {
  in_new_process([] {
    search_first(build_folder() / "lib" / "fake-cuda");
    SmallTable own;
    const std::weak_ptr launched = own.get("a");
    cuda::LaunchLog& log = own.gpu.launches();
    {
      const cuda::LaunchLog::Launching launching(log, &own, launched.lock());
    }
    own.get("b");
    own.get("c");
    EXPECT_FALSE(launched.expired());
    log.clear(&own, log.position());
    EXPECT_TRUE(launched.expired());
  });
}

}  // namespace
}  // namespace belay::test
