// Modules: your own CUDA kernels, compiled or loaded.
#ifndef BELAY_MODULE_HPP
#define BELAY_MODULE_HPP

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "belay/kernel.hpp"
#include "belay/module.h"
#include "belay/owner.hpp"
#include "belay/stream.hpp"
#include "belay/transfer.hpp"

namespace belay::inline v1 {

class KernelModule : public Owner<belay_module, belay_module_destroy> {
 public:
  using Owner::Owner;

  KernelModule share() const { return detail::make<KernelModule>(belay_module_share, raw()); }

  // By its name in the source.
  Kernel kernel(std::string_view name) const {
    return Kernel(detail::get<belay_kernel>(belay_module_find_kernel, raw(), detail::terminated(name).c_str()));
  }

  std::vector<Kernel> kernels() const {
    std::vector<Kernel> all;
    const auto count = detail::get<uint64_t>(belay_module_get_kernel_count, raw());
    all.reserve(count);
    for (uint64_t i = 0; i < count; ++i) {
      all.emplace_back(belay_kernel{raw(), i});
    }
    return all;
  }

  // The compiler's warnings.
  std::string log() const { return detail::get_text(belay_module_get_log, raw()); }

  void read(std::string_view variable, Sink target) const {
    check(belay_module_read(raw(), detail::terminated(variable).c_str(), target.raw()));
  }
};

enum class BoundsChecks : belay_checks {
  kRequired = BELAY_CHECKS_REQUIRED,
  kWherePossible = BELAY_CHECKS_WHERE_POSSIBLE,
  kOff = BELAY_CHECKS_OFF,
};

// Code, and how to compile it. It is an immutable value, so each change gives a copy.
class [[nodiscard]] ModuleSource {
 public:
  static ModuleSource cuda(std::string_view source) { return {BELAY_CODE_CUDA, source}; }
  static ModuleSource ptx(std::string_view ptx) { return {BELAY_CODE_COMPILED, ptx}; }

  // PTX, a cubin or a fatbin.
  static ModuleSource compiled(std::span<const std::byte> code) {
    return {BELAY_CODE_COMPILED, {reinterpret_cast<const char*>(code.data()), code.size()}};
  }

  ModuleSource with_name(std::string_view name) const {
    ModuleSource changed = *this;
    changed.name_ = detail::terminated(name);
    return changed;
  }

  ModuleSource with_checks(BoundsChecks checks) const {
    ModuleSource changed = *this;
    changed.checks_ = checks;
    return changed;
  }

  // Only for the CPU.
  ModuleSource with_race_checks() const {
    ModuleSource changed = *this;
    changed.flags_ |= BELAY_MODULE_FLAG_RACE_CHECKS;
    return changed;
  }

  // See time_limit_nanoseconds in belay_module_options.
  ModuleSource with_time_limit(std::chrono::nanoseconds limit) const {
    if (limit.count() <= 0) {
      throw Error(ErrorCode::kArgument,
                  "a time limit must be positive, but is " + std::to_string(limit.count()) + " ns");
    }
    ModuleSource changed = *this;
    changed.time_limit_ = static_cast<uint64_t>(limit.count());
    return changed;
  }

  ModuleSource unchecked() const { return with_checks(BoundsChecks::kOff); }
  ModuleSource with_option(std::string_view option) const { return with(&ModuleSource::options_, option); }
  ModuleSource with_instance(std::string_view instance) const { return with(&ModuleSource::instances_, instance); }

  ModuleSource with_define(std::string_view macro, std::string_view value) const {
    return with(&ModuleSource::defines_, std::string(macro).append("=").append(value));
  }

  ModuleSource with_include_folder(const std::filesystem::path& folder) const {
    return with(&ModuleSource::include_folders_, detail::path_text(folder));
  }

  ModuleSource with_header(std::string_view name, std::string_view text) const {
    ModuleSource changed = *this;
    changed.headers_.emplace_back(detail::terminated(name), detail::terminated(text));
    return changed;
  }

 private:
  using Strings = std::vector<std::string>;

  friend KernelModule compile(const Stream& stream, const ModuleSource& source);

  ModuleSource(belay_code_format format, std::string_view code) : format_(format), code_(code) {}

  ModuleSource with(Strings ModuleSource::* list, std::string_view item) const {
    ModuleSource changed = *this;
    (changed.*list).push_back(detail::terminated(item));
    return changed;
  }

  static std::vector<const char*> pointers_to(const Strings& strings) {
    std::vector<const char*> pointers;
    pointers.reserve(strings.size());
    for (const std::string& string : strings) {
      pointers.push_back(string.c_str());
    }
    return pointers;
  }

  belay_code_format format_;
  std::string code_;
  std::string name_;
  BoundsChecks checks_ = BoundsChecks::kRequired;
  uint64_t flags_ = 0;
  uint64_t time_limit_ = 0;
  Strings options_;
  Strings defines_;
  Strings include_folders_;
  Strings instances_;
  std::vector<std::pair<std::string, std::string>> headers_;
};

inline KernelModule compile(const Stream& stream, const ModuleSource& source) {
  const auto compiler_options = ModuleSource::pointers_to(source.options_);
  const auto defines = ModuleSource::pointers_to(source.defines_);
  const auto include_folders = ModuleSource::pointers_to(source.include_folders_);
  const auto instances = ModuleSource::pointers_to(source.instances_);
  std::vector<belay_header> headers;
  headers.reserve(source.headers_.size());
  for (const auto& [name, text] : source.headers_) {
    headers.push_back({name.c_str(), text.c_str()});
  }

  belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
  options.name = source.name_.empty() ? nullptr : source.name_.c_str();
  options.compiler_options = compiler_options.data();
  options.compiler_option_count = compiler_options.size();
  options.defines = defines.data();
  options.define_count = defines.size();
  options.headers = headers.data();
  options.header_count = headers.size();
  options.include_folders = include_folders.data();
  options.include_folder_count = include_folders.size();
  options.instances = instances.data();
  options.instance_count = instances.size();
  options.checks = detail::raw(source.checks_);
  options.flags = source.flags_;
  options.time_limit_nanoseconds = source.time_limit_;
  return detail::make<KernelModule>(belay_module_create, stream.raw(), source.format_, source.code_.data(),
                                    source.code_.size(), &options);
}

inline KernelModule compile(const Stream& stream, std::string_view cuda) {
  return compile(stream, ModuleSource::cuda(cuda));
}

// To a __constant__ or __device__ variable.
inline void write(const Stream& stream, const KernelModule& target, std::string_view variable, Source values) {
  check(belay_module_write(stream.raw(), target.raw(), detail::terminated(variable).c_str(), values.raw()));
}

}  // namespace belay::inline v1

#endif
