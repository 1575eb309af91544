#include "adapters.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "jvm.h"
#include "parameters.h"

namespace belay::jni::adapters {
namespace {

constexpr size_t kIntsPerMatch = sizeof(belay_match) / sizeof(jint);

jintArray new_matches(JNIEnv* env, uint64_t count) {
  constexpr size_t kMaxMatches = (INT32_MAX - 8) / kIntsPerMatch;
  if (count > kMaxMatches) {
    throw Failure{BELAY_ERROR_LIMIT, std::to_string(count) + " matches are more than the " +
                                         std::to_string(kMaxMatches) + " that one Java list holds"};
  }
  return checked(env, env->NewIntArray(static_cast<jsize>(count * kIntsPerMatch)));
}

void store_matches(JNIEnv* env, jintArray array, uint64_t first, std::span<const belay_match> matches) {
  env->SetIntArrayRegion(array, static_cast<jsize>(first * kIntsPerMatch),
                         static_cast<jsize>(matches.size() * kIntsPerMatch),
                         reinterpret_cast<const jint*>(matches.data()));
  throw_if_pending(env);
}

template <class T>
jintArray new_ints(JNIEnv* env, const std::vector<T>& values) {
  const size_t length = values.size() * sizeof(T) / sizeof(jint);
  if (length > INT32_MAX - 8) {
    throw Failure{BELAY_ERROR_LIMIT, std::to_string(values.size()) + " results are more than one Java array holds"};
  }
  jintArray array = checked(env, env->NewIntArray(static_cast<jsize>(length)));
  env->SetIntArrayRegion(array, 0, static_cast<jsize>(length), reinterpret_cast<const jint*>(values.data()));
  throw_if_pending(env);
  return array;
}

// For a function that gives text as snprintf does.
template <class Get, class... Which>
jstring get_text(JNIEnv* env, Get get, Which... which) {
  uint64_t length = 0;
  throw_if_failed(get(which..., nullptr, 0, &length));
  std::string text(length, '\0');
  throw_if_failed(get(which..., text.data(), length + 1, &length));
  return new_string(env, text);
}

}  // namespace

belay_error* version(JNIEnv* env, jstring* text) {
  *text = new_string(env, belay_version());
  return nullptr;
}

belay_error* context_create(const char* device, uint64_t memory_limit_bytes, uint64_t cpu_threads,
                            bool has_allocation_sites, belay_context* context) {
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  options.memory_limit_bytes = memory_limit_bytes;
  options.cpu_threads = cpu_threads;
  options.interrupt_check = [](void* /*user*/) { return is_interrupted(); };
  if (has_allocation_sites) {
    options.allocation_site = [](void* /*user*/, char* text, uint64_t capacity) { describe_caller({text, capacity}); };
  }
  return belay_context_create(device, &options, context);
}

belay_error* stream_when_done(JNIEnv* env, belay_stream stream, jobject done) {
  jobject kept = keep_callback(env, done);
  const auto call = [](void* user, belay_error* error) { call_and_release(static_cast<jobject>(user), error); };
  belay_error* const error = belay_stream_when_done(stream, call, kept);
  if (error != nullptr) {
    env->DeleteGlobalRef(kept);
  }
  return error;
}

belay_error* profile_get_row_name(JNIEnv* env, belay_profile profile, uint64_t index, jstring* name) {
  *name = get_text(env, belay_profile_get_row_name, profile, index);
  return nullptr;
}

belay_error* profile_get_text(JNIEnv* env, belay_profile profile, belay_profile_text which, jstring* text) {
  *text = get_text(env, belay_profile_get_text, profile, which);
  return nullptr;
}

belay_error* matrix_get_info(uint64_t id, belay_view_info* info) {
  return belay_view_get_info(belay_view_of({id}), info);
}

belay_error* sparse_matrix_get_info(uint64_t id, belay_sparse_matrix_info* info) {
  return belay_sparse_matrix_get_info({id}, info);
}

belay_error* sparse_matrix_values(uint64_t id, belay_matrix* values) {
  return belay_sparse_matrix_values({id}, values);
}

belay_error* matrices_load(JNIEnv* env, belay_stream stream, const char* path, jbyteArray* entries) {
  struct Received {
    std::string packed;
    std::vector<belay_matrix> matrices;
  } received;
  const auto receive = [](void* user, const char* name, belay_matrix matrix) {
    try {
      auto& [packed, matrices] = *static_cast<Received*>(user);
      packed.append(reinterpret_cast<const char*>(&matrix), sizeof matrix).append(name).push_back('\0');
      matrices.push_back(matrix);
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  };
  belay_error* const error = belay_matrices_load(stream, path, receive, &received);
  const auto size = static_cast<jsize>(received.packed.size());  // less than the header's
  *entries = error == nullptr ? env->NewByteArray(size) : nullptr;
  if (*entries != nullptr) {
    env->SetByteArrayRegion(*entries, 0, size, reinterpret_cast<const jbyte*>(received.packed.data()));
    return nullptr;
  }
  for (const belay_matrix matrix : received.matrices) {
    belay_error_destroy(belay_matrix_destroy(matrix));
  }
  return error;  // or the JVM's OutOfMemoryError is pending
}

belay_error* matrices_save(const char* names, const belay_view* views, uint64_t count, const char* path) {
  std::vector<belay_named_view> sources;
  for (const belay_view& view : std::span(views, count)) {
    sources.push_back({names, view});
    names += std::strlen(names) + 1;
  }
  return belay_matrices_save(sources.data(), count, path);
}

belay_error* string_set_create(belay_stream stream, const belay_string* strings, uint64_t count, const uint64_t* groups,
                               belay_normalization normalization, belay_string_set* set) {
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.groups = groups;
  options.normalization = normalization;
  return belay_string_set_create(stream, BELAY_UTF16, strings, count, &options, set);
}

belay_error* mlp_load(JNIEnv* env, belay_stream stream, const char* path, jintArray description,
                      belay_matrix* weights) {
  std::vector<belay_layer> layers(BELAY_MAX_LAYERS);
  belay_mlp mlp = BELAY_MLP_INIT;
  throw_if_failed(belay_mlp_load(stream, path, layers.data(), layers.size(), &mlp, weights));
  const std::array head{static_cast<jint>(mlp.inputs), jint{mlp.precision}, static_cast<jint>(mlp.layer_count)};
  env->SetIntArrayRegion(description, 0, head.size(), head.data());
  env->SetIntArrayRegion(description, head.size(),
                         static_cast<jsize>(mlp.layer_count * sizeof(belay_layer) / sizeof(jint)),
                         reinterpret_cast<const jint*>(layers.data()));
  return nullptr;
}

// Copies in pieces, so that a long list needs no third copy beside the native list and the Java array.
belay_error* match_list_read(JNIEnv* env, belay_match_list list, jintArray* matches) {
  uint64_t count = 0;
  throw_if_failed(belay_match_list_get_count(list, &count));
  *matches = new_matches(env, count);
  std::array<belay_match, 1024> piece;
  for (uint64_t first = 0; first < count; first += piece.size()) {
    const uint64_t length = std::min<uint64_t>(piece.size(), count - first);
    throw_if_failed(belay_match_list_read(list, first, length, piece.data()));
    store_matches(env, *matches, first, std::span(piece).first(length));
  }
  return nullptr;
}

belay_error* select_one_to_one(JNIEnv* env, jintArray matches, jintArray* selected) {
  const Array<belay_match> copy(env, matches);
  uint64_t kept = 0;
  throw_if_failed(belay_select_one_to_one(copy.get(), copy.size(), &kept));
  *selected = new_matches(env, kept);
  store_matches(env, *selected, 0, copy.span().first(kept));
  return nullptr;
}

belay_error* cluster_matches(JNIEnv* env, jintArray matches, int32_t items, jintArray* clusters) {
  const Array<belay_match> copy(env, matches);
  std::vector<uint32_t> numbers(static_cast<size_t>(items));
  throw_if_failed(belay_cluster_matches(copy.get(), copy.size(), numbers.data(), numbers.size()));
  *clusters = new_ints(env, numbers);
  return nullptr;
}

belay_error* paired_distances_at(JNIEnv* env, belay_stream stream, belay_string_set left, belay_string_set right,
                                 jintArray lefts, jintArray rights, belay_distance metric, belay_matrix* distances) {
  const Array<uint32_t> left_indices(env, lefts);
  const Array<uint32_t> right_indices(env, rights);
  return belay_paired_distances_at(stream, left, right, left_indices.get(), right_indices.get(), left_indices.size(),
                                   metric, distances);
}

belay_error* paired_similarities_at(JNIEnv* env, belay_stream stream, belay_string_set left, belay_string_set right,
                                    jintArray lefts, jintArray rights, belay_similarity metric,
                                    belay_matrix* similarities) {
  const Array<uint32_t> left_indices(env, lefts);
  const Array<uint32_t> right_indices(env, rights);
  return belay_paired_similarities_at(stream, left, right, left_indices.get(), right_indices.get(), left_indices.size(),
                                      metric, similarities);
}

belay_error* search_index_search(JNIEnv* env, belay_search_index index, const belay_string* strings, uint64_t /*count*/,
                                 const belay_match_query* query, jintArray* hits) {
  belay_hit_list list{};
  throw_if_failed(belay_search_index_search(index, BELAY_UTF16, *strings, query, &list));
  const auto destroy = [](const belay_hit_list* own) { belay_error_destroy(belay_hit_list_destroy(*own)); };
  const std::unique_ptr<belay_hit_list, decltype(destroy)> owner(&list, destroy);
  uint64_t count = 0;
  throw_if_failed(belay_hit_list_get_count(list, &count));
  std::vector<belay_hit> all(count);
  throw_if_failed(belay_hit_list_read(list, 0, count, all.data()));
  *hits = new_ints(env, all);
  return nullptr;
}

belay_error* module_get_log(JNIEnv* env, belay_module module, jstring* log) {
  *log = get_text(env, belay_module_get_log, module);
  return nullptr;
}

belay_error* kernel_get_text(JNIEnv* env, belay_kernel kernel, belay_kernel_text which, jstring* text) {
  *text = get_text(env, belay_kernel_get_text, kernel, which);
  return nullptr;
}

}  // namespace belay::jni::adapters
