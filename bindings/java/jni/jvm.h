// The glue's access to the JVM: classes and members, strings, exceptions and threads.
#pragma once

#include <jni.h>

#include <string>
#include <string_view>

#include "belay.h"

namespace belay::jni {

// Unwinds to the native method's entry while a Java exception is pending.
struct JavaException {};

// A refusal of the glue's own.
struct Refusal {
  belay_error_code code;
  std::string message;

  // The error's belay_diagnostic.
  std::string file{};
  uint64_t line = 0;
  std::string source_line{};
  std::string log{};
};

void throw_if_pending(JNIEnv* env);

// For a JNI call that returns null only with an exception pending.
template <class T>
T checked(JNIEnv* env, T result) {
  throw_if_pending(env);
  return result;
}

// Called once, while the library loads.
void start(JavaVM* vm, JNIEnv* env, jclass natives);

// Attaches a thread of Belay's, for the rest of its life, the first time it is called there. Null if that fails.
JNIEnv* current_env() noexcept;

// `name` is within the package, such as "Device". The result is a local reference.
jclass find_class(JNIEnv* env, std::string_view name);
jfieldID find_field(JNIEnv* env, std::string_view class_name, const char* name, const char* descriptor);
std::string descriptor_of(std::string_view class_name);

jstring new_string(JNIEnv* env, std::string_view utf8);

// Sets the pending Java exception for the C++ one being handled.
void raise_current(JNIEnv* env) noexcept;

// Destroys the error, if there is one, and throws it as a Refusal.
void throw_if_failed(belay_error* error);

}  // namespace belay::jni
