package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A service may keep one scope open for good, so nested scopes that it drops unclosed must leave nothing in it. */
class LedgerTest {
  private final Ledger root = new Ledger();
  private final List<Long> destroyed = new CopyOnWriteArrayList<>();

  @Test
  void aDroppedLedgerThatHoldsNothingIsCollected() {
    List<WeakReference<Ledger>> dropped = new ArrayList<>();
    dropped.add(nestAndDrop(unused -> {}));
    dropped.add(nestAndDrop(ledger -> claimIn(ledger, 1).release()));
    dropped.add(nestAndDrop(ledger -> claimIn(ledger.nest().nest(), 2).release()));
    dropped.add(nestAndDrop(ledger -> ledger.promote(claimIn(ledger, 3))));
    dropped.add(nestAndDrop(ledger -> closeWithAClaim(ledger.nest(), 4)));

    for (int attempt = 0; attempt < 20 && !dropped.stream().allMatch(each -> each.refersTo(null)); attempt++) {
      System.gc();
    }
    assertThat(dropped).allMatch(each -> each.refersTo(null));
    Reference.reachabilityFence(this);
  }

  @Test
  void aDroppedLedgerThatHoldsSomethingIsStillClosedWithItsParent() {
    nestAndDrop(
        ledger -> {
          Ledger inner = ledger.nest();
          claimIn(inner, 1).release();
          claimIn(inner, 2);
          claimIn(ledger, 3).release();
        });
    assertThat(destroyed).containsExactly(1L, 3L);
    root.close();
    assertThat(destroyed).containsExactly(1L, 3L, 2L);
  }

  @Test
  void anEmptyLedgerIsClosedWithItsAncestors() {
    Ledger empty = root.nest().nest();
    root.close();
    OnEachDevice.assertRefused(ClosedException.class, empty::nest, "the scope is closed");
    OnEachDevice.assertRefused(ClosedException.class, () -> claimIn(empty, 1), "the scope is closed");
    assertThat(destroyed).containsExactly(1L);
  }

  private WeakReference<Ledger> nestAndDrop(Consumer<Ledger> use) {
    Ledger nested = root.nest();
    use.accept(nested);
    return new WeakReference<>(nested);
  }

  private void closeWithAClaim(Ledger ledger, long id) {
    claimIn(ledger, id);
    ledger.close();
  }

  /** Its user is this class, which stays reachable, so that the cleaner plays no part. */
  private Claim claimIn(Ledger ledger, long id) {
    Claim claim = new Claim(LedgerTest.class, id, destroyed::add);
    ledger.add(claim);
    return claim;
  }
}
