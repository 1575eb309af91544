package dev.belay;

import java.nio.file.Path;
import java.util.Objects;

/**
 * A gated recurrent network, in f32, with its weights and state on a device. Make it with {@link Scope#network}, and
 * run it with {@link NetworkOperations#step} or {@link NetworkOperations#run}.
 */
public final class Network extends DeviceObject implements Resource {
  private final NetworkShape shape;

  Network(Handle handle) {
    super(handle);
    this.shape = NetworkShape.of(Native.networkGetShape(this));
  }

  /** Returns the cell and sizes. */
  public NetworkShape shape() {
    return shape;
  }

  /** Copies a part into an existing array of its size. */
  public void read(NetworkPart part, HostArray target) {
    Objects.requireNonNull(part, "part");
    HostArray sink = Objects.requireNonNull(target, "target").writable();
    MemoryRetry.run(() -> Native.networkRead(this, part.code, sink));
  }

  /** Returns a part, row by row. */
  public float[] toFloatArray(NetworkPart part) {
    long count = Native.networkGetPartLength(this, Objects.requireNonNull(part, "part").code);
    float[] values = new float[Checks.arrayLength(count)];
    read(part, HostArray.of(values));
    return values;
  }

  /**
   * Writes the weights and state as a safetensors file, for {@link Scope#loadNetwork}. An existing file is replaced
   * atomically.
   *
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be written
   */
  public void save(Path file) {
    byte[] name = FileNames.encode(file);
    MemoryRetry.run(() -> Native.networkSave(this, name));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }

  @Override
  public String toString() {
    return shape + " on " + context().device().id();
  }
}
