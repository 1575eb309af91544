#include "support/calls/calls.h"

namespace belay::test {
namespace {

constexpr belay_sparse_matrix_info kSparseInfo = BELAY_SPARSE_MATRIX_INFO_INIT;
constexpr belay_matmul_options kUsualProduct = BELAY_MATMUL_OPTIONS_INIT;

const belay_matmul_options* usual_product(CallArguments& a) {
  return a.in(kUsualProduct, offsetof(belay_matmul_options, precision));
}

constexpr Call kSparseCalls[] = {
    CALL(belay_sparse_matrix_create, a.stream(), kExtent, kExtent, a.index_view(), a.index_view(),
         first_column_of(a.view()), a.out<belay_sparse_matrix>()),
    CALL(belay_sparse_matrix_share, a.sparse_view().matrix, a.out<belay_sparse_matrix>()),
    CALL(belay_sparse_matrix_get_info, a.sparse_view().matrix, a.out_struct(kSparseInfo)),
    CALL(belay_sparse_matrix_values, a.sparse_view().matrix, a.out<belay_matrix>()),
    CALL(belay_sparse_matrix_with_values, a.sparse_view().matrix, first_row_of(a.view()), a.out<belay_sparse_matrix>()),
    CALL(belay_sparse_matrix_row_indices, a.stream(), a.sparse_view(), a.out<belay_matrix>()),
    CALL(belay_sparse_matrix_column_indices, a.stream(), a.sparse_view(), a.out<belay_matrix>()),
    CALL(belay_sparse_matrix_to_dense, a.stream(), a.sparse_view(), a.out<belay_matrix>()),

    CALL(belay_sparse_matmul, a.stream(), a.sparse_view(), a.view(), a.out<belay_matrix>()),
    CALL(belay_sparse_matmul_into, a.stream(), a.target(), a.sparse_view(), a.view(), usual_product(a)),
    CALL(belay_matmul_by_sparse, a.stream(), a.view(), a.sparse_view(), a.out<belay_matrix>()),
    CALL(belay_matmul_by_sparse_into, a.stream(), a.target(), a.view(), a.sparse_view(), usual_product(a)),
    CALL(belay_sampled_matmul, a.stream(), a.sparse_view(), a.view(), a.other_view(), a.out<belay_matrix>()),
};

}  // namespace

std::span<const Call> sparse_calls() { return kSparseCalls; }

}  // namespace belay::test
