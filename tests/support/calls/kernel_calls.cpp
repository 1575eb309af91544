#include "support/calls/calls.h"

namespace belay::test {
namespace {

constexpr belay_kernel_info kKernelInfo = BELAY_KERNEL_INFO_INIT;
constexpr belay_grid kGrid = BELAY_GRID_INIT_COVERING(kExtent);

belay_error* create_module(CallArguments& a) {
  belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
  options.checks = a.enumerator(BELAY_CHECKS_REQUIRED);
  const std::span<const char> source = Objects::kModuleSource;
  return belay_module_create(a.stream(), a.enumerator(BELAY_CODE_CUDA), a.required(source.data()), source.size(),
                             a.in(options, offsetof(belay_module_options, flags)), a.out<belay_module>());
}

belay_error* write_variable(CallArguments& a) {
  return belay_module_write(a.stream(), a.module(), a.required("factors"), a.source(kExtent));
}

belay_error* read_variable(CallArguments& a) {
  return belay_module_read(a.module(), a.required("factors"), a.sink(kExtent));
}

belay_error* launch_kernel(CallArguments& a) {
  belay_argument arguments[] = {belay_argument_span(a.span()), belay_argument_integer(kExtent)};
  arguments[1].kind = a.enumerator(arguments[1].kind);
  return belay_launch(a.stream(), a.kernel(), a.required(a.in(kGrid)), a.required(arguments), 2);
}

constexpr Call kKernelCalls[] = {
    {"belay_module_create", create_module},
    CALL(belay_module_share, a.module(), a.out<belay_module>()),
    CALL(belay_module_get_log, a.module(), a.out<char>(), 16, a.out<uint64_t>()),
    CALL(belay_module_get_kernel_count, a.module(), a.out<uint64_t>()),
    CALL(belay_module_find_kernel, a.module(), a.required("scale"), a.out<belay_kernel>()),
    CALL(belay_kernel_get_info, a.kernel(), a.out_struct(kKernelInfo, offsetof(belay_kernel_info, lookups))),
    CALL(belay_kernel_get_text, a.kernel(), a.enumerator(BELAY_KERNEL_SIGNATURE), a.out<char>(), 16, a.out<uint64_t>()),
    {"belay_module_write", write_variable},
    {"belay_module_read", read_variable},
    {"belay_launch", launch_kernel},
};

}  // namespace

std::span<const Call> kernel_calls() { return kKernelCalls; }

}  // namespace belay::test
