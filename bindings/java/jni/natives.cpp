// Registers every family's table when the library loads.
#include "natives.h"

#include "jvm.h"

namespace belay::jni {
namespace {

// A row that does not match its Java declaration fails here, when the library loads.
void register_natives(JavaVM* vm, JNIEnv* env) {
  jclass natives = find_class(env, "Native");
  start(vm, env, natives);
  for (const auto family : {context_natives, array_natives, network_natives, string_natives, kernel_natives}) {
    for (Binding& binding : family()) {
      const JNINativeMethod method{const_cast<char*>(binding.name), binding.descriptor.data(),
                                   binding.entry};  // NOLINT(*-const-cast)
      checked(env, env->RegisterNatives(natives, &method, 1));
    }
  }
}

}  // namespace
}  // namespace belay::jni

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  void* env = nullptr;
  if (vm->GetEnv(&env, JNI_VERSION_10) != JNI_OK) {
    return JNI_ERR;
  }
  try {
    belay::jni::register_natives(vm, static_cast<JNIEnv*>(env));
    return JNI_VERSION_10;
  } catch (...) {
    return JNI_ERR;
  }
}
