// Stands in front of the real NVRTC or nvJitLink, and adds its PTX to each cubin that they make. This library depends
// on the real one, where the loader finds every function that is not here.
#include "backends/cuda/fake/compilers.h"

#include <nvrtc.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <string>

namespace belay::fake {
namespace {

// Of this thread's latest compile or link, with its NUL.
std::string& latest_ptx() {
  thread_local std::string ptx;
  return ptx;
}

template <class... Arguments>
int call_real(const char* name, Arguments... arguments) {
#ifdef _WIN32
  auto* const address = reinterpret_cast<void*>(GetProcAddress(LoadLibraryA(BELAY_REAL_LIBRARY), name));
#else
  void* const address = dlsym(RTLD_NEXT, name);
#endif
  return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
}

int get_size(const char* name, void* handle, size_t* bytes) {
  const int result = call_real(name, handle, bytes);
  *bytes += latest_ptx().size();
  return result;
}

int get_cubin(const char* size_name, const char* name, void* handle, char* cubin) {
  size_t bytes = 0;
  call_real(size_name, handle, &bytes);
  const int result = call_real(name, handle, cubin);
  const auto offset = static_cast<uint32_t>(bytes);
  std::memcpy(cubin + kPlaceOfPtxOffset, &offset, sizeof offset);
  latest_ptx().copy(cubin + offset, std::string::npos);
  return result;
}

}  // namespace
}  // namespace belay::fake

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the names are NVIDIA's

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t* cubinSizeRet) {
  size_t bytes = 0;
  belay::fake::call_real("nvrtcGetPTXSize", prog, &bytes);
  belay::fake::latest_ptx().resize(bytes);
  belay::fake::call_real("nvrtcGetPTX", prog, belay::fake::latest_ptx().data());
  return static_cast<nvrtcResult>(belay::fake::get_size("nvrtcGetCUBINSize", prog, cubinSizeRet));
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin) {
  return static_cast<nvrtcResult>(belay::fake::get_cubin("nvrtcGetCUBINSize", "nvrtcGetCUBIN", prog, cubin));
}

#define BELAY_LINKER(version)                                                                                          \
  extern "C" int __nvJitLinkAddData_##version(void* link, int kind, const char* ptx, size_t bytes, const char* name) { \
    belay::fake::latest_ptx() = std::string(ptx, bytes) + '\0';                                                        \
    return belay::fake::call_real(__func__, link, kind, ptx, bytes, name);                                             \
  }                                                                                                                    \
  extern "C" int __nvJitLinkGetLinkedCubinSize_##version(void* link, size_t* bytes) {                                  \
    return belay::fake::get_size(__func__, link, bytes);                                                               \
  }                                                                                                                    \
  extern "C" int __nvJitLinkGetLinkedCubin_##version(void* link, char* cubin) {                                        \
    return belay::fake::get_cubin("__nvJitLinkGetLinkedCubinSize_" #version, __func__, link, cubin);                   \
  }
BELAY_LINKER(12_0)
BELAY_LINKER(13_0)
#undef BELAY_LINKER

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
