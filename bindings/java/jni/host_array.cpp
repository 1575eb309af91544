#include "host_array.h"

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>

#include "base/element_type.h"
#include "jvm.h"

namespace belay::jni {
namespace {

// A smaller array is not worth a global reference.
constexpr uint64_t kConcurrentElements = uint64_t{1} << 18;

template <class T, class... Choices>
constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

// Copies from the array to `staging`, or the other way if `Staging` is const. Returns the end of the part of `staging`
// that it used.
template <class Staging>
Staging* move_region(JNIEnv* env, belay_type type, jobject array, uint64_t first, uint64_t count, Staging* staging) {
  const auto move = [&]<class Array, class Element>(
                        void (JNIEnv::*get)(Array, jsize, jsize, Element*),
                        void (JNIEnv::*set)(Array, jsize, jsize, const Element*)) -> Staging* {
    auto* const elements = static_cast<std::conditional_t<std::is_const_v<Staging>, const Element, Element>*>(staging);
    if constexpr (std::is_const_v<Staging>) {
      (env->*set)(static_cast<Array>(array), static_cast<jsize>(first), static_cast<jsize>(count), elements);
    } else {
      (env->*get)(static_cast<Array>(array), static_cast<jsize>(first), static_cast<jsize>(count), elements);
    }
    return elements + count;
  };
  return with_element(ElementType(type), [&]<class Stored>(Stored) {
    if constexpr (kIsOneOf<Stored, int8_t, uint8_t>) {
      return move(&JNIEnv::GetByteArrayRegion, &JNIEnv::SetByteArrayRegion);
    } else if constexpr (kIsOneOf<Stored, int16_t, uint16_t, kernels::f16, kernels::bf16>) {
      return move(&JNIEnv::GetShortArrayRegion, &JNIEnv::SetShortArrayRegion);
    } else if constexpr (kIsOneOf<Stored, int32_t, uint32_t>) {
      return move(&JNIEnv::GetIntArrayRegion, &JNIEnv::SetIntArrayRegion);
    } else if constexpr (kIsOneOf<Stored, int64_t, uint64_t>) {
      return move(&JNIEnv::GetLongArrayRegion, &JNIEnv::SetLongArrayRegion);
    } else if constexpr (std::is_same_v<Stored, float>) {
      return move(&JNIEnv::GetFloatArrayRegion, &JNIEnv::SetFloatArrayRegion);
    } else {
      static_assert(std::is_same_v<Stored, double>, "each element type needs a Java array to carry it");
      return move(&JNIEnv::GetDoubleArrayRegion, &JNIEnv::SetDoubleArrayRegion);
    }
  });
}

// NioElements does the copy, to or from a view of the staging memory that does not outlive its call. Returns false if
// the JVM cannot make such a view, or an exception is pending.
template <class Staging>
bool move_nio(JNIEnv* env, jobject elements, uint64_t first, uint64_t bytes, Staging* staging) {
  constexpr uint64_t kMaxBytes = INT32_MAX;
  jobject view =
      bytes <= kMaxBytes ? env->NewDirectByteBuffer(const_cast<void*>(staging), static_cast<jlong>(bytes)) : nullptr;
  if (env->ExceptionCheck() != JNI_FALSE || view == nullptr) {
    return false;
  }
  env->CallVoidMethod(elements, upcalls().nio_move, static_cast<jint>(first), view,
                      static_cast<jboolean>(!std::is_const_v<Staging>));
  const bool moved = env->ExceptionCheck() == JNI_FALSE;
  env->DeleteLocalRef(view);
  return moved;
}

}  // namespace

HostArray::HostArray(JNIEnv* env, jobject array, bool is_nio, belay_type type, belay_layout layout, jlong offset,
                     jlong count, jlong line_length)
    : env_(env),
      array_(array),
      is_nio_(is_nio),
      type_(type),
      element_bytes_(ElementType(type).bytes()),
      layout_(layout),
      offset_(static_cast<uint64_t>(offset)),
      count_(static_cast<uint64_t>(count)),
      line_length_(static_cast<uint64_t>(line_length)),
      concurrent_(count_ >= kConcurrentElements) {
  if (concurrent_ && is_nio_) {
    choose_nio_route();
  }
  if (concurrent_) {
    array_ = env->NewGlobalRef(array_);
    if (array_ == nullptr) {
      throw std::bad_alloc();
    }
  }
}

HostArray::~HostArray() {
  if (concurrent_) {
    env_->DeleteGlobalRef(array_);
  }
  if (jobject thrown = thrown_; thrown != nullptr) {
    env_->Throw(static_cast<jthrowable>(thrown));
    env_->DeleteGlobalRef(thrown);
  }
}

belay_source HostArray::source() {
  return {type_, layout_, count_, line_length_, address_, address_ == nullptr ? move_piece<void> : nullptr,
          this,  flags()};
}

belay_sink HostArray::sink() {
  return {type_, layout_, count_, line_length_, address_, address_ == nullptr ? move_piece<const void> : nullptr,
          this,  flags()};
}

void HostArray::choose_nio_route() {
  concurrent_ = checked(env_, env_->CallBooleanMethod(array_, upcalls().nio_is_shared)) != JNI_FALSE;
  if (concurrent_) {
    return;
  }
  if (jobject buffer = checked(env_, env_->CallObjectMethod(array_, upcalls().nio_addressable)); buffer != nullptr) {
    if (auto* const start = static_cast<std::byte*>(env_->GetDirectBufferAddress(buffer)); start != nullptr) {
      address_ = start + (offset_ * element_bytes_);
    }
    env_->DeleteLocalRef(buffer);
  }
}

// Takes over the pending exception, if there is one, as when a buffer's memory has been closed.
bool HostArray::succeeded(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_FALSE) {
    return true;
  }
  jthrowable local = env->ExceptionOccurred();
  env->ExceptionClear();
  jobject global = env->NewGlobalRef(local);
  env->DeleteLocalRef(local);
  if (jobject none = nullptr; !thrown_.compare_exchange_strong(none, global)) {
    env->DeleteGlobalRef(global);
  }
  return false;
}

template <class Staging>
bool HostArray::move_piece(void* self, uint64_t first, uint64_t count, Staging* staging) noexcept {
  auto& host = *static_cast<HostArray*>(self);
  JNIEnv* const env = host.concurrent_ ? current_env() : host.env_;
  if (env == nullptr) {
    return false;
  }
  if (host.is_nio_) {
    const bool moved = move_nio(env, host.array_, host.offset_ + first, count * host.element_bytes_, staging);
    return host.succeeded(env) && moved;
  }
  if (host.line_length_ == 0) {
    move_region(env, host.type_, host.array_, host.offset_ + first, count, staging);
    return host.succeeded(env);
  }
  for (const uint64_t end = first + count; first < end;) {
    const uint64_t start = first % host.line_length_;
    const uint64_t length = std::min(host.line_length_ - start, end - first);
    jobject line = env->GetObjectArrayElement(static_cast<jobjectArray>(host.array_),
                                              static_cast<jsize>(first / host.line_length_));
    if (!host.succeeded(env)) {
      return false;
    }
    staging = move_region(env, host.type_, line, start, length, staging);
    env->DeleteLocalRef(line);
    if (!host.succeeded(env)) {
      return false;
    }
    first += length;
  }
  return true;
}

}  // namespace belay::jni
