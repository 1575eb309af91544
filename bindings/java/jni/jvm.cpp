#include "jvm.h"

#include <memory>
#include <new>

namespace belay::jni {
namespace {

// Set once, before any native method can run. The reference is weak so that the class loader can still be collected; it
// is used only inside that class's methods, which keep it alive.
struct Bridge {
  JavaVM* vm;
  jclass natives;
  jmethodID decode;
  jmethodID failure;
};

Bridge& bridge() {
  static Bridge instance{};
  return instance;
}

class Attachment {
 public:
  Attachment() {
    JavaVMAttachArgs arguments{JNI_VERSION_10, const_cast<char*>("belay-worker"), nullptr};  // NOLINT(*-const-cast)
    void* env = nullptr;
    if (bridge().vm->AttachCurrentThreadAsDaemon(&env, &arguments) == JNI_OK) {
      env_ = static_cast<JNIEnv*>(env);
    }
  }
  Attachment(const Attachment&) = delete;
  Attachment(Attachment&&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  Attachment& operator=(Attachment&&) = delete;
  ~Attachment() {
    if (env_ != nullptr) {
      bridge().vm->DetachCurrentThread();
    }
  }

  [[nodiscard]] JNIEnv* env() const { return env_; }

 private:
  JNIEnv* env_ = nullptr;
};

void raise(JNIEnv* env, belay_error_code code, std::string_view message, const Refusal& details = {}) noexcept {
  try {
    env->Throw(static_cast<jthrowable>(
        checked(env, env->CallStaticObjectMethod(bridge().natives, bridge().failure, code, new_string(env, message),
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

void start(JavaVM* vm, JNIEnv* env, jclass natives) {
  bridge() = {
      vm, static_cast<jclass>(checked(env, env->NewWeakGlobalRef(natives))),
      checked(env, env->GetStaticMethodID(natives, "decode", "([B)Ljava/lang/String;")),
      checked(env, env->GetStaticMethodID(natives, "failure",
                                          "(ILjava/lang/String;Ljava/lang/String;ILjava/lang/String;Ljava/lang/String;)"
                                          "Ljava/lang/RuntimeException;"))};
}

JNIEnv* current_env() noexcept {
  if (void* env = nullptr; bridge().vm->GetEnv(&env, JNI_VERSION_10) == JNI_OK) {
    return static_cast<JNIEnv*>(env);
  }
  thread_local const Attachment attachment;
  return attachment.env();
}

jclass find_class(JNIEnv* env, std::string_view name) {
  return checked(env, env->FindClass(("dev/belay/" + std::string(name)).c_str()));
}

jfieldID find_field(JNIEnv* env, std::string_view class_name, const char* name, const char* descriptor) {
  jclass owner = find_class(env, class_name);
  jfieldID field = checked(env, env->GetFieldID(owner, name, descriptor));
  env->DeleteLocalRef(owner);
  return field;
}

std::string descriptor_of(std::string_view class_name) { return "Ldev/belay/" + std::string(class_name) + ";"; }

jstring new_string(JNIEnv* env, std::string_view utf8) {
  const auto length = static_cast<jsize>(utf8.size());
  jbyteArray bytes = checked(env, env->NewByteArray(length));
  env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(utf8.data()));
  throw_if_pending(env);
  jobject string = checked(env, env->CallStaticObjectMethod(bridge().natives, bridge().decode, bytes));
  env->DeleteLocalRef(bytes);
  return static_cast<jstring>(string);
}

void raise_current(JNIEnv* env) noexcept {
  if (env->ExceptionCheck() != JNI_FALSE) {
    return;  // it is the cause, and says more than what came of it
  }
  try {
    throw;
  } catch (const Refusal& refusal) {
    raise(env, refusal.code, refusal.message, refusal);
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
    throw Refusal{belay_error_get_code(error), belay_error_get_message(error), file, line, source_line, log};
  }
}

}  // namespace belay::jni
