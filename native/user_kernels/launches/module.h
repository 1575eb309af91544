#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "belay/module.h"
#include "core/allocation.h"
#include "core/host_array.h"
#include "core/work.h"
#include "user_kernels/images/image.h"
#include "user_kernels/launches/interpreted_code.h"
#include "user_kernels/launches/loaded_code.h"

namespace belay::purposes {
inline constexpr Purpose kModule{"module", "modules"};
}

namespace belay::launches {

// What to build an image for, so that it runs in the stream's context.
images::Target target_of(const Stream& stream);

struct ModuleSettings {
  belay_checks checks;
  bool checks_races;
  std::optional<std::chrono::nanoseconds> time_limit;
};

// A user's image in one context: checked or not, and loaded on a GPU or interpreted on the CPU.
class Module : Immovable {
 public:
  Module(Stream& stream, std::shared_ptr<const images::Image> image, ModuleSettings settings);
  ~Module();

  [[nodiscard]] const std::shared_ptr<const images::Image>& image() const { return image_; }

  // Refuses an index that is out of range. The functions below assume a valid one.
  [[nodiscard]] const images::KernelInfo& kernel(uint64_t index) const;

  // Null if the kernel runs unchecked.
  [[nodiscard]] const checks::KernelPlan* plan(size_t kernel) const;

  // Null unless a proof can replace some of the kernel's checks.
  [[nodiscard]] const checks::ProvedForm* proved_form(size_t kernel) const;

  [[nodiscard]] std::optional<std::chrono::nanoseconds> time_limit() const { return settings_.time_limit; }

  // The source lines of the kernel's accesses that may need a lookup on a GPU.
  [[nodiscard]] std::vector<std::string> lookups(size_t kernel) const;

  // Of the kernel's launches so far, those that ran its proved form.
  [[nodiscard]] std::atomic<uint64_t>& proved_launches(size_t kernel) const { return proved_launches_[kernel]; }

  // Why the kernel is not checked in full on a GPU. On the CPU, also what the interpreter lacks.
  [[nodiscard]] std::vector<std::string> gaps(size_t kernel) const;

  // Refuses a kernel that the CPU cannot run, or that is not checked in full although the module requires checks.
  void require_launchable(size_t kernel) const;

  // The first is for a GPU, and the second for the CPU.
  [[nodiscard]] const LoadedCode& code() const { return *code_; }
  [[nodiscard]] const InterpretedCode& interpreted() const { return *interpreted_; }

  // Per thread, as it was assembled.
  [[nodiscard]] uint32_t registers(size_t kernel) const { return cubin_->registers[kernel]; }

  // Code in which the kernel needs no more registers than it does unchecked, if that can be had; else code().
  [[nodiscard]] const LoadedCode& leanest_code(const Stream& stream, size_t kernel) const;

  // Declares what a launch of the kernel may do to the module itself.
  void declare_accesses(Work& work, size_t kernel) const;

  // For a launch that puts its hidden parameter in the module, and so cannot overlap another.
  [[nodiscard]] Access exclusive_use() const { return access_to(image_->variables().size(), Access::kOverwrite); }

  void write(Stream& stream, std::string_view variable, const Source& source) const;
  void read(std::string_view variable, const Sink& sink) const;

 private:
  [[nodiscard]] const images::Cubin& choose_cubin() const;
  [[nodiscard]] const images::Cubin& checked_cubin(checks::Options options) const;
  [[nodiscard]] std::vector<std::string> unchecked_parts(size_t kernel) const;
  [[nodiscard]] std::byte* address_of(Stream& stream, const images::VariableInfo& variable) const;
  [[nodiscard]] size_t find_variable(std::string_view name, const HostArray& host) const;
  [[nodiscard]] Access access_to(size_t token, Access::Mode mode) const {
    return {tokens_.get(), {token, token + 1}, mode};
  }

  std::shared_ptr<const images::Image> image_;
  ModuleSettings settings_;
  bool is_checked_;
  bool is_on_host_;
  const images::Cubin* cubin_;  // owned by the image
  std::unique_ptr<LoadedCode> code_;
  std::unique_ptr<InterpretedCode> interpreted_;

  // On a GPU the driver owns the module's memory, so ordering and poison are tracked on this allocation in its place.
  // It has one byte for each variable, and a last byte for the code, which every launch reads.
  std::shared_ptr<Allocation> tokens_;

  mutable std::vector<std::atomic<uint64_t>> proved_launches_;
  mutable std::mutex lean_mutex_;
  mutable std::map<uint32_t, std::unique_ptr<LoadedCode>> lean_code_;  // by registers
};

}  // namespace belay::launches
