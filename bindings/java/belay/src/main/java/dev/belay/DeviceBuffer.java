package dev.belay;

/**
 * A typed, one-dimensional array on a device. It belongs to the {@link Scope} that made it, and may be closed sooner.
 */
public final class DeviceBuffer extends BufferView implements Resource {
  DeviceBuffer(Handle handle, ElementType type, long count) {
    super(handle, type, new Structs.Span(handle.id, Constants.SPAN_SLICED, 0, count));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }
}
