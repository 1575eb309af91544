package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The wrapper of every handle here is this class, which stays reachable, so that the cleaner plays no part. */
class CleanupTest {
  private final Cleanup other = newContext();

  @AfterEach
  void closeOther() {
    close(other);
  }

  @Test
  void aContextDestroysItsOwnHandlesOnceAndNoOthers() {
    List<Long> destroyed = new CopyOnWriteArrayList<>();
    Cleanup context = newContext();
    Cleanup.ofMember(context, CleanupTest.class, 1, destroyed::add).run();
    Cleanup.ofMember(context, CleanupTest.class, 2, destroyed::add);
    Cleanup.ofMember(other, CleanupTest.class, 3, destroyed::add);
    close(context);
    close(context);
    assertThat(destroyed).containsExactly(1L, 2L);
  }

  @Test
  void aContextTakesNoLongerForTheHandlesOfAnother() {
    long alone = leastNanosToClose();
    for (int id = 0; id < 200_000; id++) {
      Cleanup.ofMember(other, CleanupTest.class, id, unused -> {});
    }
    assertThat(leastNanosToClose()).isLessThan(alone + 100_000);
  }

  /** The least of many, since a busy host can delay any one. */
  private static long leastNanosToClose() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 50; i++) {
      Cleanup empty = newContext();
      long start = System.nanoTime();
      close(empty);
      least = Math.min(least, System.nanoTime() - start);
    }
    return least;
  }

  private static Cleanup newContext() {
    return Cleanup.ofContext(CleanupTest.class, 0, unused -> {});
  }

  private static void close(Cleanup context) {
    context.run();
    context.runMembers();
  }
}
