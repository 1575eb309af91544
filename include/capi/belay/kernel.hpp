// Kernels: what is known of each entry point of a module.
#ifndef BELAY_KERNEL_HPP
#define BELAY_KERNEL_HPP

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "belay/error.hpp"
#include "belay/module.h"

namespace belay::inline v1 {

enum class SignatureOrigin : belay_signature_origin {
  kCompiler = BELAY_SIGNATURE_FROM_COMPILER,
  kMangledName = BELAY_SIGNATURE_FROM_MANGLED_NAME,
  kSizes = BELAY_SIGNATURE_FROM_SIZES,
};

// It owns nothing; using it after its module has closed throws kHandle.
class [[nodiscard]] Kernel {
 public:
  explicit Kernel(const belay_kernel& kernel) : kernel_(kernel) {}

  std::string name() const { return text(BELAY_KERNEL_NAME); }
  std::string signature() const { return text(BELAY_KERNEL_SIGNATURE); }
  SignatureOrigin signature_origin() const { return static_cast<SignatureOrigin>(info().signature_origin); }
  uint64_t parameter_count() const { return info().parameters; }
  uint64_t checked_accesses() const { return info().checked_accesses; }
  uint64_t proved_launches() const { return info().proved_launches; }

  // The reasons why it is not checked in full.
  std::vector<std::string> gaps() const { return lines(BELAY_KERNEL_GAPS); }

  // The location of each access that may need the slow lookup on a GPU.
  std::vector<std::string> lookups() const { return lines(BELAY_KERNEL_LOOKUPS); }

  const belay_kernel& raw() const { return kernel_; }

 private:
  std::string text(belay_kernel_text which) const { return detail::get_text(belay_kernel_get_text, kernel_, which); }

  std::vector<std::string> lines(belay_kernel_text which) const {
    const std::string whole = text(which);
    std::vector<std::string> all;
    for (size_t start = 0; start < whole.size();) {
      const size_t end = std::min(whole.find('\n', start), whole.size());
      all.push_back(whole.substr(start, end - start));
      start = end + 1;
    }
    return all;
  }

  belay_kernel_info info() const {
    belay_kernel_info result = BELAY_KERNEL_INFO_INIT;
    check(belay_kernel_get_info(kernel_, &result));
    return result;
  }

  belay_kernel kernel_;
};

}  // namespace belay::inline v1

#endif
