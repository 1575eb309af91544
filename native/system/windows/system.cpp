#include "system/system.h"

#include <malloc.h>
#include <process.h>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <system_error>

#include "system/windows/win32.h"

namespace belay::system {

std::optional<std::string> environment(const char* name) {
  const std::filesystem::path wide_name(name);
  const std::wstring value =
      fetch_text([&](wchar_t* text, DWORD room) { return GetEnvironmentVariableW(wide_name.c_str(), text, room); });
  return value.empty() ? std::nullopt : std::optional(std::filesystem::path(value).string());
}

// A process that spans several groups of 64 processors has no mask.
unsigned usable_threads() {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) != 0 && allowed != 0) {
    return static_cast<unsigned>(std::popcount(allowed));
  }
  return std::max<unsigned>(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

uint64_t usable_memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

std::string processor_name() {
  std::array<char, 256> buffer{};
  DWORD bytes = buffer.size();
  if (RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString",
                   RRF_RT_REG_SZ, nullptr, buffer.data(), &bytes) != ERROR_SUCCESS) {
    return "x86-64 processor";
  }
  const std::string name = buffer.data();
  return name.substr(0, name.find_last_not_of(' ') + 1);
}

std::byte* allocate_aligned(size_t bytes) noexcept {
  constexpr size_t kCacheLineBytes = 64;
  return static_cast<std::byte*>(_aligned_malloc(bytes, kCacheLineBytes));
}

void free_aligned(std::byte* address) noexcept { _aligned_free(address); }

void name_this_thread(const char* name) noexcept {
  // Windows Server 2016 has the function only in this library.
  using Describe = HRESULT(WINAPI*)(HANDLE, PCWSTR);
  const auto describe = reinterpret_cast<Describe>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription")));
  std::array<wchar_t, 16> wide{};
  if (describe != nullptr && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide.data(), wide.size()) != 0) {
    describe(GetCurrentThread(), wide.data());
  }
}

void run_with_stack(size_t stack_bytes, const std::function<void()>& work) {
  struct Job {
    const std::function<void()>* work;
    std::exception_ptr failure;
  } job{&work, nullptr};

  const auto main = [](void* argument) -> unsigned {
    auto* own = static_cast<Job*>(argument);
    try {
      (*own->work)();
    } catch (...) {
      own->failure = std::current_exception();
    }
    return 0;
  };

  const OwnedHandle thread(reinterpret_cast<HANDLE>(_beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), main,
                                                                   &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)));
  if (!thread) {
    throw std::system_error(errno, std::generic_category(), "cannot start a thread");
  }
  WaitForSingleObject(thread.get(), INFINITE);
  if (job.failure) {
    std::rethrow_exception(job.failure);
  }
}

}  // namespace belay::system
