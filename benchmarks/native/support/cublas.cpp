#include "support/cublas.h"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace baselines {
namespace {

void* or_throw(void* result) {
  if (result == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
    throw std::runtime_error(std::string("cuBLAS does not load: ").append(dlerror()));
  }
  return result;
}

Cublas open_cublas() {
  void* const library = or_throw(dlopen("libcublas.so.13", RTLD_NOW));
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(or_throw(dlsym(library, name)));
  };
  Cublas functions{};
  find(functions.create, "cublasCreate_v2");
  find(functions.destroy, "cublasDestroy_v2");
  find(functions.set_stream, "cublasSetStream_v2");
  find(functions.describe, "cublasGetStatusString");
  find(functions.sgemm, "cublasSgemm_v2");
  find(functions.dgemm, "cublasDgemm_v2");
  return functions;
}

}  // namespace

const Cublas& cublas() {
  static const Cublas functions = open_cublas();
  return functions;
}

}  // namespace baselines
