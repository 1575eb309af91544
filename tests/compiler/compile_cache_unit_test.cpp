#include "compiler/compile_cache.h"

#include <gmock/gmock.h>

#include <chrono>
#include <fstream>
#include <set>

#include "compiler/cache_fixture.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

using compiler::CompileCache;
using testing::SizeIs;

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

TEST_F(CompileCacheTest, DoesNothingWithoutAFolder) {
  std::ofstream(folder_.path() / "file") << "not a folder";
  for (const CompileCache& homeless : {CompileCache(std::nullopt), CompileCache(folder_.path() / "file" / "cache")}) {
    homeless.store(key_, payload_);
    EXPECT_EQ(homeless.load(key_), std::nullopt);
  }
}

TEST_F(CompileCacheTest, AFolderThatVanishesTakesNoEntries) {
  fs::remove(folder_.path());
  cache_.store(key_, payload_);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
}

}  // namespace
}  // namespace belay::test
