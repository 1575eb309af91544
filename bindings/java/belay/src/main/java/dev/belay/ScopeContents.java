package dev.belay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one scope owns: its handles' cleanups, and its nested scopes' contents. It refers to no wrapper, so being listed
 * keeps nothing alive.
 *
 * <p>A node is among its parent's children only while it holds something, so an empty one goes with its scope even if
 * that is never closed. Closing therefore cannot reach every descendant, and each asks its ancestors instead.
 *
 * <p>A tree of scopes shares one lock, which is never held across a native call.
 */
final class ScopeContents {
  private final ScopeContents parent;
  private final Object lock;
  private final Set<Cleanup> cleanups = new HashSet<>();
  private final Set<ScopeContents> children = new HashSet<>();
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
    if (isClosed()) {
      throw closedScope();
    }
  }

  ScopeContents nest() {
    requireOpen();
    return new ScopeContents(this);
  }

  /** Takes over a new cleanup, or releases it if another thread has closed the scope meanwhile. */
  void add(Cleanup cleanup) {
    synchronized (lock) {
      if (!isClosed()) {
        cleanups.add(cleanup);
        cleanup.setOwner(this);
        attach();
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
        owner.detachIfEmpty();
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
      detachIfEmpty();
    }
  }

  void close() {
    List<Cleanup> due = new ArrayList<>();
    synchronized (lock) {
      closed = true;
      drain(due);
      detachIfEmpty();
    }
    due.forEach(Cleanup::run);
  }

  private boolean isClosed() {
    for (ScopeContents contents = this; contents != null; contents = contents.parent) {
      if (contents.closed) {
        return true;
      }
    }
    return false;
  }

  private void attach() {
    ScopeContents child = this;
    while (child.parent != null && child.parent.children.add(child)) {
      child = child.parent;
    }
  }

  private void detachIfEmpty() {
    ScopeContents child = this;
    while (child.parent != null && child.cleanups.isEmpty() && child.children.isEmpty()) {
      child.parent.children.remove(child);
      child = child.parent;
    }
  }

  private void drain(List<Cleanup> due) {
    children.forEach(child -> child.drain(due));
    children.clear();
    due.addAll(cleanups);
    cleanups.clear();
  }

  private static ClosedException closedScope() {
    return new ClosedException("the scope is closed");
  }
}
