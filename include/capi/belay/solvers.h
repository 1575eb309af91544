/* Linear systems, least squares, eigenvectors and singular values, for f32 and f64. The arithmetic is in f64, and each
 * result is a new matrix of the operands' type.
 *
 * Each function waits until it knows that it has succeeded. It fails with BELAY_ERROR_UNSOLVABLE if an operand holds a
 * NaN or an infinity, if a result would, or as its comment says. A replay does not wait, and reports such a failure as
 * a kernel fault.
 *
 * On a GPU they need cuSOLVER, except to solve systems of up to 128 equations, or up to 512 equations in a batch. */
#ifndef BELAY_SOLVERS_H
#define BELAY_SOLVERS_H

#include "belay/error.h"
#include "belay/matmul.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_factorization;
enum {
  BELAY_FACTORIZATION_LU = 0,      /* with partial pivoting, for any square matrix */
  BELAY_FACTORIZATION_CHOLESKY = 1 /* for a symmetric positive definite one; only its lower triangle is read */
};

/* Solves A X = B for X, where A is `coefficients` and B is `right_sides`, with one right-hand side in each column. It
 * refuses coefficients that are singular to the precision of their type, and with Cholesky those that are not positive
 * definite. */
BELAY_FALLIBLE belay_error* belay_solve(belay_stream stream, belay_view coefficients, belay_view right_sides,
                                        belay_factorization factorization, belay_matrix* solutions);

/* The same, item by item. An operand with one item is broadcast over the other's items. An item's result does not
 * depend on the other items. The new matrix is the stack of the solutions. An error names the first bad item. */
BELAY_FALLIBLE belay_error* belay_solve_batch(belay_stream stream, belay_batch coefficients, belay_batch right_sides,
                                              belay_factorization factorization, belay_matrix* solutions);

/* The X that minimises the Euclidean norm of each column of A X - B, where A is `coefficients` and B is `right_sides`.
 * If A has fewer rows than columns, X is the exact solution of minimum norm. It refuses coefficients that do not have
 * full rank. */
BELAY_FALLIBLE belay_error* belay_least_squares(belay_stream stream, belay_view coefficients, belay_view right_sides,
                                                belay_matrix* solutions);

/* matrix = vectors x diag(values) x transpose(vectors), for an n x n matrix. */
typedef struct belay_eigensystem {
  belay_matrix values;  /* 1 x n, ascending */
  belay_matrix vectors; /* n x n, in orthonormal columns; each one's largest component is positive */
} belay_eigensystem;

/* Only the lower triangle is read. */
BELAY_FALLIBLE belay_error* belay_eigen_symmetric(belay_stream stream, belay_view matrix,
                                                  belay_eigensystem* eigensystem);

/* matrix = u x diag(singular_values) x vt, for an m x n matrix and k = min(m, n). */
typedef struct belay_svd_factors {
  belay_matrix u;               /* m x k, in orthonormal columns */
  belay_matrix singular_values; /* 1 x k, descending */
  belay_matrix vt;              /* k x n, in orthonormal rows; each one's largest component is positive */
} belay_svd_factors;

/* The thin singular value decomposition, of a matrix of any shape and rank. */
BELAY_FALLIBLE belay_error* belay_svd(belay_stream stream, belay_view matrix, belay_svd_factors* factors);

BELAY_END_DECLS

#endif
