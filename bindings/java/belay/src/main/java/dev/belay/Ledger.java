package dev.belay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one scope owns: claims and nested ledgers. It refers to no wrapper, so being listed keeps nothing alive.
 *
 * <p>A ledger is among its parent's children only while it holds something, so an empty one goes with its scope even if
 * that is never closed. Closing therefore cannot reach every descendant, and each asks its ancestors instead.
 *
 * <p>A tree of ledgers shares one lock, which is never held across a native call.
 */
final class Ledger {
  private final Ledger parent;
  private final Object lock;
  private final Set<Claim> claims = new HashSet<>();
  private final Set<Ledger> children = new HashSet<>();
  private volatile boolean closed;

  Ledger() {
    parent = null;
    lock = new Object();
  }

  private Ledger(Ledger parent) {
    this.parent = parent;
    lock = parent.lock;
  }

  void requireOpen() {
    if (isClosed()) {
      throw closedScope();
    }
  }

  Ledger nest() {
    requireOpen();
    return new Ledger(this);
  }

  /** Takes over a new claim, or releases it if another thread has closed the scope meanwhile. */
  void add(Claim claim) {
    synchronized (lock) {
      if (!isClosed()) {
        claims.add(claim);
        claim.enteredIn(this);
        attach();
        return;
      }
    }
    claim.release();
    throw closedScope();
  }

  /** Forgets a claim, wherever in the tree it has moved to by now. */
  void remove(Claim claim) {
    synchronized (lock) {
      Ledger owner = claim.ledger();
      if (owner != null) {
        owner.claims.remove(claim);
        owner.detachIfEmpty();
      }
    }
  }

  /** Hands a claim to the parent; an outermost ledger just lets go of it. */
  void promote(Claim claim) {
    synchronized (lock) {
      requireOpen();
      if (claim.ledger() != this) {
        throw new IllegalArgumentException("keep: the object does not belong to this scope");
      }
      if (!claims.remove(claim)) {
        throw new ClosedException("keep: the object is closed");
      }
      claim.enteredIn(parent);
      if (parent != null) {
        parent.claims.add(claim);
      }
      detachIfEmpty();
    }
  }

  void close() {
    List<Claim> due = new ArrayList<>();
    synchronized (lock) {
      closed = true;
      drain(due);
      detachIfEmpty();
    }
    due.forEach(Claim::release);
  }

  private boolean isClosed() {
    for (Ledger ledger = this; ledger != null; ledger = ledger.parent) {
      if (ledger.closed) {
        return true;
      }
    }
    return false;
  }

  private void attach() {
    Ledger child = this;
    while (child.parent != null && child.parent.children.add(child)) {
      child = child.parent;
    }
  }

  private void detachIfEmpty() {
    Ledger child = this;
    while (child.parent != null && child.claims.isEmpty() && child.children.isEmpty()) {
      child.parent.children.remove(child);
      child = child.parent;
    }
  }

  private void drain(List<Claim> due) {
    children.forEach(child -> child.drain(due));
    children.clear();
    due.addAll(claims);
    claims.clear();
  }

  private static ClosedException closedScope() {
    return new ClosedException("the scope is closed");
  }
}
