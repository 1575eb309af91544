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
class ScopeContentsTest {
  private final Cleanup context = Cleanup.ofContext(this, 0, unused -> {});
  private final ScopeContents root = new ScopeContents();
  private final List<Long> destroyed = new CopyOnWriteArrayList<>();

  @Test
  void aDroppedScopeThatHoldsNothingIsCollected() {
    List<WeakReference<ScopeContents>> dropped = new ArrayList<>();
    dropped.add(nestAndDrop(unused -> {}));
    dropped.add(nestAndDrop(contents -> handleIn(contents, 1).run()));
    dropped.add(nestAndDrop(contents -> handleIn(contents.nest().nest(), 2).run()));
    dropped.add(nestAndDrop(contents -> contents.moveToParent(handleIn(contents, 3))));
    dropped.add(nestAndDrop(contents -> closeWithAHandle(contents.nest(), 4)));

    for (int attempt = 0; attempt < 20 && !dropped.stream().allMatch(each -> each.refersTo(null)); attempt++) {
      System.gc();
    }
    assertThat(dropped).allMatch(each -> each.refersTo(null));
    Reference.reachabilityFence(this);
  }

  @Test
  void aDroppedScopeThatHoldsSomethingIsStillClosedWithItsParent() {
    nestAndDrop(
        contents -> {
          ScopeContents inner = contents.nest();
          handleIn(inner, 1).run();
          handleIn(inner, 2);
          handleIn(contents, 3).run();
        });
    assertThat(destroyed).containsExactly(1L, 3L);
    System.gc();
    root.close();
    assertThat(destroyed).containsExactly(1L, 3L, 2L);
  }

  @Test
  void anEmptyScopeIsClosedWithItsAncestors() {
    ScopeContents empty = root.nest().nest();
    root.close();
    OnEachDevice.assertRefused(ClosedException.class, empty::nest, "the scope is closed");
    OnEachDevice.assertRefused(ClosedException.class, () -> handleIn(empty, 1), "the scope is closed");
    assertThat(destroyed).containsExactly(1L);
  }

  private WeakReference<ScopeContents> nestAndDrop(Consumer<ScopeContents> use) {
    ScopeContents nested = root.nest();
    use.accept(nested);
    return new WeakReference<>(nested);
  }

  private void closeWithAHandle(ScopeContents contents, long id) {
    handleIn(contents, id);
    contents.close();
  }

  /** Its wrapper is this class, which stays reachable, so that the cleaner plays no part. */
  private Cleanup handleIn(ScopeContents contents, long id) {
    Cleanup cleanup = Cleanup.ofMember(context, ScopeContentsTest.class, id, destroyed::add);
    contents.add(cleanup);
    return cleanup;
  }
}
