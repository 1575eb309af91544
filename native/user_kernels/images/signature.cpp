#include "user_kernels/images/signature.h"

namespace belay::images {

std::string describe(const KernelInfo& kernel) {
  std::string text = kernel.name + "(";
  for (const Parameter& parameter : kernel.parameters) {
    std::string declaration = parameter.type.text;
    if (!parameter.name.empty()) {
      // The name of a pointer to an array or a function goes inside: "float (*rows)[4]".
      const size_t inside = declaration.find("*)");
      declaration.insert(inside == std::string::npos ? declaration.size() : inside + 1,
                         (inside == std::string::npos ? " " : "") + parameter.name);
    }
    text += (text.ends_with('(') ? "" : ", ") + declaration;
  }
  return text + ")";
}

std::string parameter_types(const KernelInfo& kernel) {
  std::string text;
  for (const Parameter& parameter : kernel.parameters) {
    text += (text.empty() ? "" : ", ") + parameter.type.text;
  }
  return text;
}

}  // namespace belay::images
