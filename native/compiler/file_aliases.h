// NVRTC does not take every file name, and does not give every name back as it got it. This chooses the names that it
// gets, and puts the caller's own back into what it writes.
#pragma once

#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace belay::compiler {

class FileAliases {
 public:
  explicit FileAliases(const Unit& unit);

  // NVRTC looks for headers beside a program, which for a bare name means in the working folder. So every program gets
  // this name, and its own through #line.
  static const char* placeless_name();

  // The unit's text after that #line, and its options.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::string>& options() const { return options_; }

  [[nodiscard]] std::string restore_log(std::string log) const;
  [[nodiscard]] std::string restore_ptx(std::string ptx) const;

 private:
  struct Alias {
    std::string given;
    std::string own;
  };

  const Unit& unit_;
  std::string name_;  // the unit's, as given
  std::string text_;
  std::vector<std::string> options_;
  std::vector<Alias> aliases_;
};

}  // namespace belay::compiler
