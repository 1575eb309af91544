// Turns the C API's results that are not scalars into Java's; see generator/Output.java.
#pragma once

#include <jni.h>

#include <array>
#include <cstring>
#include <span>

#include "belay.h"

namespace belay::jni {

jlongArray new_long_array(JNIEnv* env, std::span<const jlong> values);

template <class Struct>
jlongArray to_words(JNIEnv* env, const Struct& value) {
  std::array<jlong, sizeof value / sizeof(jlong)> words{};
  std::memcpy(words.data(), &value, sizeof words);
  return new_long_array(env, words);
}

jobject new_device(JNIEnv* env, const belay_device_info& info);

}  // namespace belay::jni
