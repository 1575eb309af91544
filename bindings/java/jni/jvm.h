// The glue's access to the JVM: classes and members, strings, exceptions and threads.
#pragma once

#include <jni.h>

#include <span>
#include <string>
#include <string_view>

#include "belay.h"

namespace belay::jni {

// Unwinds to the native method's entry while a Java exception is pending.
struct JavaException {};

// An error from the C API, or from the glue itself.
struct Failure {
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

// The Java methods that the glue calls. They are all that it keeps of a class loader, and are set while it loads the
// library. The reference is weak so that the loader can be collected; it is used only inside that loader's methods.
struct Upcalls {
  JavaVM* vm;
  jclass type;  // dev.belay.Upcalls, which has the next four
  jmethodID decode;
  jmethodID failure;
  jmethodID is_interrupted;
  jmethodID caller;
  jmethodID call;           // of dev.belay.Callback
  jmethodID nio_is_shared;  // dev.belay.NioElements has these
  jmethodID nio_addressable;
  jmethodID nio_move;
};

void find_upcalls(JavaVM* vm, JNIEnv* env);
const Upcalls& upcalls();

// Whether the Java thread that is making this call should stop. Its interrupt flag stays as it is.
bool is_interrupted() noexcept;

// Writes the line of Java that is making this call, with a NUL at its end, or nothing if that cannot be told.
void describe_caller(std::span<char> text) noexcept;

// A global reference to a dev.belay.Callback, for call_and_release.
jobject keep_callback(JNIEnv* env, jobject callback);

// Calls the callback, on any thread. It takes over the reference, and the error, which may be null.
void call_and_release(jobject callback, belay_error* error) noexcept;

// Attaches a thread of Belay's, for the rest of its life, the first time it is called there. Null if that fails.
JNIEnv* current_env() noexcept;

// `name` is within the package, such as "Device". The result is a local reference.
jclass find_class(JNIEnv* env, std::string_view name);

jstring new_string(JNIEnv* env, std::string_view utf8);

// Sets the pending Java exception for the C++ one being handled.
void raise_current(JNIEnv* env) noexcept;

// Destroys the error, if there is one, and throws it as a Failure.
void throw_if_failed(belay_error* error);

}  // namespace belay::jni
