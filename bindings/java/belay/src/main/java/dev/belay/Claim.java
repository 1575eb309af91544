package dev.belay;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The duty to destroy one native handle, exactly once: when it is closed, when its ledger is, or when its user becomes
 * unreachable. A claim never keeps that user reachable.
 */
final class Claim {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Claim> OUTSTANDING = ConcurrentHashMap.newKeySet();

  private final long id;
  private final LongConsumer destroy;
  private final PhantomReference<Object> user;
  private final Cleaner.Cleanable cleanable;
  private volatile Ledger ledger;
  private boolean destroyed;

  Claim(Object user, long id, LongConsumer destroy) {
    this.id = id;
    this.destroy = destroy;
    this.user = new PhantomReference<>(user, null);
    this.cleanable = CLEANER.register(user, this::destroyOnce);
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
    for (Claim claim : OUTSTANDING) {
      if (claim.user.refersTo(null)) {
        claim.release();
      }
    }
  }

  Ledger ledger() {
    return ledger;
  }

  void enteredIn(Ledger owner) {
    ledger = owner;
  }

  /** When this returns the handle is dead, even if another thread began destroying it. */
  void release() {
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
    Ledger owner = ledger;
    if (owner != null) {
      owner.remove(this);
    }
  }
}
