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
  private static final Set<Cleanup> OPEN_CONTEXTS = ConcurrentHashMap.newKeySet();
  private static final AtomicLong UNREACHABLE_COUNT = new AtomicLong();

  /** Lists this until it has run: {@link #OPEN_CONTEXTS}, or its context's {@link #members}. */
  private final Set<Cleanup> registry;

  /** The cleanups of a context's live handles; empty for any other handle. */
  private final Set<Cleanup> members;

  private final long id;
  private final LongConsumer destroy;
  private final PhantomReference<Object> wrapper;
  private final Cleaner.Cleanable cleanable;
  private volatile ScopeContents owner;
  private boolean destroyed;

  private Cleanup(Object wrapper, long id, LongConsumer destroy, Set<Cleanup> registry, Set<Cleanup> members) {
    this.registry = registry;
    this.members = members;
    this.id = id;
    this.destroy = destroy;
    this.wrapper = new PhantomReference<>(wrapper, null);
    this.cleanable = CLEANER.register(wrapper, this::destroyOnce);
    registry.add(this);
    Reference.reachabilityFence(wrapper); // or the cleaner could remove this before it is added
  }

  static Cleanup ofContext(Object wrapper, long id, LongConsumer destroy) {
    return new Cleanup(wrapper, id, destroy, OPEN_CONTEXTS, ConcurrentHashMap.newKeySet());
  }

  static Cleanup ofMember(Cleanup context, Object wrapper, long id, LongConsumer destroy) {
    return new Cleanup(wrapper, id, destroy, context.members, Set.of());
  }

  /** Does now what the cleaner would do after a collection, since the cleaner cannot be awaited. */
  static void runUnreachable() {
    for (Cleanup context : OPEN_CONTEXTS) {
      context.members.forEach(Cleanup::runIfUnreachable);
      context.runIfUnreachable();
    }
  }

  /** Returns how many handles have been destroyed after their wrappers became unreachable. */
  static long unreachableCount() {
    return UNREACHABLE_COUNT.get();
  }

  /**
   * Runs the cleanups of a closed context's handles. Those are dead already, but a cleanup that is still registered
   * with the cleaner keeps this class's loader reachable. If a static field of that loader refers to the wrapper,
   * neither is ever collected.
   */
  void runMembers() {
    members.forEach(Cleanup::run);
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

  private void runIfUnreachable() {
    if (wrapper.refersTo(null)) {
      run();
    }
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
    registry.remove(this);
    ScopeContents contents = owner;
    if (contents != null) {
      contents.remove(this);
    }
  }
}
