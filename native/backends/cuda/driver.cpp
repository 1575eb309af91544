#include "backends/cuda/driver.h"

#include "base/error.h"
#include "compiler/libraries.h"

namespace belay::cuda {
namespace {

constexpr int kApiVersion = 12000;
constexpr const char* kRemedy = "install an NVIDIA driver, version 525 or later";

}  // namespace

Driver::Driver() {
  const system::SharedLibrary library =
      compiler::open_library(compiler::file_name(compiler::NvidiaLibrary::kDriver), kRemedy);
  const auto get_address = reinterpret_cast<PFN_cuGetProcAddress_v12000>(library.symbol("cuGetProcAddress_v2"));
  if (get_address == nullptr) {
    fail(BELAY_ERROR_UNAVAILABLE, "the driver is older than CUDA 12; {}", kRemedy);
  }
  const auto find = [&]<class Function>(const char* name, Function& function) {
    void* address = nullptr;
    get_address(name, &address, kApiVersion, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    if (address == nullptr) {
      fail(BELAY_ERROR_UNAVAILABLE, "{} has no {}; {}", library.path().string(), name, kRemedy);
    }
    function = reinterpret_cast<Function>(address);
  };
#define BELAY_FIND(member, name, since) find(#name, member);
  BELAY_DRIVER_FUNCTIONS(BELAY_FIND)
#undef BELAY_FIND

  CUresult result = init(0);
  if (result == CUDA_SUCCESS) {
    result = get_version(&version);
  }
  if (result == CUDA_ERROR_NO_DEVICE) {
    fail(BELAY_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  if (result != CUDA_SUCCESS) {
    fail(BELAY_ERROR_UNAVAILABLE, "the NVIDIA driver does not start: {}; check nvidia-smi", describe(result));
  }
}

std::string Driver::describe(CUresult result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (get_error_name(result, &name) != CUDA_SUCCESS || get_error_string(result, &text) != CUDA_SUCCESS) {
    return format_text("CUDA error {}", static_cast<int>(result));
  }
  return format_text("{} ({})", text, name);
}

const Driver& driver() {
  static const Driver table;
  return table;
}

}  // namespace belay::cuda
