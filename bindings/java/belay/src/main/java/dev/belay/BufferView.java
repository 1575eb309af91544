package dev.belay;

/** A buffer or a slice of one. A slice copies nothing, has nothing to close, and works while its buffer is open. */
public sealed class BufferView extends DeviceArray permits DeviceBuffer {
  final Structs.Span struct;

  BufferView(Handle handle, ElementType type, Structs.Span struct) {
    super(handle, type);
    this.struct = struct;
  }

  @Override
  public final long size() {
    return struct.count();
  }

  /** Returns a view of {@code count} elements, from {@code first} on. */
  public final BufferView slice(long first, long count) {
    Structs.Span span = Native.spanSlice(this, Checks.index(first, "first"), Checks.index(count, "count"));
    return new BufferView(handle, type(), span);
  }

  /** Returns the size, type, device and the first and last few values. It waits for those values, and never throws. */
  @Override
  public final String toString() {
    return "buffer of %d %s on %s%s".formatted(size(), type(), context().device().id(), Preview.of(this));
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
