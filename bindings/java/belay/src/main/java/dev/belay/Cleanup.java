package dev.belay;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * Destroys one native handle, exactly once: when it is closed, when its scope or context is, or when its wrapper
 * becomes unreachable. It never keeps that wrapper reachable.
 */
final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Cleanup> OUTSTANDING = ConcurrentHashMap.newKeySet();
  private static final AtomicLong UNREACHABLE_COUNT = new AtomicLong();

  private final long contextId;
  private final long id;
  private final LongConsumer destroy;
  private final PhantomReference<Object> wrapper;
  private final Cleaner.Cleanable cleanable;
  private volatile ScopeContents owner;
  private boolean destroyed;

  Cleanup(Object wrapper, long contextId, long id, LongConsumer destroy) {
    this.contextId = contextId;
    this.id = id;
    this.destroy = destroy;
    this.wrapper = new PhantomReference<>(wrapper, null);
    this.cleanable = CLEANER.register(wrapper, this::destroyOnce);
    OUTSTANDING.add(this);
    Reference.reachabilityFence(wrapper); // or the cleaner could remove this before it is added
  }

  /** Does now what the cleaner would do after a collection, since the cleaner cannot be awaited. */
  static void runUnreachable() {
    for (Cleanup cleanup : OUTSTANDING) {
      if (cleanup.wrapper.refersTo(null)) {
        cleanup.run();
      }
    }
  }

  /** Returns how many handles have been destroyed after their wrappers became unreachable. */
  static long unreachableCount() {
    return UNREACHABLE_COUNT.get();
  }

  /**
   * For a context that has been closed. Its handles are dead already, but while the cleaner waits for one of their
   * wrappers, it keeps this class's loader, and whatever that loader's static fields refer to, for ever.
   */
  static void runAllIn(long contextId) {
    for (Cleanup cleanup : OUTSTANDING) {
      if (cleanup.contextId == contextId) {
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
    if (wrapper.refersTo(null)) {
      UNREACHABLE_COUNT.incrementAndGet();
    }
    OUTSTANDING.remove(this);
    ScopeContents contents = owner;
    if (contents != null) {
      contents.remove(this);
    }
  }
}
