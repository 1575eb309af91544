// How each type of C parameter arrives from Java. A Parameter<T> is made from the Java value, gives the T, and lives
// until the call returns. The Java layer has already refused nulls and negative sizes.
#pragma once

#include <jni.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "belay.h"
#include "host_array.h"
#include "jvm.h"

namespace belay::jni {

template <class T>
class Parameter;

template <class T, class JavaType, char Letter>
class PrimitiveParameter {
 public:
  using Java = JavaType;
  static std::string descriptor() { return {Letter}; }

  PrimitiveParameter(JNIEnv* /*env*/, Java value) : value_(static_cast<T>(value)) {}
  [[nodiscard]] T get() const { return value_; }

 private:
  T value_;
};

template <>
class Parameter<int32_t> : public PrimitiveParameter<int32_t, jint, 'I'> {
  using PrimitiveParameter::PrimitiveParameter;
};
template <>
class Parameter<uint64_t> : public PrimitiveParameter<uint64_t, jlong, 'J'> {
  using PrimitiveParameter::PrimitiveParameter;
};
template <>
class Parameter<double> : public PrimitiveParameter<double, jdouble, 'D'> {
  using PrimitiveParameter::PrimitiveParameter;
};

// The Java class that wraps each kind of handle.
template <class Handle>
inline constexpr const char* kWrapper = nullptr;
template <>
inline constexpr const char* kWrapper<belay_context> = "Context";
template <>
inline constexpr const char* kWrapper<belay_stream> = "DeviceStream";
template <>
inline constexpr const char* kWrapper<belay_event> = "Event";
template <>
inline constexpr const char* kWrapper<belay_buffer> = "DeviceBuffer";
template <>
inline constexpr const char* kWrapper<belay_matrix> = "Matrix";
template <>
inline constexpr const char* kWrapper<belay_network> = "Network";
template <>
inline constexpr const char* kWrapper<belay_population> = "Population";
template <>
inline constexpr const char* kWrapper<belay_string_set> = "StringSet";
template <>
inline constexpr const char* kWrapper<belay_join> = "Join";
template <>
inline constexpr const char* kWrapper<belay_module> = "KernelModule";

template <class T>
concept Handle = kWrapper<T> != nullptr;

inline uint64_t read_size(JNIEnv* env, jobject object, jfieldID field) {
  return static_cast<uint64_t>(env->GetLongField(object, field));
}

// The field is inherited, so this serves a handle's views too.
template <Handle T>
T read_handle(JNIEnv* env, jobject wrapper) {
  static auto* const id = find_field(env, kWrapper<T>, "id", "J");
  return {read_size(env, wrapper, id)};
}

template <Handle T>
class Parameter<T> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kWrapper<T>); }

  Parameter(JNIEnv* env, jobject wrapper) : handle_(read_handle<T>(env, wrapper)) {}
  [[nodiscard]] T get() const { return handle_; }

 private:
  T handle_;
};

template <>
class Parameter<belay_span> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject view) {
    static auto* const first = find_field(env, kClass, "first", "J");
    static auto* const count = find_field(env, kClass, "count", "J");
    span_ = {read_handle<belay_buffer>(env, view), BELAY_SPAN_SLICED, read_size(env, view, first),
             read_size(env, view, count)};
  }
  [[nodiscard]] belay_span get() const { return span_; }

 private:
  static constexpr const char* kClass = "BufferView";
  belay_span span_{};
};

template <>
class Parameter<belay_view> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject view) {
    static auto* const transposed = find_field(env, kClass, "transposed", "Z");
    static auto* const first_row = find_field(env, kClass, "firstRow", "J");
    static auto* const rows = find_field(env, kClass, "rowCount", "J");
    static auto* const first_column = find_field(env, kClass, "firstColumn", "J");
    static auto* const columns = find_field(env, kClass, "columnCount", "J");
    view_ = {read_handle<belay_matrix>(env, view), BELAY_VIEW_SLICED,
             read_size(env, view, first_row),      read_size(env, view, rows),
             read_size(env, view, first_column),   read_size(env, view, columns)};
    if (env->GetBooleanField(view, transposed) != JNI_FALSE) {
      view_ = belay_view_transpose(view_);
    }
  }
  [[nodiscard]] belay_view get() const { return view_; }

 private:
  static constexpr const char* kClass = "MatrixView";
  belay_view view_{};
};

template <>
class Parameter<belay_batch> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject batch) {
    static auto* const stack = find_field(env, kClass, "stack", "Ldev/belay/MatrixView;");
    static auto* const count = find_field(env, kClass, "count", "J");
    static auto* const transposed = find_field(env, kClass, "transposed", "Z");
    batch_ = {Parameter<belay_view>(env, env->GetObjectField(batch, stack)).get(), read_size(env, batch, count),
              env->GetBooleanField(batch, transposed) != JNI_FALSE ? uint64_t{BELAY_BATCH_TRANSPOSED} : 0};
  }
  [[nodiscard]] belay_batch get() const { return batch_; }

 private:
  static constexpr const char* kClass = "MatrixBatch";
  belay_batch batch_{};
};

