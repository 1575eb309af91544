package dev.belay.exchange;

import static java.util.Objects.requireNonNull;

/** Memory that another library has allocated on a GPU, for {@link Exchange#borrow}. Immutable. */
public final class DeviceMemory {
  final long address;
  final long bytes;
  final long stream;
  final Runnable release;

  private DeviceMemory(long address, long bytes, long stream, Runnable release) {
    this.address = address;
    this.bytes = bytes;
    this.stream = stream;
    this.release = release;
  }

  /** Describes {@code bytes} bytes that start at {@code address}, and that their owner uses on the default stream. */
  public static DeviceMemory at(long address, long bytes) {
    return new DeviceMemory(address, bytes, Exchange.DEFAULT_STREAM, () -> {});
  }

  /** Returns a copy whose owner uses it on the {@code CUstream} with that address. */
  public DeviceMemory withStream(long theirStream) {
    return new DeviceMemory(address, bytes, theirStream, release);
  }

  /**
   * Returns a copy that runs the action when Belay has finished with a matrix that was borrowed from this memory, so
   * that the owner may free it. That happens within the matrix's {@code close()}, unless another handle, a recording or
   * another thread's call still uses it; then the action runs on the thread that ends the last of those.
   */
  public DeviceMemory onRelease(Runnable action) {
    return new DeviceMemory(address, bytes, stream, requireNonNull(action, "action"));
  }

  @Override
  public String toString() {
    return "%s bytes at %#x".formatted(bytes, address);
  }
}
