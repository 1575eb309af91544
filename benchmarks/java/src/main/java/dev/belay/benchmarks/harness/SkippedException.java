package dev.belay.benchmarks.harness;

/** A measurement cannot be made here. The report says why, and the run does not fail. */
public final class SkippedException extends Exception {
  private static final long serialVersionUID = 1L;

  /** The reason names what is absent and how to supply it. */
  public SkippedException(String reason) {
    super(reason);
  }
}
