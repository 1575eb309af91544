package dev.belay;

import java.util.function.LongConsumer;

/** A native handle, shared by its wrapper and that wrapper's views. The handle lives while any of them is reachable. */
final class Handle {
  final Context context;
  final long id;
  final Cleanup cleanup;

  /** The handle that this is a part of, which it keeps reachable; or null. */
  private final Handle whole;

  Handle(Context context, long id, LongConsumer destroy) {
    this.context = context;
    this.id = id;
    this.cleanup = Cleanup.ofMember(context.cleanup, this, id, destroy);
    this.whole = null;
  }

  /** For an id that the whole's cleanup destroys too. */
  Handle(Handle whole, long id) {
    this.context = whole.context;
    this.id = id;
    this.cleanup = whole.cleanup;
    this.whole = whole;
  }
}
