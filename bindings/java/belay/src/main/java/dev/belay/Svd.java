package dev.belay;

/**
 * The result of {@link Scope#svd}: three matrices of that scope, whose product {@code u * diag(singularValues) * vt} is
 * the m x n matrix. Below, k = min(m, n).
 *
 * @param u m x k, in orthonormal columns
 * @param singularValues a row of k, descending
 * @param vt k x n, in orthonormal rows; each one's largest component is positive
 */
public record Svd(Matrix u, Matrix singularValues, Matrix vt) {}
