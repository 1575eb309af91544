package dev.belay;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * What one scope owns: its handles' cleanups, and its nested scopes' contents. It refers to no wrapper, so being listed
 * keeps nothing alive.
 *
 * <p>Children are held weakly, so an empty one is collected with its scope even if that is never closed. One that holds
 * a handle stays, with its ancestors, since the handle's cleanup refers to it.
 *
 * <p>A tree of scopes shares one lock, which is never held across a native call. It may be of any depth: only closing
 * walks it, and without recursion.
 */
final class ScopeContents {
  private final ScopeContents parent;
  private final Object lock;
  private final Set<Cleanup> cleanups = new HashSet<>();

  /** Null until there is one. */
  private Set<ScopeContents> children;

  private volatile boolean closed;

  ScopeContents() {
    parent = null;
    lock = new Object();
  }

  private ScopeContents(ScopeContents parent) {
    this.parent = parent;
    lock = parent.lock;
  }

  void requireOpen() {
    if (closed) {
      throw closedScope();
    }
  }

  ScopeContents nest() {
    ScopeContents child = new ScopeContents(this);
    synchronized (lock) {
      requireOpen();
      if (children == null) {
        children = Collections.newSetFromMap(new WeakHashMap<>());
      }
      children.add(child);
    }
    return child;
  }

  /** Takes over a new cleanup, or runs it if another thread has closed the scope meanwhile. */
  void add(Cleanup cleanup) {
    synchronized (lock) {
      if (!closed) {
        cleanups.add(cleanup);
        cleanup.setOwner(this);
        return;
      }
    }
    cleanup.run();
    throw closedScope();
  }

  /** Forgets a cleanup, wherever in the tree it has moved to by now. */
  void remove(Cleanup cleanup) {
    synchronized (lock) {
      ScopeContents owner = cleanup.owner();
      if (owner != null) {
        owner.cleanups.remove(cleanup);
      }
    }
  }

  /** Hands a cleanup to the parent; an outermost scope just lets go of it. */
  void moveToParent(Cleanup cleanup) {
    synchronized (lock) {
      requireOpen();
      if (cleanup.owner() != this) {
        throw new IllegalArgumentException("keep: the object does not belong to this scope");
      }
      if (!cleanups.remove(cleanup)) {
        throw new ClosedException("keep: the object is closed");
      }
      cleanup.setOwner(parent);
      if (parent != null) {
        parent.cleanups.add(cleanup);
      }
    }
  }

  void close() {
    List<Cleanup> all = new ArrayList<>();
    Deque<ScopeContents> unvisited = new ArrayDeque<>();
    synchronized (lock) {
      if (parent != null && parent.children != null) {
        parent.children.remove(this);
      }
      for (ScopeContents next = this; next != null; next = unvisited.poll()) {
        next.closed = true;
        all.addAll(next.cleanups);
        next.cleanups.clear();
        if (next.children != null) {
          unvisited.addAll(next.children);
          next.children = null;
        }
      }
    }
    all.forEach(Cleanup::run);
  }

  private static ClosedException closedScope() {
    return new ClosedException("the scope is closed");
  }
}
