package dev.belay;

/**
 * The result of {@link Scope#eigenSymmetric}: two matrices of that scope.
 *
 * @param values a row of the eigenvalues, ascending
 * @param vectors the orthonormal eigenvectors, as a column for each eigenvalue; each one's largest component is
 *     positive
 */
public record Eigensystem(Matrix values, Matrix vectors) {}
