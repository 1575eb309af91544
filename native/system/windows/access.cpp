#include "system/windows/access.h"

#include <sddl.h>

#include <algorithm>
#include <array>

#include "system/system.h"

namespace belay::system {
namespace {

constexpr ACCESS_MASK kChanging = GENERIC_ALL | GENERIC_WRITE | FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY |
                                  FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER;

// This user, those who may do anything anyway, and the placeholders for a file's owner.
bool is_trusted(PSID who) {
  struct {
    TOKEN_USER token;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD bytes = 0;
  if (GetTokenInformation(GetCurrentThreadEffectiveToken(), TokenUser, &user, sizeof user, &bytes) != 0 &&
      EqualSid(who, user.token.User.Sid) != 0) {
    return true;
  }
  return std::ranges::any_of(
      std::array{WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid, WinCreatorOwnerRightsSid},
      [&](WELL_KNOWN_SID_TYPE type) { return IsWellKnownSid(who, type) != 0; });
}

bool lets_others_change(ACL& list) {
  for (DWORD index = 0; index < list.AceCount; ++index) {
    void* address = nullptr;
    if (GetAce(&list, index, &address) == 0) {
      return true;
    }
    auto* const entry = static_cast<ACCESS_ALLOWED_ACE*>(address);
    if (entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (entry->Mask & kChanging) != 0 &&
        !is_trusted(&entry->SidStart)) {
      return true;
    }
  }
  return false;
}

// It inherits nothing. The creator, the system and administrators have all rights over it and its contents.
void create_private(const std::filesystem::path& folder) {
  SECURITY_ATTRIBUTES attributes{sizeof attributes, nullptr, FALSE};
  if (ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)",
                                                           SDDL_REVISION_1, &attributes.lpSecurityDescriptor,
                                                           nullptr) != 0) {
    CreateDirectoryW(folder.c_str(), &attributes);
    LocalFree(attributes.lpSecurityDescriptor);
  }
}

}  // namespace

std::vector<std::byte> security_of(const std::filesystem::path& path, SECURITY_INFORMATION parts) {
  DWORD bytes = 0;
  GetFileSecurityW(path.c_str(), parts, nullptr, 0, &bytes);
  std::vector<std::byte> descriptor(bytes);
  if (GetFileSecurityW(path.c_str(), parts, descriptor.data(), bytes, &bytes) == 0) {
    return {};
  }
  return descriptor;
}

bool make_private_folder(const std::filesystem::path& folder) {
  std::error_code ignored;  // whatever went wrong, the checks below decide
  std::filesystem::create_directories((folder / "").parent_path().parent_path(), ignored);  // it may end in a slash
  create_private(folder);

  std::vector<std::byte> descriptor = security_of(folder, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION);
  PSID owner = nullptr;
  ACL* list = nullptr;  // having none allows everything to everyone
  BOOL has_list = FALSE;
  BOOL is_default = FALSE;
  return std::filesystem::is_directory(folder, ignored) && !descriptor.empty() &&
         GetSecurityDescriptorOwner(descriptor.data(), &owner, &is_default) != 0 && owner != nullptr &&
         is_trusted(owner) && GetSecurityDescriptorDacl(descriptor.data(), &has_list, &list, &is_default) != 0 &&
         has_list != FALSE && list != nullptr && !lets_others_change(*list);
}

}  // namespace belay::system
