package dev.belay;

/** Whether the memory accesses of a module's kernels are checked. */
public enum BoundsChecks {
  /** The default. A kernel that cannot be checked in full is not launched; {@link Kernel#gaps} says why. */
  REQUIRED(Constants.CHECKS_REQUIRED),
  /** A kernel that cannot be checked in full is still launched, with the checks that are possible. */
  WHERE_POSSIBLE(Constants.CHECKS_WHERE_POSSIBLE),
  /** Full speed. A bad access can then corrupt memory, or end GPU use for the whole JVM. */
  OFF(Constants.CHECKS_OFF);

  final int code;

  BoundsChecks(int code) {
    this.code = code;
  }
}
