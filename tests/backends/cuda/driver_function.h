// Calls the driver as another library in the process would.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace belay::test {

// From the libcuda.so.1 that Belay has loaded, real or fake.
inline void* driver_address(const char* name) {
  constexpr int kApiVersion = 12000;
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void* const get_address = library == nullptr ? nullptr : dlsym(library, "cuGetProcAddress_v2");
  void* address = nullptr;
  if (get_address != nullptr) {
    reinterpret_cast<PFN_cuGetProcAddress_v12000>(get_address)(name, &address, kApiVersion,
                                                               CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
  }
  if (address == nullptr) {
    throw std::runtime_error(std::string("no driver with ") + name + " is loaded");
  }
  return address;
}

}  // namespace belay::test

// `since` is the version of the signature that CUDA 12.0 has, as in BELAY_DRIVER(cuMemAlloc, 3020)(&address, bytes).
#define BELAY_DRIVER(name, since) reinterpret_cast<PFN_##name##_v##since>(::belay::test::driver_address(#name))
