#include "system/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/error.h"

namespace belay::system {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRead = "read";
constexpr std::string_view kWrite = "write";

constexpr int kMostLinks = 40;  // as in the kernel
constexpr mode_t kPermissions = S_IRWXU | S_IRWXG | S_IRWXO;
constexpr mode_t kPrivateMode = S_IRUSR | S_IWUSR;
constexpr mode_t kUsualMode = kPrivateMode | S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH;  // before the umask

[[noreturn]] void cannot(std::string_view action, const std::string& path, std::string_view cause) {
  fail(BELAY_ERROR_IO, "cannot {} \"{}\": {}", action, path, cause);
}

[[noreturn]] void cannot(std::string_view action, const std::string& path, int error) {
  cannot(action, path, std::generic_category().message(error));
}

void require_regular(const struct stat& status, std::string_view action, const std::string& path) {
  if (!S_ISREG(status.st_mode)) {
    cannot(action, path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
  }
}

// For a system call that a signal may interrupt.
template <class Call>
auto retrying(const Call& call) {
  auto result = call();
  while (result == -1 && errno == EINTR) {
    result = call();
  }
  return result;
}

// The file that is at `path` now, if any. The kernel follows the links here, so its rules on following them apply.
std::optional<struct stat> replaceable_file(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) {
      cannot(kWrite, path, errno);
    }
    return std::nullopt;
  }
  require_regular(status, kWrite, path);
  // Renaming asks only the folder's permission, and so would override a file that was made read-only to keep it.
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
    cannot(kWrite, path, errno);
  }
  return status;
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path behind_links(const std::string& path) {
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  if (error) {
    cannot(kWrite, path, error.value());
  }
  for (int links = 0; links <= kMostLinks; ++links) {
    const fs::path next = fs::read_symlink(target, error);
    if (error) {
      return target;
    }
    target = target.parent_path() / next;
  }
  cannot(kWrite, path, ELOOP);
}

// Not made from the target's name, which may already be as long as a name can be.
fs::path draft_beside(const fs::path& target) {
  uint64_t random = 0;
  if (getentropy(&random, sizeof(random)) != 0) {  // std::random_device would need glibc 2.36
    cannot(kWrite, target, errno);
  }
  return target.parent_path() / format_text(".belay-{:016x}.tmp", random);
}

// Some file systems have no owners or permissions, and few processes may change a file's owner, so failures are
// ignored.
void hand_on_access(const struct stat& old, int descriptor) {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  const bool same_group =
      fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, kSameOwner, old.st_gid) == 0;
  // The old group's permissions must not pass to a different group.
  std::ignore = fchmod(descriptor, old.st_mode & (same_group ? kPermissions : mode_t{S_IRWXU | S_IRWXO}));
}

// Makes a rename outlast a crash. It has happened by now, so a failure here cannot be reported as "nothing changed".
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) {
    retrying([&] { return fsync(descriptor); });
    close(descriptor);
  }
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  // Opening a pipe would otherwise wait for a writer.
  descriptor_ = retrying([&] { return open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC); });
  if (descriptor_ < 0) {
    cannot(kRead, path_, errno);
  }
  try {
    struct stat status = {};
    if (fstat(descriptor_, &status) != 0) {
      cannot(kRead, path_, errno);
    }
    require_regular(status, kRead, path_);
    size_ = static_cast<uint64_t>(status.st_size);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::read(uint64_t offset, std::span<std::byte> target) const {
  while (!target.empty()) {
    const ssize_t moved =
        retrying([&] { return pread(descriptor_, target.data(), target.size(), static_cast<off_t>(offset)); });
    if (moved < 0) {
      cannot(kRead, path_, errno);
    }
    if (moved == 0) {
      cannot(kRead, path_, "it has shrunk since it was opened");
    }
    offset += static_cast<uint64_t>(moved);
    target = target.subspan(static_cast<size_t>(moved));
  }
}

ReplacementFile::ReplacementFile(std::string path) : path_(std::move(path)) {
  const std::optional<struct stat> old = replaceable_file(path_);
  target_ = behind_links(path_);
  draft_ = draft_beside(target_);
  descriptor_ = retrying(
      [&] { return open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? kPrivateMode : kUsualMode); });
  if (descriptor_ < 0) {
    cannot(kWrite, path_, errno);
  }
  if (old) {
    hand_on_access(*old, descriptor_);
  }
}

ReplacementFile::~ReplacementFile() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!draft_.empty()) {
    unlink(draft_.c_str());
  }
}

void ReplacementFile::write(uint64_t offset, std::span<const std::byte> source) const {
  while (!source.empty()) {
    const ssize_t moved =
        retrying([&] { return pwrite(descriptor_, source.data(), source.size(), static_cast<off_t>(offset)); });
    if (moved <= 0) {
      cannot(kWrite, path_, moved == 0 ? EIO : errno);
    }
    offset += static_cast<uint64_t>(moved);
    source = source.subspan(static_cast<size_t>(moved));
  }
}

void ReplacementFile::commit() {
  const fs::path folder = target_.parent_path();
  if (retrying([&] { return fsync(descriptor_); }) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      rename(draft_.c_str(), target_.c_str()) != 0) {
    cannot(kWrite, path_, errno);
  }
  draft_.clear();
  sync_folder(folder);
}

}  // namespace belay::system
