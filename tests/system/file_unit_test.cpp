// What files must do alike on every system.
#include "system/file.h"

#include <gmock/gmock.h>

#include <fstream>
#include <string>

#include "base/error.h"
#include "support/concurrency.h"
#include "support/scratch_folder.h"
#include "system/host.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void replace_file(const std::string& path, std::string_view text) {
  system::ReplacementFile file(path);
  file.write(0, std::as_bytes(std::span(text)));
  file.commit();
}

std::string whole_text(const system::InputFile& file) {
  std::string text(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string text_at(const std::string& path) { return whole_text(system::InputFile(path)); }

class SystemFileTest : public testing::Test {
 protected:
  const ScratchFolder folder_;
  const std::string path_ = (folder_.path() / "file").string();
};

TEST_F(SystemFileTest, KeepsEveryByteUnderANameInAnyScript) {
  const std::string_view bytes("\r\n\n\x1a\0\xff", 6);
  replace_file(folder_.path().string() + "/r\xC3\xA9seau \xE7\xBD\x91 \xF0\x9F\xA7\x97", bytes);
  ASSERT_THAT(folder_.files(), ElementsAre(folder_.path() / U"réseau 网 \U0001f9d7"));
  EXPECT_EQ(text_at(folder_.files().front().string()), bytes);
}

TEST_F(SystemFileTest, TakesAPathOfMoreThan260Characters) {
  const std::string longest = (folder_.path() / std::string(255, 'n')).string();
  replace_file(longest, "old");
  replace_file(longest, "new");
  EXPECT_EQ(text_at(longest), "new");
}

TEST_F(SystemFileTest, ReachesPast4GiB) {
  constexpr uint64_t kFar = (uint64_t{1} << 32) + 5;
  system::ReplacementFile file(path_);
  file.write(kFar, std::as_bytes(std::span("z", 1)));
  file.write(5, std::as_bytes(std::span("a", 1)));
  file.commit();

  const system::InputFile input(path_);
  std::byte far{};
  input.read(kFar, {&far, 1});
  EXPECT_EQ(input.size(), kFar + 1);
  EXPECT_EQ(far, std::byte{'z'});
}

TEST_F(SystemFileTest, WithoutACommitNothingChanges) {
  replace_file(path_, "old");
  system::ReplacementFile(path_).write(0, std::as_bytes(std::span("new")));
  EXPECT_EQ(text_at(path_), "old");
  EXPECT_THAT(folder_.files(), ElementsAre(path_));
}

// Windows refuses where the file system lacks POSIX's way of renaming, as Wine's does.
TEST_F(SystemFileTest, AReaderKeepsTheOldContents) {
  replace_file(path_, "old");
  const system::InputFile reader(path_);
  try {
    replace_file(path_, "new");
    EXPECT_EQ(text_at(path_), "new");
  } catch (const Error& error) {
    EXPECT_TRUE(system::kIsWindows);
    EXPECT_THAT(error.what(), AllOf(HasSubstr(path_), HasSubstr("another program has it open")));
  }
  EXPECT_EQ(whole_text(reader), "old");
  EXPECT_THAT(folder_.files(), ElementsAre(path_));
}

TEST_F(SystemFileTest, ReadersFindAWholeFileWhileOthersReplaceIt) {
  constexpr size_t kBytes = 100'000;
  replace_file(path_, std::string(kBytes, 'x'));
  run_on_threads(4, [&](size_t thread) {
    for (int turn = 0; turn < 10; ++turn) {
      replace_file(path_, std::string(kBytes, "abcd"[thread]));
      const std::string found = text_at(path_);
      EXPECT_TRUE(found == std::string(kBytes, found.at(0)));
    }
  });
  EXPECT_THAT(folder_.files(), ElementsAre(path_));
}

TEST_F(SystemFileTest, AFileThatShrinksIsNoticed) {
  replace_file(path_, "contents");
  const system::InputFile reader(path_);
  std::ofstream(std::filesystem::path(path_)) << "less";
  EXPECT_THAT([&] { whole_text(reader); }, ThrowsMessage<Error>(HasSubstr("shrunk")));
}

TEST_F(SystemFileTest, ARefusalNamesThePathAndTheCause) {
  const std::pair<std::string, const char*> causes[] = {
      {folder_.path().string(), "it is a folder"},
      {path_ + "/missing", "No such file"},
      {system::kIsWindows ? "NUL" : "/dev/null", "not a regular file"}};
  for (const auto& wrong : causes) {
    const auto is_refused = ThrowsMessage<Error>(AllOf(HasSubstr(wrong.first), HasSubstr(wrong.second)));
    EXPECT_THAT([&] { text_at(wrong.first); }, is_refused);
    EXPECT_THAT([&] { replace_file(wrong.first, "new"); }, is_refused);
  }
  if constexpr (system::kIsWindows) {
    EXPECT_THAT([&] { replace_file(path_ + "\xE9", "new"); }, ThrowsMessage<Error>(HasSubstr("must be UTF-8")));
  }
  EXPECT_THAT(folder_.files(), testing::IsEmpty());
}

}  // namespace
}  // namespace belay::test
