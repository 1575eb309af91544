// The formats are those of cgroups(7) and proc_pid_mountinfo(5).
#include "system/linux/cgroup.h"

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "base/basics.h"

namespace belay::system {
namespace {

namespace fs = std::filesystem;

// The process's place in the hierarchy that has some controller.
struct Membership {
  bool is_version_1;
  fs::path group;
};

struct Mount {
  fs::path group;  // the one that appears at `folder`
  fs::path folder;
  std::string type;
  std::string options;
};

bool lists(const std::string& comma_separated, const std::string& item) {
  return (',' + comma_separated + ',').find(',' + item + ',') != std::string::npos;
}

// Each line is "ID:CONTROLLERS:GROUP". Version 2's has ID 0, and has whichever controllers no other line claims.
std::optional<Membership> find_membership(const fs::path& root, const std::string& controller) {
  std::optional<Membership> unified;
  std::ifstream file(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group)) {
    if (lists(controllers, controller)) {
      return Membership{true, group};
    }
    if (id == "0") {
      unified = Membership{false, group};
    }
  }
  return unified;
}

// mountinfo writes white space and backslashes as a backslash and three octal digits.
std::string without_escapes(const std::string& field) {
  std::string text;
  for (size_t i = 0; i < field.size(); ++i) {
    if (field[i] == '\\' && i + 3 < field.size()) {
      text += static_cast<char>((field[i + 1] - '0') * 64 + (field[i + 2] - '0') * 8 + (field[i + 3] - '0'));
      i += 3;
    } else {
      text += field[i];
    }
  }
  return text;
}

// Each line is "ID PARENT DEVICE GROUP FOLDER ... - TYPE SOURCE OPTIONS", where the source may be empty.
std::vector<Mount> cgroup_mounts(const fs::path& root) {
  std::vector<Mount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    const size_t separator = line.find(" - cgroup");
    if (separator == std::string::npos) {
      continue;
    }
    std::string skipped;
    std::string group;
    std::string folder;
    std::string type;
    std::istringstream(line) >> skipped >> skipped >> skipped >> group >> folder;
    std::istringstream(line.substr(separator)) >> skipped >> type;
    mounts.push_back({without_escapes(group), root / fs::path(without_escapes(folder)).relative_path(), type,
                      line.substr(line.rfind(' ') + 1)});
  }
  return mounts;
}

// The folders of `group` and of its ancestors, as far as the mount shows them. None if the group is not under it.
std::vector<fs::path> folders_down_to(const fs::path& group, const Mount& mount) {
  const fs::path steps = group.lexically_relative(mount.group);
  if (steps.empty() || *steps.begin() == "..") {
    return {};
  }
  std::vector folders{mount.folder};
  for (const fs::path& step : steps) {
    if (step != ".") {
      folders.push_back(folders.back() / step);
    }
  }
  return folders;
}

using ReadLimit = std::optional<uint64_t> (*)(const fs::path& folder, bool is_version_1);

std::optional<uint64_t> least_limit(const fs::path& root, const std::string& controller, ReadLimit read_limit) {
  const std::optional<Membership> member = find_membership(root, controller);
  if (!member) {
    return std::nullopt;
  }
  std::optional<uint64_t> least;
  for (const Mount& mount : cgroup_mounts(root)) {
    if (member->is_version_1 ? mount.type == "cgroup" && lists(mount.options, controller) : mount.type == "cgroup2") {
      for (const fs::path& folder : folders_down_to(member->group, mount)) {
        if (const auto limit = read_limit(folder, member->is_version_1); limit && (!least || *limit < *least)) {
          least = limit;
        }
      }
    }
  }
  return least;
}

// With no limit, version 1 has a quota of -1 and version 2 of "max".
std::optional<uint64_t> processors_in(const fs::path& folder, bool is_version_1) {
  int64_t quota = 0;
  int64_t period = 0;
  if (is_version_1) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  } else {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  }
  if (quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return divide_up(static_cast<uint64_t>(quota), static_cast<uint64_t>(period));
}

// With no limit, version 1 has -1 or a number near 2^63, and version 2 has "max".
std::optional<uint64_t> memory_bytes_in(const fs::path& folder, bool is_version_1) {
  constexpr int64_t kUnlimited = int64_t{1} << 62;
  int64_t bytes = 0;
  std::ifstream file(folder / (is_version_1 ? "memory.limit_in_bytes" : "memory.max"));
  if (!(file >> bytes) || bytes < 0 || bytes >= kUnlimited) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace

std::optional<uint64_t> cgroup_processors(const fs::path& root) { return least_limit(root, "cpu", processors_in); }

std::optional<uint64_t> cgroup_memory_bytes(const fs::path& root) {
  return least_limit(root, "memory", memory_bytes_in);
}

}  // namespace belay::system
