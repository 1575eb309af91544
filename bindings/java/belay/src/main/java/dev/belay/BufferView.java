package dev.belay;

/** A buffer or a slice of one. A slice copies nothing, has nothing to close, and works while its buffer is open. */
public sealed class BufferView extends DeviceArray permits DeviceBuffer {
  // The glue reads these fields.
  private final long first;
  private final long count;

  BufferView(Handle handle, ElementType type, long first, long count) {
    super(handle, type);
    this.first = first;
    this.count = count;
  }

  @Override
  public final long size() {
    return count;
  }

  /** Returns a view of {@code count} elements, from {@code first} on. */
  public final BufferView slice(long first, long count) {
    long[] span = Native.spanSlice(this, Checks.index(first, "first"), Checks.index(count, "count"));
    return new BufferView(handle, type(), span[0], span[1]);
  }

  /** Returns the size, type, device and the values at both ends, for which it waits. It never throws. */
  @Override
  public final String toString() {
    return "buffer of %d %s on %s%s".formatted(count, type(), context().device().id(), Preview.of(this));
  }

  @Override
  final long reshape(long rows, long columns) {
    return Native.bufferReshape(this, rows, columns);
  }

  @Override
  final void download(HostArray sink) {
    Native.bufferRead(this, sink);
  }

  @Override
  final void upload(DeviceStream stream, HostArray source) {
    Native.bufferWrite(stream, this, source);
  }
}
