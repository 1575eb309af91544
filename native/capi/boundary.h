// What every exported function does at the boundary: check pointers, read and write growable structs, and turn
// exceptions into errors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "belay/error.h"
#include "capi/first_sizes.h"
#include "core/profiling/spans.h"

namespace belay::capi {

// For the exception being handled.
belay_error* current_error(const char* operation) noexcept;

// `operation` starts the message, and is the function's name without its prefix.
template <class Body>
belay_error* guarded(const char* operation, const Body& body) noexcept {
  const profiling::CallSpan span(operation);
  try {
    body();
    return nullptr;
  } catch (...) {
    return current_error(operation);
  }
}

inline void throw_if_fault(const std::optional<std::string>& fault) {
  if (fault) {
    throw Error(BELAY_ERROR_KERNEL_FAULT, *fault);
  }
}

// Call this for every output before the work, so that a NULL fails the call before anything runs, and no result is
// lost.
template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) {
    fail(BELAY_ERROR_ARGUMENT, "{} is NULL", name);
  }
  return *pointer;
}

template <class T>
std::span<T> required(T* pointer, uint64_t count, std::string_view name) {
  return count == 0 ? std::span<T>() : std::span<T>(&required(pointer, name), count);
}

inline std::string required_path(const char* path) {
  if (required(path, "path") == '\0') {
    fail(BELAY_ERROR_ARGUMENT, "the path is empty");
  }
  return path;
}

// As snprintf does.
void give_text(std::string_view whole, char* text, uint64_t capacity, uint64_t* length);

void require_struct_size(uint64_t size, size_t first_size, std::string_view name);
void read_struct(std::span<std::byte> own, const void* given, size_t first_size, std::string_view name);
void write_struct(void* target, std::span<const std::byte> own);

// Members that the caller's version lacks keep their `defaults`. Members that ours lacks must be zero.
template <class T>
T read_required(const T* given, T defaults, std::string_view name) {
  read_struct(std::as_writable_bytes(std::span(&defaults, 1)), &required(given, name), FirstSize<T>::kBytes, name);
  if constexpr (requires { defaults.reserved; }) {
    if (defaults.reserved != 0) {
      fail(BELAY_ERROR_ARGUMENT, "{}->reserved is not 0; start from the struct's INIT macro", name);
    }
  }
  return defaults;
}

template <class T>
T read_optional(const T* given, T defaults, std::string_view name) {
  return given == nullptr ? defaults : read_required(given, defaults, name);
}

// Fills the members that both versions have, and leaves `size` alone.
template <class T>
void write_result(T* target, const T& own, std::string_view name) {
  require_struct_size(required(target, name).size, FirstSize<T>::kBytes, name);
  write_struct(target, std::as_bytes(std::span(&own, 1)));
}

}  // namespace belay::capi
