// The tests of the compile cache that need fork, umasks or resource limits.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "backends/cuda/process.h"
#include "compiler/cache_fixture.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

using compiler::CompileCache;
using testing::SizeIs;

TEST_F(CompileCacheTest, ProcessesThatShareAnEntryAlwaysFindAWholeOne) {
  constexpr size_t kBytes = 200'000;
  const auto store_and_load = [&](char own) {
    for (int turn = 0; turn < 50; ++turn) {
      cache_.store(key_, std::string(kBytes, own));
      const auto found = cache_.load(key_);
      if (!found || *found != std::string(kBytes, found->front())) {
        return EXIT_FAILURE;
      }
    }
    return EXIT_SUCCESS;
  };
  std::vector<pid_t> children;
  for (const char own : std::string_view("abcdefgh")) {
    const pid_t child = fork();
    ASSERT_NE(child, -1);
    if (child == 0) {
      _exit(store_and_load(own));
    }
    children.push_back(child);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_THAT(folder_.files(), SizeIs(1));
}

TEST_F(CompileCacheTest, IgnoresAFolderThatOthersCanWriteTo) {
  cache_.store(key_, payload_);
  for (const fs::perms writers : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(folder_.path(), fs::perms::owner_all | writers);
    const CompileCache exposed(folder_.path());
    EXPECT_EQ(exposed.load(key_), std::nullopt);
    exposed.store(other_key_, payload_);
    EXPECT_THAT(folder_.files(), SizeIs(1));
  }
}

TEST_F(CompileCacheTest, CreatesAPrivateFolderWhateverTheUmask) {
  const mode_t usual = umask(0);
  for (const char* name : {"new/nested", "slash/"}) {
    const CompileCache created(folder_.path() / name);
    created.store(key_, payload_);
    EXPECT_EQ(created.load(key_), payload_) << name;
    EXPECT_EQ(fs::status(folder_.path() / name).permissions(), fs::perms::owner_all) << name;
  }
  umask(usual);
}

// A limit on the size of files stands for a full or read-only disk: unlike permissions, it binds root too.
TEST(CompileCacheProcessTest, AWriteThatFailsLeavesTheOldEntryAndNothingElse) {
  in_new_process([] {
    constexpr rlim_t kMaxFileBytes = 10'000;
    const ScratchFolder folder;
    const CompileCache cache(folder.path());
    cache.store(key_for({"one"}), "old");
    const rlimit limit{kMaxFileBytes, kMaxFileBytes};
    ASSERT_NE(std::signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);

    cache.store(key_for({"one"}), std::string(2 * kMaxFileBytes, 'x'));
    EXPECT_EQ(cache.load(key_for({"one"})), "old");
    EXPECT_THAT(folder.files(), SizeIs(1));
  });
}

}  // namespace
}  // namespace belay::test
