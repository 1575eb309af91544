// How each type of C result goes back to Java. A Result<T> gives the value to start from, and converts the final one.
#pragma once

#include <jni.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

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
struct Result<belay_span> : SizesResult {
  static belay_span initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_span& span) { return pack(env, {span.first, span.count}); }
};

template <>
struct Result<belay_view> : SizesResult {
  static belay_view initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_view& view) {
    return pack(env, {view.first_row, view.rows, view.first_column, view.columns});
  }
};

template <>
struct Result<belay_view_info> : SizesResult {
  static belay_view_info initial() { return BELAY_VIEW_INFO_INIT; }
  static Java convert(JNIEnv* env, const belay_view_info& info) {
    return pack(env, {static_cast<uint64_t>(info.type), info.rows, info.columns});
  }
};

template <>
struct Result<belay_neighbors> : SizesResult {
  static belay_neighbors initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_neighbors& best) { return pack(env, {best.indices.id, best.scores.id}); }
};

template <>
struct Result<belay_memory_stats> : SizesResult {
  static belay_memory_stats initial() { return BELAY_MEMORY_STATS_INIT; }
  static Java convert(JNIEnv* env, const belay_memory_stats& stats) {
    return pack(env, {stats.used_bytes, stats.peak_used_bytes, stats.pooled_bytes, stats.staging_bytes,
                      stats.limit_bytes, stats.allocations});
  }
};

template <>
struct Result<belay_kernel_info> : SizesResult {
  static belay_kernel_info initial() { return BELAY_KERNEL_INFO_INIT; }
  static Java convert(JNIEnv* env, const belay_kernel_info& info) {
    return pack(env, {static_cast<uint64_t>(info.signature_origin), info.checked_accesses});
  }
};

// Java knows the module already.
template <>
struct Result<belay_kernel> : Result<uint64_t> {
  static belay_kernel initial() { return {}; }
  static Java convert(JNIEnv* /*env*/, const belay_kernel& kernel) { return static_cast<Java>(kernel.index); }
};

template <>
struct Result<std::string> {
  using Java = jstring;
  static std::string descriptor() { return "Ljava/lang/String;"; }
  static std::string initial() { return {}; }
  static Java convert(JNIEnv* env, const std::string& text) { return new_string(env, text); }
};

template <>
struct Result<belay_device_info> {
  using Java = jobject;
  static std::string descriptor() { return descriptor_of("Device"); }
  static belay_device_info initial() { return BELAY_DEVICE_INFO_INIT; }

  static jobject convert(JNIEnv* env, const belay_device_info& info) {
    jclass device = find_class(env, "Device");
    jmethodID constructor = checked(
        env, env->GetMethodID(device, "<init>",
                              "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;JJZZ)V"));
    return env->NewObject(device, constructor, new_string(env, info.id), new_string(env, info.name),
                          new_string(env, info.details), new_string(env, info.reason),
                          static_cast<jlong>(info.memory_bytes), static_cast<jlong>(info.processors),
                          static_cast<jboolean>(info.kind != BELAY_DEVICE_CPU), static_cast<jboolean>(info.usable));
  }
};

inline constexpr size_t kIntsPerMatch = sizeof(belay_match) / sizeof(jint);

template <>
struct Result<std::vector<belay_match>> {
  using Java = jintArray;
  static std::string descriptor() { return "[I"; }
  static std::vector<belay_match> initial() { return {}; }

  static jintArray convert(JNIEnv* env, const std::vector<belay_match>& matches) {
    constexpr size_t kMaxMatches = (INT32_MAX - 8) / kIntsPerMatch;
    if (matches.size() > kMaxMatches) {
      throw Refusal{BELAY_ERROR_LIMIT, std::to_string(matches.size()) + " matches are more than the " +
                                           std::to_string(kMaxMatches) + " that one Java list holds"};
    }
    const auto length = static_cast<jsize>(matches.size() * kIntsPerMatch);
    jintArray array = checked(env, env->NewIntArray(length));
    env->SetIntArrayRegion(array, 0, length, reinterpret_cast<const jint*>(matches.data()));
    return array;
  }
};

}  // namespace belay::jni
