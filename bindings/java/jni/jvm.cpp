#include "jvm.h"

#include <algorithm>
#include <memory>
#include <new>

namespace belay::jni {
namespace {

Upcalls& writable_upcalls() {
  static Upcalls instance{};
  return instance;
}

class Attachment {
 public:
  Attachment() {
    JavaVMAttachArgs arguments{JNI_VERSION_10, const_cast<char*>("belay-worker"), nullptr};  // NOLINT(*-const-cast)
    void* env = nullptr;
    if (upcalls().vm->AttachCurrentThreadAsDaemon(&env, &arguments) == JNI_OK) {
      env_ = static_cast<JNIEnv*>(env);
    }
  }
  Attachment(const Attachment&) = delete;
  Attachment(Attachment&&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  Attachment& operator=(Attachment&&) = delete;
  ~Attachment() {
    if (env_ != nullptr) {
      upcalls().vm->DetachCurrentThread();
    }
  }

  [[nodiscard]] JNIEnv* env() const { return env_; }

 private:
  JNIEnv* env_ = nullptr;
};

void raise(JNIEnv* env, belay_error_code code, std::string_view message, const Failure& details = {}) noexcept {
  try {
    env->Throw(static_cast<jthrowable>(
        checked(env, env->CallStaticObjectMethod(upcalls().type, upcalls().failure, code, new_string(env, message),
                                                 new_string(env, details.file), static_cast<jint>(details.line),
                                                 new_string(env, details.source_line), new_string(env, details.log)))));
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): that one, an OutOfMemoryError, is thrown instead
  }
}

}  // namespace

void throw_if_pending(JNIEnv* env) {
  if (env->ExceptionCheck() != JNI_FALSE) {
    throw JavaException{};
  }
}

void find_upcalls(JavaVM* vm, JNIEnv* env) {
  jclass type = find_class(env, "Upcalls");
  jclass nio = find_class(env, "NioElements");
  if (upcalls().type != nullptr) {
    env->DeleteWeakGlobalRef(upcalls().type);
    writable_upcalls() = {};
  }
  writable_upcalls() = {
      .vm = vm,
      .type = static_cast<jclass>(checked(env, env->NewWeakGlobalRef(type))),
      .decode = checked(env, env->GetStaticMethodID(type, "decode", "([B)Ljava/lang/String;")),
      .failure = checked(
          env, env->GetStaticMethodID(type, "failure",
                                      "(ILjava/lang/String;Ljava/lang/String;ILjava/lang/String;Ljava/lang/String;)"
                                      "Ljava/lang/RuntimeException;")),
      .is_interrupted = checked(env, env->GetStaticMethodID(type, "isInterrupted", "()Z")),
      .caller = checked(env, env->GetStaticMethodID(type, "caller", "()[B")),
      .call = checked(env, env->GetMethodID(find_class(env, "Callback"), "call", "(Ljava/lang/Throwable;)V")),
      .nio_is_shared = checked(env, env->GetMethodID(nio, "isShared", "()Z")),
      .nio_addressable = checked(env, env->GetMethodID(nio, "addressable", "()Ljava/nio/Buffer;")),
      .nio_move = checked(env, env->GetMethodID(nio, "move", "(ILjava/nio/ByteBuffer;Z)V"))};
}

const Upcalls& upcalls() { return writable_upcalls(); }

// If asking throws, the call stops and its caller gets that exception.
bool is_interrupted() noexcept {
  JNIEnv* const env = current_env();
  if (env == nullptr) {
    return false;
  }
  if (env->ExceptionCheck() != JNI_FALSE) {
    return true;
  }
  const jboolean interrupted = env->CallStaticBooleanMethod(upcalls().type, upcalls().is_interrupted);
  return env->ExceptionCheck() != JNI_FALSE || interrupted != JNI_FALSE;
}

// A site is only an aid, so a failure to find it is dropped.
void describe_caller(std::span<char> text) noexcept {
  JNIEnv* const env = current_env();
  if (env == nullptr || env->ExceptionCheck() != JNI_FALSE) {
    return;
  }
  auto* const utf8 = static_cast<jbyteArray>(env->CallStaticObjectMethod(upcalls().type, upcalls().caller));
  if (env->ExceptionCheck() != JNI_FALSE) {
    env->ExceptionClear();
    return;
  }
  const jsize whole = env->GetArrayLength(utf8);
  const jsize length = std::min(whole, static_cast<jsize>(text.size() - 1));  // keep the end, with the line number
  env->GetByteArrayRegion(utf8, whole - length, length, reinterpret_cast<jbyte*>(text.data()));
  text[static_cast<size_t>(length)] = '\0';
  env->DeleteLocalRef(utf8);
}

jobject keep_callback(JNIEnv* env, jobject callback) {
  jobject kept = env->NewGlobalRef(callback);
  if (kept == nullptr) {
    throw std::bad_alloc();
  }
  return kept;
}

// Uses a local frame, since the thread may never return to Java, which is what frees local references. An exception
// that is already pending is set aside during the callback, and then restored.
void call_and_release(jobject callback, belay_error* error) noexcept {
  constexpr jint kLocalReferences = 16;
  JNIEnv* const env = current_env();
  if (env == nullptr) {  // the JVM is ending
    belay_error_destroy(error);
    return;
  }
  const auto take_exception = [env] {
    jthrowable pending = env->ExceptionOccurred();
    env->ExceptionClear();
    return pending;
  };
  const bool has_frame = env->PushLocalFrame(kLocalReferences) == JNI_OK;
  jthrowable earlier = take_exception();
  try {
    throw_if_failed(error);
  } catch (...) {
    raise_current(env);
  }
  env->CallVoidMethod(callback, upcalls().call, take_exception());
  if (env->ExceptionCheck() != JNI_FALSE) {
    env->ExceptionDescribe();  // and clears it, since no caller could take it
  }
  if (earlier != nullptr) {
    env->Throw(earlier);
  }
  if (has_frame) {
    env->PopLocalFrame(nullptr);
  }
  env->DeleteGlobalRef(callback);
}

JNIEnv* current_env() noexcept {
  if (void* env = nullptr; upcalls().vm->GetEnv(&env, JNI_VERSION_10) == JNI_OK) {
    return static_cast<JNIEnv*>(env);
  }
  thread_local const Attachment attachment;
  return attachment.env();
}

jclass find_class(JNIEnv* env, std::string_view name) {
  return checked(env, env->FindClass(("dev/belay/" + std::string(name)).c_str()));
}

jstring new_string(JNIEnv* env, std::string_view utf8) {
  const auto length = static_cast<jsize>(utf8.size());
  jbyteArray bytes = checked(env, env->NewByteArray(length));
  env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(utf8.data()));
  throw_if_pending(env);
  jobject string = checked(env, env->CallStaticObjectMethod(upcalls().type, upcalls().decode, bytes));
  env->DeleteLocalRef(bytes);
  return static_cast<jstring>(string);
}

void raise_current(JNIEnv* env) noexcept {
  if (env->ExceptionCheck() != JNI_FALSE) {
    return;  // the pending exception is the cause, and says more than the error that followed it
  }
  try {
    throw;
  } catch (const Failure& failure) {
    raise(env, failure.code, failure.message, failure);
  } catch (const std::bad_alloc&) {
    raise(env, BELAY_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    raise(env, BELAY_ERROR_INTERNAL, error.what());
  }
}

void throw_if_failed(belay_error* error) {
  if (error != nullptr) {
    const std::unique_ptr<belay_error, decltype(&belay_error_destroy)> owned(error, belay_error_destroy);
    const auto [file, line, source_line, log] = belay_error_get_diagnostic(error);
    throw Failure{belay_error_get_code(error), belay_error_get_message(error), file, line, source_line, log};
  }
}

}  // namespace belay::jni
