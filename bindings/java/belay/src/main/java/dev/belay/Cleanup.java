package dev.belay;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Destroys one native handle, exactly once: when it is closed, when its scope is, or when its wrapper becomes
 * unreachable. It never keeps that wrapper reachable.
 */
final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Cleanup> OUTSTANDING = ConcurrentHashMap.newKeySet();

  private final long id;
  private final LongConsumer destroy;
  private final PhantomReference<Object> wrapper;
  private final Cleaner.Cleanable cleanable;
  private volatile ScopeContents owner;
  private boolean destroyed;

  Cleanup(Object wrapper, long id, LongConsumer destroy) {
    this.id = id;
    this.destroy = destroy;
    this.wrapper = new PhantomReference<>(wrapper, null);
    this.cleanable = CLEANER.register(wrapper, this::destroyOnce);
    OUTSTANDING.add(this);
  }

  /**
   * Makes a native call that allocates. If memory runs out, frees what was dropped unclosed and tries once more.
   *
   * <p>So the call must have changed nothing when it fails, as one C function has not. Whatever follows a change of
   * state and can itself run out of memory stays outside, or the change would be made twice.
   */
  static <T> T retrying(Supplier<T> call) {
    try {
      return call.get();
    } catch (MemoryExhaustedException first) {
      releaseUnreachable();
      return call.get();
    }
  }

  /** As {@link #retrying}, for a call that returns nothing. */
  static void runRetrying(Runnable call) {
    retrying(
        () -> {
          call.run();
          return null;
        });
  }

  /**
   * Device memory is invisible to the collector, which may have had no reason to run; nor can the cleaner be awaited.
   */
  private static void releaseUnreachable() {
    System.gc();
    for (Cleanup cleanup : OUTSTANDING) {
      if (cleanup.wrapper.refersTo(null)) {
        cleanup.run();
      }
    }
  }

  ScopeContents owner() {
    return owner;
  }

  void setOwner(ScopeContents contents) {
    owner = contents;
  }

  /** When this returns the handle is dead, even if another thread began destroying it. */
  void run() {
    destroyOnce();
    cleanable.clean();
  }

  private synchronized void destroyOnce() {
    if (destroyed) {
      return;
    }
    destroyed = true;
    destroy.accept(id);
    OUTSTANDING.remove(this);
    ScopeContents contents = owner;
    if (contents != null) {
      contents.remove(this);
    }
  }
}