// FlatExpr lays the nodes and the operands out as C does, and keeps the operands reachable.
template <>
class Parameter<belay_expression> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject flat) {
    static auto* const words_field = find_field(env, kClass, "words", "[J");
    static auto* const node_count = find_field(env, kClass, "nodeCount", "I");
    static auto* const operand_count = find_field(env, kClass, "operandCount", "I");
    const auto nodes = static_cast<size_t>(env->GetIntField(flat, node_count));
    const auto operands = static_cast<size_t>(env->GetIntField(flat, operand_count));
    const size_t node_words = nodes * sizeof(belay_node) / sizeof(jlong);
    const size_t length = node_words + (operands * sizeof(belay_view) / sizeof(jlong));
    jlong* words = few_.data();
    if (length > few_.size()) {
      many_.resize(length);
      words = many_.data();
    }
    env->GetLongArrayRegion(static_cast<jlongArray>(env->GetObjectField(flat, words_field)), 0,
                            static_cast<jsize>(length), words);
    expression_ = {reinterpret_cast<const belay_node*>(words), nodes,
                   reinterpret_cast<const belay_view*>(words + node_words), operands};
  }
  [[nodiscard]] belay_expression get() const { return expression_; }

 private:
  static_assert(sizeof(belay_node) == 4 * sizeof(jlong) && sizeof(belay_view) == 6 * sizeof(jlong));
  static constexpr const char* kClass = "FlatExpr";
  std::array<jlong, 256> few_;
  std::vector<jlong> many_;
  belay_expression expression_{};
};

template <auto Describe>
class HostArrayParameter {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of("HostArray"); }

  HostArrayParameter(JNIEnv* env, jobject wrapper) : array_(env, wrapper) {}
  auto get() { return (array_.*Describe)(); }

 private:
  HostArray array_;
};

template <>
class Parameter<belay_source> : public HostArrayParameter<&HostArray::source> {
  using HostArrayParameter::HostArrayParameter;
};
template <>
class Parameter<belay_sink> : public HostArrayParameter<&HostArray::sink> {
  using HostArrayParameter::HostArrayParameter;
};

// A copy of a whole primitive array.
template <class Element, class JavaArray, char Letter, auto GetRegion>
class ArrayParameter {
 public:
  using Java = JavaArray;
  static std::string descriptor() { return {'[', Letter}; }

  ArrayParameter(JNIEnv* env, Java array) : elements_(static_cast<size_t>(env->GetArrayLength(array))) {
    (env->*GetRegion)(array, 0, static_cast<jsize>(elements_.size()), elements_.data());
    throw_if_pending(env);
  }
  [[nodiscard]] std::span<const Element> get() const { return elements_; }

 private:
  std::vector<Element> elements_;
};

template <>
class Parameter<std::span<const jint>> : public ArrayParameter<jint, jintArray, 'I', &JNIEnv::GetIntArrayRegion> {
  using ArrayParameter::ArrayParameter;
};
template <>
class Parameter<std::span<const jlong>> : public ArrayParameter<jlong, jlongArray, 'J', &JNIEnv::GetLongArrayRegion> {
  using ArrayParameter::ArrayParameter;
};
template <>
class Parameter<std::span<const jchar>> : public ArrayParameter<jchar, jcharArray, 'C', &JNIEnv::GetCharArrayRegion> {
  using ArrayParameter::ArrayParameter;
};
template <>
class Parameter<std::span<const jbyte>> : public ArrayParameter<jbyte, jbyteArray, 'B', &JNIEnv::GetByteArrayRegion> {
  using ArrayParameter::ArrayParameter;
};

// Text arrives as UTF-8 with a NUL at its end, from Native.encode: JNI's own strings would garble emoji. A path
// arrives in the same way, as the bytes from FileNames.encode.
template <>
class Parameter<const char*> {
 public:
  using Bytes = Parameter<std::span<const jbyte>>;
  using Java = Bytes::Java;
  static std::string descriptor() { return Bytes::descriptor(); }

  Parameter(JNIEnv* env, Java array) : bytes_(env, array) {}
  [[nodiscard]] const char* get() const { return reinterpret_cast<const char*>(bytes_.get().data()); }

 private:
  Bytes bytes_;
};

// An array of objects, each converted as a parameter of its own.
template <class T>
class Parameter<const std::vector<T>&> {
 public:
  using Java = jobjectArray;
  static std::string descriptor() { return std::string("[") + Parameter<T>::descriptor(); }

  Parameter(JNIEnv* env, jobjectArray array) {
    const jsize length = env->GetArrayLength(array);

    values_.reserve(static_cast<size_t>(length));
    for (jsize index = 0; index < length; ++index) {
      jobject element = checked(env, env->GetObjectArrayElement(array, index));
      values_.push_back(elements_.emplace_back(env, static_cast<typename Parameter<T>::Java>(element)).get());
      env->DeleteLocalRef(element);
    }
  }
  [[nodiscard]] const std::vector<T>& get() const { return values_; }

 private:
  std::deque<Parameter<T>> elements_;  // which never moves them
  std::vector<T> values_;
};

}  // namespace belay::jni
