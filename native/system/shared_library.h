#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace belay::system {

// A library opened at run time. It is never closed: its threads and exit handlers may outlive any owner.
class SharedLibrary {
 public:
  // A bare name is searched on the loader path. On failure, `problem` gets the loader's message, unless it merely found
  // no library of that bare name.
  static std::optional<SharedLibrary> open(const std::filesystem::path& file, std::string& problem);

  // Null if there is no such symbol.
  [[nodiscard]] void* symbol(const char* name) const;

  [[nodiscard]] std::filesystem::path path() const;

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace belay::system
