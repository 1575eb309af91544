#include "support/kernels.h"

#include <nvrtc.h>

#include <string>
#include <vector>

#include "kernel_source.h"

namespace baselines {
namespace {

void check_nvrtc(nvrtcResult status, const char* call) {
  if (status != NVRTC_SUCCESS) {
    throw std::runtime_error(std::string(call) + ": " + nvrtcGetErrorString(status));
  }
}

void destroy_program(nvrtcProgram program) { nvrtcDestroyProgram(&program); }

std::string current_architecture() {
  int device = 0;
  int major = 0;
  int minor = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device), "cudaDeviceGetAttribute");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device), "cudaDeviceGetAttribute");
  return "sm_" + std::to_string(major) + std::to_string(minor);
}

std::string log_of(nvrtcProgram program) {
  std::size_t bytes = 0;
  check_nvrtc(nvrtcGetProgramLogSize(program, &bytes), "nvrtcGetProgramLogSize");
  std::vector<char> log(bytes + 1);
  check_nvrtc(nvrtcGetProgramLog(program, log.data()), "nvrtcGetProgramLog");
  return log.data();
}

std::vector<char> compile_cubin(const std::string& architecture) {
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, kKernelSource, "kernels.cu", 0, nullptr, nullptr), "nvrtcCreateProgram");
  const Owned<nvrtcProgram, destroy_program> owner(program);

  const std::string target = "--gpu-architecture=" + architecture;
  const std::array options = {target.c_str(), "--std=c++17"};
  if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) != NVRTC_SUCCESS) {
    throw std::runtime_error("kernels.cu does not compile for " + architecture + ":\n" + log_of(program));
  }

  std::size_t bytes = 0;
  check_nvrtc(nvrtcGetCUBINSize(program, &bytes), "nvrtcGetCUBINSize");
  std::vector<char> cubin(bytes);
  check_nvrtc(nvrtcGetCUBIN(program, cubin.data()), "nvrtcGetCUBIN");
  return cubin;
}

}  // namespace

Kernels::Kernels() : cubin_(compile_cubin(current_architecture())) {
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, cubin_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), "cudaLibraryLoadData");
  library_.reset(library);
}

cudaKernel_t Kernels::find(const char* name) const {
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library_.get(), name), "cudaLibraryGetKernel");
  return kernel;
}

}  // namespace baselines
