// Derives a native method from a function in the C API's form: its descriptor, its conversions and its exception.
//
// The function returns a belay_error*. If its last parameter points to something writable, that is the Java result.
#pragma once

#include <jni.h>

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "jvm.h"
#include "parameters.h"
#include "results.h"

namespace belay::jni {

struct Binding {
  const char* name;
  std::string descriptor;
  void* entry;
};

template <>
struct Result<void> {
  using Java = void;
  static std::string descriptor() { return "V"; }
};

template <auto Function, class Output, class... Inputs>
struct NativeMethod {
  using Java = typename Result<Output>::Java;

  // Each Parameter is a temporary of the calling expression, so it lives for the whole call.
  static Java JNICALL entry(JNIEnv* env, jclass /*natives*/, typename Parameter<Inputs>::Java... arguments) noexcept {
    try {
      if constexpr (std::is_void_v<Output>) {
        throw_if_failed(Function(Parameter<Inputs>(env, arguments).get()...));
        return;
      } else {
        Output output = Result<Output>::initial();
        throw_if_failed(Function(Parameter<Inputs>(env, arguments).get()..., &output));
        return Result<Output>::convert(env, output);
      }
    } catch (...) {
      raise_current(env);
      return Java();
    }
  }

  static Binding named(const char* name) {
    return {name, (std::string("(") + ... + Parameter<Inputs>::descriptor()) + ")" + Result<Output>::descriptor(),
            reinterpret_cast<void*>(&entry)};
  }
};

template <auto Function, class... All>
Binding bind_signature(const char* name, belay_error* (* /*signature*/)(All...)) {
  using Parameters = std::tuple<All...>;
  using Last = std::tuple_element_t<sizeof...(All) - 1, Parameters>;
  constexpr bool kHasOutput = std::is_pointer_v<Last> && !std::is_const_v<std::remove_pointer_t<Last>>;
  using Output = std::conditional_t<kHasOutput, std::remove_pointer_t<Last>, void>;
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    return NativeMethod<Function, Output, std::tuple_element_t<Index, Parameters>...>::named(name);
  }(std::make_index_sequence<sizeof...(All) - (kHasOutput ? 1 : 0)>());
}

template <auto Function>
Binding bind(const char* name) {
  return bind_signature<Function>(name, Function);
}

}  // namespace belay::jni
