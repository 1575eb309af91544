#include "support/calls/calls.h"

namespace belay::test {
namespace {

constexpr belay_view_info kViewInfo = BELAY_VIEW_INFO_INIT;

// The nodes and operands of the sum of two matrices, with a cast so that a node names a type.
class SumExpression {
 public:
  explicit SumExpression(CallArguments& a)
      : operands_{a.view(), a.other_view()},
        nodes_{{BELAY_OP_OPERAND, {0}, 0, 0},
               {BELAY_OP_OPERAND, {1}, 0, 0},
               {a.enumerator(BELAY_OP_ADD), {0, 1}, 0, 0},
               {BELAY_OP_CAST, {2}, a.enumerator(BELAY_F32), 0}} {}

  belay_expression get(CallArguments& a) const {
    return {a.required(nodes_), std::size(nodes_), a.required(operands_), std::size(operands_)};
  }

 private:
  // NOLINTBEGIN(modernize-use-default-member-init): they depend on the constructor's argument.
  belay_view operands_[2];
  belay_node nodes_[4];
  // NOLINTEND(modernize-use-default-member-init)
};

const belay_matmul_options* options_in(CallArguments& a) {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.precision = a.enumerator(BELAY_PRODUCT_FULL);
  return a.in(options, offsetof(belay_matmul_options, precision));
}

belay_batch batch_of(belay_view stack) { return {stack, 1, 0}; }

// Whatever a test writes into the matrix, this is not singular.
belay_view first_element_of(belay_view view) { return {view.matrix, BELAY_VIEW_SLICED, 0, 1, 0, 1}; }

belay_error* find_rows(CallArguments& a) {
  const belay_node node{a.enumerator(BELAY_OP_OPERAND), {0}, 0, 0};
  const belay_view mask = a.index_view();
  return belay_rows_where(a.stream(), a.view(), {a.required(&node), 1, a.required(&mask), 1}, a.out<belay_matrix>());
}

template <auto Function>
belay_error* concatenate(CallArguments& a) {
  const belay_view parts[] = {a.view(), a.other_view()};
  return Function(a.stream(), a.required(parts), 2, a.out<belay_matrix>());
}

belay_error* load_matrices(CallArguments& a) {
  const belay_receive_matrix_fn drop = [](void*, const char*, belay_matrix matrix) {
    belay_error_destroy(belay_matrix_destroy(matrix));
    return true;
  };
  return belay_matrices_load(a.stream(), a.matrix_file(), a.required(drop), nullptr);
}

belay_error* save_matrices(CallArguments& a) {
  const belay_named_view source{a.required("matrix"), a.view()};
  return belay_matrices_save(a.required(&source), 1, a.matrix_file());
}

constexpr double kProbabilities[] = {0.25, 1};

constexpr Call kMatrixCalls[] = {
    CALL(belay_matrix_create, a.stream(), a.enumerator(BELAY_F32), kExtent, kExtent, a.out<belay_matrix>()),
    CALL(belay_matrix_share, a.view().matrix, a.out<belay_matrix>()),
    CALL(belay_view_slice_rows, a.view(), 1, 1, a.out<belay_view>()),
    CALL(belay_view_slice_columns, a.view(), 1, 1, a.out<belay_view>()),
    CALL(belay_view_get_info, a.view(), a.out_struct(kViewInfo)),
    CALL(belay_matrix_write, a.stream(), a.target(), a.source(kExtent* kExtent)),
    CALL(belay_matrix_read, a.view(), a.sink(kExtent* kExtent)),
    CALL(belay_matrix_copy, a.stream(), a.target(), a.view()),

    CALL(belay_matmul, a.stream(), a.view(), a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matmul_into, a.stream(), a.target(), a.view(), a.other_view(), options_in(a)),
    CALL(belay_matmul_batch, a.stream(), batch_of(a.view()), batch_of(a.other_view()), a.out<belay_matrix>()),
    CALL(belay_matmul_batch_into, a.stream(), batch_of(a.target()), batch_of(a.view()), batch_of(a.other_view()),
         options_in(a)),

    CALL(belay_solve, a.stream(), first_element_of(a.view()), first_row_of(a.other_view()),
         a.enumerator(BELAY_FACTORIZATION_LU), a.out<belay_matrix>()),
    CALL(belay_solve_batch, a.stream(), batch_of(first_element_of(a.view())), batch_of(first_row_of(a.other_view())),
         a.enumerator(BELAY_FACTORIZATION_LU), a.out<belay_matrix>()),
    CALL(belay_least_squares, a.stream(), first_column_of(a.view()), a.other_view(), a.out<belay_matrix>()),
    CALL(belay_eigen_symmetric, a.stream(), a.view(), a.out<belay_eigensystem>()),
    CALL(belay_svd, a.stream(), a.view(), a.out<belay_svd_factors>()),

    CALL(belay_evaluate, a.stream(), SumExpression(a).get(a), a.out<belay_matrix>()),
    CALL(belay_evaluate_into, a.stream(), a.target(), SumExpression(a).get(a)),
    CALL(belay_reduce, a.stream(), a.view(), a.enumerator(BELAY_REDUCE_SUM), a.enumerator(BELAY_PER_ROW),
         a.out<belay_matrix>()),
    CALL(belay_reduce_expression, a.stream(), SumExpression(a).get(a), a.enumerator(BELAY_REDUCE_SUM),
         a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),
    CALL(belay_softmax, a.stream(), SumExpression(a).get(a), a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),
    CALL(belay_dot, a.stream(), first_row_of(a.view()), first_row_of(a.other_view()), a.out<belay_matrix>()),

    CALL(belay_matrix_fill, a.stream(), a.target(), 7),
    CALL(belay_matrix_fill_identity, a.stream(), a.target()),
    CALL(belay_matrix_fill_uniform, a.stream(), a.target(), 0, 1, a.seed()),
    CALL(belay_matrix_fill_normal, a.stream(), a.target(), 0, 1, a.seed()),
    CALL(belay_matrix_fill_range, a.stream(), a.target(), 7, 2),
    CALL(belay_matrix_fill_uniform_integers, a.stream(), a.integer_target(), 0, 9, a.seed()),
    CALL(belay_matrix_fill_permutation, a.stream(), a.integer_target(), a.seed()),
    CALL(belay_matrix_get, a.view(), 1, 2, a.out<double>()),
    CALL(belay_matrix_set, a.stream(), a.target(), 1, 2, 7),

    CALL_ACROSS_CONTEXTS(belay_matrix_clone, a.stream(), a.view(), a.out<belay_matrix>()),
    CALL_ACROSS_CONTEXTS(belay_buffer_clone, a.stream(), a.span(), a.out<belay_buffer>()),
    CALL(belay_matrix_reshape, a.view(), 1, kExtent* kExtent, a.out<belay_matrix>()),
    CALL(belay_buffer_reshape, a.span(), kExtent, 1, a.out<belay_matrix>()),
    CALL(belay_matrix_flatten, a.view(), a.out<belay_buffer>()),
    CALL(belay_matrix_gather_rows, a.stream(), a.view(), a.indices(), a.out<belay_matrix>()),
    CALL(belay_matrix_insert_rows, a.stream(), a.view(), 1, a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matrix_insert_columns, a.stream(), a.view(), 1, a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matrix_remove_rows, a.stream(), a.view(), 1, 1, a.out<belay_matrix>()),
    CALL(belay_matrix_remove_columns, a.stream(), a.view(), 1, 1, a.out<belay_matrix>()),

    CALL(belay_sort, a.stream(), a.view(), a.enumerator(BELAY_ORDER_ASCENDING), a.enumerator(BELAY_PER_COLUMN),
         a.out<belay_matrix>()),
    CALL(belay_arg_sort, a.stream(), a.view(), a.enumerator(BELAY_ORDER_ASCENDING), a.enumerator(BELAY_PER_ROW),
         a.out<belay_matrix>()),
    CALL(belay_top_k, a.stream(), a.view(), 2, a.enumerator(BELAY_ORDER_DESCENDING), a.enumerator(BELAY_PER_ROW),
         a.out<belay_top>()),
    CALL(belay_cumulative_sum, a.stream(), a.view(), a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),
    CALL(belay_quantiles, a.stream(), a.view(), a.required(kProbabilities), 2, a.enumerator(BELAY_PER_ROW),
         a.out<belay_matrix>()),
    CALL(belay_histogram, a.stream(), a.view(), 16, -8, 8, a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),

    CALL(belay_indices_where, a.stream(), SumExpression(a).get(a), a.out<belay_matrix>()),
    {"belay_rows_where", find_rows},
    CALL(belay_gather, a.stream(), a.view(), a.index_view(), a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),
    CALL(belay_gather_rows, a.stream(), a.view(), a.index_view(), a.out<belay_matrix>()),
    CALL(belay_gather_columns, a.stream(), a.view(), a.index_view(), a.out<belay_matrix>()),
    CALL(belay_scatter, a.stream(), a.target(), a.index_view(), first_column_of(a.view()), a.enumerator(BELAY_PER_ROW)),
    CALL(belay_scatter_add, a.stream(), a.target(), a.index_view(), first_column_of(a.view()),
         a.enumerator(BELAY_PER_ROW)),
    CALL(belay_scatter_rows, a.stream(), a.target(), a.index_view(), a.view()),
    CALL(belay_scatter_add_rows, a.stream(), a.target(), a.index_view(), a.view()),
    {"belay_concatenate_rows", concatenate<belay_concatenate_rows>},
    {"belay_concatenate_columns", concatenate<belay_concatenate_columns>},

    CALL(belay_matrix_load, a.stream(), a.matrix_file(), nullptr, a.out<belay_matrix>()),
    {"belay_matrices_load", load_matrices},
    CALL(belay_matrix_save, a.view(), a.matrix_file()),
    {"belay_matrices_save", save_matrices},

    CALL(belay_compare_rows, a.stream(), a.view(), a.other_view(), a.enumerator(BELAY_VECTOR_COSINE),
         a.out<belay_matrix>()),
    CALL(belay_nearest_rows, a.stream(), a.view(), a.other_view(), a.enumerator(BELAY_VECTOR_COSINE), 2,
         a.out<belay_neighbors>()),
};

}  // namespace

std::span<const Call> matrix_calls() { return kMatrixCalls; }

}  // namespace belay::test
