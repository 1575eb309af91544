package dev.belay;

/**
 * The result of {@link Scope#nearestRows}: two matrices of that scope, with a row for each left row and k columns.
 *
 * @param indices rows of the right matrix, as i64
 * @param scores their scores
 */
public record Neighbors(Matrix indices, Matrix scores) {}
