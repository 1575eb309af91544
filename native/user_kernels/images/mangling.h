// Reads the part of the Itanium C++ ABI's name mangling that the names of kernels and variables use.
//
// The C++ runtime's demangler does not fit: it gives text where types are needed, refuses the long symbols of kernels
// with many parameters, and has no bound on its output, which a few hundred bytes of a damaged cubin can make endless.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace belay::images {

// A type, or a template argument.
struct Term {
  enum class Form { kBuiltIn, kNamed, kQualified, kPointer, kArray, kFunction, kValue, kPack, kUnexpandedPack };

  Form form = Form::kNamed;

  // Its text is in two parts, since a declarator goes inside it: "float (*" and ")[4]".
  std::string before;
  std::string after;

  const Term* inner = nullptr;         // of kQualified, kPointer and kArray
  std::vector<const Term*> arguments;  // of a template's instance or a pack
  bool is_const = false;               // of kQualified

  [[nodiscard]] std::string text() const { return before + after; }
};

class Symbol {
 public:
  // Never fails: what is not mangled, or is beyond this reader or images/limits.h, is its own name.
  explicit Symbol(std::string_view symbol);
  Symbol(const Symbol&) = delete;
  Symbol& operator=(const Symbol&) = delete;
  ~Symbol() = default;

  // With namespaces and template arguments, but without the namespaces that have no name in the source.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] const std::vector<const Term*>& template_arguments() const { return template_arguments_; }

  // Empty for a variable, and for a function whose parameters cannot be read.
  [[nodiscard]] const std::optional<std::vector<const Term*>>& parameters() const { return parameters_; }

 private:
  std::deque<Term> terms_;
  std::string name_;
  std::vector<const Term*> template_arguments_;
  std::optional<std::vector<const Term*>> parameters_;
};

}  // namespace belay::images
