package dev.belay;

/** Something that lives in a {@link Context}, or a view of such a thing. It keeps its context reachable. */
public abstract sealed class DeviceObject
    permits DeviceArray, DeviceStream, Event, Join, KernelModule, Network, Population, StringSet {
  final Handle handle;

  /** The handle's id, repeated here so that the glue gets it in one field read. */
  private final long id;

  DeviceObject(Handle handle) {
    this.handle = handle;
    this.id = handle.id;
  }

  /** Returns the context that this lives in. */
  public final Context context() {
    return handle.context;
  }
}
