package dev.belay;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** A GPU or the CPU: what it is, and whether Belay can use it. Devices with the same id are equal. */
public final class Device {
  private final String id;
  private final String name;
  private final String details;
  private final String reason;
  private final long memoryBytes;
  private final long processors;
  private final boolean gpu;
  private final boolean usable;

  /** Called from JNI. */
  private Device(
      String id,
      String name,
      String details,
      String reason,
      long memoryBytes,
      long processors,
      boolean gpu,
      boolean usable) {
    this.id = id;
    this.name = name;
    this.details = details;
    this.reason = reason;
    this.memoryBytes = memoryBytes;
    this.processors = processors;
    this.gpu = gpu;
    this.usable = usable;
  }

  /**
   * Returns the GPUs, then the CPU. When no GPU is found, the list starts with an unusable {@code cuda:0} whose {@link
   * #reason} says what is missing.
   */
  public static List<Device> all() {
    NativeLibrary.load();
    return LongStream.range(0, Native.deviceGetCount()).mapToObj(Native::deviceGet).toList();
  }

  /** Returns the usable GPU with the most multiprocessors, else the CPU. Its {@link #reason} says why. */
  public static Device best() {
    return of("best");
  }

  /** Returns the CPU, without loading any GPU driver. */
  public static Device cpu() {
    return of("cpu");
  }

  /**
   * Returns the device {@code cpu}, {@code cuda:N}, {@code cuda} (the same as {@code cuda:0}) or {@code best}.
   *
   * @throws UnavailableException if {@link #all} lists no GPU of that number. A GPU that is listed but unusable is
   *     returned.
   * @throws IllegalArgumentException for any other id
   */
  public static Device of(String id) {
    NativeLibrary.load();
    return Native.deviceFind(CStrings.encode(id, "id"));
  }

  /** Returns {@code cpu} or {@code cuda:N}. */
  public String id() {
    return id;
  }

  /** Returns the make and model. */
  public String name() {
    return name;
  }

  /** Returns the versions, or the instruction set, that the device runs with. */
  public String details() {
    return details;
  }

  /** Returns why the device is unusable and what to do about it, or why {@link #best} chose it. */
  public Optional<String> reason() {
    return reason.isEmpty() ? Optional.empty() : Optional.of(reason);
  }

  /** Returns the size of the device's memory. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /**
   * Returns the number of a GPU's multiprocessors or, for the CPU, of the hardware threads that this process may use.
   */
  public int processors() {
    return (int) processors;
  }

  /** Returns whether this is a GPU. */
  public boolean isGpu() {
    return gpu;
  }

  /** Returns whether a context can be opened on the device. */
  public boolean isUsable() {
    return usable;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Device device && id.equals(device.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return id + " (" + name + ")";
  }
}
