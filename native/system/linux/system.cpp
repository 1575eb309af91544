#include "system/system.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <system_error>
#include <thread>

#include "system/host.h"
#include "system/linux/cgroup.h"

namespace belay::system {
namespace {

constexpr size_t kCacheLineBytes = 64;
constexpr size_t kHugePageBytes = size_t{2} << 20;

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = secure_getenv(name);
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  return value;
}

unsigned usable_threads() {
  cpu_set_t allowed;
  const uint64_t threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? static_cast<unsigned>(CPU_COUNT(&allowed))
                               : std::thread::hardware_concurrency();
  return std::max(1U, static_cast<unsigned>(std::min(threads, cgroup_processors().value_or(threads))));
}

uint64_t usable_memory_bytes() {
  const auto physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return std::min(physical, cgroup_memory_bytes().value_or(physical));
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return kIsArm ? "Arm processor" : "x86-64 processor";
}

std::byte* allocate_aligned(size_t bytes) noexcept {
  const bool huge = bytes >= 2 * kHugePageBytes;
  void* address = nullptr;
  if (posix_memalign(&address, huge ? kHugePageBytes : kCacheLineBytes, bytes) != 0) {
    return nullptr;
  }
  if (huge) {
    madvise(address, bytes, MADV_HUGEPAGE);  // only advice: fewer page faults and TLB misses where it is taken
  }
  return static_cast<std::byte*>(address);
}

void free_aligned(std::byte* address) noexcept {
  std::free(address);  // NOLINT(cppcoreguidelines-no-malloc): pairs with posix_memalign
}

bool make_private_folder(const std::filesystem::path& folder) {
  std::error_code ignored;  // whatever went wrong, stat decides
  std::filesystem::create_directories((folder / "").parent_path().parent_path(), ignored);  // it may end in a slash
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status = {};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void name_this_thread(const char* name) noexcept { pthread_setname_np(pthread_self(), name); }

void run_with_stack(size_t stack_bytes, const std::function<void()>& work) {
  struct Job {
    const std::function<void()>* work;
    std::exception_ptr failure;
  } job{&work, nullptr};

  const auto main = [](void* argument) -> void* {
    auto* own = static_cast<Job*>(argument);
    try {
      (*own->work)();
    } catch (...) {
      own->failure = std::current_exception();
    }
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, main, &job);
  pthread_attr_destroy(&attributes);
  if (status != 0) {
    throw std::system_error(status, std::generic_category(), "cannot start a thread");
  }
  pthread_join(thread, nullptr);
  if (job.failure) {
    std::rethrow_exception(job.failure);
  }
}

}  // namespace belay::system
