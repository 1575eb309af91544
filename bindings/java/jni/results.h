// How each type of C result goes back to Java. A Result<T> gives the value to start from, and converts the final one.
// A type that only one family returns is beside that family's rows.
#pragma once

#include <jni.h>

#include <cstdint>
#include <initializer_list>
#include <string>

#include "belay.h"
#include "jvm.h"
#include "parameters.h"

namespace belay::jni {

template <class T>
struct Result;

template <class T, class JavaType, char Letter>
struct PrimitiveResult {
  using Java = JavaType;
  static std::string descriptor() { return {Letter}; }
  static T initial() { return {}; }
  static Java convert(JNIEnv* /*env*/, T value) {
    if constexpr (Handle<T>) {
      return static_cast<Java>(value.id);
    } else {
      return static_cast<Java>(value);
    }
  }
};

template <>
struct Result<bool> : PrimitiveResult<bool, jboolean, 'Z'> {};
template <>
struct Result<int64_t> : PrimitiveResult<int64_t, jlong, 'J'> {};
template <>
struct Result<uint64_t> : PrimitiveResult<uint64_t, jlong, 'J'> {};
template <>
struct Result<double> : PrimitiveResult<double, jdouble, 'D'> {};
template <Handle T>
struct Result<T> : PrimitiveResult<T, jlong, 'J'> {};

// A struct of sizes, as a long[].
struct SizesResult {
  using Java = jlongArray;
  static std::string descriptor() { return "[J"; }

  static jlongArray pack(JNIEnv* env, std::initializer_list<uint64_t> sizes) {
    const auto length = static_cast<jsize>(sizes.size());
    jlongArray array = checked(env, env->NewLongArray(length));
    env->SetLongArrayRegion(array, 0, length, reinterpret_cast<const jlong*>(sizes.begin()));
    return array;
  }
};

template <>
struct Result<std::string> {
  using Java = jstring;
  static std::string descriptor() { return "Ljava/lang/String;"; }
  static std::string initial() { return {}; }
  static Java convert(JNIEnv* env, const std::string& text) { return new_string(env, text); }
};

}  // namespace belay::jni
