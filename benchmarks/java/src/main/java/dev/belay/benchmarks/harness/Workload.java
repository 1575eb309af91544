package dev.belay.benchmarks.harness;

import dev.belay.Context;
import dev.belay.ContextOptions;
import dev.belay.Device;
import dev.belay.Scope;
import java.io.IOException;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A job that JMH times in a context of its own. A subclass has one {@code @Benchmark} method, which must not return
 * before the device has finished.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public abstract class Workload {
  /** Set by JMH. */
  @Param("best")
  public String deviceId;

  /** Open from {@link #prepare} to {@link #verify}. */
  protected Scope scope;

  /** For subclasses. */
  protected Workload() {}

  /** Called by JMH. */
  @Setup
  public final void open() throws IOException {
    scope = Context.open(Device.of(deviceId), contextOptions()).scope();
    prepare(seededRandom());
  }

  /** Called by JMH. */
  @TearDown
  public final void close() {
    try {
      verify();
    } finally {
      scope.context().close();
    }
  }

  /** Returns how to open its context. */
  protected ContextOptions contextOptions() {
    return ContextOptions.defaults();
  }

  /** Makes the inputs. Not timed. */
  protected abstract void prepare(SplittableRandom random) throws IOException;

  /** Checks the timed method's result against reference code, and throws if it is wrong. Not timed. */
  protected abstract void verify();

  /** Returns the operations, bytes or cells in one call of the timed method. Called on an unprepared instance. */
  protected double workPerCall(Device device) {
    return 1;
  }

  /** Throws if something that the workload needs is absent. Called on an unprepared instance. */
  protected void requireAvailable() throws SkippedException {}

  /** Returns a generator in the state in which {@link #prepare} receives it. */
  protected static SplittableRandom seededRandom() {
    return new SplittableRandom(1);
  }
}
