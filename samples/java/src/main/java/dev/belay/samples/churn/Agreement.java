package dev.belay.samples.churn;

/** A tally of how closely networks agree with their references. A NaN never agrees. */
final class Agreement {
  private final double tolerance;
  private int total;
  private int agreeing;
  private double largestDifference;

  Agreement(double tolerance) {
    this.tolerance = tolerance;
  }

  /** Returns the largest absolute difference between two outputs, or NaN if either holds one. */
  static double difference(float[] actual, double[] expected) {
    double largest = 0;
    for (int i = 0; i < expected.length; i++) {
      largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
    }
    return largest;
  }

  /** Counts one network, and returns whether it agrees. */
  boolean add(double difference) {
    boolean agrees = difference <= tolerance;
    total++;
    agreeing += agrees ? 1 : 0;
    largestDifference = Math.max(largestDifference, difference);
    return agrees;
  }

  int agreeing() {
    return agreeing;
  }

  double largestDifference() {
    return largestDifference;
  }

  boolean isComplete() {
    return agreeing == total;
  }
}
