package dev.belay;

/**
 * The result of {@link Scope#eigenSymmetric}: two matrices of that scope.
 *
 * @param values a row of the eigenvalues, ascending
 * @param vectors an orthonormal column for each, whose largest component is positive
 */
public record Eigensystem(Matrix values, Matrix vectors) {}
