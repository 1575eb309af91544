package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.DeviceBuffer;
import dev.belay.ElementType;
import dev.belay.HostArray;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** 256 MiB between an existing {@code float[]} or direct NIO buffer and an existing device buffer. */
public abstract class Transfer extends Workload {
  private static final int BYTES = 256 << 20;
  private static final int COUNT = BYTES / Float.BYTES;

  float[] values;
  DeviceBuffer buffer;

  /** To the device. */
  public static class Up extends Transfer {
    @Override
    protected void prepare(SplittableRandom random) {
      values = RandomData.floats(random, COUNT);
      buffer = scope.buffer(ElementType.F32, COUNT);
    }

    /** Timed. */
    @Benchmark
    public void upload() {
      scope.write(buffer, HostArray.of(values));
      scope.await();
    }

    @Override
    protected void verify() {
      verifyArrived(buffer.toFloatArray());
    }
  }

  /** From the device. */
  public static class Down extends Transfer {
    private float[] target;

    @Override
    protected void prepare(SplittableRandom random) {
      values = RandomData.floats(random, COUNT);
      buffer = scope.buffer(HostArray.of(values));
      target = new float[COUNT];
    }

    /** Timed. */
    @Benchmark
    public void download() {
      buffer.read(HostArray.of(target));
    }

    @Override
    protected void verify() {
      verifyArrived(target);
    }
  }

  /** To the device, from a direct buffer. */
  public static class DirectUp extends Transfer {
    private FloatBuffer source;

    @Override
    protected void prepare(SplittableRandom random) {
      values = RandomData.floats(random, COUNT);
      source = directBuffer().put(0, values);
      buffer = scope.buffer(ElementType.F32, COUNT);
    }

    /** Timed. */
    @Benchmark
    public void upload() {
      scope.write(buffer, HostArray.of(source));
      scope.await();
    }

    @Override
    protected void verify() {
      verifyArrived(buffer.toFloatArray());
    }
  }

  /** From the device, to a direct buffer. */
  public static class DirectDown extends Transfer {
    private FloatBuffer target;

    @Override
    protected void prepare(SplittableRandom random) {
      values = RandomData.floats(random, COUNT);
      buffer = scope.buffer(HostArray.of(values));
      target = directBuffer();
    }

    /** Timed. */
    @Benchmark
    public void download() {
      buffer.read(HostArray.of(target));
    }

    @Override
    protected void verify() {
      float[] arrived = new float[COUNT];
      target.get(0, arrived);
      verifyArrived(arrived);
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return BYTES;
  }

  static FloatBuffer directBuffer() {
    return ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder()).asFloatBuffer();
  }

  void verifyArrived(float[] arrived) {
    int at = Arrays.mismatch(arrived, values);
    Verify.that(at < 0, () -> "element %d arrived as %s, not %s".formatted(at, arrived[at], values[at]));
  }
}
