package dev.belay;

import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** Your own CUDA kernels and their variables. Make one with {@link Scope#compile}. */
public final class KernelModule extends DeviceObject implements Resource {
  KernelModule(Handle handle) {
    super(handle);
  }

  /**
   * Finds a kernel by its name in the source, with as many namespaces as make it unique: {@code physics::step<float,
   * 4>}, or for an overload {@code scale(float*, int)}.
   *
   * @throws IllegalArgumentException if there is no such kernel; the message lists those that exist
   */
  public Kernel kernel(String name) {
    return new Kernel(this, Native.moduleFindKernel(this, CStrings.encode(name, "name")).index());
  }

  /** Returns all kernels, in the order of their names. */
  public List<Kernel> kernels() {
    return LongStream.range(0, Native.moduleGetKernelCount(this)).mapToObj(index -> new Kernel(this, index)).toList();
  }

  /** Returns the compiler's warnings. */
  public String log() {
    return Native.moduleGetLog(this);
  }

  /** Copies a {@code __constant__} or {@code __device__} variable, after the launches queued so far. */
  public void read(String variable, HostArray target) {
    byte[] name = CStrings.encode(variable, "variable");
    HostArray sink = Objects.requireNonNull(target, "target").writable();
    MemoryRetry.run(() -> Native.moduleRead(this, name, sink));
  }

  /** Closes this handle. If it is the module's last, this waits for the module's queued launches. */
  @Override
  public void close() {
    handle.cleanup.run();
  }
}
