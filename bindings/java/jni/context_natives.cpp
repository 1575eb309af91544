// The natives for devices, contexts, streams and events.
#include <string>
#include <vector>

#include "belay.h"
#include "binding.h"
#include "natives.h"

namespace belay::jni {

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

template <>
struct Result<belay_memory_stats> : SizesResult {
  static belay_memory_stats initial() { return BELAY_MEMORY_STATS_INIT; }
  static Java convert(JNIEnv* env, const belay_memory_stats& stats) {
    return pack(env, {stats.used_bytes, stats.peak_used_bytes, stats.pooled_bytes, stats.staging_bytes,
                      stats.limit_bytes, stats.allocations});
  }
};

namespace {

belay_error* version(std::string* text) {
  *text = belay_version();
  return nullptr;
}

belay_error* context_create(const char* device, uint64_t memory_limit_bytes, uint64_t cpu_threads,
                            belay_context* context) {
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  options.memory_limit_bytes = memory_limit_bytes;
  options.cpu_threads = cpu_threads;
  return belay_context_create(device, &options, context);
}

}  // namespace

std::vector<Binding> context_natives() {
  return {
      bind<version>("version"),

      bind<belay_device_get_count>("deviceCount"),
      bind<belay_device_get>("deviceGet"),
      bind<belay_device_find>("deviceFind"),

      bind<context_create>("contextCreate"),
      bind<destroy<belay_context_destroy>>("contextDestroy"),
      bind<belay_context_get_memory_stats>("contextMemoryStats"),
      bind<belay_context_check_health>("contextCheckHealth"),
      bind<belay_context_wait>("contextWait"),
      bind<belay_context_trim>("contextTrim"),

      bind<belay_stream_create>("streamCreate"),
      bind<belay_stream_share>("streamShare"),
      bind<destroy<belay_stream_destroy>>("streamDestroy"),
      bind<belay_stream_wait>("streamWait"),
      bind<belay_stream_run_after>("streamRunAfter"),

      bind<belay_event_record>("eventRecord"),
      bind<belay_event_record_all>("eventRecordAll"),
      bind<destroy<belay_event_destroy>>("eventDestroy"),
      bind<belay_event_is_done>("eventIsDone"),
      bind<belay_event_wait>("eventWait"),
      bind<belay_event_get_elapsed>("eventElapsed"),
  };
}

}  // namespace belay::jni
