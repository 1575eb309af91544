package dev.belay;

/** How two rows are compared. */
public enum VectorMetric {
  /** The dot product. */
  DOT(201),
  /** The cosine of their angle, from -1 to 1; 0 if either is all zeros. */
  COSINE(202),
  /** The Euclidean distance, of which the least is best; exactly 0 for equal rows. */
  EUCLIDEAN(203);

  final int code;

  VectorMetric(int code) {
    this.code = code;
  }
}
