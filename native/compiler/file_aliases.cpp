#include "compiler/file_aliases.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string_view>

#include "base/text.h"
#include "system/host.h"

namespace belay::compiler {
namespace {

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
  for (size_t at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
}

std::string with_quotes_escaped(std::string text) {
  replace_all(text, "\\", "\\\\");
  replace_all(text, "\"", "\\\"");
  return text;
}

// Each byte that is not ASCII becomes the mark and three octal digits.
std::string in_ascii(std::string_view text, char mark) {
  std::string ascii;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    ascii += byte < 0x80 ? std::string(1, character) : format_text("{}{:03o}", mark, byte);
  }
  return ascii;
}

// With the opening quote.
std::string as_in_ptx(const std::string& name) { return '"' + in_ascii(with_quotes_escaped(name), '\\'); }

}  // namespace

// Any user of Windows may make a folder at the top of a drive, but none of this name.
const char* FileAliases::placeless_name() {
  return system::kIsWindows ? "/<belay>/source.cu" : "/nonexistent/belay/source.cu";
}

// On Windows, NVRTC reads names in the system's code page, and not as UTF-8.
FileAliases::FileAliases(const Unit& unit)
    : unit_(unit),
      name_(system::kIsWindows ? in_ascii(unit.name, '%') : unit.name),
      text_(format_text("#line 1 \"{}\"\n{}", with_quotes_escaped(name_), unit.text)),
      options_(unit.options),
      aliases_{{name_, unit.name}} {
  for (std::string& option : options_) {
    if (option.starts_with("--include-path=") || option.starts_with("--pre-include=")) {
      const size_t value = option.find('=') + 1;
      const std::string path = option.substr(value);
      aliases_.push_back({system::narrow_path(path), path});
      option.replace(value, path.size(), aliases_.back().given);
    }
  }
  std::erase_if(aliases_, [](const Alias& alias) { return alias.given == alias.own; });
  // One may be the start of another.
  std::ranges::sort(aliases_, std::greater{}, &Alias::given);
}

std::string FileAliases::restore_log(std::string log) const {
  for (const Alias& alias : aliases_) {
    replace_all(log, alias.given, alias.own);
  }
  replace_all(log, placeless_name(), unit_.name);
  return log;
}

// Line information puts the working folder before each relative name, where no such file is.
std::string FileAliases::restore_ptx(std::string ptx) const {
  std::error_code unreadable;
  const std::filesystem::path here = std::filesystem::current_path(unreadable);
  const auto make_relative = [&](const std::string& name) {
    replace_all(ptx, as_in_ptx((here / name).string()) + '"', as_in_ptx(name) + '"');
  };
  make_relative(name_);
  for (const Header& header : unit_.headers) {
    make_relative(header.name);
  }
  for (const Alias& alias : aliases_) {
    replace_all(ptx, as_in_ptx(alias.given), as_in_ptx(alias.own));
  }
  return ptx;
}

}  // namespace belay::compiler
