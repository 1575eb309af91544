#include "system/linux/cgroup.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>

#include "support/scratch_folder.h"

namespace belay::test {
namespace {

// A file system of the test's own.
class Cgroups : public testing::Test {
 protected:
  void write(const std::filesystem::path& file, std::string_view line) const {
    std::filesystem::create_directories(root_.path() / file.parent_path());
    std::ofstream(root_.path() / file, std::ios::app) << line << '\n';
  }

  void join(std::string_view line) const { write("proc/self/cgroup", line); }
  void mount(std::string_view line) const { write("proc/self/mountinfo", line); }

  void mount_version_2() const {
    mount("22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw");
    mount("30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate");
  }

  void write_quota(const std::filesystem::path& folder, std::string_view quota) const {
    write(folder / "cpu.cfs_quota_us", quota);
    write(folder / "cpu.cfs_period_us", "100000");
  }

  [[nodiscard]] std::optional<uint64_t> processors() const { return system::cgroup_processors(root_.path()); }
  [[nodiscard]] std::optional<uint64_t> memory_bytes() const { return system::cgroup_memory_bytes(root_.path()); }

 private:
  ScratchFolder root_;
};

TEST_F(Cgroups, SetNoLimitWithoutProc) {
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(memory_bytes(), std::nullopt);
}

TEST_F(Cgroups, OfVersion2GiveTheLeastLimitOnTheirOwnPath) {
  mount_version_2();
  join("0::/jobs/job:7/step");
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000");
  write("sys/fs/cgroup/jobs/memory.max", "9000");
  write("sys/fs/cgroup/jobs/job:7/cpu.max", "max 100000");
  write("sys/fs/cgroup/jobs/job:7/memory.max", "max");
  write("sys/fs/cgroup/jobs/job:7/step/cpu.max", "400000 50000");
  write("sys/fs/cgroup/jobs/job:7/step/memory.max", "5000");
  write("sys/fs/cgroup/jobs/other/cpu.max", "100000 100000");
  write("sys/fs/cgroup/jobs/job:7/step/child/memory.max", "1000");
  EXPECT_EQ(processors(), 3U);
  EXPECT_EQ(memory_bytes(), 5000U);
}

TEST_F(Cgroups, OfVersion2InANamespaceHaveTheirLimitsAtTheMount) {
  mount_version_2();
  join("0::/");
  write("sys/fs/cgroup/cpu.max", "5000 100000");
  write("sys/fs/cgroup/memory.max", "8589934592");
  EXPECT_EQ(processors(), 1U);
  EXPECT_EQ(memory_bytes(), uint64_t{8} << 30);
}

TEST_F(Cgroups, OfVersion2SetNoLimitWithMaxOrNonsense) {
  mount_version_2();
  join("0::/a");
  write("sys/fs/cgroup/cpu.max", "100000 0");
  write("sys/fs/cgroup/memory.max", "");
  write("sys/fs/cgroup/a/cpu.max", "max 100000");
  write("sys/fs/cgroup/a/memory.max", "max");
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(memory_bytes(), std::nullopt);
}

TEST_F(Cgroups, OfVersion1HaveAPathForEachController) {
  mount("31 22 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset");
  mount("32 22 0:28 / /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct");
  mount("33 22 0:29 / /cg/memory rw - cgroup  rw,memory");
  join("5:cpuset:/pinned\n4:cpu,cpuacct:/yarn/task\n3:memory:/slurm/job\n1:name=systemd:/user.slice");
  write_quota("cg/cpuset/yarn", "100000");
  write_quota("cg/cpu,cpuacct/pinned", "100000");
  write_quota("cg/cpu,cpuacct/yarn", "400000");
  write_quota("cg/cpu,cpuacct/yarn/task", "-1");
  write("cg/memory/memory.limit_in_bytes", "9223372036854771712");
  write("cg/memory/slurm/job/memory.limit_in_bytes", "7000");
  EXPECT_EQ(processors(), 4U);
  EXPECT_EQ(memory_bytes(), 7000U);
}

TEST_F(Cgroups, OfVersion1SetNoLimitWithMinusOneOrAHugeNumber) {
  mount("32 22 0:28 / /cg rw - cgroup cgroup rw,cpu,memory");
  join("4:cpu,memory:/a/b");
  write_quota("cg/a", "-1");
  write("cg/memory.limit_in_bytes", "9223372036854771712");
  write("cg/a/memory.limit_in_bytes", "18446744073709551615");
  write("cg/a/b/memory.limit_in_bytes", "-1");
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(memory_bytes(), std::nullopt);
}

TEST_F(Cgroups, InAContainerWithoutANamespaceStartAtTheMountedGroup) {
  mount("33 22 0:29 /docker/ab /cg/other rw - cgroup cgroup rw,memory");
  mount("34 22 0:29 /docker/abc /cg/memory ro master:9 - cgroup cgroup rw,memory");
  join("3:memory:/docker/abc/worker");
  write("cg/other/memory.limit_in_bytes", "1000");
  write("cg/memory.limit_in_bytes", "2000");
  write("cg/memory/memory.limit_in_bytes", "6000");
  EXPECT_EQ(memory_bytes(), 6000U);
  write("cg/memory/worker/memory.limit_in_bytes", "4000");
  EXPECT_EQ(memory_bytes(), 4000U);
}

TEST_F(Cgroups, InAHybridLayoutFollowEachControllersOwnVersion) {
  mount("30 22 0:26 / /cg/unified rw - cgroup2 cgroup2 rw");
  mount("32 22 0:28 / /cg/cpu rw - cgroup cgroup rw,cpu");
  join("0::/new\n4:cpu:/old");
  write_quota("cg/cpu/old", "200000");
  write("cg/unified/new/cpu.max", "100000 100000");
  write("cg/unified/new/memory.max", "3000");
  EXPECT_EQ(processors(), 2U);
  EXPECT_EQ(memory_bytes(), 3000U);
}

TEST_F(Cgroups, OfANamespaceDoNotBindAProcessOutsideIt) {
  mount_version_2();
  join("0::/../elsewhere");
  write("sys/fs/cgroup/memory.max", "1000");
  write("sys/fs/elsewhere/memory.max", "2000");
  EXPECT_EQ(memory_bytes(), std::nullopt);
}

TEST_F(Cgroups, MayHaveSpacesAndBackslashesInTheirPaths) {
  mount(R"(30 22 0:26 /a\134x2db /my\040groups rw - cgroup2 none rw)");
  join(R"(0::/a\x2db/my job)");
  write("my groups/my job/memory.max", "1234");
  EXPECT_EQ(memory_bytes(), 1234U);
}

}  // namespace
}  // namespace belay::test
