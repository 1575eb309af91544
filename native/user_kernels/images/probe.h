// Asks the compiler for the types of kernels and variables, which neither PTX nor an extern "C" symbol holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/compiler.h"
#include "user_kernels/images/signature.h"

namespace belay::images {

struct Question {
  enum class About { kKernel, kVariable };

  About about = About::kKernel;

  // Expressions, tried in turn: the variable, or the kernel or a pointer of its type.
  std::vector<std::string> spellings;
};

struct Answer {
  std::string spelling;     // that compiled
  std::vector<Type> types;  // of the kernel's parameters, or of the variable
};

// `unit` is known to compile. An answer is missing if none of its spellings compiles at the end of the source.
std::vector<std::optional<Answer>> probe(const compiler::Nvrtc& nvrtc, compiler::Unit unit,
                                         const std::vector<Question>& questions);

}  // namespace belay::images
