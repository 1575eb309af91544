#include "system/file.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "system/windows/access.h"
#include "system/windows/win32.h"

namespace belay::system {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRead = "read";
constexpr std::string_view kWrite = "write";

constexpr size_t kMostBytesAtOnce = 16 * kMiB;  // network drives refuse much more

[[noreturn]] void cannot(std::string_view action, const std::string& path, std::string_view cause) {
  fail(BELAY_ERROR_IO, "cannot {} \"{}\": {}", action, path, cause);
}

[[noreturn]] void cannot(std::string_view action, const std::string& path, DWORD error) {
  cannot(action, path, describe_error(error));
}

fs::path system_path(std::string_view action, const std::string& path) {
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.c_str(), -1, nullptr, 0) == 0) {
    cannot(action, path, "on Windows a path must be UTF-8");
  }
  fs::path extended = extended_path(path);
  // A pipe or a console, or a name such as NUL. Merely opening one of these has effects.
  if (extended.native().starts_with(LR"(\\.\)")) {
    cannot(action, path, "it is not a regular file");
  }
  return extended;
}

// Null if there is none. Others may do what they like with it meanwhile, as on Linux.
OwnedHandle open_regular(const fs::path& file, DWORD access, std::string_view action, const std::string& path) {
  const HANDLE opened = CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                    nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) {
    const DWORD error = GetLastError();
    if (error == ERROR_FILE_NOT_FOUND) {
      return nullptr;
    }
    const DWORD attributes = GetFileAttributesW(file.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
      cannot(action, path, "it is a folder");
    }
    cannot(action, path, error);
  }
  OwnedHandle handle(opened);
  if (GetFileType(opened) != FILE_TYPE_DISK) {
    cannot(action, path, "it is not a regular file");
  }
  return handle;
}

OVERLAPPED at_offset(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

DWORD next_bytes(size_t left) { return static_cast<DWORD>(std::min(left, kMostBytesAtOnce)); }

// Not made from the target's name, which may already be as long as a name can be.
fs::path draft_beside(const fs::path& target) {
  std::random_device random;
  const std::wstring& name = target.native();
  return name.substr(0, name.rfind(L'\\') + 1) +
         fs::path(format_text(".belay-{:08x}{:08x}.tmp", random(), random())).native();
}

// With POSIX's semantics, the old file's readers are no obstacle. NTFS has them from Windows 10, version 1607.
bool try_rename(HANDLE file, const fs::path& target) {
  constexpr auto kRenameWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD kReplace = 1;
  constexpr DWORD kAsPosixDoes = 2;
  const size_t name_bytes = target.native().size() * sizeof(wchar_t);
  std::vector<std::byte> buffer(sizeof(FILE_RENAME_INFO) + name_bytes);
  reinterpret_cast<FILE_RENAME_INFO*>(buffer.data())->FileNameLength = static_cast<DWORD>(name_bytes);
  std::memcpy(buffer.data() + offsetof(FILE_RENAME_INFO, FileName), target.c_str(), name_bytes);
  const auto rename = [&](FILE_INFO_BY_HANDLE_CLASS form, DWORD flags) {
    std::memcpy(buffer.data(), &flags, sizeof flags);  // where the older form has ReplaceIfExists
    return SetFileInformationByHandle(file, form, buffer.data(), static_cast<DWORD>(buffer.size())) != 0;
  };
  return rename(kRenameWithFlags, kReplace | kAsPosixDoes) || rename(FileRenameInfo, kReplace);
}

// Virus scanners and indexers hold a file open for a moment after each change. This tries for about a second.
DWORD rename_patiently(HANDLE file, const fs::path& target) {
  constexpr std::chrono::milliseconds kLongestWait(512);
  for (std::chrono::milliseconds wait(1); !try_rename(file, target); wait *= 2) {
    const DWORD error = GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) {
      return error;
    }
    if (wait > kLongestWait) {
      return ERROR_SHARING_VIOLATION;  // the permissions were seen to allow it
    }
    std::this_thread::sleep_for(wait);
  }
  return ERROR_SUCCESS;
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  OwnedHandle file = open_regular(system_path(kRead, path_), GENERIC_READ, kRead, path_);
  if (!file) {
    cannot(kRead, path_, ERROR_FILE_NOT_FOUND);
  }
  LARGE_INTEGER size{};
  if (GetFileSizeEx(file.get(), &size) == 0) {
    cannot(kRead, path_, GetLastError());
  }
  size_ = static_cast<uint64_t>(size.QuadPart);
  descriptor_ = file.release();
}

InputFile::~InputFile() { CloseHandle(descriptor_); }

void InputFile::read(uint64_t offset, std::span<std::byte> target) const {
  while (!target.empty()) {
    OVERLAPPED place = at_offset(offset);
    DWORD moved = 0;
    if (ReadFile(descriptor_, target.data(), next_bytes(target.size()), &moved, &place) == 0 &&
        GetLastError() != ERROR_HANDLE_EOF) {
      cannot(kRead, path_, GetLastError());
    }
    if (moved == 0) {
      cannot(kRead, path_, "it has shrunk since it was opened");
    }
    offset += moved;
    target = target.subspan(moved);
  }
}

ReplacementFile::ReplacementFile(std::string path) : path_(std::move(path)), target_(system_path(kWrite, path_)) {
  std::vector<std::byte> access;
  if (const OwnedHandle old = open_regular(target_, GENERIC_WRITE, kWrite, path_)) {
    const std::wstring behind_links =
        fetch_text([&](wchar_t* text, DWORD room) { return GetFinalPathNameByHandleW(old.get(), text, room, 0); });
    if (!behind_links.empty()) {  // some virtual drives cannot tell
      target_ = behind_links;
    }
    access = security_of(target_, DACL_SECURITY_INFORMATION);
  }
  draft_ = draft_beside(target_);
  SECURITY_ATTRIBUTES attributes{sizeof attributes, access.empty() ? nullptr : access.data(), FALSE};
  descriptor_ =
      CreateFileW(draft_.c_str(), GENERIC_WRITE | DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  &attributes, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (descriptor_ == INVALID_HANDLE_VALUE) {
    cannot(kWrite, path_, GetLastError());
  }
}

ReplacementFile::~ReplacementFile() {
  if (!draft_.empty()) {
    CloseHandle(descriptor_);
    DeleteFileW(draft_.c_str());
  }
}

void ReplacementFile::write(uint64_t offset, std::span<const std::byte> source) const {
  while (!source.empty()) {
    OVERLAPPED place = at_offset(offset);
    DWORD moved = 0;
    if (WriteFile(descriptor_, source.data(), next_bytes(source.size()), &moved, &place) == 0) {
      cannot(kWrite, path_, GetLastError());
    }
    if (moved == 0) {
      cannot(kWrite, path_, ERROR_WRITE_FAULT);
    }
    offset += moved;
    source = source.subspan(moved);
  }
}

void ReplacementFile::commit() {
  const DWORD error = FlushFileBuffers(descriptor_) == 0 ? GetLastError() : rename_patiently(descriptor_, target_);
  if (error != ERROR_SUCCESS) {
    cannot(kWrite, path_, error);
  }
  draft_.clear();
  FlushFileBuffers(descriptor_);  // makes the rename outlast a crash; it has happened, so a failure is not reported
  CloseHandle(descriptor_);
}

}  // namespace belay::system
