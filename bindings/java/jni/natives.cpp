// Registers the native methods when the library loads.
#include "natives.h"

#include "jvm.h"

namespace belay::jni {
namespace {

void register_natives(JNIEnv* env) {
  jclass natives = find_class(env, "Native");
  for (const auto& [name, descriptor, entry] : native_methods()) {
    // NOLINTNEXTLINE(*-const-cast)
    const JNINativeMethod method{const_cast<char*>(name), const_cast<char*>(descriptor), entry};
    checked(env, env->RegisterNatives(natives, &method, 1));
  }
}

}  // namespace
}  // namespace belay::jni

// Runs again when a new class loader takes over this copy of the library from one that has been collected.
extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  void* env = nullptr;
  if (vm->GetEnv(&env, JNI_VERSION_10) != JNI_OK) {
    return JNI_ERR;
  }
  try {
    belay::jni::find_upcalls(vm, static_cast<JNIEnv*>(env));
    belay::jni::register_natives(static_cast<JNIEnv*>(env));
    return JNI_VERSION_10;
  } catch (...) {
    return JNI_ERR;
  }
}
