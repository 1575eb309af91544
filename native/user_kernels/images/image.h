// A user's module as far as it goes without a GPU: compiled, inspected, and assembled on request.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/basics.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/images/signature.h"
#include "user_kernels/images/source.h"
#include "user_kernels/images/target.h"

namespace belay::images {

struct Contents;

enum class Format { kPtx, kCubin, kFatbin };

// Code for cuModuleLoadData. Each one that is loaded has its own copy of the module's variables.
struct Cubin {
  std::string bytes;

  // These are in the order of Image::kernels().
  std::vector<uint32_t> registers;             // per thread, of the checked form that needs more
  std::vector<checks::CheckedKernel> kernels;  // empty if it is unchecked
};

// Immutable and thread-safe. Nothing here calls the driver. Code that does not compile or assemble throws a
// compiler::CompileError, and a missing NVRTC or nvJitLink is BELAY_ERROR_UNAVAILABLE.
class Image : Immovable {
 public:
  // An option that Belay cannot honour is BELAY_ERROR_ARGUMENT.
  static std::shared_ptr<const Image> from_source(const Source& source, const Target& target);

  // With no format, it is detected from the bytes. A malformed cubin or fatbin, or one with no code for the target, is
  // BELAY_ERROR_ARGUMENT. PTX is only parsed here; it is assembled in unchecked() or checked().
  static std::shared_ptr<const Image> from_code(const std::string& name, std::string_view bytes, const Target& target,
                                                std::optional<Format> format = std::nullopt);

  explicit Image(Contents contents);
  ~Image();

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] int architecture() const;
  [[nodiscard]] const std::string& log() const;  // NVRTC's warnings
  [[nodiscard]] const std::string& ptx() const;  // empty if there is only a cubin

  // Both are sorted by name.
  [[nodiscard]] const std::vector<KernelInfo>& kernels() const;
  [[nodiscard]] const std::vector<VariableInfo>& variables() const;

  // These give an index. `name` is a symbol, or a source name with as many of its namespaces as it takes to be unique;
  // an overload is picked as in "scale(float*, int)". Else BELAY_ERROR_ARGUMENT, which lists the choices.
  [[nodiscard]] size_t find_kernel(std::string_view name) const;
  [[nodiscard]] size_t find_variable(std::string_view name) const;

  // Of a file that a checks::SourceLine names. Empty if it is not at hand.
  [[nodiscard]] std::string_view source_text(const std::string& file) const;

  // The text of a line that a checks::SourceLine refers to, without its indentation. Empty if it is not at hand.
  [[nodiscard]] std::string source_line(const std::string& file, uint32_t line) const;

  // Why there is no checked form, as a clause such as "it is a cubin, which has no PTX to rewrite". Empty if there is.
  [[nodiscard]] const std::string& why_uncheckable() const;

  // Each is built on first use and lives as long as the image. A thread that asks meanwhile waits only for the cubin
  // that it wants, and a failed build is retried on the next call. With no checked form, checked() is
  // BELAY_ERROR_ARGUMENT.
  [[nodiscard]] const Cubin& unchecked() const;
  [[nodiscard]] const Cubin& checked(checks::Options options = {}) const;

 private:
  class Cubins;

  std::unique_ptr<const Contents> contents_;
  std::unique_ptr<Cubins> cubins_;
};

}  // namespace belay::images
