package dev.belay;

import java.util.function.LongConsumer;

/** A native handle, shared by its wrapper and that wrapper's views. The handle lives while any of them is reachable. */
final class Handle {
  final Context context;
  final long id;
  final Cleanup cleanup;

  Handle(Context context, long id, LongConsumer destroy) {
    this.context = context;
    this.id = id;
    this.cleanup = Cleanup.ofMember(context.cleanup, this, id, destroy);
  }
}
