package dev.belay;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Objects;

/**
 * One device, with the memory, streams and threads that Belay holds on it. Open one for the life of the program and
 * share it between threads. Closing it closes everything made in it. Close it before discarding its class loader, as
 * when an application is undeployed: an open context in a static field keeps that loader from being collected.
 */
public final class Context implements AutoCloseable {
  final long id;
  final Cleanup cleanup;

  private final Device device;

  private Context(Device device, long id) {
    this.device = device;
    this.id = id;
    this.cleanup = Cleanup.ofContext(this, id, Native::contextDestroy);
  }

  /**
   * Opens a context with {@link ContextOptions#defaults}.
   *
   * @throws UnavailableException if the device is unusable
   */
  public static Context open(Device device) {
    return open(device, ContextOptions.defaults());
  }

  /**
   * Opens a context.
   *
   * @throws UnavailableException if the device is unusable
   */
  public static Context open(Device device, ContextOptions options) {
    Objects.requireNonNull(device, "device");
    Objects.requireNonNull(options, "options");
    byte[] id = CStrings.encode(device.id(), "id");
    long context =
        MemoryRetry.call(
            () -> Native.contextCreate(id, options.memoryLimitBytes, options.cpuThreads, options.hasAllocationSites()));
    return new Context(device, context);
  }

  /** Returns the device that all of this context's work runs on. */
  public Device device() {
    return device;
  }

  /** Opens a scope on the least used of the context's pooled streams. This is cheap: open one per task. */
  public Scope scope() {
    return Scope.outermost(newStream());
  }

  /** Opens a scope on the given stream, which may be closed before the scope is. */
  public Scope scope(DeviceStream stream) {
    if (Objects.requireNonNull(stream, "stream").context() != this) {
      throw new WrongContextException("scope: the stream belongs to another context");
    }
    return Scope.outermost(new DeviceStream(this, Native.streamShare(stream)));
  }

  /** Returns a stream for several scopes to share. The caller closes it. */
  public DeviceStream newStream() {
    return new DeviceStream(this, MemoryRetry.call(() -> Native.streamCreate(this)));
  }

  /** Waits for the work queued so far on all streams, and reports a kernel's fault as {@link Scope#await} does. */
  public void await() {
    Native.contextWait(this);
  }

  /**
   * Returns how long it takes, by the device's clock, to run {@code work} and finish all that it queues on any stream.
   * Work queued earlier is waited for first and not counted.
   */
  public Duration time(Runnable work) {
    Objects.requireNonNull(work, "work");
    try (Event start = markAllStreams()) {
      start.await();
      work.run();
      try (Event end = markAllStreams()) {
        return end.since(start);
      }
    }
  }

  /**
   * Runs {@code work}, and returns what the context did meanwhile, on all streams and threads. Work queued earlier is
   * waited for first and not counted.
   *
   * @throws IllegalArgumentException if the context is already being profiled
   */
  public Profile profile(Runnable work) {
    Objects.requireNonNull(work, "work");
    long profile = MemoryRetry.call(() -> Native.profileBegin(this));
    try {
      work.run();
      Native.profileEnd(profile);
      return new Profile(profile);
    } finally {
      Native.profileDestroy(profile);
      Reference.reachabilityFence(this);
    }
  }

  /** Returns whether the context is open and its device still works. Does not wait for queued work. */
  public boolean isHealthy() {
    try {
      checkHealth();
      return true;
    } catch (BelayException e) {
      return false;
    }
  }

  /**
   * As {@link #isHealthy}, but throws the reason.
   *
   * @throws DeviceLostException if the device has faulted
   */
  public void checkHealth() {
    Native.contextCheckHealth(this);
  }

  /** Returns the context's use of memory. */
  public MemoryStats memoryStats() {
    return new MemoryStats(Native.contextGetMemoryStats(this));
  }

  /**
   * Sets the size of the heap that {@code malloc} uses in kernels. The setting applies to the whole process, and cannot
   * change after the GPU's first launch of a kernel that allocates.
   */
  public void setKernelHeapBytes(long bytes) {
    Checks.positive(bytes, "the heap's size");
    MemoryRetry.run(() -> Native.contextSetKernelHeapBytes(this, bytes));
  }

  /**
   * Gives each of a GPU's threads at least {@code bytes} of stack, for deep recursion. The size applies to the whole
   * process, and never shrinks. Every thread that the GPU can hold at once takes that much memory.
   */
  public void reserveKernelStackBytes(long bytes) {
    Checks.positive(bytes, "the stack's size");
    MemoryRetry.run(() -> Native.contextReserveKernelStackBytes(this, bytes));
  }

  /** Gives pooled memory back to the system, for other programs and libraries to use. */
  public void trim() {
    Native.contextTrim(this);
  }

  /**
   * Closes everything made in the context, and waits for its queued work. A long CPU computation that is running on
   * another thread ends with a {@link ClosedException}.
   */
  @Override
  public void close() {
    cleanup.run();
    cleanup.runMembers();
  }

  @Override
  public String toString() {
    return "Context on " + device;
  }

  private Event markAllStreams() {
    return new Event(new Handle(this, MemoryRetry.call(() -> Native.eventRecordAll(this)), Native::eventDestroy));
  }
}
