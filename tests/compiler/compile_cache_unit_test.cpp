#include "compiler/compile_cache.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <set>

#include "backends/cuda/process.h"
#include "support/scratch_folder.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

using compiler::CompileCache;
using testing::SizeIs;

std::string key_for(std::initializer_list<std::string_view> inputs) {
  return CompileCache::key_for({inputs.begin(), inputs.size()});
}

class CompileCacheTest : public testing::Test {
 protected:
  [[nodiscard]] fs::path file_of(const std::string& key) const { return folder_.path() / (key + ".belay"); }

  const ScratchFolder folder_;
  const CompileCache cache_{folder_.path()};
  const std::string key_ = key_for({"one"});
  const std::string other_key_ = key_for({"other"});
  const std::string payload_{"code\0with\r\nany\xff bytes", 21};
};

TEST_F(CompileCacheTest, GivesBackWhatWasStoredUnderTheKey) {
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  cache_.store(key_, payload_);
  EXPECT_EQ(CompileCache(folder_.path()).load(key_), payload_);
  EXPECT_EQ(cache_.load(other_key_), std::nullopt);
  EXPECT_THAT(folder_.files(), SizeIs(1));
}

TEST_F(CompileCacheTest, TheKeyChangesWithEveryInputAndWithHowTheyAreDivided) {
  const std::vector keys{key_for({"ab", "c"}), key_for({"xb", "c"}),     key_for({"ab", "x"}),
                         key_for({"c", "ab"}), key_for({"a", "bc"}),     key_for({"abc"}),
                         key_for({"abc", ""}), key_for({"ab", "c", ""}), key_for({})};
  EXPECT_THAT(std::set(keys.begin(), keys.end()), SizeIs(keys.size()));
  EXPECT_EQ(key_for({"ab", "c"}), keys.front());
}

TEST_F(CompileCacheTest, AnEntryOfAnyOtherLengthIsAMiss) {
  cache_.store(key_, payload_);
  const uint64_t whole = fs::file_size(file_of(key_));
  for (uint64_t length = 0; length <= whole + 1; ++length) {
    cache_.store(key_, payload_);
    fs::resize_file(file_of(key_), length);
    EXPECT_EQ(cache_.load(key_).has_value(), length == whole) << length;
  }
}

TEST_F(CompileCacheTest, AnEntryWithAnyByteChangedIsAMiss) {
  cache_.store(key_, payload_);
  const auto whole = static_cast<std::streamoff>(fs::file_size(file_of(key_)));
  for (std::streamoff position = 0; position < whole; ++position) {
    cache_.store(key_, payload_);
    std::fstream(file_of(key_), std::ios::in | std::ios::out | std::ios::binary).seekp(position).put('#');
    EXPECT_EQ(cache_.load(key_), std::nullopt) << position;
  }
}

TEST_F(CompileCacheTest, AnotherKeysEntryIsAMiss) {
  cache_.store(other_key_, payload_);
  fs::rename(file_of(other_key_), file_of(key_));
  EXPECT_EQ(cache_.load(key_), std::nullopt);
}

TEST_F(CompileCacheTest, AFolderInAnEntrysPlaceIsAMiss) {
  fs::create_directory(file_of(key_));
  cache_.store(key_, payload_);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  EXPECT_THAT(folder_.files(), SizeIs(1));
}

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

TEST_F(CompileCacheTest, DropsTheEntryThatWasUsedLongestAgoAndNoOneElsesFile) {
  using std::chrono::hours;
  const std::string kilobyte(1000, 'x');
  const CompileCache room_for_two(folder_.path(), 2500);
  const auto now = fs::file_time_type::clock::now();
  const fs::path foreign = folder_.path() / "notes.txt";
  std::ofstream(foreign) << kilobyte;
  room_for_two.store(key_, kilobyte);
  room_for_two.store(other_key_, kilobyte);
  fs::last_write_time(foreign, now - hours(3));
  fs::last_write_time(file_of(key_), now - hours(2));
  fs::last_write_time(file_of(other_key_), now - hours(1));

  ASSERT_EQ(room_for_two.load(key_), kilobyte);
  room_for_two.store(key_for({"third"}), kilobyte);
  EXPECT_THAT(folder_.files(), testing::UnorderedElementsAre(file_of(key_), file_of(key_for({"third"})), foreign));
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

TEST_F(CompileCacheTest, DoesNothingWithoutAFolder) {
  std::ofstream(folder_.path() / "file") << "not a folder";
  for (const CompileCache& homeless : {CompileCache(std::nullopt), CompileCache(folder_.path() / "file" / "cache")}) {
    homeless.store(key_, payload_);
    EXPECT_EQ(homeless.load(key_), std::nullopt);
  }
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

TEST_F(CompileCacheTest, AFolderThatVanishesTakesNoEntries) {
  fs::remove(folder_.path());
  cache_.store(key_, payload_);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
}

}  // namespace
}  // namespace belay::test
