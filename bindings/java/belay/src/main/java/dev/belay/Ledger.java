package dev.belay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one scope owns: claims and nested ledgers. It refers to no wrapper, so being listed keeps nothing alive.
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
    if (closed) {
      throw closedScope();
    }
  }

  Ledger nest() {
    synchronized (lock) {
      requireOpen();
      Ledger child = new Ledger(this);
      children.add(child);
      return child;
    }
  }

  /** Takes over a new claim, or releases it if another thread has closed the scope meanwhile. */
  void add(Claim claim) {
    synchronized (lock) {
      if (!closed) {
        claims.add(claim);
        claim.enteredIn(this);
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
    }
  }

  void close() {
    List<Claim> due = new ArrayList<>();
    synchronized (lock) {
      closeTree(due);
      if (parent != null) {
        parent.children.remove(this);
      }
    }
    due.forEach(Claim::release);
  }

  private void closeTree(List<Claim> due) {
    closed = true;
    children.forEach(child -> child.closeTree(due));
    children.clear();
    due.addAll(claims);
    claims.clear();
  }

  private static ClosedException closedScope() {
    return new ClosedException("the scope is closed");
  }
}
