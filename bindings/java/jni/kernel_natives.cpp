// The natives for users' modules and kernels.
#include <array>
#include <span>
#include <string>
#include <vector>

#include "belay.h"
#include "binding.h"
#include "launch_parameters.h"
#include "natives.h"

namespace belay::jni {

template <>
struct Result<belay_kernel_info> : SizesResult {
  static belay_kernel_info initial() { return BELAY_KERNEL_INFO_INIT; }
  static Java convert(JNIEnv* env, const belay_kernel_info& info) {
    return pack(env, {static_cast<uint64_t>(info.signature_origin), info.checked_accesses});
  }
};

// Java knows the module already.
template <>
struct Result<belay_kernel> : Result<uint64_t> {
  static belay_kernel initial() { return {}; }
  static Java convert(JNIEnv* /*env*/, const belay_kernel& kernel) { return static_cast<Java>(kernel.index); }
};

namespace {

// Each setting belongs to one of the options' lists, which ModuleSource numbers in their order.
belay_error* module_create(belay_stream stream, belay_code_format format, std::span<const jbyte> code, const char* name,
                           belay_checks checks, std::span<const jint> kinds, const std::vector<const char*>& settings,
                           belay_module* module) {
  std::array<std::vector<const char*>, 5> lists;
  for (size_t index = 0; index < kinds.size(); ++index) {
    lists.at(static_cast<size_t>(kinds[index])).push_back(settings[index]);
  }
  const auto& [compiler_options, defines, header_parts, folders, instances] = lists;
  std::vector<belay_header> headers;
  for (size_t index = 0; index + 1 < header_parts.size(); index += 2) {
    headers.push_back({header_parts[index], header_parts[index + 1]});
  }
  const belay_module_options options{sizeof options,
                                     name,
                                     compiler_options.data(),
                                     compiler_options.size(),
                                     defines.data(),
                                     defines.size(),
                                     headers.data(),
                                     headers.size(),
                                     folders.data(),
                                     folders.size(),
                                     instances.data(),
                                     instances.size(),
                                     checks,
                                     0};
  return belay_module_create(stream, format, code.data(), code.size(), &options, module);
}

// For a function that gives text as snprintf does.
template <auto Get, class... Which>
belay_error* get_text(std::string* text, Which... which) {
  uint64_t length = 0;
  throw_if_failed(Get(which..., nullptr, 0, &length));
  text->resize(length);
  return Get(which..., text->data(), length + 1, &length);
}

belay_error* module_log(belay_module module, std::string* log) { return get_text<belay_module_get_log>(log, module); }

belay_error* kernel_text(belay_kernel kernel, belay_kernel_text which, std::string* text) {
  return get_text<belay_kernel_get_text>(text, kernel, which);
}

belay_error* launch(belay_stream stream, belay_kernel kernel, const belay_grid* grid,
                    const std::vector<belay_argument>& arguments) {
  return belay_launch(stream, kernel, grid, arguments.data(), arguments.size());
}

}  // namespace

std::vector<Binding> kernel_natives() {
  return {
      bind<module_create>("moduleCreate"),
      bind<belay_module_share>("moduleShare"),
      bind<destroy<belay_module_destroy>>("moduleDestroy"),
      bind<module_log>("moduleLog"),
      bind<belay_module_write>("moduleWrite"),
      bind<belay_module_read>("moduleRead"),
      bind<belay_module_get_kernel_count>("moduleKernelCount"),
      bind<belay_module_find_kernel>("moduleFindKernel"),
      bind<belay_kernel_get_info>("kernelInfo"),
      bind<kernel_text>("kernelText"),
      bind<belay_context_set_kernel_heap_bytes>("contextSetKernelHeapBytes"),
      bind<launch>("launch"),
  };
}

}  // namespace belay::jni
