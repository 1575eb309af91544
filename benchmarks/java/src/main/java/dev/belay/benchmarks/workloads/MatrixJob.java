package dev.belay.benchmarks.workloads;

import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.benchmarks.harness.Workload;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * A whole job on matrices that are already on the device. Each run computes a new result and reads its last element.
 */
public abstract class MatrixJob extends Workload {
  /** For subclasses. */
  protected MatrixJob() {}

  /** Timed. */
  @Benchmark
  public double run() {
    try (Scope own = scope.scope()) {
      Matrix result = compute(own);
      return result.get(result.rows() - 1, result.columns() - 1);
    }
  }

  /** Returns the job's last result, made in that scope. */
  abstract Matrix compute(Scope s);
}
