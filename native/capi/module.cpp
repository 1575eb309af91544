#include "user_kernels/launches/module.h"

#include <algorithm>

#include "capi/handles.h"
#include "user_kernels/images/standard_headers.h"
#include "user_kernels/launches/device_heap.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kModuleRole = "the module";

template <class T>
void append_texts(std::vector<T>& list, const char* const* texts, uint64_t count, std::string_view name) {
  for (const char* text : required(texts, count, name)) {
    list.emplace_back(&required(text, format_text("an entry of {}", name)));
  }
}

std::shared_ptr<const images::Image> build_image(belay_code_format format, std::string_view code,
                                                 const belay_module_options& options, const images::Target& target) {
  images::Source source;
  append_texts(source.options, options.compiler_options, options.compiler_option_count, "compiler_options");
  append_texts(source.defines, options.defines, options.define_count, "defines");
  append_texts(source.include_folders, options.include_folders, options.include_folder_count, "include_folders");
  append_texts(source.instances, options.instances, options.instance_count, "instances");
  for (const belay_header& header : required(options.headers, options.header_count, "headers")) {
    source.headers.push_back({&required(header.name, "a header's name"), &required(header.text, "a header's text")});
  }

  if (format == BELAY_CODE_COMPILED) {
    if (!source.options.empty() || !source.defines.empty() || !source.include_folders.empty() ||
        !source.instances.empty() || !source.headers.empty()) {
      fail(BELAY_ERROR_ARGUMENT,
           "options, defines, headers, folders and instances are only for source, but this code is already compiled");
    }
    return images::Image::from_code(options.name != nullptr ? options.name : "kernel", code, target);
  }
  if (format != BELAY_CODE_CUDA) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a belay_code_format", format);
  }
  if (options.name != nullptr) {
    // NVRTC copies the name into the PTX between double quotes, and escapes nothing.
    source.name = options.name;
    std::ranges::replace(source.name, '"', '\'');
    std::ranges::replace_if(source.name, [](char own) { return own == '\n' || own == '\r'; }, ' ');
  }
  source.text = code;
  source.headers.push_back(images::strings_header());
  return images::Image::from_source(source, target);
}

std::string text_of(const launches::Module& module, uint64_t index, belay_kernel_text which) {
  const images::KernelInfo& kernel = module.kernel(index);
  if (which == BELAY_KERNEL_NAME) {
    return kernel.name;
  }
  if (which == BELAY_KERNEL_SIGNATURE) {
    return describe(kernel);
  }
  if (which != BELAY_KERNEL_GAPS && which != BELAY_KERNEL_LOOKUPS) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a belay_kernel_text", which);
  }
  std::string lines;
  for (const std::string& line : which == BELAY_KERNEL_GAPS ? module.gaps(index) : module.lookups(index)) {
    lines.append(line).push_back('\n');
  }
  return lines;
}

belay_signature_origin code_of(images::SignatureOrigin origin) {
  if (origin == images::SignatureOrigin::kCompiler) {
    return BELAY_SIGNATURE_FROM_COMPILER;
  }
  return origin == images::SignatureOrigin::kMangledName ? BELAY_SIGNATURE_FROM_MANGLED_NAME
                                                         : BELAY_SIGNATURE_FROM_SIZES;
}

}  // namespace

