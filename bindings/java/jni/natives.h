// The native methods of dev.belay.Native. The build derives both from the C API's headers; see generator/.
#pragma once

#include <span>

namespace belay::jni {

struct NativeMethod {
  const char* name;
  const char* descriptor;
  void* entry;
};

std::span<const NativeMethod> native_methods();

}  // namespace belay::jni
