#include "results.h"

#include "jvm.h"

namespace belay::jni {

jlongArray new_long_array(JNIEnv* env, std::span<const jlong> values) {
  const auto length = static_cast<jsize>(values.size());
  jlongArray array = checked(env, env->NewLongArray(length));
  env->SetLongArrayRegion(array, 0, length, values.data());
  return array;
}

jobject new_device(JNIEnv* env, const belay_device_info& info) {
  jclass device = find_class(env, "Device");
  jmethodID constructor =
      checked(env, env->GetMethodID(device, "<init>",
                                    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;JJZZ)V"));
  return env->NewObject(device, constructor, new_string(env, info.id), new_string(env, info.name),
                        new_string(env, info.details), new_string(env, info.reason),
                        static_cast<jlong>(info.memory_bytes), static_cast<jlong>(info.processors),
                        static_cast<jboolean>(info.kind != BELAY_DEVICE_CPU), static_cast<jboolean>(info.usable));
}

}  // namespace belay::jni