belay_error* belay_module_create(belay_stream stream, belay_code_format format, const void* code, uint64_t bytes,
                                 const belay_module_options* options, belay_module* module) {
  return guarded("module_create", [&] {
    belay_module& result = required(module, "module");
    const auto given = read_optional<belay_module_options>(options, BELAY_MODULE_OPTIONS_INIT, "options");
    if (given.flags > BELAY_MODULE_FLAG_RACE_CHECKS) {
      fail(BELAY_ERROR_ARGUMENT, "the options have unknown flags ({:#x})", given.flags);
    }
    const std::span text = required(static_cast<const char*>(code), bytes, "code");
    const OnStream on(stream);
    auto image = build_image(format, {text.data(), text.size()}, given, launches::target_of(on.stream()));
    launches::ModuleSettings settings{given.checks, (given.flags & BELAY_MODULE_FLAG_RACE_CHECKS) != 0, {}};
    if (given.time_limit_nanoseconds != 0) {
      settings.time_limit.emplace(std::min<uint64_t>(given.time_limit_nanoseconds, INT64_MAX));
    }
    result = on.publish<belay_module>(std::make_shared<launches::Module>(on.stream(), std::move(image), settings));
  });
}

belay_error* belay_module_share(belay_module module, belay_module* shared) {
  return share("module_share", module, kModuleRole, shared);
}

belay_error* belay_module_destroy(belay_module module) { return destroy("module_destroy", module, kModuleRole); }

belay_error* belay_module_get_log(belay_module module, char* text, uint64_t capacity, uint64_t* length) {
  return guarded("module_get_log",
                 [&] { give_text(Resolved(module, kModuleRole)->image()->log(), text, capacity, length); });
}

belay_error* belay_module_write(belay_stream stream, belay_module module, const char* variable, belay_source source) {
  return guarded("module_write", [&] {
    const OnStream on(stream);
    on.resolve(module, kModuleRole)->write(on.stream(), &required(variable, "variable"), Source(source));
  });
}

belay_error* belay_module_read(belay_module module, const char* variable, belay_sink sink) {
  return guarded("module_read",
                 [&] { Resolved(module, kModuleRole)->read(&required(variable, "variable"), Sink(sink)); });
}

belay_error* belay_module_get_kernel_count(belay_module module, uint64_t* count) {
  return guarded("module_get_kernel_count",
                 [&] { required(count, "count") = Resolved(module, kModuleRole)->image()->kernels().size(); });
}

belay_error* belay_module_find_kernel(belay_module module, const char* name, belay_kernel* kernel) {
  return guarded("module_find_kernel", [&] {
    const size_t index = Resolved(module, kModuleRole)->image()->find_kernel(&required(name, "name"));
    required(kernel, "kernel") = {module, index};
  });
}

belay_error* belay_kernel_get_info(belay_kernel kernel, belay_kernel_info* info) {
  return guarded("kernel_get_info", [&] {
    const Resolved module(kernel.module, kModuleRole);
    const images::KernelInfo& own = module->kernel(kernel.index);
    const checks::KernelPlan* const plan = module->plan(kernel.index);
    write_result(info,
                 {.size = 0,
                  .parameters = own.parameters.size(),
                  .checked_accesses = plan != nullptr ? plan->checked_accesses : 0,
                  .gaps = module->gaps(kernel.index).size(),
                  .signature_origin = code_of(own.origin),
                  .reserved = 0,
                  .lookups = module->lookups(kernel.index).size(),
                  .proved_launches = module->proved_launches(kernel.index)},
                 "info");
  });
}

belay_error* belay_kernel_get_text(belay_kernel kernel, belay_kernel_text which, char* text, uint64_t capacity,
                                   uint64_t* length) {
  return guarded("kernel_get_text", [&] {
    give_text(text_of(*Resolved(kernel.module, kModuleRole), kernel.index, which), text, capacity, length);
  });
}

belay_error* belay_context_set_kernel_heap_bytes(belay_context context, uint64_t bytes) {
  return guarded("context_set_kernel_heap_bytes", [&] {
    const Resolved own(context, "the context");
    launches::set_kernel_heap_bytes(*own, bytes);
  });
}

belay_error* belay_context_reserve_kernel_stack_bytes(belay_context context, uint64_t bytes) {
  return guarded("context_reserve_kernel_stack_bytes", [&] {
    const Resolved own(context, "the context");
    launches::reserve_kernel_stack_bytes(*own, bytes);
  });
}
