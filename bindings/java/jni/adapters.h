// The few functions that Java needs in another form than the C API's. The generator reads this file after the API's
// headers, and a function here replaces the C function of its name.
#pragma once

#include <jni.h>

#include <cstdint>

#include "belay.h"

// Java has addresses in place of tensors. `tensor` is for loan_end, which is called once.
typedef struct belay_loan {  // NOLINT(modernize-use-using): the generator reads C
  uint64_t tensor;
  uint64_t address;
  uint64_t row_stride;
  uint64_t column_stride;
} belay_loan;

namespace belay::jni::adapters {

belay_error* version(JNIEnv* env, jstring* text);

// The context checks the calling Java thread's interrupt flag. With `has_allocation_sites`, each allocation also walks
// that thread's stack.
belay_error* context_create(const char* device, uint64_t memory_limit_bytes, uint64_t cpu_threads,
                            bool has_allocation_sites, belay_context* context);

// `done` is a dev.belay.Callback.
belay_error* stream_when_done(JNIEnv* env, belay_stream stream, jobject done);

belay_error* profile_get_row_name(JNIEnv* env, belay_profile profile, uint64_t index, jstring* name);
belay_error* profile_get_text(JNIEnv* env, belay_profile profile, belay_profile_text which, jstring* text);

belay_error* matrix_lend(belay_stream stream, belay_view view, uint64_t their_stream, belay_loan* loan);
belay_error* loan_end(uint64_t tensor);

// On the GPU of that number. `release` is a dev.belay.Callback, called when Belay has finished with the memory.
belay_error* matrix_borrow(JNIEnv* env, belay_stream stream, int32_t ordinal, uint64_t address, belay_type type,
                           uint64_t rows, uint64_t columns, uint64_t row_stride, uint64_t their_stream, jobject release,
                           belay_matrix* matrix);

// For a new matrix, which has no wrapper yet.
belay_error* matrix_get_info(uint64_t id, belay_view_info* info);
belay_error* sparse_matrix_get_info(uint64_t id, belay_sparse_matrix_info* info);
belay_error* sparse_matrix_values(uint64_t id, belay_matrix* values);

// For each matrix: its id in the native byte order, and its name with a NUL at its end.
belay_error* matrices_load(JNIEnv* env, belay_stream stream, const char* path, jbyteArray* entries);

// `names` holds `count` NUL-terminated names, one after another.
belay_error* matrices_save(const char* names, const belay_view* views, uint64_t count, const char* path);

belay_error* string_set_create(belay_stream stream, const belay_string* strings, uint64_t count, const uint64_t* groups,
                               belay_normalization normalization, belay_string_set* set);

// Fills `description` with the inputs, the precision, the count of layers, and the layers as C has them.
belay_error* mlp_load(JNIEnv* env, belay_stream stream, const char* path, jintArray description, belay_matrix* weights);

// Matches are an int[], laid out as C has them.
belay_error* match_list_read(JNIEnv* env, belay_match_list list, jintArray* matches);
belay_error* select_one_to_one(JNIEnv* env, jintArray matches, jintArray* selected);
belay_error* cluster_matches(JNIEnv* env, jintArray matches, int32_t items, jintArray* clusters);

// Java has checked that there are as many indices on each side.
belay_error* paired_distances_at(JNIEnv* env, belay_stream stream, belay_string_set left, belay_string_set right,
                                 jintArray lefts, jintArray rights, belay_distance metric, belay_matrix* distances);
belay_error* paired_similarities_at(JNIEnv* env, belay_stream stream, belay_string_set left, belay_string_set right,
                                    jintArray lefts, jintArray rights, belay_similarity metric,
                                    belay_matrix* similarities);

// For one string. Its hits are an int[], laid out as C has them.
belay_error* search_index_search(JNIEnv* env, belay_search_index index, const belay_string* strings, uint64_t count,
                                 const belay_match_query* query, jintArray* hits);

belay_error* module_get_log(JNIEnv* env, belay_module module, jstring* log);
belay_error* kernel_get_text(JNIEnv* env, belay_kernel kernel, belay_kernel_text which, jstring* text);

}  // namespace belay::jni::adapters
