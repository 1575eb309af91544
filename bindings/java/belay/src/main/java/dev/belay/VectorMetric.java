package dev.belay;

/** How two rows are compared. */
public enum VectorMetric {
  /** The dot product. */
  DOT(Constants.VECTOR_DOT),
  /** The cosine of their angle, from -1 to 1; 0 if either is all zeros. */
  COSINE(Constants.VECTOR_COSINE),
  /** The Euclidean distance, of which the least is best; exactly 0 for equal rows. */
  EUCLIDEAN(Constants.VECTOR_EUCLIDEAN);

  final int code;

  VectorMetric(int code) {
    this.code = code;
  }
}
