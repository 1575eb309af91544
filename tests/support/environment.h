#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace belay::test {

// "" if the variable is not set.
inline std::string environment(const char* name) {
#ifdef _WIN32
  const wchar_t* value = _wgetenv(std::filesystem::path(name).c_str());
  return value == nullptr ? "" : std::filesystem::path(value).string();
#else
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): only ScopedVariable and set-up code write it
  return value == nullptr ? "" : value;
#endif
}

// Sets a variable while it lives. No other thread may be using the environment.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name), usual_(environment(name)) { set(value); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(usual_); }

 private:
  void set(const std::string& value) const {
#ifdef _WIN32
    _wputenv_s(std::filesystem::path(name_).c_str(), std::filesystem::path(value).c_str());
#else
    setenv(name_, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
#endif
  }

  const char* name_;
  std::string usual_;
};

// Whether the GPU is the fake driver's, on which work of a GPU's size would take hours.
inline bool is_gpu_simulated() { return !environment("BELAY_FAKE_CARD").empty(); }

}  // namespace belay::test
