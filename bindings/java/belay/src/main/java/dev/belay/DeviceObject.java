package dev.belay;

import java.util.Arrays;

/** Something that lives in a {@link Context}, or a view of such a thing. It keeps its context reachable. */
public abstract sealed class DeviceObject
    permits DeviceArray, DeviceStream, Event, Join, KernelModule, Network, Population, Recording, SearchIndex,
        SparseView, StringSet {
  final Handle handle;
  final long id;

  DeviceObject(Handle handle) {
    this.handle = handle;
    this.id = handle.id;
  }

  static long[] ids(DeviceObject[] objects) {
    return Arrays.stream(objects).mapToLong(object -> object.id).toArray();
  }

  /** Returns the context that this lives in. */
  public final Context context() {
    return handle.context;
  }
}
