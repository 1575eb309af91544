// The table behind dev.belay.Native. Most rows are C functions as they are; the rest first build a struct or an array
// from Java's flat arguments.
#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "belay.h"
#include "binding.h"
#include "launch_parameters.h"

namespace belay::jni {
namespace {

// By id, because the wrapper may have been collected; and quietly, because its context may have closed it already.
template <auto Destroy>
belay_error* destroy(uint64_t id) {
  belay_error_destroy(Destroy({id}));
  return nullptr;
}

belay_error* context_create(const char* device, uint64_t memory_limit_bytes, uint64_t cpu_threads,
                            belay_context* context) {
  belay_context_options options = BELAY_CONTEXT_OPTIONS_INIT;
  options.memory_limit_bytes = memory_limit_bytes;
  options.cpu_threads = cpu_threads;
  return belay_context_create(device, &options, context);
}

belay_error* matrix_info(uint64_t id, belay_view_info* info) { return belay_view_get_info(belay_view_of({id}), info); }

template <class Operand, auto Multiply>
belay_error* matmul_into(belay_stream stream, Operand target, Operand left, Operand right, double alpha, double beta) {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.alpha = alpha;
  options.beta = beta;
  return Multiply(stream, target, left, right, &options);
}

belay_error* network_create(belay_stream stream, belay_cell cell, uint64_t neurons, uint64_t inputs, uint64_t outputs,
                            std::span<const jint> ids, const std::vector<belay_source>& sources,
                            belay_network* network) {
  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.neurons = neurons;
  shape.inputs = inputs;
  shape.outputs = outputs;
  shape.cell = cell;
  std::vector<belay_part_source> parts(ids.size());
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] = {ids[index], sources[index]};
  }
  return belay_network_create(stream, &shape, parts.data(), parts.size(), network);
}

belay_error* string_set_create(belay_stream stream, std::span<const jchar> text, std::span<const jint> lengths,
                               belay_normalization normalization, belay_string_set* set) {
  static constexpr jchar kNothing = 0;
  const jchar* next = text.empty() ? &kNothing : text.data();
  std::vector<belay_string> strings;
  strings.reserve(lengths.size());
  for (const jint length : lengths) {
    strings.push_back({next, static_cast<uint64_t>(length)});
    next += length;
  }
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.normalization = normalization;
  return belay_string_set_create(stream, BELAY_UTF16, strings.data(), strings.size(), &options, set);
}

belay_error* find_matches(belay_stream stream, belay_string_set left, belay_string_set right, belay_similarity metric,
                          double threshold, uint64_t max_matches, std::vector<belay_match>* matches) {
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = metric;
  query.threshold = threshold;
  query.max_matches = max_matches;
  belay_match_list list{};
  const auto close = [](const belay_match_list* own) { destroy<belay_match_list_destroy>(own->id); };
  const std::unique_ptr<belay_match_list, decltype(close)> closer(&list, close);

  uint64_t count = 0;
  throw_if_failed(belay_find_matches(stream, left, right, &query, &list));
  throw_if_failed(belay_match_list_get_count(list, &count));
  matches->resize(count);
  return belay_match_list_read(list, 0, count, matches->data());
}

belay_error* select_one_to_one(std::span<const jint> packed, std::vector<belay_match>* selected) {
  selected->resize(packed.size() / kIntsPerMatch);
  std::ranges::copy(std::as_bytes(packed), std::as_writable_bytes(std::span(*selected)).begin());
  uint64_t kept = 0;
  throw_if_failed(belay_select_one_to_one(selected->data(), selected->size(), &kept));
  selected->resize(kept);
  return nullptr;
}

// Each setting belongs to one of the options' lists, which ModuleSource numbers in their order.
belay_error* module_create(belay_stream stream, belay_code_format format, std::span<const jbyte> code, const char* name,
                           belay_checks checks, std::span<const jint> kinds, const std::vector<const char*>& settings,
                           belay_module* module) {
  std::array<std::vector<const char*>, 5> lists;
  for (size_t index = 0; index < kinds.size(); ++index) {
    lists.at(static_cast<size_t>(kinds[index])).push_back(settings[index]);
  }
  const auto& [compiler_options, defines, header_parts, folders, instances] = lists;
  std::vector<belay_header> headers;
  for (size_t index = 0; index + 1 < header_parts.size(); index += 2) {
    headers.push_back({header_parts[index], header_parts[index + 1]});
  }
  const belay_module_options options{sizeof options,
                                     name,
                                     compiler_options.data(),
                                     compiler_options.size(),
                                     defines.data(),
                                     defines.size(),
                                     headers.data(),
                                     headers.size(),
                                     folders.data(),
                                     folders.size(),
                                     instances.data(),
                                     instances.size(),
                                     checks,
                                     0};
  return belay_module_create(stream, format, code.data(), code.size(), &options, module);
}

// For a function that gives text as snprintf does.
template <auto Get, class... Which>
belay_error* get_text(std::string* text, Which... which) {
  uint64_t length = 0;
  throw_if_failed(Get(which..., nullptr, 0, &length));
  text->resize(length);
  return Get(which..., text->data(), length + 1, &length);
}

belay_error* module_log(belay_module module, std::string* log) { return get_text<belay_module_get_log>(log, module); }

