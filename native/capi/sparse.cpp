#include "capi/handles.h"
#include "capi/operation.h"
#include "families/sparse/assemble.h"
#include "families/sparse/product.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kSparseRole = "the sparse matrix";

// Either kind of operand, so that the products are written once for both sides.
View operand(const OnStream& on, const belay_view& view, std::string_view role) { return on.view(view, role); }

sparse::Matrix operand(const OnStream& on, const belay_sparse_view& view, std::string_view role) {
  if (view.flags > BELAY_SPARSE_TRANSPOSED) {
    fail(BELAY_ERROR_ARGUMENT, "a sparse view has unknown flags ({:#x})", view.flags);
  }
  const Resolved<belay_sparse_matrix> matrix = on.resolve(view.matrix, role);
  return view.flags == BELAY_SPARSE_TRANSPOSED ? matrix->transposed() : *matrix;
}

template <class Left, class Right>
belay_error* multiplying(const char* operation, belay_stream stream, const Left& left, const Right& right,
                         belay_matrix* product) {
  return making(operation, stream, product, "product", [&](Operation& on) {
    const auto a = operand(on, left, "the left matrix");
    return sparse::matmul(on.work(), a, operand(on, right, "the right matrix"));
  });
}

template <class Left, class Right>
belay_error* multiplying_into(const char* operation, belay_stream stream, const belay_view& target, const Left& left,
                              const Right& right, const belay_matmul_options* options) {
  return submitting(operation, stream, [&](Operation& on) {
    const auto given = read_optional<belay_matmul_options>(options, BELAY_MATMUL_OPTIONS_INIT, "options");
    const View c = on.view(target, "the target matrix");
    const auto a = operand(on, left, "the left matrix");
    const auto b = operand(on, right, "the right matrix");
    sparse::matmul_into(on.work(), c, a, b, {given.alpha, given.beta, given.precision});
  });
}

}  // namespace

belay_error* belay_sparse_matrix_create(belay_stream stream, uint64_t rows, uint64_t columns, belay_view row_indices,
                                        belay_view column_indices, belay_view values, belay_sparse_matrix* matrix) {
  return guarded("sparse_matrix_create", [&] {
    belay_sparse_matrix& result = required(matrix, "matrix");
    const OnStream on(stream);
    const Interruption interruption = on.interruptible();
    const sparse::Triples triples{on.view(row_indices, "the matrix of row indices"),
                                  on.view(column_indices, "the matrix of column indices"),
                                  on.view(values, "the matrix of values")};
    result = on.publish<belay_sparse_matrix>(
        std::make_shared<sparse::Matrix>(sparse::assemble(on.stream(), rows, columns, triples)));
  });
}

belay_error* belay_sparse_matrix_share(belay_sparse_matrix matrix, belay_sparse_matrix* shared) {
  return share("sparse_matrix_share", matrix, kSparseRole, shared);
}

belay_error* belay_sparse_matrix_destroy(belay_sparse_matrix matrix) {
  return destroy("sparse_matrix_destroy", matrix, kSparseRole);
}

belay_error* belay_sparse_matrix_get_info(belay_sparse_matrix matrix, belay_sparse_matrix_info* info) {
  return guarded("sparse_matrix_get_info", [&] {
    const Resolved own(matrix, kSparseRole);
    write_result(info,
                 {.size = 0,
                  .rows = own->rows(),
                  .columns = own->columns(),
                  .entries = own->entries(),
                  .type = own->values().type().code(),
                  .reserved = 0},
                 "info");
  });
}

belay_error* belay_sparse_matrix_values(belay_sparse_matrix matrix, belay_matrix* values) {
  return guarded("sparse_matrix_values", [&] {
    belay_matrix& result = required(values, "values");
    const Resolved own(matrix, kSparseRole);
    result = own.publish<belay_matrix>(std::make_shared<View>(own->values()));
  });
}

belay_error* belay_sparse_matrix_with_values(belay_sparse_matrix pattern, belay_view values,
                                             belay_sparse_matrix* matrix) {
  return guarded("sparse_matrix_with_values", [&] {
    belay_sparse_matrix& result = required(matrix, "matrix");
    const Resolved own(pattern, "the pattern");
    const Resolved other(values.matrix, "the matrix of values", own);
    result =
        own.publish<belay_sparse_matrix>(std::make_shared<sparse::Matrix>(own->with_values(apply(values, *other))));
  });
}

belay_error* belay_sparse_matrix_row_indices(belay_stream stream, belay_sparse_view source, belay_matrix* indices) {
  return making("sparse_matrix_row_indices", stream, indices, "indices",
                [&](Operation& on) { return sparse::row_indices(on.work(), operand(on, source, kSparseRole)); });
}

belay_error* belay_sparse_matrix_column_indices(belay_stream stream, belay_sparse_view source, belay_matrix* indices) {
  return making("sparse_matrix_column_indices", stream, indices, "indices", [&](Operation& on) {
    return sparse::row_indices(on.work(), operand(on, source, kSparseRole).transposed());
  });
}

belay_error* belay_sparse_matrix_to_dense(belay_stream stream, belay_sparse_view source, belay_matrix* dense) {
  return making("sparse_matrix_to_dense", stream, dense, "dense",
                [&](Operation& on) { return sparse::to_dense(on.work(), operand(on, source, kSparseRole)); });
}

belay_error* belay_sparse_matmul(belay_stream stream, belay_sparse_view left, belay_view right, belay_matrix* product) {
  return multiplying("sparse_matmul", stream, left, right, product);
}

belay_error* belay_sparse_matmul_into(belay_stream stream, belay_view target, belay_sparse_view left, belay_view right,
                                      const belay_matmul_options* options) {
  return multiplying_into("sparse_matmul_into", stream, target, left, right, options);
}

belay_error* belay_matmul_by_sparse(belay_stream stream, belay_view left, belay_sparse_view right,
                                    belay_matrix* product) {
  return multiplying("matmul_by_sparse", stream, left, right, product);
}

belay_error* belay_matmul_by_sparse_into(belay_stream stream, belay_view target, belay_view left,
                                         belay_sparse_view right, const belay_matmul_options* options) {
  return multiplying_into("matmul_by_sparse_into", stream, target, left, right, options);
}

belay_error* belay_sampled_matmul(belay_stream stream, belay_sparse_view pattern, belay_view left, belay_view right,
                                  belay_matrix* values) {
  return making("sampled_matmul", stream, values, "values", [&](Operation& on) {
    const sparse::Matrix entries = operand(on, pattern, "the pattern");
    const View a = on.view(left, "the left matrix");
    return sparse::sampled_matmul(on.work(), entries, a, on.view(right, "the right matrix"));
  });
}
