#pragma once

#include <jni.h>

#include <atomic>
#include <cstdint>

#include "belay.h"

namespace belay::jni {

// A dev.belay.HostArray, as a source or a sink for the length of one native call.
//
// Elements move by array regions, straight to or from Belay's staging memory. The array is never pinned, so the garbage
// collector is never kept waiting for the device.
class HostArray {
 public:
  // Refuses an unknown type.
  HostArray(JNIEnv* env, jobject array, bool is_nio, belay_type type, belay_layout layout, jlong offset, jlong count,
            jlong line_length);
  HostArray(const HostArray&) = delete;
  HostArray(HostArray&&) = delete;
  HostArray& operator=(const HostArray&) = delete;
  HostArray& operator=(HostArray&&) = delete;

  // If copying a piece threw a Java exception, on any thread, makes that the calling thread's pending exception.
  ~HostArray();

  belay_source source();
  belay_sink sink();

 private:
  template <class Staging>
  static bool move_piece(void* self, uint64_t first, uint64_t count, Staging* staging) noexcept;

  void choose_nio_route();
  bool succeeded(JNIEnv* env);

  [[nodiscard]] uint64_t flags() const { return concurrent_ ? uint64_t{BELAY_TRANSFER_CONCURRENT} : 0; }

  JNIEnv* env_;
  jobject array_;  // a global reference if other threads may use it
  bool is_nio_;
  belay_type type_;
  uint64_t element_bytes_;
  belay_layout layout_;
  uint64_t offset_;
  uint64_t count_;
  uint64_t line_length_;  // 0 for a flat array
  bool concurrent_;
  void* address_ = nullptr;                // of the first element, if Belay may use the memory in place
  std::atomic<jobject> thrown_ = nullptr;  // a global reference to the first exception of a piece
};

}  // namespace belay::jni