belay_error* kernel_text(belay_kernel kernel, belay_kernel_text which, std::string* text) {
  return get_text<belay_kernel_get_text>(text, kernel, which);
}

belay_error* launch(belay_stream stream, belay_kernel kernel, const belay_grid* grid,
                    const std::vector<belay_argument>& arguments) {
  return belay_launch(stream, kernel, grid, arguments.data(), arguments.size());
}

std::vector<Binding> bindings() {
  return {
      bind<belay_device_count>("deviceCount"),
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
      bind<belay_event_elapsed>("eventElapsed"),

      bind<belay_buffer_create>("bufferCreate"),
      bind<belay_buffer_share>("bufferShare"),
      bind<destroy<belay_buffer_destroy>>("bufferDestroy"),
      bind<belay_span_slice>("spanSlice"),
      bind<belay_buffer_write>("bufferWrite"),
      bind<belay_buffer_read>("bufferRead"),
      bind<belay_buffer_copy>("bufferCopy"),

      bind<belay_matrix_create>("matrixCreate"),
      bind<belay_matrix_share>("matrixShare"),
      bind<destroy<belay_matrix_destroy>>("matrixDestroy"),
      bind<belay_view_slice_rows>("viewSliceRows"),
      bind<belay_view_slice_columns>("viewSliceColumns"),
      bind<belay_matrix_write>("matrixWrite"),
      bind<belay_matrix_read>("matrixRead"),
      bind<matrix_info>("matrixInfo"),

      bind<belay_matrix_fill>("matrixFill"),
      bind<belay_matrix_fill_identity>("matrixFillIdentity"),
      bind<belay_matrix_fill_uniform>("matrixFillUniform"),
      bind<belay_matrix_fill_normal>("matrixFillNormal"),
      bind<belay_matrix_get>("matrixGet"),
      bind<belay_matrix_set>("matrixSet"),

      bind<belay_matrix_clone>("matrixClone"),
      bind<belay_buffer_clone>("bufferClone"),
      bind<belay_matrix_reshape>("matrixReshape"),
      bind<belay_buffer_reshape>("bufferReshape"),
      bind<belay_matrix_flatten>("matrixFlatten"),
      bind<belay_matrix_gather_rows>("matrixGatherRows"),
      bind<belay_matrix_insert_rows>("matrixInsertRows"),
      bind<belay_matrix_insert_columns>("matrixInsertColumns"),
      bind<belay_matrix_remove_rows>("matrixRemoveRows"),
      bind<belay_matrix_remove_columns>("matrixRemoveColumns"),

      bind<belay_evaluate>("evaluate"),
      bind<belay_evaluate_into>("evaluateInto"),
      bind<belay_reduce_expression>("reduce"),

      bind<belay_matmul>("matmul"),
      bind<matmul_into<belay_view, belay_matmul_into>>("matmulInto"),
      bind<belay_matmul_batch>("matmulBatch"),
      bind<matmul_into<belay_batch, belay_matmul_batch_into>>("matmulBatchInto"),
      bind<belay_dot>("dot"),
      bind<belay_compare_rows>("compareRows"),
      bind<belay_nearest_rows>("nearestRows"),

      bind<network_create>("networkCreate"),
      bind<belay_network_share>("networkShare"),
      bind<destroy<belay_network_destroy>>("networkDestroy"),
      bind<belay_network_get_part_size>("networkPartSize"),
      bind<belay_network_write>("networkWrite"),
      bind<belay_network_read>("networkRead"),
      bind<belay_network_step>("networkStep"),

      bind<string_set_create>("stringSetCreate"),
      bind<belay_string_set_share>("stringSetShare"),
      bind<destroy<belay_string_set_destroy>>("stringSetDestroy"),
      bind<belay_string_set_get_length>("stringSetLength"),
      bind<belay_string_set_read>("stringSetRead"),
      bind<belay_distances>("distances"),
      bind<belay_distances_into>("distancesInto"),
      bind<belay_similarities>("similarities"),
      bind<belay_similarities_into>("similaritiesInto"),
      bind<find_matches>("findMatches"),
      bind<select_one_to_one>("selectOneToOne"),

      bind<module_create>("moduleCreate"),
      bind<belay_module_share>("moduleShare"),
      bind<destroy<belay_module_destroy>>("moduleDestroy"),
      bind<module_log>("moduleLog"),
      bind<belay_module_write>("moduleWrite"),
      bind<belay_module_read>("moduleRead"),
      bind<belay_module_get_kernel_count>("moduleKernelCount"),
      bind<belay_module_find_kernel>("moduleFindKernel"),
      bind<belay_kernel_get_info>("kernelInfo"),
      bind<kernel_text>("kernelText"),
      bind<belay_context_set_heap_size>("contextSetHeapSize"),
      bind<launch>("launch"),
  };
}

// A row that does not match its Java declaration fails here, when the library loads.
void register_natives(JavaVM* vm, JNIEnv* env) {
  jclass natives = find_class(env, "Native");
  start(vm, env, natives);
  for (Binding& binding : bindings()) {
    const JNINativeMethod method{const_cast<char*>(binding.name), binding.descriptor.data(),
                                 binding.entry};  // NOLINT(*-const-cast)
    checked(env, env->RegisterNatives(natives, &method, 1));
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
