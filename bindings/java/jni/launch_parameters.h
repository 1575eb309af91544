// How the parameters of a launch arrive from Java; see parameters.h.
#pragma once

#include <jni.h>

#include <array>
#include <bit>
#include <memory>
#include <optional>

#include "parameters.h"

namespace belay::jni {

template <>
class Parameter<belay_kernel> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject kernel) {
    static auto* const module = find_field(env, kClass, "module", "Ldev/belay/KernelModule;");
    static auto* const index = find_field(env, kClass, "index", "J");
    kernel_ = {read_handle<belay_module>(env, env->GetObjectField(kernel, module)), read_size(env, kernel, index)};
  }
  [[nodiscard]] belay_kernel get() const { return kernel_; }

 private:
  static constexpr const char* kClass = "Kernel";
  belay_kernel kernel_{};
};

template <>
class Parameter<const belay_grid*> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of("Grid"); }

  Parameter(JNIEnv* env, jobject grid) {
    static auto* const field = find_field(env, "Grid", "words", "[J");
    std::array<jlong, sizeof(belay_grid) / sizeof(jlong)> words{sizeof(belay_grid)};
    env->GetLongArrayRegion(static_cast<jlongArray>(env->GetObjectField(grid, field)), 0, words.size() - 1, &words[1]);
    throw_if_pending(env);
    grid_ = std::bit_cast<belay_grid>(words);
  }
  [[nodiscard]] const belay_grid* get() const { return &grid_; }

 private:
  belay_grid grid_{};
};

// The Argument keeps its wrappers reachable, and is itself kept so by the array that the native method was given.
template <>
class Parameter<belay_argument> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject argument);
  [[nodiscard]] belay_argument get() const { return argument_; }

 private:
  static constexpr const char* kClass = "Argument";

  void read_compound(JNIEnv* env, jobject argument, jobject data);

  belay_argument argument_{};

  // What a table or a struct points at.
  std::shared_ptr<Parameter<const std::vector<belay_argument>&>> members_;
  std::optional<Parameter<std::span<const jbyte>>> data_;
};

}  // namespace belay::jni
