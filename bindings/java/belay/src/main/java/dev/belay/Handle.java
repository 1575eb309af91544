package dev.belay;

import java.util.function.LongConsumer;

/** A native handle, shared by its wrapper and that wrapper's views. The handle lives while any of them is reachable. */
final class Handle {
  final Context context;
  final long id;
  final Claim claim;

  Handle(Context context, long id, LongConsumer destroy) {
    this.context = context;
    this.id = id;
    this.claim = new Claim(this, id, destroy);
  }
}
