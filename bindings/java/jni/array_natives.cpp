// The natives for buffers and matrices, and for the expressions and products over them.
#include <vector>

#include "belay.h"
#include "binding.h"
#include "natives.h"

namespace belay::jni {

template <>
struct Result<belay_span> : SizesResult {
  static belay_span initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_span& span) { return pack(env, {span.first, span.count}); }
};

template <>
struct Result<belay_view> : SizesResult {
  static belay_view initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_view& view) {
    return pack(env, {view.first_row, view.rows, view.first_column, view.columns});
  }
};

template <>
struct Result<belay_view_info> : SizesResult {
  static belay_view_info initial() { return BELAY_VIEW_INFO_INIT; }
  static Java convert(JNIEnv* env, const belay_view_info& info) {
    return pack(env, {static_cast<uint64_t>(info.type), info.rows, info.columns});
  }
};

template <>
struct Result<belay_neighbors> : SizesResult {
  static belay_neighbors initial() { return {}; }
  static Java convert(JNIEnv* env, const belay_neighbors& best) { return pack(env, {best.indices.id, best.scores.id}); }
};

namespace {

belay_error* matrix_info(uint64_t id, belay_view_info* info) { return belay_view_get_info(belay_view_of({id}), info); }

template <class Operand, auto Multiply>
belay_error* matmul_into(belay_stream stream, Operand target, Operand left, Operand right, double alpha, double beta) {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.alpha = alpha;
  options.beta = beta;
  return Multiply(stream, target, left, right, &options);
}

}  // namespace

std::vector<Binding> array_natives() {
  return {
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
  };
}

}  // namespace belay::jni
