package dev.belay;

/**
 * The result of {@link Scope#topK}: two matrices of that scope, of one shape.
 *
 * @param values the values, in order
 * @param indices their indices in the source, as i64
 */
public record Top(Matrix values, Matrix indices) {}
